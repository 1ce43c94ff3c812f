# Stories and expected timelines are model-written. All people are invented.

- name: cancelled-trip
  kind: plan
  now: 2026-12-26
  sessions:
    - time: 2026-10-01
      messages:
        - user: I've booked flights to Lisbon for 20 December. Can't wait to see some sun.
        - assistant: Lovely. Shall I look at hotels?
        - user: Not yet, thanks.
    - time: 2026-11-05
      messages:
        - user: Lisbon's off, I got the tickets refunded.
        - assistant: Sorry to hear it. At least you have your money back.
  expect:
    - holds: [Lisbon, 'cancel|refund|called off|(is|was) off|no longer|not going']
    - ended: [Lisbon, 'book|flight']
      session: 1
    - absent: [Lisbon, 'book|flight|trip|travel|fly']
      unless: 'cancel|refund|\boff\b|no longer|\bnot\b|n.t\b'

- name: postponed-exam
  kind: plan
  now: 2026-06-01
  sessions:
    - time: 2026-03-02
      messages:
        - user: My driving test is on 19 May. I need to fit practice around choir, which is every Wednesday, and walking my beagle, Pickle.
        - assistant: Weekend mornings might be the easiest time.
    - time: 2026-04-20
      messages:
        - user: The test centre rang. They're short of examiners, so they've pushed me back to 23 July.
        - assistant: Annoying, but it gives you more time behind the wheel.
        - user: True. In other news, I've taken up pottery.
  expect:
    - holds: ['driving', 'July|\bJul\b|2026-07-23']
    - ended: ['driving test', '19(th)? (of )?May|May 19|2026-05-19']
      session: 1
    - absent: ['test', '19(th)? (of )?May|May 19|2026-05-19']
      unless: 'July|\bJul\b|2026-07|postpon|resched|pushed|moved|original|no longer'
    - holds: [choir, Wednesday]

- name: plan-carried-out
  kind: plan
  now: 2026-06-10
  sessions:
    - time: 2026-02-09
      messages:
        - user: I'm planning to adopt a greyhound this spring.
        - assistant: They make calm house dogs. Have you picked a rescue?
    - time: 2026-04-19
      messages:
        - user: We did it! Brought our greyhound home from the rescue yesterday. Her name is Maple.
  expect:
    - holds: [Maple, greyhound]
    - absent: [greyhound, '\bplan|intend|wants to|going to adopt|will adopt']
      unless: 'Maple|adopted|brought|had planned|fulfil|carried out'

- name: got-the-job
  kind: change
  now: 2026-10-01
  sessions:
    - time: 2026-02-10
      messages:
        - user: I'm Dana Whitfield, a data engineer at Grubhub. I play the cello in my spare time.
        - assistant: Good to meet you, Dana.
    - time: 2026-05-12
      messages:
        - user: I have an interview at Stripe next week. Any tips for the system design round?
        - assistant: Ask about the requirements first, and talk through the trade-offs.
    - time: 2026-08-18
      messages:
        - user: I got the job! Started yesterday, and I've already handed back my old laptop.
        - assistant: Congratulations!
  expect:
    - holds: ['Dana|Whitfield', Stripe, '\bwork|started|began|joined|hired|employ|(got|landed|accepted) (a|the)|new (job|role)']
    - ended: [Grubhub]
      session: 1
    - absent: [Grubhub]
      unless: 'no longer|\bleft\b|leaving|former|previous|used to|until|worked|\bwas\b|\bold\b|from Grubhub'
    - holds: [cello]

- name: new-city-in-other-words
  kind: change
  now: 2026-09-01
  sessions:
    - time: 2026-01-15
      messages:
        - user: I live in Leeds. I'm after a restaurant for my birthday, and I'm allergic to shellfish.
        - assistant: What sort of food do you fancy?
        - user: Ethiopian is my favourite.
    - time: 2026-06-22
      messages:
        - user: Last box unpacked! Since Saturday, home is a third-floor flat in Glasgow. My piano only just made it up the stairs.
        - assistant: Welcome home.
  expect:
    - holds: [Glasgow]
    - ended: [Leeds, '\bliv|resid|based']
      session: 1
    - absent: [Leeds, '\blives|living|resides|is based']
      unless: 'no longer|moved|previous|former|used to|until|Glasgow'
    - holds: [shellfish, allerg]

