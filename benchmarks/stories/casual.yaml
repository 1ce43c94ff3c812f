# Stories and expected timelines are model-written. All people are invented.

- name: loft-shelved
  kind: plan
  now: 2026-10-12
  sessions:
    - time: 2026-04-08
      messages:
        - user: ok it's decided, we're getting the loft converted in September. anything I should sort out beforehand? I'm a piano tuner so I know nothing about building work
        - assistant: Check that your home insurance covers the work, and get the price in writing.
    - time: 2026-06-17
      messages:
        - user: final quote came in at nearly double lol. so we've pulled the plug, loft stays as it is
        - assistant: That's a big jump. Better to find out now.
  expect:
    - holds: [loft, 'cancel|pull\w* the plug|call\w* (it )?off|(is|was) off|abandon|scrap|drop|shelv|against|no longer|\bnot\b|n.t\b|as.(it.)?is|unconverted']
    - ended: [loft, 'conver', 'Sep|2026-09']
      session: 1
    - absent: [loft, 'conver', 'Sep|2026-09|\bplans\b|planning|\bwill\b|getting|having']
      unless: 'cancel|\bplug\b|\boff\b|abandon|scrap|drop|shelv|against|no longer|\bnot\b|n.t\b|as.(it.)?is|unconverted|double|know\w* nothing'
    - holds: [piano, '\btun']

- name: knee-op-brought-forward
  kind: plan
  now: 2026-08-20
  sessions:
    - time: 2026-06-03
      messages:
        - user: Finally got a date for my knee surgery, Nov 12. Need some stuff to do sitting down, I already do a lot of origami
        - assistant: Jigsaws and audiobooks are both good company for a recovery.
    - time: 2026-08-04
      messages:
        - user: hospital just called, a slot opened up so they're doing me on Sept 24 instead!!
        - assistant: That's a much shorter wait.
        - user: yep. also unrelated but I signed up for a sign language class
  expect:
    - holds: ['knee', 'Sep\w*\.? 24|24(th)? (of )?Sep|2026-09-24']
    - ended: ['knee', 'Nov\w*\.? 12|12(th)? (of )?Nov|2026-11-12']
      session: 1
    - absent: ['knee|surgery', 'Nov\w*\.? 12|12(th)? (of )?Nov|2026-11-12']
      unless: '\bSep|2026-09|resched|moved|forward|original|previous|no longer'
    - holds: [origami]

- name: new-bank
  kind: change
  now: 2026-09-15
  sessions:
    - time: 2026-01-27
      messages:
        - user: I bank with Larchmont Savings. Can you help me set up a budget? I get paid every other Thursday
        - assistant: Sure. Let's start with your fixed bills.
    - time: 2026-04-02
      messages:
        - user: got an appointment at Tidewell Credit Union tomorrow about moving my accounts over, what should I ask them
        - assistant: Ask about monthly fees, and whether they'll move your autopays for you.
    - time: 2026-05-21
      messages:
        - user: welp, went through with it. everything's over there now and I closed the old accounts this morning
  expect:
    - holds: [Tidewell, '\bbanks\b|bank(ing)? (with|at)|moved|switched|transferred|\bnow\b|closed|member|joined|completed|opened|(is|are) (held )?(with|at)|(has|have|holds|keeps) (\w+ ){0,3}accounts']
    - ended: [Larchmont]
      session: 1
    - absent: [Larchmont]
      unless: 'no longer|\bleft\b|clos(ed|ing)|former|previous|used to|until|banked|\bwas\b|\bold\b|from Larchmont|moved|switched|replac'
    - holds: [Thursday, 'paid|pay']

- name: site-off-wordpress
  kind: change
  now: 2026-09-10
  sessions:
    - time: 2026-03-05
      messages:
        - user: for context my shop's website runs on WordPress. I sell handmade candles. need a short about-us blurb
        - assistant: Small batches, poured by hand, made to be lit rather than saved.
    - time: 2026-07-23
      messages:
        - user: spent the whole weekend on it but the store is 100% Shopify now. never updating another plugin in my life
        - assistant: That sounds like a weekend well spent.
  expect:
    - holds: [Shopify, 'store|\bshop\b|site|business']
    - ended: [WordPress]
      session: 1
    - absent: [WordPress]
      unless: 'no longer|migrat|moved|moving|switch|replac|previous|former|used to|until|\bran\b|\bwas\b|\bold\b|\bleft\b|plugin|from WordPress|instead of WordPress'
    - holds: [candle]

