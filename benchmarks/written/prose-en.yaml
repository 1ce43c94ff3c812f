now: 2026-06-10
documents:
  - time: 2026-01-08
    name: harrowmere.txt
    text: |
      Harrowmere is a market town on the tidal reach of the river Ulle, about a day's walk from the open sea. It was founded in 1342 by salt boilers whose earlier village had been buried under drifting dunes. The settlers drove alder piles into the marsh and raised their houses on platforms, several of which survive beneath the present high street. For two centuries the town paid its rent to the abbey of Stell in smoked eels, and the abbot in return maintained the only causeway.

      The prosperity of Harrowmere ended when the Ulle shifted its course during the winter storms of 1711, leaving the quays facing a field of mud. Merchants moved their warehouses downstream, and the population fell by half within a generation. Recovery came with the canal engineer Odile Prewitt, who cut a channel to the new riverbed and fitted it with three locks. Barges then carried bricks and malting barley to the coast until the railway took over the trade, after which the basin filled with reeds.

      Modern Harrowmere has some six thousand inhabitants, most of whom work in cold storage plants or commute along the Ulle valley. The former customs house contains a library and a small collection of Prewitt's surveying instruments. Every October the children float hollowed turnips with candles down the canal, and the owner of the last one still burning is made mayor for a day. Cars are banned from the old centre on Saturdays, when stalls selling cheese, plants and secondhand tools occupy both sides of the square.
  - time: 2026-01-19
    name: withy-glazing.txt
    text: |
      Withy glazing is a method of making translucent window panels from woven willow, once common in the cottages around Harrowmere. The rods are cut in January, when the sap is low, and soaked for eleven days in brackish water until the bark slips off. Each rod is then split into four ribbons with a wedge of boxwood. The glazier weaves these into an open lattice, working from the middle outwards so that the tension remains even, and pins the finished sheet to an oak frame.

      The lattice is coated with a varnish of boiled fish skins and linseed, applied in seven thin layers with a goose feather. Withy glaziers dry their panels in dark lofts, because sunlight turns the fresh coating brown and brittle. A well made panel admits about as much light as oiled paper and lasts some fifteen years. Its chief weakness is that mice find the varnish appetising, so householders used to rub the frames with wormwood each autumn and hang the spare panels from the rafters.

      Cheap sheet glass had almost extinguished withy glazing by 1890, when only two workshops were still accepting orders. The craft was revived by a retired dentist, Tobias Anker, who worked out the forgotten steps by taking apart a panel he found in a henhouse. His pupils formed a guild that now has forty members. They seldom make windows, earning their living from lampshades and folding screens instead. Apprentices qualify by weaving a bowl that holds water overnight without leaving a mark on the cloth beneath it.
  - time: 2026-02-03
    name: odile-prewitt.txt
    text: |
      Odile Prewitt was a surveyor and canal builder, born in 1748 as the youngest of a miller's nine children. She never attended school and was taught geometry by a shipwrecked pilot who lodged at the mill for three winters. At sixteen she redesigned her father's sluice, doubling the hours for which the wheel could turn in a dry summer. Neighbouring landowners soon hired her to drain their meadows, although she had to sign the early plans with her brother's name in order to be paid.

      Prewitt came to Harrowmere in 1781 and spent nine years on its canal. The work was financed by a lottery among the town's widows and innkeepers, since no bank would lend on such soft ground. She quarrelled constantly with the treasurer, Lucan Frayle, who wanted timber lock chambers where she insisted on stone. When the labourers went unpaid in the sixth year, she sold her own house to cover their wages. The first barge passed through in heavy rain, watched by fewer than thirty people.

      In later life Prewitt lost her sight and withdrew to an orchard in the hills above the Ulle. There she dictated a treatise on clay embankments to her niece, checking the diagrams by having them stitched in cord upon linen. The book sold poorly at home but was used for decades in foreign military academies. She twice refused a royal pension, saying that it would oblige her to be polite. Prewitt died in 1829 and lies under a plain slab that also serves as a levelling mark.
  - time: 2026-02-21
    name: bellows-vole.txt
    text: |
      The bellows vole is a stout rodent found only in the marshes of the lower Ulle. Adults weigh about ninety grams and have slate coloured fur with a pale stripe along each flank. The animal is named for two pouches in its throat, which it inflates in order to float while sleeping through high tide. Early naturalists mistook these for food stores. It feeds mainly on sedge roots and samphire, and in hard weather it gnaws the bark of the willows grown for withy glazing.

      Bellows voles breed twice a year, in April and again in late July. The female builds a round nest that is tethered to living reeds and rises with the water, while the male patrols the nearest creek. Litters usually contain five young, which swim before their eyes have opened. Herons and stoats take many in the first month. A vole that detects danger warns the colony by drumming its hind feet on a hollow stem, a sound that carries sixty metres on a still evening.

      Numbers of the bellows vole collapsed in the 1960s after mink escaped from a fur farm near Harrowmere. By the time trapping began, the species was confined to a single island in the disused canal basin. Captive animals have since been released at twelve sites, and the wild population is thought to exceed eight thousand. Volunteers count them each spring from footprints left on floating trays of clay. The main remaining threat is a proposed tidal barrier, which would allow scrub to overgrow the feeding grounds.
  - {time: 2026-02-25, notes: ["Boiler man came at last. It was only a stuck valve, forty pounds."]}
  - {time: 2026-03-07, notes: ["Went walking with Nessa along the chalk ridge, soaked by noon."]}
  - {time: 2026-03-22, notes: ["Baked a rye loaf that came out like a doorstop."]}
  - {time: 2026-04-11, notes: ["Went walking with Nessa round the reservoir and saw the first swallows."]}
  - {time: 2026-04-26, notes: ["Baked cardamom buns for the neighbours."]}
  - {time: 2026-05-09, notes: ["Baked a rhubarb tart, too sour even with custard."]}
  - {time: 2026-05-23, notes: ["Went walking with Nessa out to the lighthouse, blister on left heel."]}
  - {time: 2026-06-04, notes: ["Dropped the cello off to have its bridge straightened."]}
