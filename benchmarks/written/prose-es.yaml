now: 2026-09-15
documents:
  - time: 2026-03-02
    name: valdesirga.txt
    text: |
      Valdesirga es una villa situada en el borde del páramo de Orbaz, a novecientos metros de altitud. La fundaron en 1187 unos pastores que habían perdido sus pastos en un pleito con el obispo. Como la madera escaseaba, excavaron las primeras viviendas en una ladera de yeso, y todavía hoy asoman chimeneas entre los sembrados. El nombre recuerda la soga con la que se subían los cántaros desde el fondo del barranco, donde brota la única fuente del término.

      Durante el siglo diecisiete Valdesirga se enriqueció con el comercio del azafrán, que los arrieros llevaban hasta los puertos del norte. De aquella época quedan una lonja porticada y once casas con escudo. Un terremoto derribó la muralla en 1755, y los vecinos aprovecharon las piedras para construir un lavadero. La decadencia llegó poco después, cuando un hongo pudrió los bulbos durante cinco cosechas seguidas y la mitad de las familias se marchó del páramo para no volver.

      En la actualidad Valdesirga tiene unos mil ochocientos habitantes, que viven del queso de oveja y del alquiler de terrenos para aerogeneradores. Las antiguas cuevas se utilizan para cultivar champiñones, salvo una que alberga el museo dedicado a Casilda Orrantia. Cada doce de agosto se apagan todas las luces y los vecinos cenan en silencio en la plaza hasta que alguien ve una estrella fugaz. Quien habla antes de tiempo debe pagar el vino de toda su mesa.
  - time: 2026-03-16
    name: cardoneria.txt
    text: |
      La cardonería es el oficio de fabricar capas impermeables con la pelusa del cardo azul, una planta abundante en el páramo de Orbaz. Las cabezuelas se recogen de madrugada, cuando el rocío impide que el viento disperse las fibras. Después se guardan cuarenta días en tinajas destapadas y se golpean con varas de avellano para separar las semillas. Una sola capa exige cerca de seis mil flores, por lo que antiguamente participaban en la recolección todos los niños de Valdesirga.

      Los cardoneros no hilan la fibra, sino que la apelmazan sobre un molde de mimbre con agua caliente y ceniza. El fieltro resultante se cuelga durante una semana sobre humo de enebro, que lo protege de las polillas y le da su característico tono dorado. Por último se bruñe con un canto de río hasta cerrar los poros. La prenda terminada pesa menos de un kilo y aguanta un día entero de lluvia, aunque arde con facilidad si se acerca a una hoguera.

      La cardonería estuvo a punto de desaparecer con la llegada de los chubasqueros de plástico. En 1979 solo trabajaba un maestro, Eusebio Larrañe, que aceptó enseñar a seis mujeres despedidas de una conservera. Ellas crearon la cooperativa que mantiene hoy el oficio y que vende la mayor parte de su producción a compañías de teatro. Cada pieza lleva cosida en el cuello una chapa de estaño con un número, gracias al cual el dueño puede pedir arreglos gratuitos durante toda la vida.
  - time: 2026-04-01
    name: casilda-orrantia.txt
    text: |
      Casilda Orrantia fue una médica rural nacida en Valdesirga en 1884, hija del herrador del pueblo. Aprendió a leer con los prospectos de los remedios para caballerías que su padre guardaba en la fragua. Un tío emigrado le pagó los estudios con las ganancias de una sombrerería, y ella fue la única mujer de su promoción. Aunque le ofrecieron un puesto en un hospital de la capital, regresó al páramo en 1911 para atender nueve aldeas que carecían de facultativo.

      Orrantia es conocida por haber descubierto la causa del llamado temblor de Orbaz, que afectaba cada invierno a decenas de labradores. Tras señalar los casos en un mapa, advirtió que todos los enfermos guardaban el vinagre en orzas vidriadas con plomo. Los alfareros la denunciaron por calumnias, pero el juez la absolvió después de presenciar un análisis en la propia sala. Ella misma recorrió luego las casas cambiando las vasijas por garrafas de cristal, y el mal desapareció en tres años.

      Ya jubilada, Orrantia se dedicó a criar palomas y a redactar unas memorias que no quiso publicar. El manuscrito apareció en 1992 dentro de un reloj de pared, cuando sus herederos vaciaban la vivienda. En él cuenta que asistió más de dos mil partos y que nunca cobró a quien tuviera menos de diez ovejas. Murió a los noventa y un años y fue enterrada, según su deseo, con la capa de cardo que había usado en sus visitas nocturnas.
  - time: 2026-04-20
    name: sison-minero.txt
    text: |
      El sisón minero es un ave esteparia que solo habita en el páramo de Orbaz. Mide unos treinta centímetros y tiene el plumaje ceniciento, con un collar negro en los machos. Vuela mal y prefiere escapar corriendo entre las matas. Se alimenta de saltamontes en verano y de semillas de cardo azul durante el resto del año. Casi nunca se acerca a las charcas, pues le basta con las gotas que se condensan de noche en las plumas de su pecho.

      A diferencia de sus parientes, el sisón minero anida bajo tierra, en galerías de hasta dos metros que la pareja abre en los taludes de yeso. La hembra pone tres huevos casi esféricos y los incuba durante veintiséis días. Mientras tanto, el macho amontona estiércol seco junto a la entrada para atraer escarabajos. Si un zorro empieza a escarbar, los pollos imitan a coro el silbido de una víbora, lo que suele bastar para que el intruso se retire.

      El último censo del sisón minero, realizado en 2021, contó cuatrocientas doce parejas, un tercio menos que veinte años antes. Muchos ejemplares mueren al chocar con las alambradas que cercan las fincas. Para evitarlo, el ayuntamiento de Valdesirga reparte cintas blancas que hacen visibles los cables y compensa a los agricultores que retrasan la siega hasta julio. También se han levantado taludes artificiales con los escombros de una cantera, aunque por ahora las aves solo han ocupado cuatro de ellos.
  - {time: 2026-05-09, notes: ["Comí con la tía Remedios en el puerto, sardinas a la brasa."]}
  - {time: 2026-05-27, notes: ["Terminé de leer una novela de espías, el final flojísimo."]}
  - {time: 2026-06-13, notes: ["Comí con la tía Remedios en un libanés del centro, le encantó."]}
  - {time: 2026-07-04, notes: ["Terminé de leer la biografía de un trapecista."]}
  - {time: 2026-07-19, notes: ["Comí con la tía Remedios en su terraza, gazpacho y poco más."]}
  - {time: 2026-08-08, notes: ["Terminé de leer los cuentos de fantasmas que me prestó Iker."]}
  - {time: 2026-08-25, notes: ["Se estropeó el ventilador en plena ola de calor."]}
  - {time: 2026-09-06, notes: ["Primera clase de tango, pisé a todo el mundo."]}
