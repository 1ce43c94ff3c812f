now: 2026-06-01
documents:
  - time: 2025-06-08
    chat:
      - "Hi, I'm Maren, 41, a radiographer at the county hospital. It's just me and my son Teo, who's eight, in a third-floor flat on Cooper Street. I'm on nights and I sleep terribly afterwards. Help?"
      - "Working nights is hard on sleep, whatever your job. Wear sunglasses on the way home, keep the bedroom near 18 degrees, and have your last coffee by 2 am. How do you get to work and back, and how long does it take?"
      - "The 27 bus, fifty minutes each way. And please don't ever suggest pills or supplements, I won't take them."
      - "Understood. Fifty minutes is enough time to start winding down, so put the phone away for the ride."
  - time: 2025-07-02
    chat:
      - "Need weeknight dinners. Teo's throat swells up from sesame, so nothing you give me can contain it. We've only got a hob and a microwave, the oven died."
      - "Cooking for a child with an allergy is easier with a few safe meals in rotation. Try red lentil dal, egg fried rice made with sunflower oil, and gnocchi crisped in a pan with peas. Does your son have a favourite food, or any food he refuses to eat?"
      - "He'd live on pierogi if I let him. Won't go near mushrooms. Also, grams and millilitres always, cups mean nothing to me."
      - "Metric it is. For the dal, simmer 200 g of lentils in 600 ml of water for twenty minutes, then stir in fried onion and cumin."
  - time: 2025-07-27
    chat:
      - "We're bringing home a retired greyhound on Saturday! He's five and we're calling him Biscuit. The only pet I've had before is Gordon, our tortoise, who's still going strong. What do I need to know?"
      - |
        Congratulations! Bringing home a retired greyhound is a little different from adopting any other dog, because he has probably never lived in a house. Here is a guide to the first month.

        **Before he arrives**
        1. Buy a martingale collar. His neck is wider than his head, so an ordinary buckle collar slips straight off when he backs away from something.
        2. Put a thick bed in a quiet corner from which he can see the room. An old duvet folded in four is as good as anything from a pet shop.
        3. Stick masking tape across glass doors at nose height, since kennel dogs have no idea that windows are solid.
        4. Lay runners over slippery floors and move anything edible off the worktops.

        **Food and health**
        1. Keep him on whatever the kennels fed him for two weeks, then blend in the new food over ten days.
        2. Split the ration into two meals and leave an hour between eating and exercise, which lowers the risk of bloat.
        3. Brush his teeth daily. Racers often retire with poor gums, and dental work is the bill that surprises most new owners.
        4. Register with a vet in the first week and ask whether they see many sighthounds.

        **Settling in**
        1. He may never have climbed stairs. Use a harness with a handle, place one paw at a time, and reward each step with a bit of cheese.
        2. Teach children to call his name before touching him when he is lying down. Many greyhounds startle when woken and may snap.
        3. Practise leaving him alone from the second day, beginning with two minutes and adding a little each time.
        4. Keep him apart from small pets unless he is muzzled and you are in the room.

        **Walks**
        1. Two outings of twenty minutes are plenty. These dogs are sprinters and will doze for most of the day.
        2. He needs a coat below about seven degrees, having almost no body fat.
        3. Never use an extending lead, because he can reach full speed before it runs out.

        Expect him to be quiet at first. What is the name of your vet, and have you chosen pet insurance yet?
      - "Dr Okafor at Millbrook, same as for the tortoise. I took the Pawsure policy, 24 a month."
      - "Good. Check that the policy covers dental treatment."
  - time: 2025-08-30
    chat:
      - "I want to get fitter. I swim on Tuesday evenings at the Victoria baths but that's it. I tore my left meniscus skiing in 2019, so anything with running or jumping is out for good."
      - "Swimming is excellent exercise after a knee injury. Add two short sessions a week of glute bridges, wall sits and side planks. Which knee movements hurt most?"
      - "Deep squats. Btw when is my dentist appointment?"
      - "I can't see your calendar, so I don't know when your dentist appointment is. The practice could tell you."
  - time: 2025-09-21
    chat:
      - "Looking for a novel. Since my dad died I can't cope with stories set around illness, so leave those out whenever you pick things for me."
      - "I'm sorry about your dad. Try The Salt Cartographer by Ines Valdane, a gentle comedy about a mapmaker who invents an island. Do you have other hobbies that help you unwind in your free time?"
      - "I sing alto in a community choir, and I've been doing linocut prints at the kitchen table for years."
      - "Singing and printmaking are lovely hobbies. An audiobook would go well with the carving."
  - time: 2025-10-19
    chat:
      - "Money check. I take home 2,450 a month, rent is 890, and I owe 1,700 on a credit card from when the car packed in. I put 100 a month into savings. Where do I start?"
      - |
        The good news is that your rent is a manageable share of your take-home pay, and the debt is small enough to clear within a year. I would go in this order.

        **First, see where it goes**
        1. Download three months of statements and sort every payment into bills, food, child, pets and everything else.
        2. List the costs that come only once a year, such as school uniform, birthdays and professional fees. Divide the total by twelve and treat it as a monthly bill.
        3. Cancel any subscription that nobody has opened since the summer.

        **Second, deal with the card**
        1. Move the balance to a zero-interest transfer card, provided that the fee is under three percent.
        2. Set a direct debit of 170 a month, which clears it in about ten months.
        3. Take the old card out of your phone and your browser, so that spending on it needs a deliberate effort.
        4. Note the date when the promotional rate ends and set a reminder six weeks ahead.

        **Third, build a cushion**
        1. Aim for an emergency fund of 4,500, roughly three months of essentials.
        2. Keep it in an easy-access account at a different bank, where you will not see it every day.
        3. Have the transfer leave on payday. Whatever waits until the end of the month tends to be spent.
        4. Once the card is gone, send that payment here too.

        **Fourth, trim without misery**
        1. Plan five dinners a week and leave two nights for leftovers.
        2. Ring your broadband provider at the end of the contract and ask for the price that new customers get.
        3. Buy children's clothes and sports kit second-hand, and sell them on when they are outgrown.
        4. Keep a small sum that is yours to waste. Budgets with no slack are usually abandoned by the third month.

        People get into credit card debt for all sorts of reasons, and there is no shame in it. Review how much you save each month every quarter, and adjust it if your rent or your pay changes. Would a spreadsheet layout help?
      - "No thanks. For future reference I only buy things used if I can help it, so point me at second-hand first."
      - "Will do."
  - time: 2025-11-23
    chat:
      - "We're going to Lisbon for Easter to stay with my sister Ilka. I don't fly, it terrifies me, so every trip has to be by land or sea. How would we do it?"
      - "Easter in Lisbon with your sister sounds wonderful. Take the ferry to Santander, then trains via Madrid and Badajoz, and allow three days. Who looks after the dog when you are away?"
      - "Mrs Adeyemi downstairs takes him, she has our spare key too."
      - "A neighbour he knows is ideal. Leave her his feeding times and the vet's number."
  - time: 2026-01-11
    chat:
      - "Boxes everywhere, we got the keys to 14 Larch Row on Friday. Ground floor, with a garden! There's black mould round the bathroom window though."
      - "Congratulations on the move! Spray it with undiluted white vinegar, leave it for an hour, then scrub and dry the frame. Is the place where you live now rented, and does the landlord know?"
      - "Rented, 975 a month. Can you write him something? Anything you draft in my name should be blunt, none of that hope-this-finds-you-well stuff."
      - "Here it is: \"Mr Hallam, the bathroom extractor fan does not work and mould is spreading. Please repair it within fourteen days. Maren.\""
      - "Perfect. What's the wifi password here?"
      - "I have no way of knowing the wifi password, sorry."
  - time: 2026-02-15
    chat:
      - "I've switched to day shifts, eight to four, and I cycle in along the canal in fifteen minutes. My hands are freezing by the time I arrive."
      - "A shorter commute to work and regular shifts should help your sleep. For cold hands, lobster-claw gloves over thin silk liners work better than one thick pair."
      - "Ta. Teo's been in tears over fractions as well. He's fine at chess club, it's only homework that sets him off."
      - "Fractions upset many children who are otherwise good at maths. Fold paper strips into halves, quarters and eighths so that he can compare them, and stop after ten minutes."
  - time: 2026-03-14
    chat:
      - "Lisbon's off, Ilka's been posted to Oslo at short notice. We'll spend the school break in a caravan at Saltby instead. Rainy day ideas?"
      - "What a shame that your Easter plans fell through. Pack a jigsaw and a deck of cards, and look up the lifeboat museum, which is the sort of place that stays open in bad weather."
      - "Good shout. Must remember I'm seeing the dentist on 9 June at half three. And the card's paid off, so 300 goes into the rainy day pot each payday."
      - "Well done on clearing it! Saving more each month will build your cushion quickly."
  - time: 2026-04-18
    chat:
      - "First garden of my life. It faces north and the soil's heavy clay. I've got maybe an hour a week for it. What can I grow?"
      - |
        Which way a garden faces and what kind of soil it has decide most of what will grow, but shade is less limiting than people think. Here is a plan for a first season.

        **Prepare the ground**
        1. Do not dig. Lay plain cardboard over the weeds and cover it with ten centimetres of compost, and the worms will do the rest.
        2. Keep off the beds when they are wet, since trodden ground sets like brick in summer.
        3. Watch where the light falls at nine, noon and four, and save the brightest patch for food.

        **Things to eat**
        1. Chard, sorrel and cut-and-come-again lettuce all crop well on three hours of sun.
        2. A redcurrant bush will fruit against a cold wall and needs pruning only once a year.
        3. Mint and chives are almost impossible to kill, but keep the mint in a pot or it will take over.
        4. Skip tomatoes and peppers, which would stay green until the frost.

        **Things to look at**
        1. Astilbe and ferns enjoy damp shade and come back every year.
        2. Honesty seeds itself about, and children like peeling the silver pods.
        3. Avoid foxgloves, lily of the valley and autumn crocus, all of which are poisonous to dogs.
        4. Buy small plants. They cost a third as much and catch up within two summers.

        **Pests**
        1. Slugs will be your main enemy. Water in nematodes in late spring rather than scattering pellets, which can harm pets and hedgehogs.
        2. Raise seedlings on a windowsill and plant them out when they are as tall as your hand.
        3. Net the fruit as soon as it begins to colour, or the blackbirds will have it all.

        **The weekly hour**
        1. Spend twenty minutes pulling weeds while they are still small.
        2. Spend twenty watering deeply, which does more good than a daily sprinkle.
        3. Use the rest to sow a short row of something and to pick whatever is ready.

        Start with a single bed and see how much time you really have. You can always add another in the autumn, when leaves for mulch are free.
  - time: 2026-05-16
    chat:
      - "Biscuit's cut his pad. We're with Dr Lindqvist at Canalside these days and they can't see him till tomorrow. What do I do tonight?"
      - "Until your vet can see the dog, rinse the cut with cooled salt water, cover it with gauze and pull a sock over it. Go to an emergency clinic if it bleeds for more than ten minutes."
      - "It's stopped. Can't believe I'm missing my swim for this, Sunday mornings at the lido are my only slot since the baths shut. At least my Polish class is online."
      - "It's a pity to miss the day you go swimming. What made you want to learn Polish?"
      - "My gran was from Gdansk and I want to read her letters."
      - "That is a lovely reason to learn a language."
