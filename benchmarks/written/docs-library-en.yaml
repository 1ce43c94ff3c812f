now: 2026-06-01
documents:
  - time: 2026-04-20
    name: docs/getting-started.md
    text: |
      # Tidewren

      Tidewren is a background job queue for Python that keeps its state in one file on disk.

      It grew out of a ferry booking site whose two developers were tired of nursing a message broker in order to send a few thousand emails a day. It suits a single machine with up to a few hundred jobs per second. If your producers and consumers live on different computers, or you need to broadcast one event to many subscribers, pick a real broker instead; we have no plans to compete with them.

      ## Installing

      You need Python 3.11 or later.

      ```sh
      pip install tidewren
      pip install "tidewren[board]"   # adds the web dashboard
      ```

      | Platform | Support |
      |---|---|
      | Linux, x86-64 and arm64 | full |
      | macOS 13 and up | full |
      | Windows | thread pool only, no hard timeouts |
      | FreeBSD | builds from source, untested |

      ## A first job

      ```python
      from tidewren import Queue
      queue = Queue("jobs.wren")

      @queue.job
      def greet(name):
          print("hello", name)

      greet.send("Odile")
      ```

      Nothing happens yet, because sending only records the call. Open a second terminal and start `tidewren work app:queue` to see the greeting printed.

      Arguments are stored as JSON, so pass a row's id rather than the ORM object itself. Dates, decimals and UUIDs survive the round trip. Anything else raises `EncodeError` in the caller, before the job is written.

      A payload may not exceed 256 KiB once encoded.
  - time: 2026-04-22
    name: docs/jobs.md
    text: |
      # Jobs

      ## Lifecycle

      A job is always in one of these states:

      - `waiting`: due, and not yet claimed by anyone
      - `parked`: held until a future time
      - `running`: leased to a worker
      - `done`: returned normally
      - `buried`: out of attempts

      Delivery is at least once. A worker can finish the work and then lose power before it records the outcome, and in that case the next worker will do it all over again. Write handlers so that a repeat is harmless: check whether the invoice already exists before creating it, and give payment providers a stable reference. No setting turns this into exactly once, whatever other queues may claim.

      ## Failures

      A handler that raises is tried five times in all, unless you set `attempts=` on the decorator.

      The pause between tries starts at two seconds and doubles, up to a ceiling of ten minutes. Up to a fifth is added at random so that jobs which failed together do not all return together.

      Raise `GiveUp` when another try cannot help, such as for a deleted account. The job is buried on the spot.

      Buried jobs keep their traceback and stay until you deal with them. Once the bug is fixed, `tidewren exhume --all` puts them back in line with a fresh count.

      ## Ordering

      Priority runs from 0 to 9, and the lower number goes first. Ties are served in order of arrival.

      Give `send` a `once_key` to collapse duplicates: while a job with that key is waiting, further sends return its handle and add nothing.

      Use `chain(a, b, c)` to feed each step's return value into the next. If one step is buried, the remainder never start.

      ## Scheduling

      To postpone a single call, write `greet.send_in(minutes=30)` or pass an aware datetime to `send_at`.

      ```python
      @queue.every("15 3 * * *", zone="Europe/Lisbon")
      def nightly_report(): ...
      ```

      Cron expressions are read in UTC when no zone is given. Where the clocks go forward, a time in the missing hour fires at the first valid minute after it; where they go back, a time in the repeated hour fires only on its first occurrence.

      Ticks missed while every worker was down are merged into one catch-up run.

      ## Results

      `handle.wait()` blocks until the return value is available. Results are purged after 72 hours.

      `handle.cancel()` withdraws a job that has not begun. One already under way is only flagged, and must poll `ctx.cancelled` to notice.
  - time: 2026-04-25
    name: docs/operations.md
    text: |
      # Running in production

      ## Workers

      | Flag | Default | Meaning |
      |---|---|---|
      | `--slots` | CPU count | how many jobs run at once |
      | `--pool` | process | process, thread or async |
      | `--lanes` | all | which named lanes to serve |
      | `--grace` | 25 | seconds allowed for shutdown |

      On SIGTERM a worker stops claiming and lets current jobs finish within the grace period. Whatever is still going after that is handed back without using up an attempt. A second signal exits at once.

      Each claim is a lease of 45 seconds, renewed by a heartbeat thread. If the process is killed outright, the lease lapses and another worker picks the job up. A C extension that holds the interpreter lock for longer than the lease will starve the heartbeat, which looks exactly like a crash from outside, so raise `lease=` for such handlers.

      Some imaging libraries never return memory to the system. Pass `--recycle 200` to replace each child after that many jobs.

      A lane can be throttled with `Lane("sms", rate="20/s")`, and the allowance is shared by all workers.

      ## Storage

      Never place the queue file on NFS or SMB. Their locking is unreliable and the journal will eventually be corrupted.

      Copying the file while workers are active gives you a torn image. Take a consistent copy with `tidewren snapshot DEST`, which does not pause anyone.

      Deleted rows leave free pages that are reused but not released. `tidewren compact` rewrites the file at its minimum size, and needs as much spare room again while it does so.

      The contents are not encrypted. Keep passwords and tokens out of arguments.

      ## Monitoring

      The dashboard listens on port 7461 and has no login of its own, so put it behind your proxy.

      These metrics are exported:

      - `wren_depth`, the jobs waiting per lane
      - `wren_oldest_seconds`, the age of the head of the line
      - `wren_buried_total`
      - `wren_run_seconds`, a histogram

      Alert on age rather than depth. Ten thousand quick jobs can be perfectly healthy, whereas three that have sat for an hour mean nobody is listening.

      ## Configuration

      Settings are taken from the first of these that has them:

      1. command-line flags
      2. environment variables starting with `WREN_`
      3. the `[tool.tidewren]` table in pyproject.toml

      ## Testing

      In unit tests, `Queue(inline=True)` executes each job immediately in the calling thread and lets exceptions propagate.

      The `wren_clock` fixture jumps forward in time, so a test of a week-long delay takes milliseconds.

      ## Troubleshooting

      `UnknownJob` means the worker never imported the module that defines the handler. It also appears after a rename, while calls under the old name are still queued; list that name in `aliases=`.

      `StoreBusy` is raised after waiting five seconds for the write lock. The usual culprit is a loop of single sends, which `send_many` does in one transaction.
  - time: 2026-05-18
    name: CHANGELOG.md
    text: |
      # Changelog

      ## 3.2.1 (2026-05-18)

      Fixed a file descriptor leak when a child was recycled during a timeout. Thanks to Ilse Marrowby for the reproduction.

      ## 3.2.0 (2026-04-14)

      - Added dark mode to the dashboard.
      - Added `ctx.progress()` for reporting percent complete.
      - `Queue.size()` is deprecated in favour of `Queue.stats()`.

      ## 3.1.2 (2026-02-03)

      Security: job arguments were shown unescaped in the dashboard, allowing script injection. Anyone who exposes it should upgrade.

      ## 3.1.0 (2025-12-09)

      Handlers may now be `async def` coroutines. Idle workers also wake on file notifications instead of polling, which cut pickup latency from 250 ms to about 4 ms.

      ## 3.0.0 (2025-09-30)

      Breaking changes:

      - The pickle serializer is gone.
      - `enqueue()` was renamed to `send()`.
      - Naive datetimes are rejected.

      Files written by 2.x must be converted with `tidewren migrate` while all workers are stopped. The conversion is one way, so keep a copy if you might want to go back. Allow about a minute per million rows.

      ## 2.8.0 (2025-05-12)

      Relicensed from LGPL to Apache 2.0 with the consent of all contributors.
