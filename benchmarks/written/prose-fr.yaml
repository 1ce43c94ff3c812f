now: 2026-11-09
documents:
  - time: 2026-05-04
    name: port-aubrelle.txt
    text: |
      Port-Aubrelle est une commune littorale bâtie sur la pointe occidentale de l'île de Kervanne. Elle fut fondée en 1534 par des tonneliers dont le navire s'était échoué sur un banc voisin. Faute de pierres taillées, ils couvrirent leurs premières cabanes avec des coques renversées, ce qui explique la forme arrondie des toits du vieux quartier. Les ruelles tournent tous les vingt pas afin de briser le vent, et aucune porte ancienne ne s'ouvre du côté du large.

      Au dix-neuvième siècle, Port-Aubrelle tirait sa richesse de l'iode, que quatre usines extrayaient des cendres de goémon. La ville comptait alors un théâtre, deux journaux et un consulat norvégien. Un raz de marée détruisit la grande jetée en 1877 et ensabla le bassin pour plusieurs années. Les armateurs partirent sur le continent, tandis que les ouvrières se tournèrent vers la nacrerie, jusque-là simple occupation d'hiver. La dernière cheminée d'usine sert encore de repère aux pêcheurs qui rentrent à Kervanne.

      Port-Aubrelle compte aujourd'hui deux mille trois cents habitants, et près du triple en été. Un bac la relie au continent en cinquante minutes, sauf par forte houle. L'électricité est produite par deux turbines immergées dans le chenal, et les voitures des visiteurs restent sur l'autre rive. Le soir de l'équinoxe de mars, chaque famille dépose un pain sur la grève en mémoire des marins disparus, puis rentre chez elle sans se retourner. Le collège porte le nom d'Honorin Valcasse.
  - time: 2026-05-18
    name: nacrerie.txt
    text: |
      La nacrerie de Kervanne est l'art de fabriquer des réflecteurs de lampe avec de minces lamelles de coquillage. Les artisans n'emploient que des ormeaux âgés d'au moins sept ans, ramassés lors des grandes marées. Ils ramollissent les coquilles dans du cidre aigre pendant trois semaines, puis les fendent à l'aide d'un fil de laiton. Chaque lamelle est ensuite aplatie entre deux ardoises tièdes. Près de la moitié se brise à cette étape et finit broyée dans les allées des jardins.

      Pour assembler un réflecteur, le nacrier dispose environ huit cents lamelles en spirale au fond d'une cuvette de cuivre. Il les fixe avec une colle de blanc d'œuf et de chaux, qui résiste bien à la chaleur de la flamme. Le polissage se fait à la paume, avec de la poudre d'os de seiche, et demande une dizaine de journées. La lumière obtenue, légèrement rosée, était recherchée par les dentellières, car elle fatiguait moins les yeux que celle des miroirs ordinaires.

      L'éclairage électrique ruina la nacrerie en une génération, et l'atelier principal de Port-Aubrelle ferma en 1936. Le métier renaquit trente ans plus tard grâce à la commande d'un photographe de mode, qui cherchait un reflet plus doux pour ses portraits. Cinq ateliers fonctionnent désormais sur l'île. Comme la pêche des ormeaux est strictement limitée, ils récupèrent les coquilles vides auprès des restaurants. Le port du masque y est obligatoire, la poussière ayant autrefois abîmé les poumons de nombreuses ouvrières.
  - time: 2026-06-02
    name: honorin-valcasse.txt
    text: |
      Honorin Valcasse, né à Port-Aubrelle en 1822, est un inventeur connu pour ses signaux de brume. Orphelin à six ans, il fut élevé par sa marraine, qui tenait un bureau de tabac sur le quai. Il entra en apprentissage chez un facteur d'orgues du continent et y passa douze années à régler des tuyaux. La mort de son frère, noyé par temps de brouillard à quelques brasses de la côte, le décida à revenir sur Kervanne et à changer de métier.

      En 1859, Valcasse installa dans une grotte de la falaise une trompe actionnée par la seule force des vagues. L'air comprimé par la houle traversait trois tuyaux de zinc et produisait un accord que l'on entendait à neuf milles. Les naufrages diminuèrent aussitôt, mais les éleveurs se plaignirent que leurs vaches ne donnaient plus de lait. L'inventeur ajouta donc un clapet retenu par une corde de chanvre, laquelle se tendait avec l'humidité et ne libérait le son que par temps bouché.

      Valcasse refusa toujours de déposer un brevet, estimant que le salut des équipages ne devait enrichir personne. Son appareil fut copié dans une trentaine de ports sans lui rapporter un sou. Devenu sourd, il vécut ses dernières années en réparant des parapluies et mourut en 1901 à l'hospice de Port-Aubrelle. Ses carnets, longtemps crus perdus, ont été achetés par la commune lors d'une vente aux enchères. Ils contiennent aussi les plans d'un piano à marée qui ne fut jamais construit.
  - time: 2026-06-22
    name: chevre-des-greves.txt
    text: |
      La chèvre des grèves est une race rustique propre à l'île de Kervanne. Elle descendrait de bêtes abandonnées par des baleiniers, qui comptaient les retrouver à leur passage suivant. Haute de cinquante-cinq centimètres au garrot, elle porte une toison rousse et huileuse sur laquelle glissent les embruns. Ses sabots très larges lui permettent de marcher sur la vase. Elle se nourrit presque uniquement d'algues brunes et peut boire de l'eau saumâtre pendant plusieurs semaines sans en souffrir.

      Les chèvres des grèves vivent en troupeaux d'une vingtaine de têtes, conduits par la femelle la plus âgée. Leur journée suit la marée plutôt que le soleil, si bien qu'on les voit souvent brouter en pleine nuit. Les chevreaux naissent en février dans les creux de la falaise. Lorsque le flot surprend le groupe sur un rocher, les adultes nagent en cercle autour des petits jusqu'au rivage. Les boucs demeurent à l'écart sur les dunes et ne les rejoignent qu'à l'automne.

      Une chèvre des grèves ne fournit qu'un litre de lait par jour, dont on tire un fromage gris naturellement salé. Celui-ci est affiné quatre mois dans l'ancienne poudrière de Port-Aubrelle. La race faillit s'éteindre après la marée noire de 1974, qui ne laissa que trente-huit animaux. Une association tient depuis lors le registre des naissances et entretient un troupeau de secours en montagne. Les effectifs atteignent maintenant six cents bêtes, réparties entre onze éleveurs qui se partagent le rivage par tirage au sort.
  - {time: 2026-07-05, notes: ["Visité avec Maëlle une expo d'affiches polonaises, trop de monde."]}
  - {time: 2026-07-23, notes: ["Repeint le couloir en vert sauge, deux couches."]}
  - {time: 2026-08-12, notes: ["Visité avec Maëlle le musée des automates, elle a adoré."]}
  - {time: 2026-08-29, notes: ["Perdu mes lunettes de soleil dans le tram."]}
  - {time: 2026-09-13, notes: ["Repeint les volets en bleu, mal au dos."]}
  - {time: 2026-09-26, notes: ["Visité avec Maëlle les serres tropicales, on étouffait."]}
  - {time: 2026-10-17, notes: ["Repeint la commode en jaune moutarde, pas sûr du résultat."]}
  - {time: 2026-11-02, notes: ["Vaccin du chat fait, il boude sous le lit."]}
