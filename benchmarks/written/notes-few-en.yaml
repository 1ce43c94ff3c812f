now: 2026-06-01
documents:
  - time: 2025-10-05
    notes:
      - "My pottery class is on Monday evenings."
      - "I park in space 14 at the office."
      - "My friend Dara's cat is called Pickle."
  - time: 2026-01-12
    notes:
      - "My gym membership costs 35 pounds a month."
      - "The tax papers are in the green folder."
      - "I can't sleep if I drink coffee after lunch."
  - time: 2026-03-09
    notes:
      - "My pottery class has moved to Friday evenings."
      - "My friend Owen's cat is called Juniper."
  - time: 2026-05-04
    notes:
      - "I park in space 27 at the office."
      - "The landlord's name is Mr Abernathy."
questions:
  - {ask: "When is my pottery class?", kind: update, answers: ["to Friday evenings"], outdated: ["on Monday evenings"]}
  - {ask: "Which space do I park in at the office?", kind: update, answers: ["in space 27"], outdated: ["in space 14"]}
  - {ask: "When was my pottery class before it moved?", kind: past, answers: ["on Monday evenings"], outdated: ["to Friday evenings"]}
  - {ask: "What is Dara's cat called?", kind: fact, answers: ["is called Pickle"]}
  - {ask: "How much is my gym membership?", kind: fact, answers: ["35 pounds a month"]}
  - {ask: "where are the tax papers", kind: fact, answers: ["in the green folder"]}
  - {ask: "What's the landlord's name?", kind: fact, answers: ["is Mr Abernathy"]}
  - {ask: "Does caffeine keep me awake?", kind: paraphrase, answers: ["coffee after lunch"]}
  - {ask: "What are my friends' cats called?", kind: list, answers: ["is called Pickle", "is called Juniper"]}
off_topic:
  - "What is the capital of Peru?"
  - "How do I reverse a list in Python?"
  - "When does my flight leave?"
  - "Who discovered penicillin?"
  - "recipe for onion soup"
  - "What is my blood type?"
  - "How do tides work?"
  - "Which database does the project use?"
  - "Who won the last World Cup?"
  - "How do I fix a flat bike tyre?"
  - "What does ubiquitous mean?"
  - "How tall do giraffes get?"
  - "How big is the space station?"
  - "Why are leaves green?"