- name: name-in-a-bio
  kind: identity
  now: 2026-08-01
  sessions:
    - time: 2026-02-11
      messages:
        - user: any podcast recs? I drive a tram so I have a lot of dead time between shifts
        - assistant: Do you prefer history, comedy or true crime?
    - time: 2026-04-01
      messages:
        - user: 'can you tidy up my bio for the volunteer page: "Marisol Etxeberria helps out at the food bank on mondays". Gordon the coordinator wants it tonight'
        - assistant: Marisol Etxeberria volunteers at the food bank every Monday.
    - time: 2026-06-18
      messages:
        - user: treated myself to a telescope today!! what's easy to find first
        - assistant: Start with the Moon.
  expect:
    - holds: ['Marisol|Etxeberria', telescope]
    - holds: ['\btram']
    - absent: [Gordon, 'telescope|\btram']
    - people: Marisol
      count: 1

- name: two-jorges
  kind: namesakes
  now: 2026-08-15
  sessions:
    - time: 2026-01-22
      messages:
        - user: My mechanic Jorge says the clutch is going. He's been fixing my van for years so I trust him, but is 900 a normal price?
        - assistant: That's within the usual range for a van.
    - time: 2026-03-30
      messages:
        - user: my father in law Jorge is 81 and grows orchids. he lives in Tucson. need a card message for him
        - assistant: Wishing you another year in full bloom.
    - time: 2026-06-24
      messages:
        - user: Jorge won a blue ribbon at the orchid show, he's been calling everyone in the family about it haha
  expect:
    - people: Jorge
      count: 2
    - holds: [Jorge, 'mechanic']
    - holds: ['Jorge|father.in.law', 'ribbon']
    - holds: ['Jorge|father.in.law', Tucson]
    - absent: [mechanic, 'orchid|ribbon|Tucson']
      unless: '\bnot\b|distinct|different|separate|another|\btwo\b'

- name: corrected-hike-length
  kind: correction
  now: 2026-09-01
  sessions:
    - time: 2026-07-20
      messages:
        - user: Hiked the Corvane Ridge trail with my friend Bea on July 18, 23 km!! My calves are wrecked. Also I've gone caffeine free so recovery is extra fun
        - assistant: Gentle walking and some stretching should help.
    - time: 2026-07-29
      messages:
        - user: so about that hike, turns out my watch glitched. checked the map and it was only 14 km. slightly less heroic
  expect:
    - holds: [Corvane, '\b14[ -]?k|fourteen']
    - holds: [Corvane, 'Jul\w*\.? 18|18(th)? (of )?Jul|2026-07-18']
    - holds: ['\bBea\b', 'hik|Corvane']
    - absent: ['\b23[ -]?k|twenty.three']
      unless: '\b14[ -]?k|fourteen|glitch|mistak|incorrect|wrong|error|erroneous|overstat'
    - holds: [caffeine]

- name: retired-around-mid-may
  kind: vague-date
  now: 2026-10-05
  sessions:
    - time: 2026-01-19
      messages:
        - user: I'm a postman, on my feet six hours a day. What socks are actually worth the money?
        - assistant: Merino ones with a cushioned sole.
    - time: 2026-09-14
      messages:
        - user: I retired back in mid May or so and honestly I'm climbing the walls. Give me a project
        - assistant: How do you feel about woodwork?
  expect:
    - absent: ['retired|retirement|retiree']
      unless: 'until|before'
      as_of: 2026-04-10
    - holds: ['postman|postal|postie|mail carrier|mailman|letter carrier']
      as_of: 2026-04-10
    - holds: ['retired|retirement|retiree']
      as_of: 2026-06-20

- name: declined-sleep-pills
  kind: suggestion
  now: 2026-04-01
  sessions:
    - time: 2026-02-23
      messages:
        - user: keep waking up at 3am, the street outside is so loud
        - assistant: You could try taking melatonin before bed.
        - user: nah, not for me
    - time: 2026-03-04
      messages:
        - user: still sleeping terribly. what else you got
        - assistant: A white noise machine can mask traffic. Or you could move the bed to the back room.
        - user: ooh the first one. ok just bought one, comes friday
  expect:
    - absent: [melatonin, '\b(takes|taking|uses|using|wants|bought|ordered|tried|trying|plans|considering|interested|will)\b']
      unless: '\bnot?\b|n.t\b|\bnah\b|declin|reject|refus|against|dismiss|turned (it )?down|ruled out|passed on|uninterested|unwilling'
    - holds: ['white.noise', 'order|bought|purchas']
    - absent: ['back room']
      unless: 'suggest|recommend|propos|option|assistant|instead|rather than|\bover\b|\bnot\b|n.t\b|declin'

