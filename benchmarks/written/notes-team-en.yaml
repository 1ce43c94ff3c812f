# Invented team notes; model-written and model-labelled.
now: 2026-03-16
documents:
  - time: 2025-03-25
    notes:
      - "The daily standup starts at 9:15 in the Larch room."
      - "Oksana is the owner of the billing service."
      - "Nothing ships on Fridays or the day before a bank holiday."
  - time: 2025-04-10
    notes:
      - "Our CI builds run on the Jenkins box in the basement."
      - "The public API rate limit is 100 requests per minute per key."
      - "Tariq joined as a backend engineer."
  - time: 2025-05-06
    notes:
      - "Application logs are retained for 90 days."
      - "Ruben can't tell red from green, so charts need labels or patterns."
      - "Checkout was down for 40 minutes after a TLS certificate expired."
  - time: 2025-05-28
    notes:
      - "The staging database runs Postgres 14."
      - "Receipts go to Marit in finance within thirty days if you want the money back."
  - time: 2025-06-17
    notes:
      - "A pull request needs two approvals before it can be merged."
      - "Signed Bellweather Foods on a two-year contract."
      - "Feature flags are defined in config/toggles.yml."
  - time: 2025-07-08
    notes:
      - "Our main contact at Bellweather is Dana Whitlock."
      - "We picked RabbitMQ over Kafka because nobody here wants to operate a Kafka cluster."
      - "Hackathon winner was Tariq's warehouse heatmap."
  - time: 2025-08-12
    notes:
      - "Yuna started today as our first product designer."
      - "Nightly snapshots are copied to a cold bucket in Stockholm."
  - time: 2025-09-03
    notes:
      - "The launch date for the Kestrel mobile app is 2 February."
      - "A full disk on the queue broker caused a two-hour outage."
      - "Invoice amounts are stored as integer cents, never floats."
  - time: 2025-09-24
    notes:
      - "Builds have moved to Buildkite and the old box is switched off."
      - "Oksana grew up in Porto and is fluent in Portuguese."
      - "Norvik Marine became a paying customer."
  - time: 2025-10-15
    notes:
      - "The team offsite will be in Ghent on 23 and 24 April."
      - "On-call handover happens Mondays at noon."
      - "The external security audit found two medium issues, both in file uploads."
  - time: 2025-11-04
    notes:
      - "Standup is at 10:00."
      - "The cloud hosting budget is 8,000 euros a month."
      - "Hired Bram for QA, and he is already filing bugs."
  - time: 2025-11-26
    notes:
      - "Felix owns billing."
      - "A bad DNS change took the whole site offline for 25 minutes."
  - time: 2025-12-10
    notes:
      - "Correction from legal: we may only keep logs for 30 days."
      - "Closed the deal with Ashgrove Pharmacies, 60 seats."
      - "The search index takes about three hours to rebuild from scratch."
  - time: 2026-01-08
    notes:
      - "API keys get 300 requests a minute."
      - "Kestrel is pushed back to 30 March."
      - "Yuna finished the icon set for the Kestrel mobile app."
  - time: 2026-01-22
    notes:
      - "Staging is on Postgres 16."
      - "Oksana gave a lunchtime talk on the history of the billing service."
      - "The new expense dashboard demo on 20 January went well, though the room was freezing."
  - time: 2026-02-05
    notes:
      - "One reviewer's sign-off is now enough to merge."
      - "Bellweather asked for CSV export of their order history."
      - "Ruben is the backup presenter for the quarterly review on 19 March."
  - time: 2026-02-19
    notes:
      - "Ghent is cancelled because of the travel freeze."
      - "The staging database now gets anonymised sample data every Sunday."
      - "Application logs now include a trace id."
  - time: 2026-03-02
    notes:
      - "Priyam Rao handles our account on the Bellweather side."
      - "The deploy script prints a changelog link when it finishes."
      - "Tariq speaks at the local Python meetup in May."
  - time: 2026-03-11
    notes:
      - "Bram fixed the flaky login test, which was a timezone bug."
      - "Retro verdict: too many meetings, so Wednesdays stay clear."
      - "The coffee machine is broken again and a part is on order."