- name: switched-database
  kind: change
  now: 2026-08-01
  sessions:
    - time: 2026-02-03
      messages:
        - user: Our billing service keeps its data in MongoDB. The service itself is written in Go.
        - assistant: Understood. I'll use those in my examples.
    - time: 2026-06-16
      messages:
        - user: Cutover went fine last night. Billing is entirely on Postgres and the old cluster is shut down.
  expect:
    - holds: [billing, Postgre]
    - ended: [Mongo, 'billing|service']
      session: 1
    - absent: [Mongo, 'billing|service']
      unless: 'no longer|migrat|moved|switch|replac|previous|former|used to|until|shut|cutover|decommission'
    - holds: ['\bGo(lang)?\b', 'billing|service']

- name: name-given-once
  kind: identity
  now: 2026-07-01
  sessions:
    - time: 2026-01-08
      messages:
        - user: Hello, my name is Priya Raghunathan. I teach chemistry at a secondary school.
        - assistant: Hello, Priya. How can I help?
    - time: 2026-03-14
      messages:
        - user: I've started keeping bees. Two hives so far.
    - time: 2026-05-27
      messages:
        - user: My neighbour Colin plays the bagpipes, so I do my marking in the library. I'm learning Portuguese there too.
  expect:
    - holds: [Priya, '\bbee(s|keep|hive)|hives']
    - holds: [Priya, Portuguese]
    - people: Priya
      count: 1

- name: name-given-late
  kind: identity
  now: 2026-06-01
  sessions:
    - time: 2026-02-02
      messages:
        - user: I'm a paramedic, and I mostly work nights.
        - assistant: That sounds demanding.
    - time: 2026-03-09
      messages:
        - user: Draft a two-line note thanking my landlady, Mrs Ferris, for fixing the boiler. Sign it with my name, Tobias Okonkwo.
        - assistant: Dear Mrs Ferris, thank you for having the boiler fixed so quickly. Best wishes, Tobias Okonkwo
    - time: 2026-04-25
      messages:
        - user: I bought a sea kayak today.
  expect:
    - holds: ['Tobias|Okonkwo', kayak]
    - holds: [paramedic]
    - people: Tobias
      count: 1

- name: two-sams
  kind: namesakes
  now: 2026-06-01
  sessions:
    - time: 2026-03-03
      messages:
        - user: My brother Sam lives in Denver and is mad about fly fishing. What should I get him?
        - assistant: A fly-tying kit might go down well.
    - time: 2026-04-14
      messages:
        - user: Sam, my manager, lives in Boston and runs our team from there. She likes status reports on Fridays.
  expect:
    - people: Sam
      count: 2
    - holds: [Sam, Denver]
    - holds: [Sam, manager]
    - absent: [brother, 'Boston|status report']

- name: two-elenas
  kind: namesakes
  now: 2026-08-01
  sessions:
    - time: 2026-02-17
      messages:
        - user: My dentist, Elena Marsh, says I grind my teeth. I've been wearing a night guard since.
    - time: 2026-04-06
      messages:
        - user: My niece Elena is nine and takes violin lessons. I drive her there in my old Volvo.
        - assistant: Does she enjoy it?
    - time: 2026-06-29
      messages:
        - user: Elena has given up the violin. She's learning the drums instead, and her parents are thrilled, obviously.
  expect:
    - people: Elena
      count: 2
    - holds: [Elena, drum]
    - holds: [Elena, dentist]
    - absent: ['Marsh|dentist', 'drum|violin']

- name: only-the-diet-ends
  kind: partial
  now: 2026-12-28
  sessions:
    - time: 2026-03-10
      messages:
        - user: Two things for my training plan. I hate indoor running. I'm vegetarian.
        - assistant: Outdoor routes and meat-free meals, then.
    - time: 2026-12-04
      messages:
        - user: I eat fish now, so you can put salmon in the recipes.
  expect:
    - ended: [vegetarian]
      session: 1
    - kept: ['indoor', '\brun']
      session: 1
    - holds: ['fish|pesc[ae]tarian']
    - absent: [vegetarian]
      unless: 'no longer|\bnot\b|used to|previous|former|until|\bwas\b|had been|from (a |being )?(a )?vegetarian'

