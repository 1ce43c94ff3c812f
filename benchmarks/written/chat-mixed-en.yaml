now: 2026-06-01
documents:
  - time: 2025-09-08
    chat:
      - "I'm a physiotherapist and I work at the Riverside Clinic."
      - "Good to know. How can I help?"
      - "Whenever you write an email for me, keep it under five sentences."
      - "Will do, short emails only."
      - "How do I get candle wax out of a tablecloth?"
      - "Freeze it, scrape off the wax, then iron the spot between paper towels."
  - time: 2025-10-12
    notes:
      - "My Spanish lesson is on Wednesday at seven."
      - "I never stay in hostels, only in hotels with a private bathroom."
      - "Went to Edinburgh for my cousin's graduation this weekend."
      - "My phone plan costs 22 pounds a month."
  - time: 2025-11-18
    chat:
      - "My son Felix is allergic to sesame."
      - "Understood, no sesame for Felix."
      - "Can you suggest a board game for a seven-year-old?"
      - "Try Dragomino. It takes fifteen minutes and needs no reading."
      - "I don't have an oven, so only give me recipes for the hob."
      - "Got it, hob recipes from now on."
  - time: 2025-12-02
    name: allotment-rules.md
    text: |
      # Fernbank Allotments

      ## Fees

      A full plot costs 64 pounds a year, payable by the end of January.

      ## Access

      The gate code is 4817. Lock the gate behind you, even if others are still inside.

      ## Water

      Hosepipes may be used only before 9 am. The taps are turned off over the winter.

      ## Sheds

      A shed may be no larger than 6 by 8 feet and needs the committee's written approval.

      ## Bonfires

      Bonfires are allowed on the first Saturday of the month and must be out by dusk.
  - time: 2026-01-20
    chat:
      - "I bought a second-hand cargo bike yesterday."
      - "Nice! What will you use it for?"
      - "The school run. What tyre pressure should I use?"
      - "Aim for about 55 psi in the tyres, a little more with a heavy load."
      - "Also, never schedule meetings for me before 10 am."
      - "Noted, nothing before ten."
  - time: 2026-03-11
    chat:
      - "Our kitchen flooded last night when the washing machine hose burst."
      - "Sorry to hear that. Take photos for the insurer and run a dehumidifier for three days."
      - "Thanks. In better news, I changed jobs and now work at Northgate Hospital."
      - "Congratulations on the new job!"
  - time: 2026-04-15
    notes:
      - "My Spanish lesson has moved to Monday at six."
      - "The spare house key is with Mrs Okafor next door."
      - "My phone plan costs 15 pounds a month."
      - "When suggesting presents, stay under 30 pounds."
  - time: 2026-05-12
    chat:
      - "I need a name for our pub quiz team."
      - "How about The Knee Jerks?"
      - "Ha, perfect. My favourite author is Ursula Le Guin, so I hope she comes up."
      - "Fingers crossed for a science fiction round."
questions:
  - {ask: "What is my son allergic to?", kind: user, answers: ["allergic to sesame"], related: ["no sesame for Felix"]}
  - {ask: "Who's my favourite author?", kind: user, answers: ["Ursula Le Guin"]}
  - {ask: "who has my spare key", kind: user, answers: ["with Mrs Okafor"]}
  - {ask: "Which board game did you recommend?", kind: assistant, answers: ["Try Dragomino"], related: ["suggest a board game"]}
  - {ask: "How did you say to remove candle wax?", kind: assistant, answers: ["between paper towels"], related: ["out of a tablecloth"]}
  - {ask: "What name did you suggest for the quiz team?", kind: assistant, answers: ["The Knee Jerks"], related: ["our pub quiz team"]}
  - {ask: "What's the gate code at the allotment?", kind: fact, answers: ["gate code is 4817"]}
  - {ask: "How big can my shed be?", kind: fact, answers: ["6 by 8 feet"]}
  - {ask: "How much does an allotment plot cost?", kind: fact, answers: ["64 pounds a year"]}
  - {ask: "Where do I work?", kind: update, answers: ["at Northgate Hospital"], outdated: ["at the Riverside Clinic"], related: ["on the new job"]}
  - {ask: "When is my Spanish lesson?", kind: update, answers: ["Monday at six"], outdated: ["Wednesday at seven"]}
  - {ask: "How much is my phone plan?", kind: update, answers: ["15 pounds a month"], outdated: ["22 pounds a month"]}
  - {ask: "Write an email to my landlord about the broken fence", kind: standing, answers: ["under five sentences"], related: ["short emails only"]}
  - {ask: "Find me somewhere to stay in Lisbon", kind: standing, answers: ["never stay in hostels"]}
  - {ask: "What can I cook for dinner tonight?", kind: standing, answers: ["recipes for the hob"], related: ["hob recipes from now on", "allergic to sesame", "no sesame for Felix"]}
  - {ask: "Set up a meeting with Joanne on Thursday", kind: standing, answers: ["before 10 am"], related: ["nothing before ten"]}
  - {ask: "What should I get my dad for his birthday?", kind: standing, answers: ["stay under 30 pounds"]}
  - {ask: "Where did I go in October?", kind: time, answers: ["Went to Edinburgh"]}
  - {ask: "What did I buy in January?", kind: time, answers: ["second-hand cargo bike"]}
  - {ask: "What happened in March?", kind: time, answers: ["kitchen flooded", "I changed jobs"], related: ["run a dehumidifier", "on the new job"]}
off_topic:
  - "Which opera did we see in March?"
  - "What did the vet say in November?"
  - "Which shares did I sell in January?"
  - "Who won the tennis final in September?"
  - "What is my passport number?"
  - "What shoe size am I?"
  - "How far away is the Moon?"
  - "How do I join two tables in SQL?"
  - "Who was the first Mughal emperor?"
  - "why do whales sing"
  - "What causes inflation?"
  - "How do I tune a violin?"