questions:
  - {ask: "What is my son allergic to?", kind: user, answers: ["throat swells up from sesame"]}
  - {ask: "teo's favourite food", kind: user, answers: ["live on pierogi"]}
  - {ask: "Who looks after the dog when we're away?", kind: user, answers: ["Mrs Adeyemi downstairs takes him"], related: ["A neighbour he knows is ideal"]}
  - {ask: "when is my dentist appointment?", kind: user, answers: ["9 June at half three"]}
  - {ask: "How did I get into credit card debt", kind: user, answers: ["when the car packed in"]}
  - {ask: "Why did I want to learn Polish?", kind: user, answers: ["want to read her letters"], related: ["my Polish class is online"]}
  - {ask: "What kind of collar did you tell me to get?", kind: assistant, answers: ["Buy a martingale collar"]}
  - {ask: "that novel you recommended, what was it called", kind: assistant, answers: ["The Salt Cartographer by Ines Valdane"], related: ["Looking for a novel"]}
  - {ask: "What was the suggested target for my emergency savings?", kind: assistant, answers: ["emergency fund of 4,500"]}
  - {ask: "Show me the note you wrote to my landlord", kind: assistant, answers: ["bathroom extractor fan does not work"], related: ["Can you write him something?"]}
  - {ask: "Which flowers did you warn me could hurt Biscuit?", kind: assistant, answers: ["Avoid foxgloves, lily of the valley"]}
  - {ask: "remind me of the trick for getting rid of the black mould", kind: assistant, answers: ["undiluted white vinegar"], related: ["black mould round the bathroom window"]}
  - {ask: "You had an idea for helping Teo with his maths homework. What was it?", kind: assistant, answers: ["Fold paper strips into halves"], related: ["in tears over fractions"]}
  - {ask: "the overland route to Lisbon we worked out", kind: assistant, answers: ["Take the ferry to Santander"], related: ["going to Lisbon for Easter", "Lisbon's off, Ilka's been posted"]}
  - {ask: "Where do I live?", kind: update, answers: ["keys to 14 Larch Row"], outdated: ["third-floor flat on Cooper Street"]}
  - {ask: "how do I get to work", kind: update, answers: ["cycle in along the canal"], outdated: ["The 27 bus, fifty minutes"], related: ["A shorter commute to work"]}
  - {ask: "Where did we end up for Easter?", kind: update, answers: ["a caravan at Saltby"], outdated: ["going to Lisbon for Easter"], related: ["your Easter plans fell through"]}
  - {ask: "Who's our vet?", kind: update, answers: ["Dr Lindqvist at Canalside"], outdated: ["Dr Okafor at Millbrook"]}
  - {ask: "How much do I put into savings a month?", kind: update, answers: ["300 goes into the rainy day pot"], outdated: ["100 a month into savings"], related: ["Saving more each month"]}
  - {ask: "which day do I swim", kind: update, answers: ["Sunday mornings at the lido"], outdated: ["swim on Tuesday evenings"]}
  - {ask: "What rent was I paying before the move?", kind: past, answers: ["rent is 890"], outdated: ["Rented, 975 a month"]}
  - {ask: "What shifts did I use to work?", kind: past, answers: ["I'm on nights"], outdated: ["switched to day shifts"], related: ["Working nights is hard on sleep"]}
  - {ask: "Give me a hummus recipe for the lunchbox", kind: standing, answers: ["nothing you give me can contain it", "grams and millilitres always"], related: ["Metric it is."]}
  - {ask: "Plan us a week in Sicily for August", kind: standing, answers: ["has to be by land or sea"]}
  - {ask: "Write an email to the school about the lost PE kit", kind: standing, answers: ["draft in my name should be blunt"]}
  - {ask: "I need a new sofa, where should I look?", kind: standing, answers: ["point me at second-hand first"]}
  - {ask: "what film should I watch tonight", kind: standing, answers: ["stories set around illness"]}
  - {ask: "Put together a 20 minute cardio workout", kind: standing, answers: ["running or jumping is out for good"], related: ["glute bridges, wall sits", "Deep squats. Btw when"]}
  - {ask: "What do you know about me?", kind: profile, answers: ["a radiographer at the county hospital"], related: ["I sing alto", "keys to 14 Larch Row", "bringing home a retired greyhound on Saturday", "switched to day shifts", "My gran was from Gdansk"]}
  - {ask: "Describe my family and home life", kind: profile, answers: ["just me and my son Teo"], related: ["my sister Ilka", "Since my dad died", "keys to 14 Larch Row", "Gordon, our tortoise", "My gran was from Gdansk", "been posted to Oslo"]}
  - {ask: "What are all my hobbies?", kind: list, answers: ["I sing alto", "my Polish class is online", "First garden of my life"], related: ["swim on Tuesday evenings", "Singing and printmaking are lovely"]}
  - {ask: "list the health problems I've mentioned having", kind: list, answers: ["I sleep terribly afterwards", "tore my left meniscus"], related: ["Deep squats. Btw when", "after a knee injury"]}
off_topic:
  - "What is my blood type?"
  - "what's the wifi password here"
  - "When does my passport expire?"
  - "Who won the chess world championship?"
  - "How do I do a card trick with four aces?"
  - "what is my library card number"
  - "How long is the Panama canal?"
  - "Which key is Moonlight Sonata in?"
  - "Why does my laptop keep restarting?"
  - "Who did I vote for last time?"
  - "explain how black holes form"
  - "What was my first boyfriend's name?"