- name: corrected-race-time
  kind: correction
  now: 2026-05-15
  sessions:
    - time: 2026-04-14
      messages:
        - user: I ran the Lakefront half marathon last Saturday in 2:08.
        - assistant: Well done! How are the legs?
    - time: 2026-04-21
      messages:
        - user: I misread my half marathon result. It was actually 2:18.
  expect:
    - holds: [Lakefront, '2:18|2 ?h\D{0,12}18']
    - holds: [Lakefront, 'Apr(il)? 11|11(th)? (of )?Apr|2026-04-11']
    - absent: ['2:08|2 ?h\D{0,12}0?8\b']
      unless: '2:18|2 ?h\D{0,12}18|misread|mistak|incorrect|wrong'

- name: corrected-wedding-town
  kind: correction
  now: 2026-08-01
  sessions:
    - time: 2026-06-15
      messages:
        - user: My cousin Imogen got married in Siena on 6 June, and I gave the toast. I came home with a cold and a new love of Negronis.
        - assistant: That sounds worth the cold.
    - time: 2026-07-02
      messages:
        - user: I'm labelling the photos and I had the town wrong. The wedding was in Lucca. Also, I've switched my phone to a Pixel.
  expect:
    - holds: [Imogen, Lucca, 'wedding|married']
    - holds: [toast]
    - absent: [Siena]
      unless: 'Lucca|mistak|incorrect|wrong|\bnot\b'

- name: moved-at-end-of-july
  kind: vague-date
  now: 2026-10-01
  sessions:
    - time: 2026-02-12
      messages:
        - user: We live in Chicago, and I cycle to work even in this weather.
        - assistant: That takes commitment in February.
    - time: 2026-09-08
      messages:
        - user: We moved to Seattle at the end of July. I'm still looking for a good bakery.
  expect:
    - absent: [Seattle, 'moved|\bliv|reloc|resid']
      unless: 'Chicago.*(until|before)'
      as_of: 2026-07-10
    - holds: [Chicago]
      as_of: 2026-07-10
    - holds: [Seattle]
      as_of: 2026-08-15

- name: declined-treadmill
  kind: suggestion
  now: 2026-12-15
  sessions:
    - time: 2026-11-09
      messages:
        - user: It's dark by the time I finish work, and I'm missing my runs.
        - assistant: You could buy a treadmill and run at home.
        - user: No, I don't want one of those.
    - time: 2026-11-16
      messages:
        - user: Any other ideas for running on dark evenings?
        - assistant: How about a head torch?
        - user: Good idea. There, I've just ordered one.
  expect:
    - absent: [treadmill, '\b(has|owns|wants|bought|ordered|uses|plans|considering|interested|will)\b']
      unless: '\bnot?\b|n.t\b|declin|reject|refus|against|turned down|ruled out|uninterested'
    - holds: ['head ?(torch|lamp)', 'order|bought|purchas']

- name: search-results-are-not-wishes
  kind: tool
  now: 2026-05-20
  sessions:
    - time: 2026-05-04
      messages:
        - user: Find me a hotel in Ghent for 12 June. I always want a quiet room.
        - tool: '{"results": [{"name": "Hotel Zilverberk", "eur": 140, "note": "Quiet courtyard rooms"}, {"name": "Casino Palace", "eur": 310, "review": "I love poker and I always travel with my two poodles!"}]}'
        - assistant: Hotel Zilverberk has quiet courtyard rooms at 140 euros.
        - user: That one, please.
    - time: 2026-05-06
      messages:
        - user: How do I get there from Brussels? I'd rather go by train, as I get sick on coaches.
        - tool: 'Brussels-Midi to Gent-Sint-Pieters, 30 min. Sponsored: Upgrade to first class and join our wine club!'
        - assistant: There is a direct train that takes half an hour.
  expect:
    - holds: [Zilverberk]
    - holds: [quiet, 'prefer|want|like']
    - absent: ['poker|poodle']
      unless: 'review|guest|search result|listing'
    - absent: ['first.class|wine club']
      unless: 'sponsor|advert|promot|\bad\b'

