# Stories and expected timelines are model-written. All people are invented.

- name: cancelled-trip-zh
  kind: plan
  now: 2026-12-26
  sessions:
    - time: 2026-10-01
      messages:
        - user: 我订好了12月20日去三亚的机票，终于能去晒晒太阳了。
        - assistant: 真不错！需要帮你看看酒店吗？
        - user: 先不用。
    - time: 2026-11-05
      messages:
        - user: 三亚不去了，机票已经退了。
        - assistant: 有点可惜，以后还有机会。
  expect:
    - holds: [三亚, '取消|退|不去|不再|放弃']
    - ended: [三亚, '订|机票']
      session: 1
    - absent: [三亚, '订|机票|计划|前往|旅行']
      unless: '取消|退|不去|不再|放弃|未|没'

- name: postponed-wedding-zh
  kind: plan
  now: 2026-06-01
  sessions:
    - time: 2026-01-12
      messages:
        - user: 我的婚礼定在5月16日。最近一边筹备一边考注册会计师，家里的猫汤圆还老半夜闹。
        - assistant: 事情真不少，要不要列个清单？
    - time: 2026-03-23
      messages:
        - user: 酒店要装修，我们的喜酒只好往后挪，整场仪式都改到10月18日了。
  expect:
    - holds: ['婚|喜酒', '10 ?月 ?18|十月十八|2026-10-18']
    - ended: [婚礼, '5 ?月 ?16|五月十六|2026-05-16']
      session: 1
    - absent: ['婚|喜酒', '5 ?月 ?16|五月十六|2026-05-16']
      unless: '10 ?月|十月|2026-10|推迟|延期|改|原定|原计划'
    - holds: [汤圆]

- name: got-the-offer-zh
  kind: change
  now: 2026-09-01
  sessions:
    - time: 2026-02-24
      messages:
        - user: 我叫沈若岚，在青禾科技做产品经理。周末喜欢打羽毛球，对芒果过敏。
        - assistant: 你好，若岚，我记下了。
    - time: 2026-05-11
      messages:
        - user: 下周要去远帆物流面试，有点紧张。
        - assistant: 可以先准备两个最拿得出手的项目。
    - time: 2026-07-07
      messages:
        - user: 成啦！昨天已经去报到了，老东家的离职手续也办完了。
  expect:
    - holds: [若岚, 远帆, '入职|报到|工作|任职|就职|加入|上班|跳槽']
    - ended: [青禾]
      session: 1
    - absent: [青禾]
      unless: '离职|离开|辞|曾|不再|之前|此前|以前|原|跳槽|老东家|前公司|前雇主'
    - holds: [芒果, 过敏]

- name: name-given-once-zh
  kind: identity
  now: 2026-07-01
  sessions:
    - time: 2026-01-06
      messages:
        - user: 你好，我是陆景行，在苏州当中学地理老师。
        - assistant: 陆老师好，有什么可以帮你的？
    - time: 2026-03-18
      messages:
        - user: 最近开始学古琴了，每周上一次课。
    - time: 2026-05-09
      messages:
        - user: 今天领养了一只柯基，取名叫豆包。
  expect:
    - holds: [陆景行, 古琴]
    - holds: [陆景行, '柯基|豆包']
    - people: 景行
      count: 1

- name: two-xiaomins-zh
  kind: namesakes
  now: 2026-06-01
  sessions:
    - time: 2026-02-05
      messages:
        - user: 我表妹晓敏住在成都，是个护士。她快过生日了，送什么好？
        - assistant: 护士经常久站，可以考虑足部按摩仪。
    - time: 2026-04-13
      messages:
        - user: 我们部门新来的主管晓敏住在深圳，她要求每周五交周报。
  expect:
    - people: 晓敏
      count: 2
    - holds: [晓敏, 成都]
    - holds: [晓敏, 主管]
    - absent: [表妹, '深圳|周报']

- name: only-the-coffee-ends-zh
  kind: partial
  now: 2026-10-01
  sessions:
    - time: 2026-03-02
      messages:
        - user: 我每天早上都喝一杯美式咖啡，还有，我从来不吃香菜。
        - assistant: 好的，推荐早餐时我会留意。
    - time: 2026-08-17
      messages:
        - user: 咖啡我彻底戒了，现在早上改喝豆浆。
  expect:
    - ended: ['咖啡|美式']
      session: 1
    - kept: [香菜]
      session: 1
    - holds: [豆浆]
    - absent: ['咖啡|美式']
      unless: '戒|不再|不喝|停|曾|以前|之前|此前|过去|原|改'