questions:
  - {ask: "What Python version does Tidewren need?", kind: fact, answers: ["Python 3.11 or later"]}
  - {ask: "windows support", kind: fact, answers: ["thread pool only, no hard timeouts"]}
  - {ask: "max payload size", kind: fact, answers: ["may not exceed 256 KiB"]}
  - {ask: "Can I hand a Django model instance to a task?", kind: paraphrase, answers: ["rather than the ORM object itself"], related: ["The pickle serializer is gone"]}
  - {ask: "Which states can a job be in?", kind: list, answers: ["held until a future time"], related: ["always in one of these states"]}
  - {ask: "a customer got billed twice by the same task, how is that possible", kind: paraphrase, answers: ["Delivery is at least once"], related: ["Each claim is a lease", "to collapse duplicates: while"]}
  - {ask: "Explain the retry behaviour: how many tries, and how far apart?", kind: list, answers: ["tried five times in all", "starts at two seconds and doubles"], related: ["when another try cannot help"]}
  - {ask: "How do I replay everything in the dead letter queue?", kind: paraphrase, answers: ["puts them back in line"]}
  - {ask: "is priority 0 or 9 the highest", kind: fact, answers: ["the lower number goes first"]}
  - {ask: "once_key", kind: identifier, answers: ["to collapse duplicates: while"]}
  - {ask: "daylight saving", kind: paraphrase, answers: ["Where the clocks go forward"], related: ["def nightly_report(): ..."]}
  - {ask: "How long are results kept?", kind: fact, answers: ["purged after 72 hours"]}
  - {ask: "how do I make something run half an hour from now", kind: paraphrase, answers: ["To postpone a single call"]}
  - {ask: "worker command line flags", kind: list, answers: ["how many jobs run at once"], related: ["to replace each child after"]}
  - {ask: "What does a worker do on SIGTERM?", kind: fact, answers: ["stops claiming and lets current jobs finish"], related: ["seconds allowed for shutdown"]}
  - {ask: "My RAM usage keeps climbing when I resize photos. Any remedy?", kind: paraphrase, answers: ["never return memory to the system"]}
  - {ask: "Our texting provider only accepts so many requests a second, how do I stay under that?", kind: paraphrase, answers: ["A lane can be throttled"]}
  - {ask: "ok to keep it on a network drive?", kind: paraphrase, answers: ["on NFS or SMB"], related: ["It suits a single machine"]}
  - {ask: "How do I back up without downtime?", kind: paraphrase, answers: ["Take a consistent copy with"]}
  - {ask: "dashboard port", kind: fact, answers: ["listens on port 7461"]}
  - {ask: "What metrics are there, and which should I alert on?", kind: list, answers: ["the jobs waiting per lane", "Alert on age rather than depth"], related: ["These metrics are exported"]}
  - {ask: "Does an environment variable override pyproject.toml?", kind: fact, answers: ["environment variables starting with"], related: ["Settings are taken from the first"]}
  - {ask: "What helpers do I get for writing tests?", kind: list, answers: ["executes each job immediately", "fixture jumps forward in time"]}
  - {ask: "I'm getting StoreBusy during an import, why?", kind: identifier, answers: ["five seconds for the write lock"]}
  - {ask: "UnknownJob", kind: identifier, answers: ["never imported the module"]}
  - {ask: "What was fixed in 3.2.1?", kind: identifier, answers: ["a file descriptor leak"]}
  - {ask: "XSS vulnerability", kind: paraphrase, answers: ["allowing script injection"]}
  - {ask: "I'm upgrading from 2.x to 3.0. What breaks and what do I have to do?", kind: list, answers: ["The pickle serializer is gone", "Files written by 2.x must be converted"]}
  - {ask: "When was support for async handlers added?", kind: fact, answers: ["Handlers may now be"], related: ["process, thread or async"]}
  - {ask: "which license is it under", kind: fact, answers: ["from LGPL to Apache 2.0"]}
off_topic:
  - "How do I ask for a raise at my job?"
  - "how long is the queue at the passport office"
  - "When does the lease on my flat end?"
  - "Where was my grandfather buried?"
  - "bike chain keeps slipping"
  - "What port goes well with blue cheese?"
  - "How do I centre a div?"
  - "sourdough hydration"
  - "Which shader stage computes tessellation?"
  - "what's the capital of Namibia"
  - "How do I transpose a song to D minor?"
  - "Is ibuprofen safe for dogs?"
