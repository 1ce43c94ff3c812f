now: 2026-05-14
documents:
  - time: 2025-11-04
    name: tessenbrueck.txt
    text: |
      Tessenbrück ist eine Kleinstadt am Oberlauf der Wirre, die dort aus einer engen Schlucht in ein breites Wiesental tritt. Gegründet wurde der Ort im Jahr 1263 von Köhlern, die ein Waldbrand aus dem Nachbartal vertrieben hatte. Sie schlugen einen Steg über den Fluss und verlangten von jedem Fuhrmann eine Handvoll Nägel als Zoll. Das Stadtrecht folgte erst zweihundert Jahre später. Im Wappen stehen bis heute ein rauchender Meiler und drei silberne Wellen auf grünem Grund.

      Im achtzehnten Jahrhundert lebte Tessenbrück vor allem von der Flößerei und vom Handel mit Pottasche. Ein Hochwasser riss im Frühjahr 1784 sämtliche Mühlen und das alte Rathaus fort, worauf die Bürger ihre Häuser auf einer Terrasse über der Wirre neu errichteten. Nur der Kirchturm blieb unten stehen und ragt seither allein aus einer Viehweide. Weil der Stadt das Geld für einen zweiten fehlte, hängen die Glocken noch immer in einem hölzernen Gerüst hinter dem Marktplatz.

      Heute zählt Tessenbrück knapp fünftausend Einwohner, von denen viele in einer Fabrik für Zahnarztstühle beschäftigt sind. Die Bahnstrecke wurde 1976 stillgelegt und dient inzwischen als Radweg. Im ehemaligen Bahnhof zeigt ein Museum Arbeiten der Frostdruckerei sowie den Schreibtisch von Almut Rehwinkel. Am ersten Sonntag im September treten die beiden Ufer zum Tauziehen über den Fluss an; die Verlierer müssen den ganzen Winter lang die Brücke vom Schnee räumen und den Siegern eine Suppe kochen.
  - time: 2025-11-18
    name: frostdruck.txt
    text: |
      Der Frostdruck ist ein Verfahren zum Mustern von Leinen, das nur in Tessenbrück und einigen umliegenden Dörfern ausgeübt wird. Die Drucker bestreichen Schieferplatten mit einer Lösung aus Molke und Alaun und stellen sie über Nacht ins Freie. Bei mindestens acht Grad unter null wachsen darauf Eisblumen, in deren Rändern sich das Salz sammelt. Noch vor Sonnenaufgang wird der Stoff aufgelegt und mit einer Filzrolle angedrückt. Da sich die Kristalle niemals wiederholen, gleicht kein Tuch dem anderen.

      Sichtbar wird das Muster beim Frostdruck erst im Farbbad. Gefärbt werden die Tücher mit einem Sud aus Erlenzapfen, der an den gebeizten Stellen ein tiefes Braun hinterlässt. Anschließend spült man sie drei Tage in der Wirre und trocknet sie auf dem Dachboden. Früher erhielt jedes Neugeborene ein solches Tuch, das bei der Hochzeit auf dem Tisch lag und zuletzt mit ins Grab gegeben wurde. Seife verträgt der Stoff schlecht, weshalb man Flecken mit Kleie ausreibt.

      Die Zunft der Frostdrucker hatte um 1850 noch sechzig Mitglieder, verlor aber bald ihre Kundschaft an die Kattunfabriken. Inzwischen bedrohen vor allem die milden Winter das Handwerk, denn geeignete Nächte gibt es kaum noch ein Dutzend im Jahr. Die Meisterin Gesa Hollerith mietete deshalb das Kühlhaus einer geschlossenen Metzgerei, was ihr heftigen Streit mit den älteren Kollegen eintrug. Seit einem Vergleich müssen künstlich gefrorene Stücke einen blauen Faden im Saum tragen, dürfen aber denselben Namen führen.
  - time: 2025-12-02
    name: almut-rehwinkel.txt
    text: |
      Almut Rehwinkel war eine Sprachforscherin, die 1871 als Tochter eines Flößers in Tessenbrück zur Welt kam. Mit neun Jahren brach sie sich auf dem Eis die Hüfte und musste einen ganzen Sommer in der Wirtsstube ihrer Tante liegen. Dort begann sie, die Flüche der durchreisenden Gäste auf Bierdeckel zu schreiben und nach Tälern zu ordnen. Ein Studium blieb ihr verwehrt, sodass sie zunächst als Telegrafistin arbeitete und sich die Lautschrift abends aus geliehenen Büchern beibrachte.

      Zwischen 1902 und 1925 bereiste Rehwinkel mit einem Eselskarren mehr als dreihundert Dörfer an der Wirre. Sie befragte am liebsten Hebammen, weil diese in jedes Haus kamen und auch die Wörter kannten, die man vor dem Pfarrer verschwieg. Ihre Sammlung wuchs auf neunzigtausend Zettel an, die sie in leeren Zigarrenkisten aufbewahrte. Allein für den Frostdruck verzeichnete sie über hundert Ausdrücke. Die Kosten der Fahrten deckte sie, indem sie unterwegs für die Bauern Briefe an Behörden aufsetzte.

      Das Wörterbuch Rehwinkels erschien ab 1930 in vier Bänden bei einem Verlag, der sonst nur Kalender herausgab. Die Fachwelt nahm es anfangs kaum zur Kenntnis, bis ein schwedischer Gelehrter es in einer langen Besprechung lobte. Vollendet hat sie das Werk nicht: Als sie 1944 an einer Lungenentzündung starb, war sie beim Buchstaben S angelangt. Ihr Haus vermachte sie der Gemeinde unter der Bedingung, dass dort jeder Wanderer eine Nacht umsonst schlafen dürfe, sofern er ein unbekanntes Wort mitbringe.
  - time: 2025-12-15
    name: schluchtmolch.txt
    text: |
      Der Schluchtmolch ist ein Schwanzlurch, der ausschließlich in den kalten Quellbächen der Wirre vorkommt. Er wird bis zu vierzehn Zentimeter lang und trägt auf dem schwarzen Rücken eine Reihe kupferfarbener Punkte. An seinen Zehen sitzen raue Polster, mit denen er selbst hinter Wasserfällen senkrechte Felsen erklimmt. Die Tiere fressen Flohkrebse und die Larven von Steinfliegen, die sie nachts unter dem Geröll aufspüren. Wird ein Molch ergriffen, sondert er einen Schleim ab, der stark nach Knoblauch riecht.

      Die Paarung der Schluchtmolche findet im November statt, wenn die Bäche wenig Wasser führen. Das Weibchen klebt etwa dreißig Eier an die Decke einer überfluteten Höhle und verlässt danach den Platz. Bewacht wird das Gelege vom Männchen, das ihm fünf Monate lang mit dem Schwanz frisches Wasser zufächelt und in dieser Zeit fastet. Die Larven brauchen drei Jahre bis zur Verwandlung. Ein markiertes Tier, das man oberhalb von Tessenbrück wiederfand, war nachweislich einundvierzig Jahre alt.

      Lange galt der Schluchtmolch als ausgestorben, nachdem Angler Regenbogenforellen in der Wirre ausgesetzt hatten. Erst 1988 entdeckten ihn zwei Schülerinnen im Stollen eines verlassenen Bergwerks wieder. Seitdem halten Gitter die Fische von den Quellbächen fern, und der Bestand ist auf rund zweitausend Tiere gestiegen. Sorge bereitet den Biologen ein eingeschleppter Hautpilz. Besucher der Schlucht müssen deshalb am Eingang ihre Sohlen in einer Wanne desinfizieren und dürfen die ausgeschilderten Wege auch im Sommer nicht verlassen.
  - {time: 2026-01-10, notes: ["Mit Jorin im Kino gewesen, eine finnische Komödie, sehr trocken."]}
  - {time: 2026-01-25, notes: ["Endlich den tropfenden Hahn im Bad repariert."]}
  - {time: 2026-02-14, notes: ["Mit Jorin im Kino gewesen, eine Doku über Tiefseetaucher."]}
  - {time: 2026-03-03, notes: ["Die klemmende Schublade im Flur repariert, mit Kerzenwachs."]}
  - {time: 2026-03-21, notes: ["Mit Jorin im Kino gewesen, ein alter Western, er ist eingeschlafen."]}
  - {time: 2026-04-08, notes: ["Den Plattenspieler von Opa repariert, es lag am Riemen."]}
  - {time: 2026-04-24, notes: ["Chorprobe fiel aus, stattdessen früh ins Bett."]}
  - {time: 2026-05-05, notes: ["Tomaten auf den Balkon gestellt, hoffentlich nicht zu früh."]}
