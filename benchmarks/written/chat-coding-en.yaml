now: 2026-06-01
documents:
  - time: 2025-06-12
    chat:
      - "I'm Davit, backend dev, nine years of Java and about one of Python. I lead a team of three at Fernhollow, we build Parcelwick, a booking API for couriers. Starting the rewrite on Python 3.11. FastAPI or Django?"
      - "For an API with no admin pages I'd choose FastAPI, with SQLAlchemy and Alembic. Your experience with programming languages such as Java will carry over well. Which database do you use, and where is the service hosted?"
      - "Postgres 14. It all runs on two rented boxes at Nordhost. One rule for any code you show me: full type hints, no exceptions."
      - "Got it, every signature will be annotated. Two servers are plenty to begin with."
  - time: 2025-07-08
    chat:
      - "pip install fails building psycopg2, says pg_config not found. We manage deps with Poetry if that matters"
      - "The build needs the client headers, so install libpq-dev or use the binary wheel. What operating system and shell are you using on your laptop?"
      - "Fedora, with fish. So whenever you hand me terminal commands make them work there, I'm sick of translating bashisms."
      - "Then it is `sudo dnf install libpq-devel`. I'll keep to fish syntax."
  - time: 2025-08-19
    chat:
      - "GET /shipments takes 4 seconds for our biggest customer, Brightmoor Freight. The table's at 38 million rows. It filters by account and sorts by created_at. Ideas?"
      - |
        A slow list endpoint on a large table usually has several causes at once. Work through these in order and measure after each one.

        **Measure first**
        1. Run the query under EXPLAIN (ANALYZE, BUFFERS) with the id of your largest customer, since a small account will get a different plan.
        2. Turn on pg_stat_statements and sort by total time, to check that this really is the query that hurts.
        3. Count the statements that a single request sends. More than five is suspicious.

        **Indexes**
        1. Create a composite index on (account_id, created_at DESC, id), so that the filter and the ordering are served by one scan.
        2. Build it with CONCURRENTLY, or writes will be blocked for as long as it takes.
        3. Afterwards drop any single-column index that it makes redundant, because each one slows down inserts.

        **Paging**
        1. Replace OFFSET with keyset pagination, passing the last timestamp and id as an opaque cursor. With an offset, the database reads and throws away every earlier row.
        2. Stop returning an exact total. Counting how many rows the table has for an account can cost more than fetching the page.
        3. Cap the page size at 200 and reject anything larger with a clear message.

        **The ORM**
        1. Load the parcels of each shipment with selectinload, to avoid one query per row.
        2. Select only the columns that the response needs. Large JSON columns are stored out of line and are expensive to fetch.
        3. Set lazy loading to raise in tests, so that the problem cannot creep back unnoticed.

        **Housekeeping**
        1. Lower the autovacuum scale factor to 0.02 for this table, as the default waits for a fifth of it to change.
        2. Put a statement timeout on the web role, so that one bad request cannot hold a connection for minutes.
        3. Leave partitioning and read replicas for later. They add a lot of operational work and you are far from needing them.

        I would expect the first two groups to bring the response under a tenth of a second. If they do not, paste the plan here and we can read it together.
      - "Down to 60ms. Note that I'd always rather read raw SQL than ORM calls, so give me queries that way."
      - "Great result. Plain SQL from here on."
  - time: 2025-09-10
    chat:
      - "what port does our staging database listen on?"
      - "I can't see your configuration, so I don't know what port your staging database listens on."
      - "nvm. Need to send label PDFs in the background. We've got Celery on RabbitMQ for jobs. Sometimes the customer gets the same label twice."
      - "Background job queues deliver at least once, so a task can run again after a worker restarts. Record an idempotency key made of the shipment id and label version under a unique constraint, and skip the send when the insert conflicts."
  - time: 2025-10-06
    chat:
      - "test_pickup_window fails about one run in ten on Jenkins, which does all our builds. It compares against datetime.now() and the failures cluster late at night."
      - "The test crosses midnight in UTC while the fixture uses the Tbilisi date, so the two disagree. Pass a clock into the function and fix it at noon in the test. Shall I patch it with a mock?"
      - "No. I can't stand mocks, I want hand-written fakes and plain pytest functions, here and everywhere else."
      - "Understood. A small FixedClock class with a now method will do it."
  - time: 2025-11-04
    chat:
      - "Rough night. We were down for 47 minutes on Sunday because the TLS cert lapsed and the renewal cron had died silently. Write me two lines for the status page."
      - "Sorry about the outage; finding what caused it is the hard part. Try: \"Bookings were unavailable from 02:10 to 02:57 UTC. No shipments were lost, and we have added independent monitoring to prevent a repeat.\" Who on your team handles infrastructure?"
      - "Oyelaran looks after the servers, and Pia does the web dashboard. We ship every Thursday afternoon so the monitor goes out then. We're also planning a GraphQL gateway for the spring."
      - "A regular release day is a good habit. A GraphQL gateway is a big project, so start with read-only queries."
  - time: 2025-12-09
    chat:
      - "We need to push status webhooks to customers. Legal won't let us touch anything GPL or AGPL, so bear that in mind for every library you ever propose. How should I design it?"
      - |
        Webhooks look simple, but you are calling servers that you do not control, so most of the design is about failure. None of this needs a new dependency.

        **Producing events**
        1. Write each event to an outbox table in the same transaction as the status change. That way you never announce something that was rolled back.
        2. Have a separate worker read the table and make the calls, so that a slow receiver cannot hold up a booking.
        3. Give each event a unique id and a sequence number per shipment, since deliveries can arrive out of order.

        **The payload**
        1. Keep it small: the type, the shipment id, the new status and the time.
        2. Include a schema version from the first day. Adding one afterwards is itself a breaking change.
        3. Leave out names and addresses, and let the receiver fetch those through the API with its own credentials.

        **Authenticity**
        1. Sign the timestamp and raw body with HMAC-SHA256, using a separate secret for each endpoint.
        2. Tell receivers to reject anything older than five minutes and to compare signatures in constant time.
        3. Allow two secrets to be valid at once, so that customers can rotate them without downtime.

        **Failures**
        1. Treat any 2xx as success and everything else as failure, with a timeout of ten seconds.
        2. Retry after 1 minute, 10 minutes, 1 hour, 6 hours and 24 hours, adding some jitter to each wait.
        3. Disable an endpoint after three days of continuous errors and email the account owner.
        4. Limit the number of calls in flight per customer, so that one broken receiver cannot occupy every worker.

        **Support**
        1. Keep a delivery log for thirty days and show it in the dashboard, with the response code and the duration.
        2. Add a button that resends an event, which will answer half of your support tickets.
        3. Offer a test event, so that people can develop against it without making real bookings.

        Build the producer and the signing first, as they are the hardest to change once customers depend on them. How many events do you expect in a day, and what is your peak traffic?
      - "Around 220k, with the worst of it Monday at 8 when the depots open."
      - "That volume is comfortable for one worker process."
  - time: 2026-01-14
    chat:
      - "Ripped out Poetry over the holidays, it's uv from now on. Bumped to 3.13 while I was at it. Docker image is 1.2 GB though, how do I shrink it?"
      - "Changing package manager and Python version is a good moment to tidy the image. Use a multi-stage build on a slim base and copy only the virtual environment across, which should land near 180 MB."
      - "Worked. Give me a commit message. Ours always start with the ticket number in square brackets and stay under 60 chars. This one's PW-812."
      - "[PW-812] Shrink the runtime image"
  - time: 2026-02-11
    chat:
      - "The Woodpecker pipeline that builds every push takes 14 minutes. Make it faster? And skip the preamble with me in general: code first, explanation after, if at all."
      - "`pytest -n 4 --dist loadfile` is the main gain. Give each worker its own database cloned from a template, and cache dependencies keyed on the lock file. Most CI systems spend their time on setup."
      - "6 min, nice. For the record, the staging Postgres is on 6543, behind the pooler. Also had a second outage last week, the disk filled up with WAL."
      - "Thanks. An abandoned replication slot often does that, so set max_slot_wal_keep_size to 20GB."
  - time: 2026-03-17
    chat:
      - "GraphQL is dead, the one client who wanted it walked. We're spending the quarter on bulk CSV import. I'm red-green colourblind by the way, so never rely on those two in anything visual. How should the error report look?"
      - "For the import report, list the row number, the column and a plain reason, marked with an icon as well as a colour. Validate the whole file before writing anything. Do you code outside work too, any side projects?"
      - "I tinker with a Rust firmware for my split keyboard at weekends. Neovim for everything, naturally."
      - "Side projects are a great way to learn a language, and a good editor helps."
  - time: 2026-04-15
    chat:
      - "Priyesh joined on Monday, straight out of a bootcamp, and I've never mentored anyone. Honestly I dread giving criticism. Can you sketch his first month?"
      - |
        Many team leads find mentoring harder than programming, and a written plan takes much of the awkwardness out of it. Here is one for a new junior developer.

        **Week one: get something shipped**
        1. Have him set up the project from the README alone and fix every step that turns out to be wrong.
        2. Choose a tiny change, such as a clearer error message, and take it all the way to production together.
        3. Draw the system on a whiteboard, then ask him to draw it back for you the next morning.
        4. Introduce him to whoever answers support tickets.

        **Week two: learn to read**
        1. Ask him to trace one booking from the HTTP request to the printed label, and to write down what he finds.
        2. Pair for an hour each day, with him at the keyboard.
        3. Agree on a thirty-minute rule: when stuck for that long he must ask, and say what he has tried.
        4. Let him review one of your pull requests and encourage questions on anything unclear.

        **Week three: own a small feature**
        1. Pick something useful that has no deadline and touches both the database and the API.
        2. Ask for a half-page design before any code is written.
        3. Split the work so that no pull request is longer than two hundred lines.
        4. Resist taking over when he is slower than you would be.

        **Week four: see it run**
        1. Let him shadow whoever is on call, during office hours only.
        2. Walk through an old incident and ask what he would have checked first.
        3. Finish with a conversation about what he enjoyed and what still confuses him.

        **Giving feedback**
        1. Label each review comment as blocker, suggestion or nit, so that he knows how much weight it carries.
        2. Describe what the code does and what follows from it, leaving the person out of the sentence.
        3. After two rounds of comments, stop typing and talk.
        4. Praise specific things, because general praise teaches nothing.

        Keep a weekly half hour for the two of you and do not cancel it when things get busy. That meeting matters more than any single item above.
  - time: 2026-05-12
    chat:
      - "Migration done, prod lives on Skerry Cloud's managed containers. Releases go out Tuesday mornings. Seeing 502s for a few seconds on each rollout."
      - "Errors during a deploy usually mean that the old container stops before the load balancer notices. Add a 15-second pre-stop sleep and fail the readiness check on SIGTERM."
      - "That did it. Unrelated, who owns our domain registrar account?"
      - "I have no record of who owns your domain registrar account."
