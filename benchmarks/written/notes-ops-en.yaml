now: 2026-06-01
documents:
  - time: 2025-06-10
    notes:
      - "The nightly database backup runs at 01:00 UTC."
      - "The API rate limit is 300 requests per minute."
      - "The billing service listens on port 8410."
      - "Production runs on Postgres 14."
      - "Terraform state is stored in the quarry-tfstate bucket."
  - time: 2025-07-15
    notes:
      - "Application logs are kept for 14 days."
      - "The search service is owned by Imani's team."
      - "We deploy to production on Tuesday afternoons."
      - "The status page is hosted on a separate VM in Dublin."
  - time: 2025-08-20
    notes:
      - "The on-call lead is Tobias Wren."
      - "The staging cluster is in the Frankfurt region."
      - "The web tier runs with 4 replicas."
      - "The August outage was caused by an expired TLS certificate."
  - time: 2025-09-17
    notes:
      - "The disk usage alert fires at 80 percent."
      - "The mailer service is written in Go."
      - "Alerts are posted to the #ops-noise channel."
      - "To roll back a release, run shipctl revert with the release number."
  - time: 2025-10-14
    notes:
      - "The load balancer idle timeout is 60 seconds."
      - "The VPN licence expires on 30 November 2026."
      - "Our CDN provider is Swiftedge."
      - "Nobody may ship changes between 20 December and 3 January."
  - time: 2025-11-18
    notes:
      - "The monthly cloud budget is 9,000 dollars."
      - "The thumbnail worker has a memory limit of 512 MB."
      - "The nightly database backup was moved to 02:30 UTC."
      - "Postmortems are due within five working days of an incident."
  - time: 2025-12-09
    notes:
      - "The API rate limit is 450 requests per minute."
      - "The inventory service listens on port 8620."
      - "Grafana dashboards are kept in the observability repo."
      - "Vendor invoices go to Marguerite in finance for approval."
  - time: 2026-01-20
    notes:
      - "We upgraded production to Postgres 16."
      - "Application logs are kept for 45 days."
      - "The checkout service is owned by Rafael's team."
      - "The January outage was caused by a full disk on the queue broker."
  - time: 2026-02-17
    notes:
      - "The on-call lead is now Sunita Rao."
      - "We deploy to production on Thursday mornings."
      - "The analytics cluster is in the Stockholm region."
      - "New hires need a hardware key for SSH access."
  - time: 2026-03-16
    notes:
      - "The web tier was scaled up to 7 replicas."
      - "The disk usage alert fires at 90 percent."
      - "The pricing service is written in Kotlin."
      - "New hires need to shadow one week of pager duty."
  - time: 2026-04-21
    notes:
      - "We changed our CDN provider to Brightrelay."
      - "The load balancer idle timeout is 120 seconds."
      - "The antivirus licence expires on 15 March 2027."
      - "The nightly database backup runs at 04:15 UTC."
  - time: 2026-05-19
    notes:
      - "The API rate limit was raised to 600 requests per minute."
      - "The monthly cloud budget is 11,500 dollars."
      - "The export worker has a memory limit of 2 GB."
      - "The server room is cooled to 19 degrees."
