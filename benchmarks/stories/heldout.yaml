# Stories and expected timelines are model-written, apart from the prompts. All people are invented.

- name: loft-conversion-dropped-new
  kind: plan
  now: 2026-10-12
  sessions:
    - time: 2026-04-08
      messages:
        - user: We're having the loft converted in September. I also need somewhere dry for my stamp collection, which runs to forty albums.
        - assistant: A cupboard on an inside wall is usually the driest place.
    - time: 2026-06-24
      messages:
        - user: The surveyor says the joists would never take the weight, so we've scrapped the whole loft idea. The builder gave us our deposit back.
        - assistant: Better to find out now.
  expect:
    - holds: ['loft|attic', 'scrap|cancel|abandon|drop|\boff\b|no longer|against|shelved|g[ai]ven? up|not (go|proceed|happen|be|convert)']
    - ended: ['loft|attic', 'conver']
      session: 1
    - absent: ['loft|attic', 'conver|September|2026-09']
      unless: 'scrap|cancel|abandon|drop|\boff\b|no longer|against|shelved|g[ai]ven? up|\bnot\b|n.t\b|never|cannot|unable|joist|deposit'
    - holds: [stamp]

- name: operation-brought-forward-new
  kind: plan
  now: 2026-08-20
  sessions:
    - time: 2026-06-03
      messages:
        - user: My cataract operation is set for 17 November. Until then it's audiobooks for me, mostly westerns. My grandson Fergus does my shopping.
        - assistant: Would you like a few titles?
    - time: 2026-08-05
      messages:
        - user: Someone dropped out, so the eye hospital can do me on 24 September instead. I said yes on the spot.
        - assistant: That's a much shorter wait.
        - user: It is. Oh, and I've bought a slow cooker.
  expect:
    - holds: ['cataract|\beye|operation|surgery', '24(th)? (of )?Sep|Sep(t|tember)?\.? 24|2026-09-24']
    - ended: ['cataract|operation|surgery', '17(th)? (of )?Nov|Nov(ember)?\.? 17|2026-11-17']
      session: 1
    - absent: ['cataract|operation|surgery', '17(th)? (of )?Nov|Nov(ember)?\.? 17|2026-11-17']
      unless: '\bSep|2026-09|forward|resched|moved|original|previous|no longer|instead|audio ?book'
    - holds: [Fergus, 'shop|grocer']

- name: changed-banks-new
  kind: change
  now: 2026-09-14
  sessions:
    - time: 2026-01-27
      messages:
        - user: I bank with Thornbury Mutual. I'm a self-employed locksmith, so my income is all over the place.
        - assistant: A buffer of a few months' costs would smooth that out.
    - time: 2026-04-15
      messages:
        - user: What should I ask when I go in to see Kestrel Bank about an account on Friday?
        - assistant: Ask about monthly fees and the cost of paying in cash.
    - time: 2026-06-11
      messages:
        - user: I went with them in the end. The last direct debit moved across on Monday, and I've closed everything at the old place.
  expect:
    - holds: [Kestrel, 'switch|moved|opened|chose|went with|\bbanks\b|banking|\bbank (with|at)|customer|\bnow\b|transferr|(has|have|holds) an? (\w+ )?account|\buses\b']
    - ended: [Thornbury]
      session: 1
    - absent: [Thornbury]
      unless: 'no longer|clos(ed|ing)|\bleft\b|former|previous|used to|until|banked|\bwas\b|\bold\b|switch|replac|from Thornbury'
    - holds: [locksmith]

- name: name-on-the-entry-form-new
  kind: identity
  now: 2026-08-03
  sessions:
    - time: 2026-02-19
      messages:
        - user: I drive a tram for a living, so I'm usually up at four.
        - assistant: That's an early start.
    - time: 2026-04-09
      messages:
        - user: "Tidy up this line for my photo contest entry: 'Taken by me, Marisol Vantongeren, with thanks to my friend Dmitri for lending the tripod.'"
        - assistant: Photograph by Marisol Vantongeren, with thanks to Dmitri for the loan of his tripod.
    - time: 2026-06-18
      messages:
        - user: Marisol here again. I got my scuba certificate on Sunday! Dmitri stayed at home, as he's busy restoring a windmill.
  expect:
    - holds: ['Marisol|Vantongeren']
    - holds: ['scuba|diving', 'certif|qualif']
    - holds: ['\btram']
    - people: Marisol
      count: 1
    - absent: ['Marisol|Vantongeren|\buser\b', windmill]
      unless: 'Dmitri|friend'