questions:
  - {ask: "Wer waren die Gründer von Tessenbrück?", kind: fact, answers: ["im Jahr 1263 von Köhlern"]}
  - {ask: "Wo hängt man in Tessenbrück die Kirchenglocke auf?", kind: fact, answers: ["in einem hölzernen Gerüst"]}
  - {ask: "stilllegung der bahn in tessenbrück wann", kind: fact, answers: ["wurde 1976 stillgelegt"]}
  - {ask: "Womit wird die Schieferplatte beim Frostdruck bestrichen?", kind: fact, answers: ["Lösung aus Molke und Alaun"]}
  - {ask: "Womit färbt man ein Frostdrucktuch?", kind: fact, answers: ["Sud aus Erlenzapfen"]}
  - {ask: "Wie viele Frostdrucker waren früher Mitglied der Zunft?", kind: fact, answers: ["um 1850 noch sechzig Mitglieder"]}
  - {ask: "Als was hat Rehwinkel anfangs gearbeitet?", kind: fact, answers: ["zunächst als Telegrafistin arbeitete"]}
  - {ask: "worin wurden Rehwinkels Zettel aufbewahrt", kind: fact, answers: ["in leeren Zigarrenkisten"]}
  - {ask: "Woran ist Almut Rehwinkel eigentlich gestorben?", kind: fact, answers: ["an einer Lungenentzündung starb"]}
  - {ask: "Was frisst der Schluchtmolch?", kind: fact, answers: ["Flohkrebse und die Larven von Steinfliegen"]}
  - {ask: "Wer übernimmt bei Schluchtmolchen die Bewachung der Gelege?", kind: fact, answers: ["das Gelege vom Männchen"]}
  - {ask: "Wiederentdeckung des Schluchtmolchs", kind: fact, answers: ["Erst 1988 entdeckten ihn zwei Schülerinnen"]}
  - {ask: "Welche Strafe erwartet die unterlegene Mannschaft beim jährlichen Wettkampf?", kind: paraphrase, answers: ["die Brücke vom Schnee räumen"]}
  - {ask: "Woran erkennt ein Käufer Textilien, die mit maschineller Kälte entstanden?", kind: paraphrase, answers: ["einen blauen Faden im Saum"]}
  - {ask: "wie finanzierte die Dialektkundlerin ihre Expeditionen", kind: paraphrase, answers: ["Briefe an Behörden aufsetzte"]}
  - {ask: "Wie wehrt sich die Amphibie gegen Feinde?", kind: paraphrase, answers: ["stark nach Knoblauch riecht"]}
  - {ask: "Was habe ich im Februar mit Jorin im Kino gesehen?", kind: time, answers: ["eine Doku über Tiefseetaucher"]}
  - {ask: "was hab ich letzten Monat repariert", kind: time, answers: ["Den Plattenspieler von Opa"]}
off_topic:
  - "Warum zieht mein Drucker kein Papier ein?"
  - "wie lange müssen weiche Eier kochen"
  - "Wie viel Zoll hat mein Monitor?"
  - "Wann ist mein Termin im Rathaus wegen des Ausweises?"
  - "Wie lautet meine Steuernummer?"
  - "abseitsregel einfach erklärt"
  - "Wie weit ist der Mars von der Erde entfernt?"
  - "Welche Blutgruppe hat meine Schwester?"
