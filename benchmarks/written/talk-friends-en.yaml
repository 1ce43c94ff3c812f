now: 2026-06-01
documents:
  - time: 2025-09-14
    dialogue:
      - "Ana: Sorry I went quiet! I'm living in Braga now, in a tiny flat over a bakery."
      - "Tom: That must smell amazing. Still doing the same job?"
      - "Ana: Yes, I work as a receptionist at a dental clinic. You?"
      - "Tom: I'm teaching maths at Hillcrest School. I drive there in my old Fiesta."
      - "Ana: That thing still runs? How's the band?"
      - "Tom: Good, we rehearse on Tuesdays in my brother's garage."
      - "Ana: I've taken up swimming, I go twice a week."
      - "Tom: Good for you. I sink like a stone."
  - time: 2025-10-19
    dialogue:
      - "Tom: I ran my first half marathon yesterday and I can barely walk."
      - "Ana: Congratulations! Did you celebrate with a steak?"
      - "Tom: No, I'm vegetarian, remember? We had a huge pizza."
      - "Ana: Of course. I spent the weekend reading, I'm halfway through Middlemarch."
      - "Tom: Ambitious. Are you managing all right for money?"
      - "Ana: Just about. My rent is 520 euros a month."
      - "Tom: I'd love that. I'm sharing a house with my cousin Neil and paying double."
      - "Ana: At least he does the washing up."
  - time: 2025-12-07
    dialogue:
      - "Ana: Big news, I adopted a greyhound on Friday! Her name is Fig."
      - "Tom: Send pictures! I'd come and meet her but dogs make me sneeze."
      - "Ana: Poor you. Have you and Priya set a date yet?"
      - "Tom: We have, the wedding is on 18 July."
      - "Ana: It's in my diary. I'm planning to go to Greece for my summer holiday straight after."
      - "Tom: Lovely. By the way, the band rehearses on Thursdays now, so don't ring then."
      - "Ana: Noted. My sister Ines says hello, she's just qualified as a pilot."
      - "Tom: Tell her well done from me."
  - time: 2026-01-25
    dialogue:
      - "Ana: I moved to Porto last week. Boxes everywhere."
      - "Tom: Wow! Is it much dearer?"
      - "Ana: A fair bit, I pay 780 euros in rent here."
      - "Tom: Ouch. I've been spending too. I sold the Fiesta and bought a Kia Niro."
      - "Ana: End of an era. Have you found somewhere to play?"
      - "Tom: Not yet, pubs don't seem to want a band called The Late Buses."
      - "Ana: Their loss. I'm swimming four times a week these days, the pool is next door."
      - "Tom: You'll grow fins."
  - time: 2026-03-15
    dialogue:
      - "Tom: Typing with one hand. I broke my wrist ice skating on Sunday."
      - "Ana: Oh no! Is anyone looking after you?"
      - "Tom: Yes, luckily I live with Priya now. She's doing all the cooking."
      - "Ana: Good. I passed my driving test on Tuesday, third attempt!"
      - "Tom: Brilliant! Did you ever finish that enormous book?"
      - "Ana: I did. I'm reading Piranesi at the moment."
      - "Tom: I loved that one. No spoilers, I promise."
      - "Ana: You'd better not. Rest that arm."
  - time: 2026-04-19
    dialogue:
      - "Ana: I've left the clinic. I work as a tour guide now."
      - "Tom: That suits you so well. We've had a change of plan too."
      - "Ana: Nothing bad, I hope?"
      - "Tom: The venue was double-booked, so we've pushed the wedding to 12 September."
      - "Ana: I can still come. Will the food be all veggie?"
      - "Tom: Mostly, though I've started eating fish again, so I'm a pescatarian."
      - "Ana: Then I'm taking you for sardines when you visit."
      - "Tom: Deal."
  - time: 2026-05-17
    dialogue:
      - "Tom: I changed schools after Easter, I teach at Oakfield Academy."
      - "Ana: How is it?"
      - "Tom: Friendly, and the canteen is better. Have you booked your holiday?"
      - "Ana: Yes, but Greece was too expensive. I'm going to Slovenia instead."
      - "Tom: Nice. Will you be back for your birthday?"
      - "Ana: Easily, my birthday isn't until 23 August."
      - "Tom: Oh, and rehearsals have moved to Sunday afternoons."
      - "Ana: I can't keep up with you lot."
questions:
  - {ask: "Where does Ana live?", kind: update, answers: ["I moved to Porto"], outdated: ["living in Braga"]}
  - {ask: "What does Ana do for work?", kind: update, answers: ["work as a tour guide"], outdated: ["receptionist at a dental clinic"]}
  - {ask: "Which school does Tom teach at?", kind: update, answers: ["at Oakfield Academy"], outdated: ["at Hillcrest School"]}
  - {ask: "What car does Tom drive?", kind: update, answers: ["bought a Kia Niro"], outdated: ["in my old Fiesta"]}
  - {ask: "When does Tom's band rehearse?", kind: update, answers: ["moved to Sunday afternoons"], outdated: ["rehearse on Tuesdays", "rehearses on Thursdays"]}
  - {ask: "How often does Ana swim?", kind: update, answers: ["four times a week"], outdated: ["twice a week"]}
  - {ask: "how much is Ana's rent", kind: update, answers: ["780 euros in rent"], outdated: ["520 euros a month"]}
  - {ask: "Who does Tom live with?", kind: update, answers: ["I live with Priya"], outdated: ["with my cousin Neil"]}
  - {ask: "What is Ana reading?", kind: update, answers: ["reading Piranesi"], outdated: ["halfway through Middlemarch"]}
  - {ask: "When is Tom's wedding?", kind: update, answers: ["wedding to 12 September"], outdated: ["wedding is on 18 July"]}
  - {ask: "Where is Ana going on holiday?", kind: update, answers: ["going to Slovenia"], outdated: ["planning to go to Greece"]}
  - {ask: "Is Tom a vegetarian?", kind: update, answers: ["I'm a pescatarian"], outdated: ["I'm vegetarian, remember"], related: ["be all veggie"]}
  - {ask: "Where did Ana live before she moved?", kind: past, answers: ["living in Braga"], outdated: ["I moved to Porto"]}
  - {ask: "Which school did Tom use to teach at?", kind: past, answers: ["at Hillcrest School"], outdated: ["at Oakfield Academy"]}
  - {ask: "What is Ana's dog called?", kind: fact, answers: ["Her name is Fig"]}
  - {ask: "What's the name of Tom's band?", kind: fact, answers: ["The Late Buses"]}
  - {ask: "When is Ana's birthday?", kind: fact, answers: ["until 23 August"], related: ["back for your birthday"]}
  - {ask: "What does Ana's sister do?", kind: fact, answers: ["qualified as a pilot"]}
  - {ask: "What race did Tom run in October?", kind: time, answers: ["my first half marathon"]}
  - {ask: "What pet did Ana get in December?", kind: time, answers: ["adopted a greyhound"]}
  - {ask: "What happened in March?", kind: time, answers: ["broke my wrist", "passed my driving test"], related: ["I live with Priya", "reading Piranesi"]}
off_topic:
  - "Which opera did Ana see in March?"
  - "What did the plumber charge Tom in January?"
  - "Who did Ana vote for in October?"
  - "Which laptop was stolen in April?"
  - "What is Tom's blood type?"
  - "What is Ana's email password?"
  - "How do volcanoes form?"
  - "How do I undo a git commit?"
  - "Who painted Guernica?"
  - "when should I prune roses"
  - "What is the square root of 729?"
  - "Why did the Roman Empire fall?"