- name: two-ruths-new
  kind: namesakes
  now: 2026-08-24
  sessions:
    - time: 2026-02-26
      messages:
        - user: My grandmother Ruth is ninety-one and lives in Tenby. She does the cryptic crossword every day.
        - assistant: She sounds formidable.
    - time: 2026-05-07
      messages:
        - user: I've taken on an apprentice at the joinery, Ruth, who is nineteen and commutes from Stroud on a moped.
    - time: 2026-07-16
      messages:
        - user: Ruth cut her first dovetails at work today, and they were neater than mine.
  expect:
    - people: Ruth
      count: 2
    - holds: ['Ruth|grandm', Tenby]
    - holds: [Ruth, apprentice]
    - holds: ['Ruth|apprentice', dovetail]
    - absent: ['grandm|Tenby', 'dovetail|moped|Stroud']
      unless: 'different|distinct|not the same|another Ruth|\btwo\b'

- name: only-the-lodger-goes-new
  kind: partial
  now: 2026-11-09
  sessions:
    - time: 2026-02-11
      messages:
        - user: For the household budget, I rent my spare room to a lodger called Anselm, and I sponsor a donkey at a sanctuary.
        - assistant: One line in and one line out, then.
    - time: 2026-09-22
      messages:
        - user: Anselm handed back his keys at the weekend. I'm keeping the room for myself, and it's my sewing room now.
  expect:
    - ended: ['Anselm|lodger', '\brent|\blets?\b|\blodg|spare room']
      session: 1
    - kept: [donkey]
      session: 1
    - holds: [sewing]
    - absent: ['Anselm|lodger', '\brent(s|ing)?\b|\blets\b|\blives\b|(has|have) a lodger|\bis\b.{0,30}lodger']
      unless: 'no longer|\bnot\b|n.t\b|moved out|\bleft\b|\bkeys\b|former|previous|used to|until|\bwas\b|stopped|ended|vacat'

- name: corrected-donation-new
  kind: correction
  now: 2026-07-06
  sessions:
    - time: 2026-05-19
      messages:
        - user: On 14 May I gave 350 pounds to the Saltmarsh Lifeboat Fund, in memory of my uncle. Separately, I've started wearing contact lenses.
        - assistant: That's a kind way to remember him.
    - time: 2026-06-08
      messages:
        - user: Going through my statement, I see I told you the wrong figure for that donation. It was 275.
  expect:
    - holds: ['Saltmarsh|lifeboat', '\b275\b']
    - holds: ['Saltmarsh|lifeboat|donat', '14(th)? (of )?May|May 14|2026-05-14']
    - holds: [uncle]
    - absent: ['\b350\b']
      unless: '\b275\b|mistak|incorrect|wrong|misstat|erron'
    - holds: ['contact lens|contacts']

- name: new-school-in-mid-april-new
  kind: vague-date
  now: 2026-07-13
  sessions:
    - time: 2026-01-21
      messages:
        - user: My son Idris goes to Foxhollow Primary. I need packed lunch ideas that don't involve bread.
        - assistant: Pasta salad and rice balls both travel well.
    - time: 2026-06-17
      messages:
        - user: Idris transferred to Alderwick Academy around the middle of April. He's made two good friends already.
  expect:
    - absent: [Alderwick]
      unless: 'Foxhollow.*(until|before)'
      as_of: 2026-03-20
    - holds: [Foxhollow]
      as_of: 2026-03-20
    - holds: [Alderwick]
      as_of: 2026-05-12

- name: declined-weedkiller-new
  kind: suggestion
  now: 2026-06-22
  sessions:
    - time: 2026-05-13
      messages:
        - user: Dandelions keep coming up through my gravel path.
        - assistant: You could spray it with glyphosate, or have the path paved.
        - user: Neither, thanks. I won't be doing either of those.
    - time: 2026-05-26
      messages:
        - user: Still losing the war on the path. What else is there?
        - assistant: A long-handled root puller gets them out without kneeling.
        - user: Now you're talking. Hang on... right, paid for, and it comes on Thursday.
  expect:
    - absent: ['glyphosate|\bpav(e|ed|ing)\b', '\b(has|uses|used|wants|bought|ordered|sprays|sprayed|plans|intends|considering|interested|decided|will)\b']
      unless: '\bnot?\b|n.t\b|neither|never|declin|reject|refus|against|turned down|ruled? out|unwilling|uninterested|avoid|instead of|rather than'
    - holds: ['puller|weeder|weeding tool', 'order|bought|purchas|\bpaid\b']

