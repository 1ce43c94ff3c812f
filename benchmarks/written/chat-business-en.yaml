now: 2026-06-01
documents:
  - time: 2025-06-16
    chat:
      - "I'm Noor Castellan. I taught chemistry for twelve years, then quit to start Ember & Wren, a small coffee roastery in Dunmere. We sell to cafes and online. Wholesale is 19 a kilo, is that too low?"
      - "Many people who start a business after another career set their prices too low. Aim for a gross margin of at least 45 percent on wholesale, counting the weight lost in roasting. Do you own the company alone, or do you have a business partner or investors?"
      - "My uncle Rafiq put in 30k for a fifth of it, the rest is mine. Whenever you give me figures, make them euros before VAT."
      - "Noted, all amounts will be net and in euros."
  - time: 2025-07-14
    chat:
      - "Write an Instagram caption for our new Rwandan. House rule for anything the public sees: no emoji, no exclamation marks, and never the word artisan."
      - "How about: \"Blackcurrant, brown sugar and a long quiet finish. Roasted on Monday, gone by Friday.\" Is this your best-selling product, or do customers prefer another coffee?"
      - "Nothing touches Night Porter, the dark blend is over half of what goes out the door. All our green beans come through Halvorsen Imports."
      - "A strong best seller gives you room to experiment. Relying on a single supplier is a risk worth watching."
  - time: 2025-08-11
    chat:
      - "Cash is always tight even though we're profitable on paper. Cafes get 30 days to pay and the Tin Kettle is 2,300 behind. The unit costs me 1,400 a month. What do I do?"
      - |
        Being profitable and short of cash is very common in a business that buys stock months before it is paid. The aim is to shorten the gap at both ends.

        **See it coming**
        1. Keep a rolling thirteen-week forecast, with one column per week, and update it every Friday.
        2. Enter money on the date you really expect it, which is often later than the date on the invoice.
        3. Mark the lowest point. That number tells you more than your monthly profit does.

        **Get paid sooner**
        1. Send the invoice with the delivery instead of at the end of the month.
        2. Put every new account on direct debit as a condition of trading.
        3. Chase on a fixed ladder: a reminder on day 3, a phone call on day 10, and deliveries paused on day 21.
        4. For a customer who already owes you money, offer four equal weekly instalments, with new orders paid up front until the arrears are gone.

        **Pay out more slowly**
        1. Ask your importer to hold your contracted bags in their warehouse and bill you as you draw them.
        2. Move annual bills to monthly payments wherever that costs nothing extra.
        3. Order printed packaging in smaller runs, even at a slightly higher unit price.
        4. Check whether the rent on your premises could fall due after your main receipts arrive.

        **Build a buffer**
        1. Sweep the tax you collect into a separate account each week. It was never yours, and it is the bill that sinks small firms.
        2. Work towards a reserve equal to ten weeks of fixed costs.
        3. Arrange an overdraft while the accounts look healthy, since banks are reluctant once you need it.

        **Things to avoid**
        1. Invoice factoring is expensive at your size and puts a stranger between you and your customers.
        2. Advances repaid from card takings often hide a very high annual rate.
        3. Skipping your own wages makes the numbers look better than they are and cannot last.

        Start with the forecast and the overdue account this week. The other steps can follow one at a time over the autumn. Would you like to look at borrowing options?
      - "No. I watched debt sink my parents' shop and I will not borrow, ever. Don't bring up loans or leasing again."
      - "Understood. I'll stick to what can be paid for out of earnings."
  - time: 2025-09-08
    chat:
      - "When does our lease run out?"
      - "I don't have your documents, so I can't say when your lease runs out."
      - "Fine. I've hired Jolanta to run the roaster, and I need questions for interviewing a packer. I do the books myself in a spreadsheet so I've no time to train anyone slow."
      - "When hiring staff, a short paid trial tells you more than an interview. Give each candidate ten orders to pack, with one deliberately wrong label, and see who notices."
  - time: 2025-10-13
    chat:
      - "Exciting: we're opening our own cafe in the old station building in April. Also choosing between two label printers, the Tessel 400 and the Orvo Mini. When I'm weighing options, I want a table and then your pick. No fence-sitting."
      - "Opening a cafe at the station is a big step. On the printers:\n\n| Model | Strength | Weakness |\n|---|---|---|\n| Tessel 400 | takes any roll | bulky |\n| Orvo Mini | cheap to buy | own-brand rolls only |\n\nGet the Tessel, since the rolls will cost more than the machine within a year."
      - "Done. Parcels go with Swiftpost, so it has to print their format."
      - "Most shipping carriers use a standard label size, so that should be fine."
  - time: 2025-11-10
    chat:
      - "I want to launch a subscription before Christmas. One thing to remember for good: we don't do discounts, coupons or sales. It cheapens what the farmers grew. How do I launch without them?"
      - |
        A subscription can sell on freshness and convenience alone, and people who join at full price tend to stay longer. Here is a launch plan.

        **Shape the offer**
        1. Have just three plans: one bag a month, two bags a month, and a roaster's choice that changes each time.
        2. Call it The Early Post, which suggests both mornings and something arriving through the door.
        3. Make the box thin enough for a letterbox, so that nobody has to wait in for it.
        4. Sell prepaid gifts of three and six months, with a card that the buyer can print at the last minute.

        **Give reasons to join**
        1. Let members taste each new lot two weeks before anyone else.
        2. Include a short note about the farm and a brewing recipe in each box.
        3. Invite the first fifty members to an evening tasting at the roastery.
        4. Print the roast date large on the front, since that is what a supermarket cannot match.

        **Launch in stages**
        1. In the first week, ask ten regulars to try the sign-up and tell you where they got confused.
        2. In the second, write to your mailing list and open a limited number of places.
        3. In the third, put a card in every outgoing order and on the counters of the cafes you supply.
        4. Close gift orders a week before the holiday, so that the post cannot embarrass you.

        **Keep people**
        1. Put a skip button in every reminder email. Too much coffee in the cupboard is the commonest reason for leaving.
        2. Retry failed card payments after three days before you contact the member.
        3. Ask one question when someone cancels, and read the answers every month.

        **Measure it**
        1. Monthly churn under 7 percent is healthy, and anything over 12 means that something is wrong.
        2. Track the margin per box after postage and packaging.
        3. Count how many gift recipients go on to pay for themselves.

        Keep the first version simple enough to pack in one afternoon. How many people are on your mailing list, and where do most of your new customers hear about you?
      - "About 1,850. Nearly all of them found us at the Saturday market stall."
      - "People who have met you in person are the best audience for a launch."
  - time: 2025-12-08
    chat:
      - "One-star review says the bag arrived split and we ignored her. She's right, it went to spam. Draft a reply. I sign everything to customers 'Noor and the crew', use that each time."
      - "\"You are right, and I am sorry. We missed your message, a fresh bag leaves today, and we have fixed our inbox. Noor and the crew.\" Do you know why the bags are splitting?"
      - "The heat sealer was set 20 degrees too cold after Benedek cleaned it. He's our packer, good lad otherwise."
      - "Packaging faults are often that simple. Squeeze-test the first five of each batch."
  - time: 2026-01-19
    chat:
      - "Green prices are through the roof. Cafes pay 22.50 a kilo as of this month, and they've got 14 days to settle. How do I stop them leaving?"
      - "A wholesale price rise and shorter payment terms go down better in person. Visit your five largest accounts, show that it comes to about six cents a cup, and offer a free barista training morning. Which account is the most important to you?"
      - "The Harbourlight Hotel, they take 60 kilos a week. Oh, and when you plan my time, Friday afternoons are untouchable. That's mosque and then my mother."
      - "I'll keep those free. See the hotel first."
  - time: 2026-02-16
    chat:
      - "The station deal collapsed, the council gave the building to a chain. No cafe. Gutted. I found the paperwork for the unit while sulking, we're signed until March 2028."
      - "I'm sorry, that is a hard blow after months of planning. A hatch at the roastery, open two mornings a week, would test the retail demand for very little money."
      - "Maybe. One bright spot, Night Porter took silver at the Northern Roast Awards."
      - "Congratulations! Winning an award is worth a mention on the bag."
  - time: 2026-03-16
    chat:
      - "We've switched to Corvid Couriers after too many lost boxes. And I've handed the accounts to Mr Thistlewood, who wants my stock valued by the 31st. How?"
      - "Good bookkeeping needs a consistent method. Weigh everything on one day and value it at landed cost, first in first out, allowing 16 percent for shrinkage on anything roasted."
      - "Thanks. What's our insurance excess?"
      - "I don't know what your insurance excess is, I'm afraid."
  - time: 2026-04-13
    chat:
      - "Pellam's, the grocer with eleven branches, wants a meeting about stocking us. I've never pitched to a buyer and our 12 kg machine is already running four days a week. Prep me."
      - |
        A regional grocer can double your volume, and it can also eat your margin, so go in knowing what you will refuse. Here is how to prepare.

        **Before the meeting**
        1. Visit three branches and photograph the coffee shelf. Note the prices, the pack sizes and what looks dusty.
        2. Work out the gap that you fill, and be able to say it in one sentence.
        3. Expect the retailer to want 35 to 40 percent of the shelf price, and calculate backwards from there.
        4. Decide on your walk-away number and write it down.

        **What to bring**
        1. Two products only, in finished packaging with barcodes.
        2. A flask of brewed coffee and proper cups, because buyers rarely open samples afterwards.
        3. A single page with case size, shelf life, lead time and cost.
        4. Your food safety certificate and evidence that you can trace each batch.

        **What to propose**
        1. Ask for a twelve-week pilot in three branches, rather than the whole chain at once.
        2. Offer to run a tasting in each of them during the first month.
        3. Agree beforehand how many bags per store per week would count as success.
        4. Ask for the till data, so that you learn something whatever happens.

        **What to refuse**
        1. Say no to sale-or-return, exclusivity and listing fees, as each moves their risk on to you.
        2. Do not accept penalties for late delivery until you have seen how their ordering works.
        3. Be wary of packing under their own label, which fills your week and builds nothing for your name.

        **Capacity**
        1. Work out how big a batch your roasting machine can really handle, which is usually less than its rating.
        2. Add a second shift before you think about more equipment.
        3. Keep any one customer below a quarter of turnover, so that losing them is survivable.
        4. Tell your importer early, since extra volume of the same lots may not be available later in the year.

        Afterwards, send a short summary of what was agreed on the same day. Buyers change jobs often, and that email may be the only record that their successor ever sees.
  - time: 2026-05-11
    chat:
      - "Our beans come from Tres Rios Collective, direct, and the first pallet lands next week. Saoirse, who started in April doing deliveries, will collect it. What should she check?"
      - "With a new green coffee supplier, count the sacks against the packing list and photograph any water stains before signing. Moisture should read between 10 and 12 percent. What is your long-term goal for the business?"
      - "Honestly, to hand it over to the staff as a co-op by the time I'm sixty. Also we just got Dunmere Small Employer of the Year."
      - "That is a fine long-term goal, and the prize suggests you have the team for it."