questions:
  - {ask: "¿Quién fundó Valdesirga?", kind: fact, answers: ["en 1187 unos pastores"]}
  - {ask: "¿Cuándo fueron derribadas las murallas de Valdesirga?", kind: fact, answers: ["derribó la muralla en 1755"]}
  - {ask: "que se cultiva ahora en las cuevas de valdesirga", kind: fact, answers: ["para cultivar champiñones"]}
  - {ask: "¿Por qué hay que recoger los cardos tan de madrugada?", kind: fact, answers: ["el rocío impide que el viento"]}
  - {ask: "¿Cómo protege un cardonero sus fieltros contra la polilla?", kind: fact, answers: ["sobre humo de enebro"]}
  - {ask: "¿A quiénes enseñó el último maestro de cardonería?", kind: fact, answers: ["seis mujeres despedidas de una conservera"]}
  - {ask: "¿Quién pagaba para que Orrantia estudiara?", kind: fact, answers: ["Un tío emigrado le pagó"]}
  - {ask: "qué causaba los temblores de Orbaz", kind: fact, answers: ["orzas vidriadas con plomo"]}
  - {ask: "Oye, ¿dónde aparecieron las memorias de Orrantia?", kind: fact, answers: ["dentro de un reloj de pared"]}
  - {ask: "alimentación de los sisones mineros", kind: fact, answers: ["de saltamontes en verano"]}
  - {ask: "¿Cuánto dura la incubación del sisón minero?", kind: fact, answers: ["incuba durante veintiséis días"]}
  - {ask: "¿Cuántos sisones mineros se han censado?", kind: fact, answers: ["cuatrocientas doce parejas"]}
  - {ask: "¿Qué castigo recibe el que abre la boca durante la fiesta a oscuras?", kind: paraphrase, answers: ["pagar el vino de toda su mesa"]}
  - {ask: "¿Tienen garantía esos abrigos artesanales si se rompen?", kind: paraphrase, answers: ["pedir arreglos gratuitos"]}
  - {ask: "cómo espantan las crías a los depredadores", kind: paraphrase, answers: ["el silbido de una víbora"]}
  - {ask: "¿La doctora trataba gratis a los pobres?", kind: paraphrase, answers: ["nunca cobró a quien tuviera"]}
  - {ask: "¿Dónde comí con mi tía en junio?", kind: time, answers: ["un libanés del centro"]}
  - {ask: "qué libro terminé el mes pasado", kind: time, answers: ["los cuentos de fantasmas"]}
off_topic:
  - "¿Cómo cambio el tamaño de la fuente en el móvil?"
  - "cuántos huevos lleva un flan"
  - "¿Cuándo me suben el alquiler del garaje?"
  - "¿Cómo sincronizo mi reloj inteligente?"
  - "¿Cuál es la contraseña del wifi?"
  - "reglas del enroque en ajedrez"
  - "¿Quién ganó el mundial de baloncesto?"
  - "¿A qué hora abre el consulado de Canadá?"