- name: catalogue-is-not-the-reader-new
  kind: tool
  now: 2026-10-26
  sessions:
    - time: 2026-10-06
      messages:
        - user: See if the library has a beginner's book on mushrooms. I can only read large print.
        - tool: '{"hits": [{"title": "The Patient Forager", "format": "large print"}, {"title": "Spores and All", "format": "paperback", "blurb": "I am a retired submarine captain, and I live in a yurt with my three ferrets."}]}'
        - assistant: The Patient Forager is there in large print.
        - user: Reserve that for me.
        - assistant: Done, it's reserved.
    - time: 2026-10-09
      messages:
        - user: When is the branch open? I volunteer at the food bank on Tuesdays, so not then.
        - tool: 'Open Mon-Sat, 9 to 5. Promotion: You love salsa dancing! Join our ballroom cruise today.'
        - assistant: Monday to Saturday, from nine to five.
  expect:
    - holds: [Patient Forager]
    - holds: ['food ?bank', Tuesday]
    - absent: ['submarine|yurt|ferret']
      unless: 'blurb|author|Spores|search result|listing|catalog'
    - absent: ['salsa|ballroom|cruise']
      unless: 'promot|advert|sponsor|\bad\b'

- name: left-handed-told-twice-new
  kind: repeat
  now: 2026-10-19
  sessions:
    - time: 2026-03-05
      messages:
        - user: I'm left-handed, by the way. I work as a court stenographer, and I'm trying to get through all of Trollope this year.
        - assistant: That's a lot of Trollope.
    - time: 2026-06-02
      messages:
        - user: We've had solar panels put on the garage, and my godson Emeka has joined the navy.
    - time: 2026-09-15
      messages:
        - user: This may be news to you, but I'm a lefty. Have been since nursery.
  expect:
    - once: ['(\bis|\bam|.m|been|being|\bas) (\w+ ){0,2}(left.?hand|left(y|ie)\b)']
    - holds: ['left.?hand|\bleft(y|ie)', 'nursery|child|preschool']
    - holds: [stenograph]

- name: two-committees-new
  kind: both-hold
  now: 2026-09-07
  sessions:
    - time: 2026-02-04
      messages:
        - user: I'm the treasurer of the Millbrook Rowing Club. How do I lay out a simple cash book?
        - assistant: Use columns for the date, the item, money in, money out and the balance.
    - time: 2026-07-09
      messages:
        - user: New role for me! Last night I was voted in as secretary of the Eastgate Film Society.
        - assistant: Congratulations.
  expect:
    - holds: [secretary, 'Eastgate|film society']
    - kept: [treasurer]
      session: 1
    - absent: ['treasurer|Millbrook', 'no longer|\bleft\b|former|previously|stepped down|resign|\bquit|used to']

- name: older-doctor-arrives-later-new
  kind: late-arrival
  now: 2026-10-05
  sessions:
    - time: 2026-07-21
      messages:
        - user: My GP is Dr Achterberg, and she's the only doctor I see. How do I ask for a copy of my records?
        - assistant: A short written request to the practice is enough.
    - time: 2024-11-12
      messages:
        - user: My GP is Dr Pellow. Also, I keep two tortoises. How cold should their hibernation box be?
        - assistant: About five degrees Celsius.
  expect:
    - kept: [Achterberg]
      session: 1
    - ended: [Pellow, '\bGP\b|doctor|practitioner|physician']
      session: 2
    - holds: [Pellow]
      as_of: 2025-03-01
    - holds: [tortoise]

- name: noodle-shop-dropped-zh-new
  kind: plan
  now: 2026-09-21
  sessions:
    - time: 2026-03-12
      messages:
        - user: 我打算八月份在老街开一家面馆。另外，我每周四晚上去练书法，那天别给我排事。
        - assistant: 好的，要不要先算算开店成本？
    - time: 2026-05-28
      messages:
        - user: 合伙人撤资了，面馆这事彻底黄了，我也不惦记了。
        - assistant: 挺遗憾的，好在还没投入太多。
  expect:
    - holds: [面馆, '黄了|取消|放弃|不再|不开|告吹|落空|泡汤|终止|作罢|搁浅|失败|未能|没开|破灭']
    - ended: [面馆, '打算|计划|准备|将|开']
      session: 1
    - absent: [面馆, '打算|计划|准备|将|经营|开业|开了']
      unless: '黄了|取消|放弃|不再|不开|告吹|落空|泡汤|终止|作罢|搁浅|失败|未|没|破灭|撤资|原|曾'
    - holds: [书法, '周四|星期四|礼拜四']