questions:
  - {ask: "Do I have any investors?", kind: user, answers: ["uncle Rafiq put in 30k"]}
  - {ask: "what's our best-selling product", kind: user, answers: ["Nothing touches Night Porter"]}
  - {ask: "When does our lease run out?", kind: user, answers: ["signed until March 2028"]}
  - {ask: "Where do most new customers hear about us?", kind: user, answers: ["found us at the Saturday market stall"]}
  - {ask: "why were the bags splitting", kind: user, answers: ["heat sealer was set 20 degrees"], related: ["the bag arrived split"]}
  - {ask: "What's my long-term goal for the business?", kind: user, answers: ["to the staff as a co-op"]}
  - {ask: "What name did you come up with for the subscription?", kind: assistant, answers: ["Call it The Early Post"], related: ["launch a subscription before Christmas"]}
  - {ask: "I need that caption for the Rwandan again", kind: assistant, answers: ["Blackcurrant, brown sugar"], related: ["Instagram caption for our new Rwandan"]}
  - {ask: "Which label printer did you prefer, and why?", kind: assistant, answers: ["Get the Tessel, since the rolls"], related: ["choosing between two label printers"]}
  - {ask: "what were the recommended steps for chasing late payers", kind: assistant, answers: ["a reminder on day 3"], related: ["Tin Kettle is 2,300 behind"]}
  - {ask: "Which terms did you tell me to turn down with Pellam's?", kind: assistant, answers: ["sale-or-return, exclusivity and listing fees"], related: ["the grocer with eleven branches"]}
  - {ask: "You described a way to test job applicants, how did it go?", kind: assistant, answers: ["one deliberately wrong label"], related: ["questions for interviewing a packer"]}
  - {ask: "the advice on valuing stock for year end", kind: assistant, answers: ["value it at landed cost"], related: ["wants my stock valued"]}
  - {ask: "What was your fallback idea after the station deal collapsed?", kind: assistant, answers: ["A hatch at the roastery"], related: ["The station deal collapsed"]}
  - {ask: "What's our wholesale price?", kind: update, answers: ["Cafes pay 22.50 a kilo"], outdated: ["Wholesale is 19 a kilo"], related: ["A wholesale price rise"]}
  - {ask: "who supplies our green beans", kind: update, answers: ["Tres Rios Collective, direct"], outdated: ["come through Halvorsen Imports"], related: ["a new green coffee supplier"]}
  - {ask: "When is our cafe opening?", kind: update, answers: ["gave the building to a chain"], outdated: ["opening our own cafe"], related: ["Opening a cafe at the station", "A hatch at the roastery"]}
  - {ask: "Which carrier takes our parcels?", kind: update, answers: ["switched to Corvid Couriers"], outdated: ["Parcels go with Swiftpost"]}
  - {ask: "Who does the books?", kind: update, answers: ["handed the accounts to Mr Thistlewood"], outdated: ["I do the books myself"]}
  - {ask: "how long do cafes get to pay", kind: update, answers: ["14 days to settle"], outdated: ["Cafes get 30 days to pay"], related: ["shorter payment terms"]}
  - {ask: "What did we charge per kilo last summer?", kind: past, answers: ["Wholesale is 19 a kilo"], outdated: ["Cafes pay 22.50 a kilo"]}
  - {ask: "who was our previous importer", kind: past, answers: ["come through Halvorsen Imports"], outdated: ["Tres Rios Collective, direct"]}
  - {ask: "Write a Facebook post announcing the decaf", kind: standing, answers: ["no emoji, no exclamation marks"], related: ["I sign everything to customers"]}
  - {ask: "Give me some Black Friday promotion ideas", kind: standing, answers: ["we don't do discounts, coupons or sales"], related: ["no emoji, no exclamation marks"]}
  - {ask: "How could we finance a bigger roaster?", kind: standing, answers: ["I will not borrow, ever"], related: ["paid for out of earnings", "Add a second shift", "12 kg machine is already running", "euros before VAT"]}
  - {ask: "Draw up a schedule for next week's account visits", kind: standing, answers: ["Friday afternoons are untouchable"], related: ["I'll keep those free", "Visit your five largest accounts"]}
  - {ask: "electric van or diesel, which should we get", kind: standing, answers: ["a table and then your pick"], related: ["I will not borrow, ever", "euros before VAT"]}
  - {ask: "Estimate what a trade fair stand would cost us", kind: standing, answers: ["make them euros before VAT"], related: ["net and in euros"]}
  - {ask: "Sum up who I am and what I do", kind: profile, answers: ["taught chemistry for twelve years"], related: ["uncle Rafiq put in 30k", "to the staff as a co-op", "debt sink my parents' shop", "mosque and then my mother"]}
  - {ask: "Who works for me?", kind: list, answers: ["hired Jolanta to run the roaster", "He's our packer", "Saoirse, who started in April"], related: ["handed the accounts to Mr Thistlewood"]}
  - {ask: "awards we've won", kind: list, answers: ["silver at the Northern Roast Awards", "Small Employer of the Year"]}
  - {ask: "Which businesses buy from us or might?", kind: list, answers: ["Tin Kettle is 2,300 behind", "The Harbourlight Hotel", "the grocer with eleven branches"], related: ["We sell to cafes and online"]}
off_topic:
  - "What's our insurance excess?"
  - "How long should I roast a chicken?"
  - "which radio station plays jazz"
  - "How do I descale a kettle?"
  - "What is my shoe size?"
  - "how do I oil a bike chain"
  - "What does a wren's song sound like?"
  - "Where did I go on honeymoon?"
  - "When was my last tetanus jab?"
  - "explain the offside rule"
  - "What is my cat called?"
  - "How far away is Saturn?"
