# A nearly empty bank of invented notes; model-written and model-labelled.
now: 2026-02-16
documents:
  - time: 2025-09-05
    notes:
      - "My pottery class is on Monday evenings at the Old Tannery."
      - "I get queasy on anything that floats."
  - time: 2025-10-20
    notes:
      - "My locker at the gym is number 42."
      - "Uncle Anselm collects antique barometers."
  - time: 2026-01-06
    notes:
      - "Pottery has moved to Thursdays."
      - "I'm in locker 117."
  - time: 2026-02-11
    notes:
      - "Glazed a teapot in pottery class, a good gift for Noor's boat-warming."
questions:
  - {ask: "What does Anselm collect?", kind: fact, answers: ["collects antique barometers"]}
  - {ask: "who is the teapot for", kind: fact, answers: ["gift for Noor's boat-warming"]}
  - {ask: "Would a boat trip make me seasick?", kind: paraphrase, answers: ["queasy on anything that floats"]}
  - {ask: "Which evening is my pottery class?", kind: update, answers: ["has moved to Thursdays"], outdated: ["on Monday evenings"]}
  - {ask: "gym locker number", kind: update, answers: ["in locker 117"], outdated: ["is number 42"]}
  - {ask: "Which locker did I have back in October?", kind: past, answers: ["is number 42"], outdated: ["in locker 117"]}
  - {ask: "What did I make last week?", kind: time, answers: ["Glazed a teapot"]}
off_topic:
  - "What's my passport number?"
  - "how do I define a class in Python"
  - "Is Monday a public holiday?"
  - "How old is the universe?"
  - "why do floats lose precision"
  - "Who is my landlord?"
  - "what's the wifi called"
  - "When is the car due for a service?"
  - "How much tax did I pay?"
  - "best way to cook lentils"