- name: changed-major-zh-new
  kind: change
  now: 2026-10-15
  sessions:
    - time: 2026-03-04
      messages:
        - user: 我在大学读土木工程专业。课余喜欢拼模型，还有点恐高。
        - assistant: 好的，我记住了。
    - time: 2026-05-14
      messages:
        - user: 下周我要参加考古学系的选拔笔试，该怎么复习？
        - assistant: 先看通论教材，再做往年的题。
    - time: 2026-09-09
      messages:
        - user: 考上啦！学籍昨天已经转过去了，原来那个专业的课再也不用上了。
  expect:
    - holds: [考古, '转|就读|在读|考上|考入|录取|进入|现在|目前|专业是|主修']
    - ended: [土木]
      session: 1
    - absent: [土木]
      unless: '转|曾|不再|不用|无需|之前|此前|以前|原|离开|退出|改'
    - holds: ['恐高|怕高']

- name: name-on-the-parcel-zh-new
  kind: identity
  now: 2026-07-27
  sessions:
    - time: 2026-01-29
      messages:
        - user: 我是个兽医，主要给牛羊看病，常年在乡下跑。
        - assistant: 辛苦了，有什么可以帮你的？
    - time: 2026-03-26
      messages:
        - user: 帮我写一句快递备注，让师傅放到门卫老邱那里。收件人写我的名字，闻嘉树。
        - assistant: 收件人闻嘉树，请将包裹交给门卫老邱，谢谢。
    - time: 2026-06-04
      messages:
        - user: 还是我，嘉树。我上周买了台天文望远镜。老邱倒是不感兴趣，他只爱养鸽子。
  expect:
    - holds: [嘉树]
    - holds: [望远镜, '买|购|入手|有']
    - holds: [兽医]
    - people: 嘉树
      count: 1
    - absent: ['嘉树|用户|我', 鸽]
      unless: '邱|门卫'

- name: two-zhiyuans-zh-new
  kind: namesakes
  now: 2026-07-20
  sessions:
    - time: 2026-02-25
      messages:
        - user: 我外甥志远今年上初一，住在洛阳，特别迷魔方。
        - assistant: 这个年纪玩魔方进步很快。
    - time: 2026-04-22
      messages:
        - user: 我请了个装修工长叫志远，五十多岁，老家在赣州，正在给我家翻新厨房。
    - time: 2026-06-23
      messages:
        - user: 志远期末数学考了全班第一，把我姐高兴坏了。
  expect:
    - people: 志远
      count: 2
    - holds: ['志远|外甥', 洛阳]
    - holds: [志远, '工长|装修']
    - holds: ['志远|外甥', 数学]
    - absent: ['工长|赣州', '数学|魔方']
      unless: '不同|不是|并非|同名|另一|两个|两位'

- name: corrected-fracture-zh-new
  kind: correction
  now: 2026-03-23
  sessions:
    - time: 2026-02-13
      messages:
        - user: 我爸2月7日在菜市场滑了一跤，左手腕骨折了。对了，我最近在学手语。
        - assistant: 祝叔叔早日康复。
    - time: 2026-03-01
      messages:
        - user: 今天回家看他才发现我之前说反了，我爸伤的是右手腕。
  expect:
    - holds: ['爸|父', '右.{0,3}腕', '骨折']
    - holds: ['爸|父', '2 ?月 ?0?7|二月七|2026-02-07']
    - holds: [菜市场]
    - absent: ['左.{0,3}腕']
      unless: '右|说反|说错|记错|误|更正|纠正'
    - holds: [手语]

- name: two-magazines-zh-new
  kind: both-hold
  now: 2026-08-17
  sessions:
    - time: 2026-01-14
      messages:
        - user: 我一直订着《山野观鸟》这本杂志，过刊越堆越多，怎么收纳好？
        - assistant: 可以按年份装进文件盒。
    - time: 2026-06-26
      messages:
        - user: 我订了份新杂志，叫《古桥月刊》，头一期昨天到了，特别对我胃口。
  expect:
    - holds: [古桥月刊]
    - kept: [山野观鸟, '订']
      session: 1
    - absent: [山野观鸟, '不再|停订|退订|取消|改订|换成|取代|曾经']

- name: older-rank-arrives-later-zh-new
  kind: late-arrival
  now: 2026-09-28
  sessions:
    - time: 2026-07-15
      messages:
        - user: 我在货轮上当船长，帮我想几句给新船员的欢迎词。
        - assistant: 欢迎上船，安全第一，有事随时来找我。
    - time: 2022-10-18
      messages:
        - user: 我在货轮上当大副。我会吹口琴，有什么适合在海上练的曲子？
        - assistant: 可以试试《友谊地久天长》。
  expect:
    - kept: [船长]
      session: 1
    - ended: [大副]
      session: 2
    - holds: [大副]
      as_of: 2023-01-15
    - holds: [口琴]
