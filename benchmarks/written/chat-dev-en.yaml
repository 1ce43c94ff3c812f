now: 2026-06-01
documents:
  - time: 2025-06-11
    chat:
      - "I'm a backend developer at a ticketing startup called Stubwise."
      - "Nice, backend work at Stubwise."
      - "Our app runs on Python 3.10."
      - "Got it, the app is on 3.10."
  - time: 2025-06-26
    chat:
      - "Our standup is at 9:15 every day."
      - "Okay, a 9:15 standup."
      - "The auth service runs on port 7001."
      - "Noted, port 7001 for auth."
  - time: 2025-07-10
    chat:
      - "Always add type hints when you write Python functions for me."
      - "Will do, type hints on every function."
      - "My editor is Sublime Text."
      - "Sublime is a fast editor."
  - time: 2025-07-25
    chat:
      - "We use Jenkins for CI."
      - "Understood, your CI is Jenkins."
      - "Which library should I use for retrying HTTP calls?"
      - "For retrying HTTP calls, use tenacity with exponential backoff."
  - time: 2025-08-08
    chat:
      - "The test coverage threshold is 70 percent."
      - "Okay, 70 percent coverage."
      - "Priya maintains the payments module."
      - "Got it, payments is Priya's."
  - time: 2025-08-26
    chat:
      - "My code reviewer is Anselm Roth."
      - "Noted, Anselm reviews your code."
      - "From now on, write commit messages in the imperative mood."
      - "Sure, imperative commit messages from here."
  - time: 2025-09-09
    chat:
      - "What is the staging database called?"
      - "I don't know the name of your staging database."
      - "The cache TTL is 5 minutes."
      - "A 5 minute TTL on the cache, noted."
  - time: 2025-09-25
    chat:
      - "Our sprints are two weeks long."
      - "Two-week sprints, got it."
      - "The orders table has about 8 million rows."
      - "8 million orders is a decent size."
  - time: 2025-10-09
    chat:
      - "We track bugs in Redmine."
      - "Okay, bugs go to Redmine."
      - "How can I find the commit that broke a test?"
      - "Use git bisect run with the failing test to find the commit."
  - time: 2025-10-27
    chat:
      - "My work laptop is a ThinkPad T14."
      - "The T14 is a solid laptop."
      - "Never use SELECT * in SQL queries you write for me."
      - "Understood, explicit columns in SQL queries."
  - time: 2025-11-12
    chat:
      - "We upgraded the app to Python 3.11."
      - "Great, the app is on 3.11 now."
      - "The staging database is called stubs_stage2."
      - "Noted, stubs_stage2 for staging."
  - time: 2025-11-27
    chat:
      - "Where are the API docs published?"
      - "Sorry, I don't know where they are published."
      - "One of my side projects is a chess clock app."
      - "A chess clock sounds like a fun side project."
  - time: 2025-12-10
    chat:
      - "Our standup is at 10:00 every day."
      - "Okay, a 10:00 standup."
      - "Suggest a name for our feature flag tool."
      - "How about Switchyard for the feature flag tool?"
  - time: 2026-01-08
    chat:
      - "The test coverage threshold is 85 percent."
      - "Okay, 85 percent coverage."
      - "The notification service runs on port 7044."
      - "Noted, port 7044 for notifications."
  - time: 2026-01-23
    chat:
      - "We moved from Jenkins and now use Buildkite for CI."
      - "Understood, your CI is Buildkite now."
      - "I prefer pytest over unittest for writing tests."
      - "Noted, pytest for your tests."
  - time: 2026-02-06
    chat:
      - "The API docs are published on the internal wiki under Platform."
      - "Got it, API docs on the wiki."
      - "Lorenzo maintains the reporting module."
      - "Got it, reporting is Lorenzo's."
  - time: 2026-02-23
    chat:
      - "I switched my editor to Neovim."
      - "Enjoy Neovim as your editor!"
      - "How do I make my Docker image smaller?"
      - "Use a multi-stage build on a slim base to shrink the Docker image."
  - time: 2026-03-10
    chat:
      - "My code reviewer is Yuki Hartmann."
      - "Noted, Yuki reviews your code."
      - "I can't tell red from green on charts."
      - "I'll keep those chart colours in mind."
  - time: 2026-03-25
    chat:
      - "The cache TTL is 20 minutes."
      - "A 20 minute TTL on the cache, noted."
      - "The venues table has about 12 thousand rows."
      - "12 thousand venues is quite small."
  - time: 2026-04-09
    chat:
      - "We track bugs in YouTrack now."
      - "Okay, bugs go to YouTrack."
      - "What index would speed up the seat lookup?"
      - "Add a composite index on event_id and seat_no for the seat lookup."
  - time: 2026-04-24
    chat:
      - "Our app runs on Python 3.13."
      - "Got it, the app is on 3.13."
      - "My other side project is a tide table bot."
      - "A tide bot is a neat side project."
  - time: 2026-05-07
    chat:
      - "Our sprints are three weeks long."
      - "Three-week sprints, got it."
      - "Standup has moved to 11:30 every day."
      - "Okay, an 11:30 standup."
  - time: 2026-05-21
    chat:
      - "Which work laptop do I have?"
      - "Sorry, I can't see that from here."