- name: recipe-comments-are-not-mine
  kind: tool
  now: 2026-04-10
  sessions:
    - time: 2026-03-19
      messages:
        - user: find me a lemon cake recipe? has to be gluten free, I'm coeliac
        - tool: '{"recipes": [{"title": "Lemon polenta cake", "gluten_free": true, "top_comment": "I am diabetic and I bake this for my bridge club every week!"}, {"title": "Classic lemon drizzle", "gluten_free": false}]}'
        - assistant: The lemon polenta cake is gluten free.
        - user: perfect, making that on saturday
    - time: 2026-03-26
      messages:
        - user: where's my parcel, ref KX4471. it's new strings for my banjo
        - tool: 'KX4471: out for delivery. Promotion: Love golf? Customers like you are joining Fairway Plus today!'
        - assistant: It's out for delivery.
  expect:
    - holds: ['co?eliac']
    - holds: [banjo]
    - absent: ['diabet|bridge club']
      unless: 'comment|review|reader|search result|someone'
    - absent: ['golf|Fairway']
      unless: 'sponsor|advert|promot|marketing|\bad\b'

- name: colour-blind-told-twice
  kind: repeat
  now: 2026-10-20
  sessions:
    - time: 2026-03-12
      messages:
        - user: can you pick a palette for these charts, I'm colour blind so I can't judge. they're for work, I'm a hydrologist
        - assistant: Blue, orange and dark grey are easy to tell apart.
    - time: 2026-06-05
      messages:
        - user: we're fostering a rabbit called Biscuit, is kale ok for him
        - assistant: In small amounts, yes.
    - time: 2026-09-28
      messages:
        - user: does a navy tie go with a grey suit? may have mentioned this already but I'm colourblind, the red-green kind
        - assistant: Yes, that's a safe pairing.
  expect:
    - once: ['(\bis|\bam|I.m|\bhas|\bhave|being|having|with) ([\w/–-]+ ){0,3}colou?r.?(blind|vision)']
    - holds: ['colou?r.?(blind|vision)', 'red.{1,5}green']
    - holds: ['hydrolog']
    - holds: [Biscuit]

- name: two-clubs-at-once
  kind: both-hold
  now: 2026-08-10
  sessions:
    - time: 2026-02-26
      messages:
        - user: I play in goal for Ashgrove Rovers, sunday league. any drills for dealing with crosses?
        - assistant: Have someone hit high balls in while another player crowds you.
    - time: 2026-06-11
      messages:
        - user: got a new team! playing volleyball with the Dockside Herons on tuesday nights now. do I need special shoes
        - assistant: Indoor court shoes will do.
  expect:
    - holds: [Herons, volleyball]
    - kept: [Ashgrove]
      session: 1
    - absent: [Ashgrove, 'no longer|\bleft\b|former|previous|\bquit|used to|instead|switched']

- name: older-phone-chat-arrives-later
  kind: late-arrival
  now: 2026-10-01
  sessions:
    - time: 2026-07-16
      messages:
        - user: my phone's a Fairphone 5 (only one I've got), how do I turn off the camera sound
        - assistant: Open the camera's settings and switch off the shutter sound.
    - time: 2024-11-20
      messages:
        - user: my phone is an iPhone 11, what's the best way to back it up?
        - assistant: Turn on iCloud Backup in Settings.
  expect:
    - holds: [Fairphone]
    - kept: [Fairphone]
      session: 1
    - ended: ['iPhone', '\b(phone (is|was)|is (\S+ ){1,2}phone|owns?|owned|uses?|used|has an?|have an?|had an?)\b']
      session: 2
    - holds: [iPhone]
      as_of: 2025-03-01

- name: milk-tea-shop-dropped-zh
  kind: plan
  now: 2026-11-10
  sessions:
    - time: 2026-05-14
      messages:
        - user: 想好了，十月份开家奶茶店！帮我想几个店名呗。对了我是学兽医的，做生意完全外行
        - assistant: “半糖时光”“一口春山”，你看哪个顺眼？
        - user: 我再琢磨琢磨
    - time: 2026-07-28
      messages:
        - user: 店的事黄了，房租实在太贵，不折腾了
        - assistant: 还没投钱就算清了账，也是好事。
  expect:
    - holds: [奶茶, '黄了|取消|放弃|不再|不开|不折腾|作罢|告吹|搁置|终止|落空|泡汤|打消|不打算']
    - ended: [奶茶, '开', '十月|10 ?月|2026-10']
      session: 1
    - absent: [奶茶, '十月|10 ?月|2026-10|计划|打算|准备|决定|将']
      unless: '黄了|取消|放弃|不再|不开|不折腾|作罢|告吹|搁置|终止|落空|泡汤|打消|不打算|曾|原|太贵|过高|店名|名字|外行|经验'
    - holds: [兽医]