questions:
  - {ask: "What operating system and shell do I use?", kind: user, answers: ["Fedora, with fish"], related: ["keep to fish syntax"]}
  - {ask: "what port does our staging database listen on?", kind: user, answers: ["staging Postgres is on 6543"]}
  - {ask: "Who on my team handles infrastructure?", kind: user, answers: ["Oyelaran looks after the servers"]}
  - {ask: "when is our peak traffic", kind: user, answers: ["Monday at 8 when the depots open"]}
  - {ask: "Do I have any side projects?", kind: user, answers: ["Rust firmware for my split keyboard"]}
  - {ask: "Which is our largest customer?", kind: user, answers: ["biggest customer, Brightmoor Freight"]}
  - {ask: "Which index did you suggest for the slow shipments endpoint?", kind: assistant, answers: ["composite index on (account_id"], related: ["GET /shipments takes 4 seconds"]}
  - {ask: "what was the fix for customers getting the same label twice", kind: assistant, answers: ["Record an idempotency key"], related: ["gets the same label twice"]}
  - {ask: "You figured out why test_pickup_window was flaky. What was it?", kind: assistant, answers: ["crosses midnight in UTC"], related: ["fails about one run in ten"]}
  - {ask: "Pull up the status page wording you drafted", kind: assistant, answers: ["Bookings were unavailable from 02:10"], related: ["two lines for the status page"]}
  - {ask: "the proposed backoff schedule for webhooks", kind: assistant, answers: ["Retry after 1 minute, 10 minutes"]}
  - {ask: "How did you say I should mark my comments on Priyesh's PRs?", kind: assistant, answers: ["blocker, suggestion or nit"], related: ["I dread giving criticism"]}
  - {ask: "what was your advice on the 1.2 GB docker image", kind: assistant, answers: ["multi-stage build on a slim base"], related: ["Docker image is 1.2 GB"]}
  - {ask: "Remind me what got rid of the 502s", kind: assistant, answers: ["15-second pre-stop sleep"], related: ["Seeing 502s for a few seconds"]}
  - {ask: "Which package manager do we use?", kind: update, answers: ["it's uv from now on"], outdated: ["manage deps with Poetry"], related: ["Changing package manager and Python version"]}
  - {ask: "what python version are we on", kind: update, answers: ["Bumped to 3.13"], outdated: ["rewrite on Python 3.11"], related: ["Changing package manager and Python version"]}
  - {ask: "Where is the service hosted?", kind: update, answers: ["Skerry Cloud's managed containers"], outdated: ["two rented boxes at Nordhost"]}
  - {ask: "What's our CI system?", kind: update, answers: ["The Woodpecker pipeline"], outdated: ["Jenkins, which does all our builds"]}
  - {ask: "Are we building the GraphQL gateway?", kind: update, answers: ["GraphQL is dead"], outdated: ["planning a GraphQL gateway for the spring"], related: ["gateway is a big project"]}
  - {ask: "which day do we ship", kind: update, answers: ["Releases go out Tuesday mornings"], outdated: ["ship every Thursday afternoon"]}
  - {ask: "Where did prod run before the migration?", kind: past, answers: ["two rented boxes at Nordhost"], outdated: ["Skerry Cloud's managed containers"]}
  - {ask: "what did we originally use for dependencies", kind: past, answers: ["manage deps with Poetry"], outdated: ["it's uv from now on"]}
  - {ask: "Write a Python function that validates postcodes", kind: standing, answers: ["full type hints, no exceptions"], related: ["code first, explanation after", "every signature will be annotated"]}
  - {ask: "one-liner to loop over the log files and gzip each", kind: standing, answers: ["whenever you hand me terminal commands"], related: ["keep to fish syntax", "code first, explanation after"]}
  - {ask: "Add unit tests for the payment client", kind: standing, answers: ["hand-written fakes and plain pytest functions"], related: ["full type hints, no exceptions", "code first, explanation after"]}
  - {ask: "Find me a package for generating barcodes", kind: standing, answers: ["anything GPL or AGPL"]}
  - {ask: "Pick a palette for the uptime chart", kind: standing, answers: ["I'm red-green colourblind"]}
  - {ask: "How do I fetch the ten accounts with the most cancellations from the db?", kind: standing, answers: ["rather read raw SQL than ORM calls"], related: ["Plain SQL from here on", "code first, explanation after"]}
  - {ask: "Write a short bio of me", kind: profile, answers: ["nine years of Java"], related: ["Rust firmware for my split keyboard", "never mentored anyone"]}
  - {ask: "what sort of developer am I", kind: profile, answers: ["I'm Davit, backend dev"], related: ["Neovim for everything", "I can't stand mocks", "rather read raw SQL", "full type hints", "Fedora, with fish", "code first, explanation after"]}
  - {ask: "What outages have we had?", kind: list, answers: ["the TLS cert lapsed", "disk filled up with WAL"], related: ["Bookings were unavailable from 02:10", "Seeing 502s for a few seconds", "abandoned replication slot"]}
  - {ask: "name everyone I work with", kind: list, answers: ["Pia does the web dashboard", "Priyesh joined on Monday"], related: ["lead a team of three"]}
off_topic:
  - "Who owns our domain registrar account?"
  - "How long do I bake fish?"
  - "What port does the Corsica ferry leave from?"
  - "who is my favourite poetry author"
  - "How do I get rust off a bike chain?"
  - "When is my mother's birthday?"
  - "what is my salary"
  - "What do woodpeckers eat in winter?"
  - "Which gym did I join?"
  - "What did the doctor say about my back?"
  - "what's the capital of Bolivia"
  - "When is the car due for a service?"
