now: 2026-06-01
documents:
  - time: 2025-09-07
    notes:
      - "I prefer aisle seats."
      - "Always answer in metric units."
      - "The wifi password is tulip42."
      - "My dentist is Dr Halloran."
      - "I pay 950 pounds a month in rent."
  - time: 2025-10-16
    notes:
      - "I'm vegan, so never suggest anything with meat or dairy."
      - "My passport is in the top drawer of the desk."
      - "Choir practice is on Tuesday evenings."
      - "Spent the weekend hiking in Snowdonia with Jo."
      - "I can't see road signs without my glasses."
  - time: 2025-11-21
    notes:
      - "Write code examples in TypeScript unless I say otherwise."
      - "The boiler keeps losing pressure and cuts out overnight."
      - "My bike lock combination is 7306."
      - "My manager is Stefan."
      - "Don't book any appointments for me on Fridays."
  - time: 2026-01-13
    notes:
      - "Sign my emails with Best wishes, Mara."
      - "The bins are collected on Thursday mornings."
      - "Bought a sewing machine in the sales."
      - "I borrowed 200 pounds from Callum and haven't paid him back."
      - "Prawns bring me out in a rash."
  - time: 2026-02-10
    notes:
      - "I hate horror and anything gory."
      - "I forgot the wifi password again."
      - "Choir practice has moved to Wednesday evenings."
      - "The Corsa failed its MOT on worn brake pads."
      - "Mum is turning seventy on 9 August."
  - time: 2026-03-18
    notes:
      - "My niece Elsie was born this morning."
      - "Got a parking fine outside the library today."
      - "My rent has gone up to 1,020 pounds a month."
  - time: 2026-04-14
    notes:
      - "When I shop for clothes, show me second-hand options first."
      - "I had to show my passport at the bank."
      - "My manager is Yasmin."
      - "Mrs Dunne next door feeds Biscuit whenever I'm away."
      - "My bike lock is getting stiff and needs oil."
  - time: 2026-05-19
    notes:
      - "I've switched dentists and now see Dr Mehta."
      - "I forgot to put the bins out for collection."
      - "My MacBook dies after twenty minutes off the charger."
      - "I take the 42 bus to the office."
questions:
  - {ask: "Book me a flight to Rome", kind: standing, answers: ["prefer aisle seats"]}
  - {ask: "How tall is Mont Blanc?", kind: standing, answers: ["in metric units"]}
  - {ask: "Give me a recipe for dinner tonight", kind: standing, answers: ["I'm vegan"], related: ["out in a rash"]}
  - {ask: "Show me a function that removes duplicates from an array", kind: standing, answers: ["examples in TypeScript"]}
  - {ask: "Schedule a haircut for next week", kind: standing, answers: ["for me on Fridays"]}
  - {ask: "Draft an email to the council about the street light", kind: standing, answers: ["Best wishes, Mara"]}
  - {ask: "Recommend a film for tonight", kind: standing, answers: ["I hate horror"]}
  - {ask: "Find me a winter coat", kind: standing, answers: ["second-hand options first"]}
  - {ask: "What is wrong with the heating?", kind: paraphrase, answers: ["keeps losing pressure"]}
  - {ask: "Do I owe anyone money?", kind: paraphrase, answers: ["200 pounds from Callum"], related: ["a parking fine"]}
  - {ask: "Do I have any food allergies?", kind: paraphrase, answers: ["out in a rash"]}
  - {ask: "What needs fixing on the car?", kind: paraphrase, answers: ["worn brake pads"]}
  - {ask: "When is my mother's birthday?", kind: paraphrase, answers: ["seventy on 9 August"]}
  - {ask: "Who looks after my pet when I travel?", kind: paraphrase, answers: ["feeds Biscuit"]}
  - {ask: "What's the problem with my laptop?", kind: paraphrase, answers: ["dies after twenty minutes"]}
  - {ask: "How do I get to work?", kind: paraphrase, answers: ["the 42 bus"]}
  - {ask: "Who is my dentist?", kind: update, answers: ["Dr Mehta"], outdated: ["Dr Halloran"]}
  - {ask: "How much is my rent?", kind: update, answers: ["1,020 pounds"], outdated: ["950 pounds"]}
  - {ask: "When is choir practice?", kind: update, answers: ["Wednesday evenings"], outdated: ["Tuesday evenings"]}
  - {ask: "who's my manager", kind: update, answers: ["manager is Yasmin"], outdated: ["manager is Stefan"]}
  - {ask: "What's the wifi password?", kind: fact, answers: ["is tulip42"], related: ["forgot the wifi password"]}
  - {ask: "Where is my passport?", kind: fact, answers: ["top drawer of the desk"], related: ["passport at the bank"]}
  - {ask: "What's the combination for my bike lock?", kind: fact, answers: ["combination is 7306"], related: ["getting stiff"]}
  - {ask: "When are the bins collected?", kind: fact, answers: ["Thursday mornings"], related: ["put the bins out"]}
  - {ask: "Where did I go hiking in October?", kind: time, answers: ["in Snowdonia"]}
  - {ask: "What did I buy in January?", kind: time, answers: ["a sewing machine"]}
  - {ask: "What happened in March?", kind: time, answers: ["Elsie was born", "a parking fine"], related: ["1,020 pounds"]}
off_topic:
  - "Which opera did we see in March?"
  - "Who won the chess tournament in November?"
  - "Which shares did I sell in February?"
  - "What did I plant in April?"
  - "What is my blood type?"
  - "Which university did I go to?"
  - "Who wrote Don Quixote?"
  - "Why is the sky blue?"
  - "What is the offside rule?"
  - "who was the last tsar of Russia"
  - "What language is spoken in Suriname?"
  - "Why do bees swarm?"