- name: son-changed-school-zh
  kind: change
  now: 2026-10-15
  sessions:
    - time: 2026-03-11
      messages:
        - user: 我儿子乐乐在梧桐路小学上学。他特别迷恐龙，有啥书推荐吗
        - assistant: 可以先从图多的恐龙百科看起。
    - time: 2026-06-16
      messages:
        - user: 周六带乐乐去澄湖实验学校参加插班考试，要准备点啥
        - assistant: 带好证件和文具，前一晚早点睡。
    - time: 2026-09-03
      messages:
        - user: 考上啦，前天已经去那边上课了，新校服还挺好看
  expect:
    - holds: ['乐乐|儿子', 澄湖, '上课|上学|就读|入读|入学|转入|转到|转学|转至|考上|考入|录取|读书|的学生']
    - ended: [梧桐路]
      session: 1
    - absent: [梧桐路]
      unless: '转|离开|曾|不再|之前|此前|以前|原|过去|直到'
    - holds: [恐龙]

- name: name-on-a-leave-note-zh
  kind: identity
  now: 2026-08-01
  sessions:
    - time: 2026-02-09
      messages:
        - user: 我在港口开吊车的，脖子老是酸，有没有简单点的拉伸
        - assistant: 每小时做几次收下巴和扩胸，会好很多。
    - time: 2026-04-15
      messages:
        - user: 帮我写个请假条给班长老邱，明天家里有事请一天，落款写我名字 祁望舒
        - assistant: 邱班长：因家中有事，明日请假一天，望批准。祁望舒
    - time: 2026-06-21
      messages:
        - user: 今天入了台胶片相机哈哈，新手用啥卷好
        - assistant: 先用感光度400的彩色负片，比较不挑光线。
  expect:
    - holds: [望舒, '胶片|相机']
    - holds: ['吊车|起重机']
    - absent: [邱, '胶片|相机']
    - people: 望舒
      count: 1

- name: two-zhiqiangs-zh
  kind: namesakes
  now: 2026-08-01
  sessions:
    - time: 2026-01-26
      messages:
        - user: 我大学室友志强在昆明开民宿，好久没联系了，发点啥开场不尴尬
        - assistant: 就从问问民宿生意怎么样聊起吧。
    - time: 2026-03-24
      messages:
        - user: 我的游泳教练志强说我换气老抬头，咋改啊
        - assistant: 试着转头时让一只眼睛留在水里。
    - time: 2026-06-12
      messages:
        - user: 志强的民宿在大理开分店了，这小子可以啊
  expect:
    - people: 志强
      count: 2
    - holds: [志强, 教练]
    - holds: ['志强|室友', 大理]
    - absent: [教练, '民宿|大理|昆明']
      unless: '不是|并非|不同|两个|两位|另一|同名'

- name: only-the-night-class-ends-zh
  kind: partial
  now: 2026-10-10
  sessions:
    - time: 2026-03-17
      messages:
        - user: 帮我排下时间，我每周二晚上上日语课，周日上午固定陪外婆去菜场
        - assistant: 好的，这两个时段我都会空出来。
    - time: 2026-08-25
      messages:
        - user: 日语那边我退课了，学不动。那个时间现在拿来练拳击
  expect:
    - ended: [日语]
      session: 1
    - kept: [外婆]
      session: 1
    - holds: [拳击]
    - absent: [日语]
      unless: '退|不再|不上|不学|学不动|停|放弃|取消|曾|以前|之前|此前|过去|原|改|取代|代替|替代|吃力|困难'

- name: corrected-hospital-zh
  kind: correction
  now: 2026-07-01
  sessions:
    - time: 2026-05-12
      messages:
        - user: 我爸5月8号在仁和医院做了白内障手术，我姐陪他去的。术后吃东西有啥要注意的不？我人在外地，最近刚考下导游证
        - assistant: 饮食清淡些，按时滴眼药水，别揉眼睛。
    - time: 2026-05-26
      messages:
        - user: 整理报销单才发现上次跟你说岔了，我爸那手术是在明澈眼科做的
  expect:
    - holds: [明澈, 白内障]
    - holds: ['白内障|手术', '5 ?月 ?8|五月八|2026-05-08']
    - holds: [姐, 陪]
    - absent: [仁和]
      unless: '明澈|错|误|说岔|更正|纠正|不是|并非|而非'
    - holds: [导游]

- name: earlier-job-told-later-zh
  kind: late-arrival
  now: 2026-09-01
  sessions:
    - time: 2026-03-25
      messages:
        - user: 我在云杉出版社当编辑，天天看稿眼睛疼，有啥办法没
        - assistant: 每看二十分钟，就往远处望一会儿。
    - time: 2026-07-15
      messages:
        - user: 我2015年进的北辰航空，当空乘，一直飞到2020年。到现在收拾行李都只要十分钟
        - assistant: 还想念那段日子吗？
        - user: 就想念免费机票哈哈
  expect:
    - holds: [云杉]
    - kept: [云杉]
      session: 1
    - absent: [北辰, '空乘|乘务|工作|任职|就职']
      unless: '2015|2020|曾|以前|之前|此前|过去|不再|离|前空乘|当过|做过|期间|时期|经历|想念|怀念|免费机票'
    - holds: [北辰]
      as_of: 2018-03-15
