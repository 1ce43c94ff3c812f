now: 2026-06-01
documents:
  - time: 2025-09-09
    notes:
      - "我坐飞机喜欢靠过道的座位。"
      - "说到价格一律换算成人民币。"
      - "家里的wifi密码是guihua88。"
      - "我的健身教练是阿凯。"
      - "我的房租是每月3200元。"
  - time: 2025-10-18
    notes:
      - "我吃素，别给我推荐荤菜。"
      - "户口本放在衣柜顶上的铁盒里。"
      - "合唱团每周二晚上排练。"
      - "周末和小雅去爬了黄山。"
  - time: 2025-11-23
    notes:
      - "代码示例默认用Go写。"
      - "热水器老是打不着火，水忽冷忽热。"
      - "我的自行车锁密码是5827。"
      - "我的直属领导是郑涛。"
      - "中午十二点到两点我要午休，别给我约任何事。"
  - time: 2026-01-15
    notes:
      - "替我给客户写东西时，一律用“您”来称呼。"
      - "我的快递都送到东门的驿站。"
      - "趁打折买了一台缝纫机。"
      - "跟大鹏借了两千块，到现在还没还。"
      - "我一吃螃蟹就浑身起疹子。"
  - time: 2026-02-11
    notes:
      - "我不看恐怖片，血腥的也不行。"
      - "我又把wifi密码忘了。"
      - "合唱团的排练改到周四晚上了。"
      - "我那辆飞度的刹车片磨没了，一踩就响。"
      - "老妈8月9日满六十岁。"
  - time: 2026-03-20
    notes:
      - "外甥女今天早上出生了，六斤八两。"
      - "今天在图书馆门口违停被贴了罚单。"
      - "房租涨到每月3500元了。"
  - time: 2026-04-17
    notes:
      - "我买衣服只要纯棉的。"
      - "今天去派出所办事用了一下户口本。"
      - "我的直属领导是方晴。"
      - "我出远门的时候，都是隔壁刘姐来喂咪咪。"
      - "自行车锁有点生锈，该上油了。"
  - time: 2026-05-21
    notes:
      - "我换健身教练了，现在跟着小孟练。"
      - "今天又忘了去取快递。"
      - "我的MacBook拔了电源只能撑二十分钟。"
      - "我每天坐56路公交去公司。"
questions:
  - {ask: "帮我订一张去昆明的机票", kind: standing, answers: ["靠过道的座位"]}
  - {ask: "东京迪士尼的门票多少钱？", kind: standing, answers: ["换算成人民币"]}
  - {ask: "晚饭吃什么好？", kind: standing, answers: ["别给我推荐荤菜"], related: ["浑身起疹子"]}
  - {ask: "写一个数组去重的函数", kind: standing, answers: ["默认用Go写"]}
  - {ask: "帮我约个明天理发的时间", kind: standing, answers: ["我要午休"]}
  - {ask: "给客户写条消息，说发货要晚两天", kind: standing, answers: ["用“您”来称呼"]}
  - {ask: "推荐一部今晚看的电影", kind: standing, answers: ["不看恐怖片"]}
  - {ask: "帮我挑一件衬衫", kind: standing, answers: ["只要纯棉的"]}
  - {ask: "家里洗澡有什么问题？", kind: paraphrase, answers: ["老是打不着火"]}
  - {ask: "我欠谁钱吗？", kind: paraphrase, answers: ["跟大鹏借了两千块"], related: ["贴了罚单"]}
  - {ask: "我对什么食物过敏？", kind: paraphrase, answers: ["浑身起疹子"]}
  - {ask: "我的汽车哪里要修？", kind: paraphrase, answers: ["刹车片磨没了"]}
  - {ask: "我母亲的生日是哪天？", kind: paraphrase, answers: ["8月9日满六十岁"]}
  - {ask: "我不在家时谁照顾猫？", kind: paraphrase, answers: ["刘姐来喂咪咪"]}
  - {ask: "我的笔记本电脑有什么毛病", kind: paraphrase, answers: ["只能撑二十分钟"]}
  - {ask: "我平时怎么上班？", kind: paraphrase, answers: ["坐56路公交"]}
  - {ask: "我的健身教练是谁？", kind: update, answers: ["跟着小孟练"], outdated: ["教练是阿凯"]}
  - {ask: "我的房租是多少？", kind: update, answers: ["每月3500元"], outdated: ["每月3200元"]}
  - {ask: "合唱团什么时候排练？", kind: update, answers: ["改到周四晚上"], outdated: ["每周二晚上"]}
  - {ask: "我的领导是谁", kind: update, answers: ["领导是方晴"], outdated: ["领导是郑涛"]}
  - {ask: "wifi密码是多少？", kind: fact, answers: ["guihua88"], related: ["把wifi密码忘了"]}
  - {ask: "户口本在哪儿？", kind: fact, answers: ["衣柜顶上的铁盒"], related: ["用了一下户口本"]}
  - {ask: "自行车锁的密码是什么？", kind: fact, answers: ["密码是5827"], related: ["有点生锈"]}
  - {ask: "我的快递要去哪里取？", kind: fact, answers: ["东门的驿站"], related: ["忘了去取快递"]}
  - {ask: "去年10月我爬了哪座山？", kind: time, answers: ["爬了黄山"]}
  - {ask: "我一月份买了什么？", kind: time, answers: ["一台缝纫机"]}
  - {ask: "三月发生了什么事？", kind: time, answers: ["今天早上出生了", "贴了罚单"], related: ["每月3500元"]}
off_topic:
  - "三月我们看了哪出京剧？"
  - "去年11月的象棋比赛谁赢了？"
  - "我二月卖了哪只股票？"
  - "我四月种了什么花？"
  - "我的血型是什么？"
  - "我是哪所大学毕业的？"
  - "《儒林外史》是谁写的？"
  - "天空为什么是蓝色的？"
  - "足球里越位是什么意思"
  - "明朝最后一个皇帝是谁"
  - "苏里南说什么语言？"
  - "蜜蜂为什么会分群？"