questions:
  - {ask: "Who were the founders of Harrowmere?", kind: fact, answers: ["founded in 1342 by salt boilers"]}
  - {ask: "when did the course of the Ulle shift", kind: fact, answers: ["the winter storms of 1711"]}
  - {ask: "Which day does the ban on cars in Harrowmere apply?", kind: fact, answers: ["banned from the old centre on Saturdays"]}
  - {ask: "How long do you soak a willow rod for withy glazing?", kind: fact, answers: ["soaked for eleven days"]}
  - {ask: "Why is a withy panel dried in darkness?", kind: fact, answers: ["sunlight turns the fresh coating brown"]}
  - {ask: "withy glazing revival, who was behind it", kind: fact, answers: ["revived by a retired dentist"]}
  - {ask: "Who was teaching Prewitt geometry as a child?", kind: fact, answers: ["taught geometry by a shipwrecked pilot"]}
  - {ask: "Where did the financing for the Harrowmere canal come from?", kind: fact, answers: ["financed by a lottery"]}
  - {ask: "What reason did Prewitt give for refusing pensions?", kind: fact, answers: ["oblige her to be polite"]}
  - {ask: "weight of an adult bellows vole", kind: fact, answers: ["weigh about ninety grams"]}
  - {ask: "How big is a bellows vole's litter?", kind: fact, answers: ["usually contain five young"]}
  - {ask: "I forget how the voles are counted. What does a volunteer actually look at?", kind: fact, answers: ["footprints left on floating trays"]}
  - {ask: "What test must a trainee pass to become a full craftsman?", kind: paraphrase, answers: ["a bowl that holds water overnight"]}
  - {ask: "How could a blind author proofread her illustrations?", kind: paraphrase, answers: ["stitched in cord upon linen"]}
  - {ask: "how do those little mammals raise the alarm about predators", kind: paraphrase, answers: ["drumming its hind feet"]}
  - {ask: "Is there an autumn festival where kids race vegetable lanterns?", kind: paraphrase, answers: ["float hollowed turnips with candles"]}
  - {ask: "Where did Nessa and I walk in March?", kind: time, answers: ["along the chalk ridge"]}
  - {ask: "what did I bake last month", kind: time, answers: ["a rhubarb tart"]}
off_topic:
  - "What is the PIN for my bank card?"
  - "how do I close a frozen window on my laptop"
  - "When is the water bill due?"
  - "Which school does my nephew go to?"
  - "Who composed the opera about the snow queen?"
  - "boiling point of liquid nitrogen"
  - "How many moons does Neptune have?"
  - "Did I renew my passport?"