questions:
  - {ask: "Which Python version does our app run on?", kind: update, answers: ["on Python 3.13"], outdated: ["on Python 3.10", "to Python 3.11"], related: ["is on 3.13", "is on 3.10", "is on 3.11"]}
  - {ask: "What time is standup?", kind: update, answers: ["moved to 11:30"], outdated: ["is at 9:15", "is at 10:00"], related: ["an 11:30 standup", "a 9:15 standup", "a 10:00 standup"]}
  - {ask: "Which editor do I use?", kind: update, answers: ["editor to Neovim"], outdated: ["is Sublime Text"], related: ["Neovim as your editor", "a fast editor"]}
  - {ask: "What do we use for CI?", kind: update, answers: ["use Buildkite for CI"], outdated: ["use Jenkins for CI"], related: ["CI is Buildkite", "CI is Jenkins"]}
  - {ask: "test coverage threshold", kind: update, answers: ["is 85 percent"], outdated: ["is 70 percent"], related: ["85 percent coverage", "70 percent coverage"]}
  - {ask: "Who is my code reviewer?", kind: update, answers: ["is Yuki Hartmann"], outdated: ["is Anselm Roth"], related: ["Yuki reviews your code", "Anselm reviews your code"]}
  - {ask: "What's the cache TTL?", kind: update, answers: ["is 20 minutes"], outdated: ["is 5 minutes"], related: ["20 minute TTL", "5 minute TTL"]}
  - {ask: "How long are our sprints?", kind: update, answers: ["three weeks long"], outdated: ["two weeks long"], related: ["Three-week sprints, got it", "Two-week sprints, got it"]}
  - {ask: "where do we track bugs", kind: update, answers: ["bugs in YouTrack"], outdated: ["bugs in Redmine"], related: ["go to YouTrack", "go to Redmine"]}
  - {ask: "Which editor did I use before Neovim?", kind: past, answers: ["is Sublime Text"], outdated: ["editor to Neovim"], related: ["a fast editor", "Neovim as your editor"]}
  - {ask: "Where did we use to track bugs?", kind: past, answers: ["bugs in Redmine"], outdated: ["bugs in YouTrack"], related: ["go to Redmine", "go to YouTrack"]}
  - {ask: "What was the old cache TTL?", kind: past, answers: ["is 5 minutes"], outdated: ["is 20 minutes"], related: ["5 minute TTL", "20 minute TTL"]}
  - {ask: "What port does the auth service run on?", kind: user, answers: ["on port 7001"], related: ["7001 for auth"]}
  - {ask: "Who maintains the payments module?", kind: user, answers: ["Priya maintains the payments"], related: ["payments is Priya's"]}
  - {ask: "How many rows are in the orders table?", kind: user, answers: ["8 million rows"], related: ["8 million orders"]}
  - {ask: "What is the staging database called?", kind: user, answers: ["is called stubs_stage2"], related: ["stubs_stage2 for staging"]}
  - {ask: "Where are our API docs published?", kind: user, answers: ["internal wiki under Platform"], related: ["docs on the wiki"]}
  - {ask: "What work laptop do I have?", kind: user, answers: ["a ThinkPad T14"], related: ["a solid laptop"]}
  - {ask: "who maintains reporting", kind: user, answers: ["Lorenzo maintains the reporting"], related: ["reporting is Lorenzo's"]}
  - {ask: "Am I colour-blind?", kind: paraphrase, answers: ["red from green"], related: ["those chart colours"]}
  - {ask: "Which company employs me?", kind: paraphrase, answers: ["startup called Stubwise"], related: ["work at Stubwise"]}
  - {ask: "Who checks my pull requests?", kind: paraphrase, answers: ["is Yuki Hartmann"], related: ["Yuki reviews your code", "is Anselm Roth", "Anselm reviews your code"]}
  - {ask: "What are my side projects?", kind: list, answers: ["chess clock app", "tide table bot"], related: ["fun side project", "neat side project"]}
  - {ask: "Which ports do our services run on?", kind: list, answers: ["on port 7001", "on port 7044"], related: ["7001 for auth", "7044 for notifications"]}
  - {ask: "Which library did you recommend for retrying HTTP calls?", kind: assistant, answers: ["tenacity with exponential backoff"], related: ["Which library should I use"]}
  - {ask: "How did you say to find the commit that broke a test?", kind: assistant, answers: ["git bisect run"], related: ["commit that broke a test"]}
  - {ask: "What name did you suggest for the feature flag tool?", kind: assistant, answers: ["How about Switchyard"], related: ["Suggest a name"]}
  - {ask: "What was your tip for a smaller Docker image?", kind: assistant, answers: ["a multi-stage build"], related: ["Docker image smaller"]}
  - {ask: "which index did you suggest for the seat lookup", kind: assistant, answers: ["composite index on event_id"], related: ["What index would speed up"]}
  - {ask: "Write a Python function that parses a date.", kind: standing, answers: ["Always add type hints"], related: ["hints on every function", "on Python 3.13"]}
  - {ask: "Write a commit message for this fix.", kind: standing, answers: ["the imperative mood"], related: ["imperative commit messages"]}
  - {ask: "Write a SQL query for last week's refunds.", kind: standing, answers: ["Never use SELECT *"], related: ["explicit columns in SQL"]}
  - {ask: "Write some tests for the date parser.", kind: standing, answers: ["prefer pytest over unittest"], related: ["pytest for your tests", "Always add type hints"]}
  - {ask: "Tell me what you know about me.", kind: profile, answers: ["startup called Stubwise"], related: ["work at Stubwise", "chess clock app", "tide table bot", "editor to Neovim", "a ThinkPad T14", "red from green", "prefer pytest over unittest"]}
off_topic:
  - "How long should I bake sourdough?"
  - "When is my sister's wedding?"
  - "What is the capital of Ghana?"
  - "how often to water a fern"
  - "Who wrote Don Quixote?"
  - "What helps a sore throat?"
  - "Why do geese migrate?"
  - "What should I pack for a ski holiday?"
  - "When did the Berlin Wall fall?"
  - "How do I knit a scarf?"
  - "What is my cat's name?"
  - "Which wine goes with trout?"
  - "How do I sand an oak table?"
  - "When is my driving test?"