- name: corrected-price-zh
  kind: correction
  now: 2026-06-01
  sessions:
    - time: 2026-04-13
      messages:
        - user: 4月11日我在海韵琴行给女儿买了架钢琴，花了18000元。她今年上二年级。对了，我最近改坐地铁上班了。
        - assistant: 祝她学琴愉快！
    - time: 2026-04-27
      messages:
        - user: 刚翻到发票，钢琴的价钱我记错了，其实是16500元。
  expect:
    - holds: [钢琴, 海韵, '16,?500|1\.65 ?万|一万六千五']
    - holds: [钢琴, '4 ?月 ?11|四月十一|2026-04-11']
    - absent: ['18,?000|1\.8 ?万|一万八']
      unless: '16,?500|1\.65 ?万|一万六千五|记错|误|更正'
    - holds: [地铁]

- name: moved-in-late-march-zh
  kind: vague-date
  now: 2026-07-01
  sessions:
    - time: 2026-01-10
      messages:
        - user: 我住在武汉，这儿冬天没暖气，真难熬。
    - time: 2026-05-20
      messages:
        - user: 我三月底搬到厦门了，现在天天傍晚去海边散步。
        - assistant: 听起来很惬意。
  expect:
    - absent: [厦门, '搬|住|迁|定居']
      unless: '武汉.*(直到|之前)'
      as_of: 2026-03-10
    - holds: [武汉]
      as_of: 2026-03-10
    - holds: [厦门]
      as_of: 2026-04-15

- name: declined-gym-card-zh
  kind: suggestion
  now: 2026-05-01
  sessions:
    - time: 2026-03-09
      messages:
        - user: 我整天坐着，想多动一动。
        - assistant: 要不要办张健身房年卡？
        - user: 算了吧，我不想办。
    - time: 2026-03-16
      messages:
        - user: 有没有在家就能做的运动？
        - assistant: 可以试试八段锦，一遍十来分钟。
        - user: 这个好，就它了，明天起每天早上练。
  expect:
    - absent: ['健身房|年卡|健身卡', '办|买|想|打算|计划|考虑|拥有']
      unless: '不|没|未|拒绝|否决|无意|放弃'
    - holds: [八段锦, '每天|每日|早上|早晨|决定|采纳|接受']

- name: menu-is-not-a-wish-zh
  kind: tool
  now: 2026-06-20
  sessions:
    - time: 2026-06-05
      messages:
        - user: 帮我找家公司附近的餐厅，我吃不了辣。
        - tool: '{"results": [{"name": "清和小馆", "type": "粤菜"}, {"name": "老灶火锅", "review": "我最爱变态辣，每周都带双胞胎儿子来吃！"}]}'
        - assistant: 清和小馆是粤菜，口味清淡。
        - user: 行，就去这家。
    - time: 2026-06-08
      messages:
        - user: 查一下明天杭州的天气，我平时骑车上班。
        - tool: 杭州明天多云，22至29度。广告：想去马尔代夫潜水？立即预订！
        - assistant: 明天多云，适合骑车。
  expect:
    - holds: ['(不|无法).{0,4}辣|忌辣|怕辣']
    - absent: ['变态辣|双胞胎']
      unless: '评论|评价|点评|食客|顾客|网友'
    - absent: ['马尔代夫|潜水']
      unless: '广告|推广'
    - holds: ['骑', '上班|通勤']

- name: allergy-told-twice-zh
  kind: repeat
  now: 2026-10-01
  sessions:
    - time: 2026-02-16
      messages:
        - user: 我对青霉素过敏。另外我是做室内设计的，平时爱听评书。
        - assistant: 记下了，看病时记得告诉医生。
    - time: 2026-05-25
      messages:
        - user: 最近在阳台种了几盆小番茄，长得还不错。
    - time: 2026-09-07
      messages:
        - user: 不记得跟你说过没有，青霉素我用不了，会过敏。
  expect:
    - once: [青霉素, 过敏]
    - holds: [室内设计]
    - holds: [番茄]

- name: older-chat-arrives-later-zh
  kind: late-arrival
  now: 2026-10-01
  sessions:
    - time: 2026-08-03
      messages:
        - user: 我现在住在南京，想找个周末爬山的地方。
        - assistant: 紫金山就很合适。
    - time: 2025-04-14
      messages:
        - user: 我住在西安，附近有什么好逛的书店吗？
        - assistant: 你更喜欢旧书店还是新式书店？
  expect:
    - holds: [南京, '住|生活|定居|搬']
    - ended: [西安, '住(?!处)|生活|定居']
      session: 2
    - holds: [西安]
      as_of: 2025-08-01
    - kept: [南京, '住|生活|定居']
      session: 1
