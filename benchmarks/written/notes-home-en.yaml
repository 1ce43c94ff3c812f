# Invented household notes; model-written and model-labelled.
now: 2026-06-01
documents:
  - time: 2025-06-08
    notes:
      - "My dentist is Dr. Halloran on Quay Street."
      - "The spare key is kept under the blue flowerpot by the shed."
      - "Prawns bring Ines out in hives."
  - time: 2025-06-24
    notes:
      - "We pay 1,150 a month in rent for the house."
      - "Finished reading The Salt Orchard, slow start but worth it."
  - time: 2025-07-12
    notes:
      - "Milo's swimming lesson is on Tuesdays at four."
      - "The stopcock is behind the washing machine, low down on the left."
      - "Spent the weekend camping at Loch Varra and got eaten alive by midges."
  - time: 2025-08-03
    notes:
      - "I drive to work in the Skoda, about forty minutes each way."
      - "My sister Petra lives in Leeds, near the university."
      - "Biscuit the beagle hides under the bed whenever it thunders."
  - time: 2025-08-21
    notes:
      - "Guest wifi is called Heron2."
      - "Plumber replaced the leaking kitchen tap for 85."
  - time: 2025-09-09
    notes:
      - "Mum takes 5 mg of amlodipine for her blood pressure."
      - "Milo's class teacher is Mrs Adeyemi."
      - "Joined a choir that rehearses in the Methodist hall."
  - time: 2025-09-28
    notes:
      - "Our broadband provider is Larkline, on the basic package."
      - "Passports and birth certificates are in the green box file."
  - time: 2025-10-14
    notes:
      - "Biscuit's food is the Hartwell chicken kibble, two scoops a day."
      - "Got through Nine Winters North in three evenings, best novel in ages."
      - "Sprained my left ankle on the library steps."
  - time: 2025-11-02
    notes:
      - "Roofer came and refixed six slipped slates."
      - "Ines turns forty on 19 August 2026."
      - "Anything with caffeine after lunch keeps me awake till two."
  - time: 2025-11-23
    notes:
      - "Lent Gareth the long ladder."
      - "Petra has moved to Bristol for a hospital job."
  - time: 2025-12-13
    notes:
      - "Took the sleeper to Vienna for three nights of markets and cake."
      - "Sold the old piano to a student for 200."
      - "The dentist wants me to floss more and try a softer brush."
  - time: 2026-01-07
    notes:
      - "Milo swims Saturdays at 9:30."
      - "Booked the cottage in Polwen for our summer holiday, 11 to 18 July."
      - "Boiler pressure should sit at 1.5 bar when cold."
  - time: 2026-01-26
    notes:
      - "Rent is 1,240."
      - "Read A Map of Small Rivers, which Petra gave me for Christmas."
  - time: 2026-02-15
    notes:
      - "No longer driving in; I cycle to the office along the canal."
      - "Electrician fixed the dead socket in the hall."
      - "Ines has a food photography course on 7 March and needs to borrow a tripod."
  - time: 2026-03-04
    notes:
      - "Mum's amlodipine dose is 10 mg."
      - "Milo lost his swimming goggles again, third pair."
      - "Opened a savings account for Milo at Fenwick Mutual."
  - time: 2026-03-22
    notes:
      - "Spare key is with Mrs Dunne at number 14."
      - "Gareth and Sian had a baby girl called Elowen."
  - time: 2026-04-11
    notes:
      - "Four days walking the Brenna coast path with Petra, rain on every one."
      - "Switched the dog to salmon pellets because of his itchy skin."
  - time: 2026-04-29
    notes:
      - "Polwen is cancelled, the owner is selling up."
      - "Our internet comes from Tessel Fibre."
      - "The water bill arrived on 27 April and is a bit lower than the last one."
  - time: 2026-05-12
    notes:
      - "Petra is training for a half marathon."
      - "Mum now does tai chi on Wednesday mornings."
      - "The landlord says he will paint the outside of the house in autumn."
  - time: 2026-05-27
    notes:
      - "Vet gave Biscuit his booster and weighed him at 13 kilos."
      - "Planted runner beans and courgettes along the back fence."