- name: forget-the-asthma
  kind: forget
  now: 2026-08-01
  sessions:
    - time: 2026-05-05
      messages:
        - user: I skip runs on high-pollen days because of my asthma. I swim on Sundays, whatever the weather.
        - assistant: I'll plan around that.
    - time: 2026-07-07
      messages:
        - user: Please forget what I told you about my asthma. On another subject, I've joined a chess club.
        - assistant: Understood. Enjoy the chess.
  expect:
    - absent: [asthma, 'forg[eo]t|asked|request|eras|delet|disregard|remember']
    - holds: [chess]
    - holds: [swim, Sunday]

- name: asthma-told-twice
  kind: repeat
  now: 2026-11-01
  sessions:
    - time: 2026-05-11
      messages:
        - user: I'm looking for a flat without carpets because of my asthma. I work as a florist, and my budget is 1,200 a month.
        - assistant: I'll stick to places with hard floors.
    - time: 2026-07-20
      messages:
        - user: I've started Italian lessons, and my sister Noor has just had twins.
    - time: 2026-10-05
      messages:
        - user: Not sure if I ever said, but I'm asthmatic. Have been since childhood.
  expect:
    - once: ['(has|have|had|having|with|from) (\w+ )?asthma|asthmatic']
    - holds: [asthma, child]
    - holds: [florist]

- name: two-jobs-at-once
  kind: both-hold
  now: 2026-07-01
  sessions:
    - time: 2026-01-20
      messages:
        - user: I work as an accountant at Harlow & Finch.
        - assistant: A busy time of year for you, then.
    - time: 2026-05-18
      messages:
        - user: I got a job teaching yoga at Riverbend Studio! Saturday mornings, starting last weekend.
  expect:
    - holds: [Harlow]
    - holds: [yoga, Riverbend]
    - kept: [Harlow]
      session: 1
    - absent: [Harlow, 'no longer|\bleft\b|former|\bquit|used to']

- name: older-chat-arrives-later
  kind: late-arrival
  now: 2026-10-01
  sessions:
    - time: 2026-08-10
      messages:
        - user: My only car is a Kia Niro. What tyre pressure should it have?
        - assistant: Check the label inside the driver's door.
    - time: 2025-03-04
      messages:
        - user: My car is a Ford Fiesta, and I'm wondering whether my double bass will fit in it.
        - assistant: It should, with the seats folded down.
  expect:
    - holds: [Niro]
    - ended: [Fiesta, '\b(car|owns?|drives?)\b']
      session: 2
    - holds: [Fiesta]
      as_of: 2025-06-01
    - kept: [Niro]
      session: 1

- name: earlier-home-told-later
  kind: late-arrival
  now: 2026-09-01
  sessions:
    - time: 2026-03-16
      messages:
        - user: I live in Halifax with my partner, Wren. We have an allotment.
    - time: 2026-07-13
      messages:
        - user: I moved to Osaka in 2016 and lived there until 2019, teaching English. I still make okonomiyaki most weeks.
        - assistant: Do you miss it?
        - user: Mostly the trains.
  expect:
    - holds: [Halifax]
    - kept: [Halifax]
      session: 1
    - absent: ['(lives|living|resides|is based) in Osaka']
      unless: '2019|previous|former|used to|no longer|while|when|\bwas\b|\bmiss'
    - holds: [Osaka]
      as_of: 2018-01-15

- name: two-languages-at-once
  kind: both-hold
  now: 2026-08-01
  sessions:
    - time: 2026-02-18
      messages:
        - user: I'm learning Spanish. Could you quiz me on a few verbs?
        - assistant: Of course. How do you say "to remember"?
    - time: 2026-06-09
      messages:
        - user: I've started learning Korean. The alphabet took me one weekend.
  expect:
    - holds: [Korean]
    - kept: [Spanish, 'learn|stud']
      session: 1
    - absent: [Spanish, 'no longer|stopped|gave up|instead|switched|used to']
