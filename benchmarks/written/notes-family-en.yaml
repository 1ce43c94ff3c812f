now: 2026-06-01
documents:
  - time: 2025-06-08
    notes:
      - "Mila's piano lesson is on Tuesdays at 4 pm."
      - "Our rent is 1,350 euros a month."
      - "My sister Renate is allergic to walnuts."
      - "The spare house key is under the blue flowerpot."
      - "We got married on 17 September 2011 in a barn near the coast."
  - time: 2025-07-14
    notes:
      - "Our babysitter is Noor from across the street."
      - "The home wifi network is called Badgerden."
      - "Grandma Ilse's birthday is on 9 February."
      - "For the camping trip we still need a gas stove."
  - time: 2025-08-25
    notes:
      - "Jonas wears shoe size 31."
      - "Mila's class teacher is Mrs Okonedo."
      - "My husband Piet works at Harlow Freight."
      - "The bins are collected on Monday mornings."
      - "Jonas gets sick in the car if he sits in the back row."
  - time: 2025-09-19
    notes:
      - "Our dog Biscuit eats 200 grams of dry food a day."
      - "Mila gets 4 euros of pocket money a week."
      - "Uncle Bram lives in Ghent, near the station."
      - "Jonas plays football with the Riverside Cubs."
  - time: 2025-10-22
    notes:
      - "Our family dentist is Dr Halloran on Mill Street."
      - "The passports are in the grey box in the bedroom wardrobe."
      - "Piet's favourite cake is lemon drizzle."
      - "The car is insured with Northgate Mutual."
  - time: 2025-11-16
    notes:
      - "Jonas goes to bed at 7:30 on school nights."
      - "Mila's bike lock code is 4172."
      - "The main water valve is behind the washing machine."
      - "Mila has asked for a telescope for Christmas."
  - time: 2025-12-07
    notes:
      - "Mila's piano lesson has moved to Thursdays at 5 pm."
      - "Jonas wears shoe size 32."
      - "Jonas has asked for a wooden castle for Christmas."
      - "My brother Anton is allergic to shellfish."
  - time: 2026-01-11
    notes:
      - "Our rent went up to 1,420 euros a month."
      - "Our babysitter is Celeste from the music school."
      - "Grandpa Otto's birthday is on 23 October."
      - "Biscuit hides under the bed during fireworks."
  - time: 2026-02-15
    notes:
      - "The home wifi network is called Foxhollow."
      - "Piet now works at Calder Marine."
      - "Aunt Lotte lives in Bremen, near the river."
      - "The boiler was serviced on 12 February."
  - time: 2026-03-20
    notes:
      - "The bins are collected on Wednesday mornings."
      - "Biscuit is down to 160 grams of dry food a day now."
      - "Jonas's class teacher is Mr Lindqvist."
      - "Jonas has started judo at the community hall."
  - time: 2026-04-18
    notes:
      - "Mila gets 6 euros of pocket money a week."
      - "We switched our family dentist to Dr Varga on Park Road."
      - "Jonas's bike lock code is 9035."
      - "Mila's piano lesson is on Saturdays at 10 am."
  - time: 2026-05-17
    notes:
      - "Jonas now wears shoe size 33."
      - "Jonas goes to bed at 8:15 on school nights."
      - "The house is insured with Elmstead Direct."
      - "We booked a cottage in Brittany for the summer holiday."
