now: 2026-06-01
documents:
  - time: 2025-06-09
    chat:
      - "I live in Leeds, in a small flat by the canal."
      - "A flat by the canal in Leeds sounds lovely."
      - "I work as a nurse on a children's ward."
      - "Being a nurse on a children's ward must be rewarding."
  - time: 2025-06-24
    chat:
      - "My yoga class is on Mondays at 6."
      - "Got it, yoga on Mondays."
      - "My sister Freya is allergic to peanuts."
      - "Noted, Freya has a peanut allergy."
  - time: 2025-07-08
    chat:
      - "Always give me recipes in grams, never cups."
      - "Will do, grams for every recipe."
      - "I drive a red Fiesta."
      - "A Fiesta is a handy little car."
  - time: 2025-07-23
    chat:
      - "My grocery budget is 60 pounds a week."
      - "Okay, 60 pounds weekly for groceries."
      - "Can you recommend a houseplant for a dark hallway?"
      - "For a dark hallway I recommend a cast iron plant."
  - time: 2025-08-06
    chat:
      - "I run 3 km every morning."
      - "3 km each morning is a good habit."
      - "My mum's birthday is on 4 March."
      - "I'll remember your mum's birthday, 4 March."
  - time: 2025-08-21
    chat:
      - "My manager is Colette Marsh."
      - "Understood, Colette is your manager."
      - "I prefer trains to planes whenever I travel."
      - "Noted, trains first for your trips."
  - time: 2025-09-04
    chat:
      - "Where did I put my birth certificate?"
      - "Sorry, I don't know where you put it."
      - "My phone plan is with Larkmobile."
      - "Okay, you're with Larkmobile."
  - time: 2025-09-22
    chat:
      - "My book club meets at the Old Crown pub."
      - "A pub is a cosy spot for a book club."
      - "My friend Hamid lives in Bristol."
      - "Bristol is a nice place to visit Hamid."
  - time: 2025-10-07
    chat:
      - "I set my alarm for 6:30 on workdays."
      - "A 6:30 alarm on workdays, got it."
      - "How do I get candle wax out of a tablecloth?"
      - "Freeze the wax, scrape it off, then iron the tablecloth between paper towels."
  - time: 2025-10-23
    chat:
      - "My dog is called Waffles."
      - "Waffles is a great name for a dog."
      - "From now on, keep any email you draft for me under 100 words."
      - "Sure, short emails from now on."
  - time: 2025-11-10
    chat:
      - "My yoga class has moved to Wednesdays at 7."
      - "Okay, yoga is on Wednesdays now."
      - "I keep my birth certificate in the bottom desk drawer."
      - "The bottom desk drawer, noted."
  - time: 2025-11-26
    chat:
      - "What is my library card number?"
      - "I don't have your library card number."
      - "I've taken up knitting as a hobby."
      - "Knitting is a relaxing hobby."
  - time: 2025-12-11
    chat:
      - "I run 5 km every morning."
      - "5 km each morning, well done."
      - "Suggest a board game for two people."
      - "Try Patchwork, a board game for two that takes half an hour."
  - time: 2026-01-06
    chat:
      - "My grocery budget is 75 pounds a week."
      - "Okay, 75 pounds weekly for groceries."
      - "My brother Callum is allergic to penicillin."
      - "Noted, Callum has a penicillin allergy."
  - time: 2026-01-21
    chat:
      - "I've moved, and I live in York now."
      - "Congratulations on the move to York!"
      - "Never suggest horror films to me."
      - "Understood, no horror films."
  - time: 2026-02-05
    chat:
      - "My library card number is 448 2190."
      - "Thanks, I've noted your library card."
      - "My dad's birthday is on 19 August."
      - "I'll remember your dad's birthday, 19 August."
  - time: 2026-02-20
    chat:
      - "I sold the Fiesta and now drive a grey Yaris."
      - "Enjoy the Yaris!"
      - "How long should I roast a butternut squash?"
      - "Roast the squash for 40 minutes at 200 degrees."
  - time: 2026-03-09
    chat:
      - "My manager is Desmond Achebe."
      - "Understood, Desmond is your manager."
      - "Heights terrify me, even on a ladder."
      - "That's a very common fear."
  - time: 2026-03-24
    chat:
      - "I switched my phone plan to Tellwave."
      - "Okay, you're with Tellwave now."
      - "My friend Greta lives in Norwich."
      - "Norwich is a nice place to visit Greta."
  - time: 2026-04-08
    chat:
      - "My book club meets at the Lantern cafe."
      - "A cafe suits a book club well."
      - "What's a good stretch for a stiff neck?"
      - "For a stiff neck, do ten slow chin tucks twice a day."
  - time: 2026-04-22
    chat:
      - "My yoga class is on Saturdays at 9."
      - "Got it, yoga on Saturdays."
      - "Birdwatching is another hobby of mine."
      - "Birdwatching is a fine way to get outside."
  - time: 2026-05-06
    chat:
      - "I set my alarm for 5:45 on workdays."
      - "A 5:45 alarm on workdays, got it."
      - "I'm up to running 8 km every morning now."
      - "8 km each morning is impressive."
  - time: 2026-05-20
    chat:
      - "What's my dog called?"
      - "Sorry, I can't recall that right now."