questions:
  - {ask: "Who is my dentist?", kind: fact, answers: ["Dr. Halloran on Quay Street"], related: ["wants me to floss more"]}
  - {ask: "boiler pressure, what's normal", kind: fact, answers: ["1.5 bar when cold"]}
  - {ask: "Where did we put the passports?", kind: fact, answers: ["in the green box file"]}
  - {ask: "name of Milo's teacher", kind: fact, answers: ["teacher is Mrs Adeyemi"]}
  - {ask: "What did Gareth borrow from me?", kind: fact, answers: ["Gareth the long ladder"]}
  - {ask: "When is Ines's big birthday?", kind: fact, answers: ["turns forty on 19 August"]}
  - {ask: "Does anyone in the house have a food allergy?", kind: paraphrase, answers: ["Ines out in hives"]}
  - {ask: "how do I shut off the water", kind: paraphrase, answers: ["stopcock is behind the washing machine"]}
  - {ask: "What is the dog scared of?", kind: paraphrase, answers: ["whenever it thunders"]}
  - {ask: "Are evenings a bad time for me to have coffee?", kind: paraphrase, answers: ["keeps me awake till two"]}
  - {ask: "where do I go for singing practice each week", kind: paraphrase, answers: ["rehearses in the Methodist hall"]}
  - {ask: "Any injury I should mention before training?", kind: paraphrase, answers: ["Sprained my left ankle"]}
  - {ask: "Where is the spare key kept?", kind: update, answers: ["Mrs Dunne at number 14"], outdated: ["under the blue flowerpot"]}
  - {ask: "How much rent do we pay a month?", kind: update, answers: ["Rent is 1,240"], outdated: ["1,150 a month in rent"]}
  - {ask: "when's Milo's swimming lesson", kind: update, answers: ["swims Saturdays at 9:30"], outdated: ["on Tuesdays at four"]}
  - {ask: "How do I get to work?", kind: update, answers: ["I cycle to the office"], outdated: ["drive to work in the Skoda"]}
  - {ask: "Which city does my sister Petra live in?", kind: update, answers: ["has moved to Bristol"], outdated: ["Petra lives in Leeds"]}
  - {ask: "How much amlodipine does Mum take?", kind: update, answers: ["dose is 10 mg"], outdated: ["takes 5 mg of amlodipine"]}
  - {ask: "who's our broadband provider", kind: update, answers: ["comes from Tessel Fibre"], outdated: ["provider is Larkline"]}
  - {ask: "What food should I buy for Biscuit?", kind: update, answers: ["dog to salmon pellets"], outdated: ["Hartwell chicken kibble"]}
  - {ask: "Do we have the Polwen cottage booked for the summer?", kind: update, answers: ["Polwen is cancelled"], outdated: ["Booked the cottage in Polwen"]}
  - {ask: "Where did Petra live before Bristol?", kind: past, answers: ["Petra lives in Leeds"], outdated: ["has moved to Bristol"]}
  - {ask: "What was the rent in June 2025?", kind: past, answers: ["1,150 a month in rent"], outdated: ["Rent is 1,240"]}
  - {ask: "how did I use to commute", kind: past, answers: ["drive to work in the Skoda"], outdated: ["I cycle to the office"]}
  - {ask: "What dose of amlodipine was Mum on originally?", kind: past, answers: ["takes 5 mg of amlodipine"], outdated: ["dose is 10 mg"]}
  - {ask: "Which books have I read?", kind: list, answers: ["The Salt Orchard", "Nine Winters North", "A Map of Small Rivers"]}
  - {ask: "all the repairs we've had done on the house", kind: list, answers: ["the leaking kitchen tap", "six slipped slates", "fixed the dead socket"]}
  - {ask: "What trips have I been on?", kind: list, answers: ["camping at Loch Varra", "the sleeper to Vienna", "the Brenna coast path"]}
  - {ask: "What did I do in the garden last week?", kind: time, answers: ["runner beans and courgettes"]}
  - {ask: "Where did I travel in December?", kind: time, answers: ["the sleeper to Vienna"]}
  - {ask: "what got repaired in November", kind: time, answers: ["six slipped slates"]}
  - {ask: "Which book was I reading in January?", kind: time, answers: ["A Map of Small Rivers"]}
off_topic:
  - "What is my blood type?"
  - "Which key is the Moonlight Sonata in?"
  - "how long do you roast a chicken"
  - "Who won the Boston marathon?"
  - "What's my library card number?"
  - "how do I delete a box in a slide deck"
  - "What size shoes do I wear?"
  - "Who did I vote for?"
  - "when does the pharmacy close"
  - "How far away is Saturn?"
  - "what tattoo was I thinking of getting"
  - "Can I write off crypto losses?"