questions:
  - {ask: "When does the nightly database backup run?", kind: update, answers: ["at 04:15 UTC"], outdated: ["at 01:00 UTC", "to 02:30 UTC"]}
  - {ask: "What is the API rate limit?", kind: update, answers: ["600 requests per minute"], outdated: ["300 requests per minute", "450 requests per minute"]}
  - {ask: "Which Postgres version is production on?", kind: update, answers: ["to Postgres 16"], outdated: ["on Postgres 14"]}
  - {ask: "How long do we keep application logs?", kind: update, answers: ["kept for 45 days"], outdated: ["kept for 14 days"]}
  - {ask: "which day do we deploy to production", kind: update, answers: ["on Thursday mornings"], outdated: ["on Tuesday afternoons"]}
  - {ask: "Who is the on-call lead?", kind: update, answers: ["now Sunita Rao"], outdated: ["is Tobias Wren"]}
  - {ask: "How many replicas does the web tier have?", kind: update, answers: ["to 7 replicas"], outdated: ["with 4 replicas"]}
  - {ask: "disk usage alert threshold", kind: update, answers: ["at 90 percent"], outdated: ["at 80 percent"]}
  - {ask: "What's the idle timeout on the load balancer?", kind: update, answers: ["is 120 seconds"], outdated: ["is 60 seconds"]}
  - {ask: "Who is our CDN provider?", kind: update, answers: ["provider to Brightrelay"], outdated: ["provider is Swiftedge"]}
  - {ask: "What is our monthly cloud budget?", kind: update, answers: ["is 11,500 dollars"], outdated: ["is 9,000 dollars"]}
  - {ask: "Who was the on-call lead before Sunita?", kind: past, answers: ["is Tobias Wren"], outdated: ["now Sunita Rao"]}
  - {ask: "Which CDN provider did we use previously?", kind: past, answers: ["provider is Swiftedge"], outdated: ["provider to Brightrelay"]}
  - {ask: "How long were application logs kept originally?", kind: past, answers: ["kept for 14 days"], outdated: ["kept for 45 days"]}
  - {ask: "What port does the billing service listen on?", kind: fact, answers: ["on port 8410"]}
  - {ask: "Who owns the search service?", kind: fact, answers: ["by Imani's team"]}
  - {ask: "Which region is the staging cluster in?", kind: fact, answers: ["the Frankfurt region"]}
  - {ask: "What language is the mailer written in?", kind: fact, answers: ["written in Go"]}
  - {ask: "When does the VPN licence expire?", kind: fact, answers: ["30 November 2026"]}
  - {ask: "thumbnail worker memory limit", kind: fact, answers: ["of 512 MB"]}
  - {ask: "What caused the August outage?", kind: fact, answers: ["expired TLS certificate"]}
  - {ask: "Where is the Terraform state stored?", kind: fact, answers: ["the quarry-tfstate bucket"]}
  - {ask: "Where is the status page hosted?", kind: fact, answers: ["VM in Dublin"]}
  - {ask: "Which channel do alerts go to?", kind: fact, answers: ["the #ops-noise channel"]}
  - {ask: "How do I roll back a release?", kind: fact, answers: ["run shipctl revert"]}
  - {ask: "When is a postmortem due?", kind: fact, answers: ["within five working days"]}
  - {ask: "where are the grafana dashboards", kind: fact, answers: ["the observability repo"]}
  - {ask: "Who approves vendor invoices?", kind: fact, answers: ["Marguerite in finance"]}
  - {ask: "When is the holiday code freeze?", kind: paraphrase, answers: ["20 December and 3 January"]}
  - {ask: "What temperature do we keep the machine room at?", kind: paraphrase, answers: ["cooled to 19 degrees"]}
  - {ask: "Who signs off supplier bills?", kind: paraphrase, answers: ["Marguerite in finance"]}
  - {ask: "What outages have we had?", kind: list, answers: ["expired TLS certificate", "full disk on the queue broker"]}
  - {ask: "What do new hires need?", kind: list, answers: ["hardware key for SSH", "shadow one week"]}
  - {ask: "Which port is the inventory service on?", kind: fact, answers: ["on port 8620"]}
off_topic:
  - "How long do I boil an egg?"
  - "When is my mother's birthday?"
  - "Who wrote Middlemarch?"
  - "best time to plant tulips"
  - "What is the tallest mountain in Africa?"
  - "How do I get a wine stain out of linen?"
  - "What are the rules of cricket?"
  - "Why do cats purr?"
  - "Suggest a film for tonight."
  - "What size are my running shoes?"
  - "How far away is the moon?"
  - "How do you tune a ukulele?"
  - "Which port does the ferry to Corsica leave from?"
  - "What is the speed limit on Spanish motorways?"