questions:
  - {ask: "Qui sont les fondateurs de Port-Aubrelle ?", kind: fact, answers: ["en 1534 par des tonneliers"]}
  - {ask: "Quand la jetée de Port-Aubrelle a-t-elle été détruite ?", kind: fact, answers: ["la grande jetée en 1877"]}
  - {ask: "comment produit-on l'électricité à port-aubrelle", kind: fact, answers: ["deux turbines immergées dans le chenal"]}
  - {ask: "Dans quoi fait-on ramollir une coquille d'ormeau ?", kind: fact, answers: ["dans du cidre aigre"]}
  - {ask: "Avec quoi les nacriers polissent-ils leurs réflecteurs ?", kind: fact, answers: ["poudre d'os de seiche"]}
  - {ask: "À quoi doit-on la renaissance de la nacrerie ?", kind: fact, answers: ["commande d'un photographe de mode"]}
  - {ask: "Chez qui Valcasse a-t-il été apprenti ?", kind: fact, answers: ["chez un facteur d'orgues"]}
  - {ask: "jusqu'où s'entend la trompe de Valcasse", kind: fact, answers: ["entendait à neuf milles"]}
  - {ask: "Pourquoi Valcasse refusait-il les brevets, déjà ?", kind: fact, answers: ["ne devait enrichir personne"]}
  - {ask: "nourriture des chèvres des grèves", kind: fact, answers: ["presque uniquement d'algues brunes"]}
  - {ask: "Qui conduit un troupeau de chèvres des grèves ?", kind: fact, answers: ["la femelle la plus âgée"]}
  - {ask: "Combien de temps dure l'affinage des fromages de Kervanne ?", kind: fact, answers: ["affiné quatre mois"]}
  - {ask: "Quel rituel honore ceux qui ont péri en mer ?", kind: paraphrase, answers: ["dépose un pain sur la grève"]}
  - {ask: "Quel drame familial a déclenché sa vocation ?", kind: paraphrase, answers: ["La mort de son frère"]}
  - {ask: "comment les biquettes protègent leur progéniture quand l'eau monte", kind: paraphrase, answers: ["nagent en cercle autour des petits"]}
  - {ask: "Cet artisanat présente-t-il un risque respiratoire ?", kind: paraphrase, answers: ["abîmé les poumons de nombreuses ouvrières"]}
  - {ask: "Qu'est-ce que j'ai visité avec Maëlle en août ?", kind: time, answers: ["le musée des automates"]}
  - {ask: "j'ai repeint quoi le mois dernier", kind: time, answers: ["la commode en jaune moutarde"]}
off_topic:
  - "Quand tombent les résultats du bac de mon neveu ?"
  - "mon port USB ne marche plus"
  - "À quelle heure passe le facteur chez moi ?"
  - "Combien de lait faut-il pour des crêpes ?"
  - "Quel est mon numéro fiscal ?"
  - "règles de la belote coinchée"
  - "Quelle est la capitale de la Mongolie ?"
  - "Comment résilier mon abonnement de fitness ?"