questions:
  - {ask: "When is Mila's piano lesson?", kind: update, answers: ["Saturdays at 10 am"], outdated: ["Tuesdays at 4 pm", "Thursdays at 5 pm"]}
  - {ask: "What shoe size does Jonas wear?", kind: update, answers: ["shoe size 33"], outdated: ["shoe size 31", "shoe size 32"]}
  - {ask: "How much is our rent?", kind: update, answers: ["1,420 euros a month"], outdated: ["1,350 euros a month"]}
  - {ask: "who is our babysitter", kind: update, answers: ["Celeste from the music school"], outdated: ["Noor from across the street"]}
  - {ask: "What's the home wifi network called?", kind: update, answers: ["is called Foxhollow"], outdated: ["is called Badgerden"]}
  - {ask: "Where does Piet work?", kind: update, answers: ["works at Calder Marine"], outdated: ["works at Harlow Freight"]}
  - {ask: "Which day are the bins collected?", kind: update, answers: ["on Wednesday mornings"], outdated: ["on Monday mornings"]}
  - {ask: "How much dry food does Biscuit get a day?", kind: update, answers: ["160 grams of dry food"], outdated: ["200 grams of dry food"]}
  - {ask: "Mila's pocket money", kind: update, answers: ["6 euros of pocket money"], outdated: ["4 euros of pocket money"]}
  - {ask: "Who is our dentist?", kind: update, answers: ["Dr Varga on Park Road"], outdated: ["Dr Halloran on Mill Street"]}
  - {ask: "What time does Jonas go to bed on school nights?", kind: update, answers: ["bed at 8:15"], outdated: ["bed at 7:30"]}
  - {ask: "How much was the rent before it went up?", kind: past, answers: ["1,350 euros a month"], outdated: ["1,420 euros a month"]}
  - {ask: "Where did Piet use to work?", kind: past, answers: ["works at Harlow Freight"], outdated: ["works at Calder Marine"]}
  - {ask: "Who was our previous dentist?", kind: past, answers: ["Dr Halloran on Mill Street"], outdated: ["Dr Varga on Park Road"]}
  - {ask: "What is Renate allergic to?", kind: fact, answers: ["allergic to walnuts"]}
  - {ask: "When is Grandma Ilse's birthday?", kind: fact, answers: ["on 9 February"]}
  - {ask: "Who is Mila's class teacher?", kind: fact, answers: ["is Mrs Okonedo"]}
  - {ask: "where does uncle Bram live", kind: fact, answers: ["lives in Ghent"]}
  - {ask: "Who is the car insured with?", kind: fact, answers: ["with Northgate Mutual"]}
  - {ask: "What's the code for Mila's bike lock?", kind: fact, answers: ["code is 4172"]}
  - {ask: "Where is the spare key?", kind: fact, answers: ["under the blue flowerpot"]}
  - {ask: "Where are the passports?", kind: fact, answers: ["in the grey box"]}
  - {ask: "What is Piet's favourite cake?", kind: fact, answers: ["is lemon drizzle"]}
  - {ask: "When was the boiler serviced?", kind: fact, answers: ["serviced on 12 February"]}
  - {ask: "main water valve location", kind: fact, answers: ["behind the washing machine"]}
  - {ask: "Where are we going for the summer holiday?", kind: fact, answers: ["cottage in Brittany"]}
  - {ask: "What do we need for the camping trip?", kind: fact, answers: ["need a gas stove"]}
  - {ask: "Which football team does Jonas play for?", kind: fact, answers: ["the Riverside Cubs"]}
  - {ask: "When is our wedding anniversary?", kind: paraphrase, answers: ["married on 17 September 2011"]}
  - {ask: "Is the dog scared of loud bangs?", kind: paraphrase, answers: ["under the bed during fireworks"]}
  - {ask: "Who suffers from travel nausea?", kind: paraphrase, answers: ["gets sick in the car"]}
  - {ask: "What did the kids ask for for Christmas?", kind: list, answers: ["asked for a telescope", "a wooden castle"]}
  - {ask: "Which sports does Jonas do?", kind: list, answers: ["the Riverside Cubs", "has started judo"]}
  - {ask: "When did Jonas start judo?", kind: fact, answers: ["has started judo"]}
off_topic:
  - "What is the capital of Mongolia?"
  - "How do I undo a git commit?"
  - "Who painted the Night Watch?"
  - "how do black holes form"
  - "What is my blood type?"
  - "Explain compound interest."
  - "Which port does Redis use?"
  - "When did the Roman Empire fall?"
  - "Translate thank you into Korean."
  - "What is the square root of 529?"
  - "When is the quarterly sales review?"
  - "How deep is the Pacific?"
  - "How many keys does a piano have?"
  - "At what temperature does water boil on Everest?"