questions:
  - {ask: "where are feature flags defined", kind: fact, answers: ["defined in config/toggles.yml"]}
  - {ask: "Why didn't we go with Kafka?", kind: fact, answers: ["picked RabbitMQ over Kafka"]}
  - {ask: "How long does a search reindex take?", kind: fact, answers: ["three hours to rebuild"]}
  - {ask: "on-call handover day?", kind: fact, answers: ["Mondays at noon"]}
  - {ask: "What's our monthly budget for hosting?", kind: fact, answers: ["8,000 euros a month"]}
  - {ask: "How long is the Bellweather contract?", kind: fact, answers: ["on a two-year contract"]}
  - {ask: "Can I deploy at the end of the week?", kind: paraphrase, answers: ["Nothing ships on Fridays"]}
  - {ask: "is anyone on the team colour-blind", kind: paraphrase, answers: ["can't tell red from green"]}
  - {ask: "How do I get an expense reimbursed?", kind: paraphrase, answers: ["Receipts go to Marit"]}
  - {ask: "Where does the database backup live?", kind: paraphrase, answers: ["cold bucket in Stockholm"]}
  - {ask: "Who speaks the language of a Brazilian customer?", kind: paraphrase, answers: ["is fluent in Portuguese"]}
  - {ask: "what data type do we use for money", kind: paraphrase, answers: ["stored as integer cents"]}
  - {ask: "What time does the daily standup start?", kind: update, answers: ["Standup is at 10:00"], outdated: ["starts at 9:15"]}
  - {ask: "Who is the owner of the billing service?", kind: update, answers: ["Felix owns billing"], outdated: ["Oksana is the owner"]}
  - {ask: "where do our CI builds run", kind: update, answers: ["have moved to Buildkite"], outdated: ["on the Jenkins box"]}
  - {ask: "What's the API rate limit?", kind: update, answers: ["300 requests a minute"], outdated: ["100 requests per minute"]}
  - {ask: "How long are logs retained?", kind: update, answers: ["keep logs for 30 days"], outdated: ["retained for 90 days"]}
  - {ask: "postgres version of the staging database", kind: update, answers: ["is on Postgres 16"], outdated: ["runs Postgres 14"]}
  - {ask: "How many approvals does my pull request need?", kind: update, answers: ["now enough to merge"], outdated: ["needs two approvals"]}
  - {ask: "When does Kestrel launch?", kind: update, answers: ["pushed back to 30 March"], outdated: ["app is 2 February"]}
  - {ask: "Who's our contact at Bellweather?", kind: update, answers: ["Priyam Rao handles our account"], outdated: ["is Dana Whitlock"]}
  - {ask: "Is the team offsite in Ghent going ahead?", kind: update, answers: ["Ghent is cancelled"], outdated: ["offsite will be in Ghent"]}
  - {ask: "Who had billing before Felix?", kind: past, answers: ["Oksana is the owner"], outdated: ["Felix owns billing"], related: ["gave a lunchtime talk"]}
  - {ask: "What was the original date for Kestrel?", kind: past, answers: ["app is 2 February"], outdated: ["pushed back to 30 March"]}
  - {ask: "how many API requests did a key get back in April 2025", kind: past, answers: ["100 requests per minute"], outdated: ["300 requests a minute"]}
  - {ask: "What did we previously use for builds?", kind: past, answers: ["on the Jenkins box"], outdated: ["have moved to Buildkite"]}
  - {ask: "What outages have we had?", kind: list, answers: ["a TLS certificate expired", "full disk on the queue broker", "A bad DNS change"]}
  - {ask: "everyone who has joined the team", kind: list, answers: ["joined as a backend engineer", "our first product designer", "Hired Bram for QA"]}
  - {ask: "Which customers have we signed?", kind: list, answers: ["Signed Bellweather Foods", "Norvik Marine became", "deal with Ashgrove Pharmacies"]}
  - {ask: "What did Bram do last week?", kind: time, answers: ["fixed the flaky login test"]}
  - {ask: "What caused the outage in November?", kind: time, answers: ["A bad DNS change"]}
  - {ask: "which customer did we win in September", kind: time, answers: ["Norvik Marine became"]}
off_topic:
  - "How do I split logs for a wood stove?"
  - "What's the speed limit in Norway?"
  - "which team won the cup final"
  - "Where can I get my birth certificate?"
  - "what's the mortgage rate these days"
  - "How often should I service my bike?"
  - "How many stock options do I have?"
  - "is there a dress code"
  - "Which trademarks have we registered?"
  - "What should I cook tonight?"
  - "how do I renew my parking permit"
  - "When is my mother's birthday?"