questions:
  - {ask: "When is my yoga class?", kind: update, answers: ["Saturdays at 9"], outdated: ["Mondays at 6", "Wednesdays at 7"], related: ["yoga on Saturdays", "yoga on Mondays", "on Wednesdays now"]}
  - {ask: "How far do I run every morning?", kind: update, answers: ["running 8 km"], outdated: ["run 3 km", "run 5 km"], related: ["8 km each morning", "3 km each morning", "5 km each morning"]}
  - {ask: "Where do I live?", kind: update, answers: ["live in York"], outdated: ["live in Leeds"], related: ["move to York", "Leeds sounds lovely"]}
  - {ask: "What car do I drive?", kind: update, answers: ["a grey Yaris"], outdated: ["a red Fiesta"], related: ["Enjoy the Yaris", "handy little car"]}
  - {ask: "what's my grocery budget", kind: update, answers: ["75 pounds a week"], outdated: ["60 pounds a week"], related: ["75 pounds weekly", "60 pounds weekly"]}
  - {ask: "Who is my manager?", kind: update, answers: ["is Desmond Achebe"], outdated: ["is Colette Marsh"], related: ["Desmond is your manager", "Colette is your manager"]}
  - {ask: "Who is my phone plan with?", kind: update, answers: ["plan to Tellwave"], outdated: ["is with Larkmobile"], related: ["with Tellwave now", "you're with Larkmobile"]}
  - {ask: "Where does my book club meet?", kind: update, answers: ["the Lantern cafe"], outdated: ["Old Crown pub"], related: ["A cafe suits", "a cosy spot"]}
  - {ask: "What time is my alarm on workdays?", kind: update, answers: ["alarm for 5:45"], outdated: ["alarm for 6:30"], related: ["A 5:45 alarm", "A 6:30 alarm"]}
  - {ask: "Where did I live before York?", kind: past, answers: ["live in Leeds"], outdated: ["live in York"], related: ["Leeds sounds lovely", "move to York"]}
  - {ask: "Who was my previous manager?", kind: past, answers: ["is Colette Marsh"], outdated: ["is Desmond Achebe"], related: ["Colette is your manager", "Desmond is your manager"]}
  - {ask: "What was my grocery budget originally?", kind: past, answers: ["60 pounds a week"], outdated: ["75 pounds a week"], related: ["60 pounds weekly", "75 pounds weekly"]}
  - {ask: "What is Freya allergic to?", kind: user, answers: ["allergic to peanuts"], related: ["a peanut allergy"]}
  - {ask: "When is my mum's birthday?", kind: user, answers: ["is on 4 March"], related: ["your mum's birthday"]}
  - {ask: "where does Hamid live", kind: user, answers: ["lives in Bristol"], related: ["to visit Hamid"]}
  - {ask: "Where did I put my birth certificate?", kind: user, answers: ["in the bottom desk drawer"], related: ["desk drawer, noted"]}
  - {ask: "What's my library card number?", kind: user, answers: ["is 448 2190"], related: ["noted your library card"]}
  - {ask: "What is my dog called?", kind: user, answers: ["is called Waffles"], related: ["Waffles is a great name"]}
  - {ask: "Where does Greta live?", kind: user, answers: ["lives in Norwich"], related: ["to visit Greta"]}
  - {ask: "What's my job?", kind: paraphrase, answers: ["work as a nurse"], related: ["Being a nurse"]}
  - {ask: "What am I afraid of?", kind: paraphrase, answers: ["Heights terrify me"], related: ["very common fear"]}
  - {ask: "Which antibiotic can't my brother take?", kind: paraphrase, answers: ["allergic to penicillin"], related: ["a penicillin allergy"]}
  - {ask: "What are my hobbies?", kind: list, answers: ["taken up knitting", "another hobby of mine"], related: ["a relaxing hobby", "way to get outside", "Saturdays at 9", "the Lantern cafe", "running 8 km"]}
  - {ask: "When are my parents' birthdays?", kind: list, answers: ["is on 4 March", "is on 19 August"], related: ["your mum's birthday", "your dad's birthday"]}
  - {ask: "Which houseplant did you recommend for the hallway?", kind: assistant, answers: ["cast iron plant"], related: ["recommend a houseplant"]}
  - {ask: "How did you say to get wax out of a tablecloth?", kind: assistant, answers: ["Freeze the wax"], related: ["get candle wax out"]}
  - {ask: "What board game did you suggest?", kind: assistant, answers: ["Try Patchwork, a board game"], related: ["Suggest a board game"]}
  - {ask: "How long did you tell me to roast the squash?", kind: assistant, answers: ["for 40 minutes"], related: ["roast a butternut squash"]}
  - {ask: "what was the neck stretch you gave me", kind: assistant, answers: ["slow chin tucks"], related: ["a good stretch"]}
  - {ask: "Give me a recipe for pancakes.", kind: standing, answers: ["recipes in grams"], related: ["grams for every recipe"]}
  - {ask: "Help me plan travel to Paris.", kind: standing, answers: ["prefer trains to planes"], related: ["trains first for your trips"]}
  - {ask: "Draft an email to the plumber.", kind: standing, answers: ["under 100 words"], related: ["short emails from now on"]}
  - {ask: "Suggest a film for tonight.", kind: standing, answers: ["Never suggest horror films"], related: ["no horror films"]}
  - {ask: "What do you know about me?", kind: profile, answers: ["work as a nurse", "live in York"], related: ["is called Waffles", "taken up knitting", "another hobby of mine", "a grey Yaris", "running 8 km", "Heights terrify me", "prefer trains to planes", "Being a nurse"]}
off_topic:
  - "What is the atomic number of tin?"
  - "How do I rebase a branch?"
  - "Who built the pyramids?"
  - "explain inflation"
  - "How do volcanoes form?"
  - "What is the offside rule?"
  - "How many moons does Saturn have?"
  - "What is a Fourier transform?"
  - "Who composed the Four Seasons?"
  - "When does my mortgage rate end?"
  - "What language is spoken in Suriname?"
  - "How do submarines dive?"
  - "How do I format a hard drive?"
  - "Which graphics card is fastest?"
