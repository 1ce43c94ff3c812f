# A nearly empty bank of invented notes in Simplified Chinese; model-written and model-labelled.
now: 2026-05-18
documents:
  - time: 2025-10-11
    notes:
      - "我的论文导师是郑教授。"
      - "菜里只要有一点小米椒，我就满头大汗咽不下去。"
  - time: 2025-12-03
    notes:
      - "我住的宿舍是梅园3栋412。"
      - "自行车停在图书馆北门的车棚里。"
  - time: 2026-03-02
    notes:
      - "搬到竹园6栋208了，现在是两人间。"
      - "毕业论文由何老师指导。"
  - time: 2026-05-13
    notes:
      - "请宿舍的室友吃了顿烤鸭，庆祝论文初稿写完。"
questions:
  - {ask: "自行车停哪儿了？", kind: fact, answers: ["图书馆北门的车棚"]}
  - {ask: "论文初稿写完了吗", kind: fact, answers: ["庆祝论文初稿写完"]}
  - {ask: "我能吃辣吗？", kind: paraphrase, answers: ["满头大汗咽不下去"]}
  - {ask: "我住哪个宿舍", kind: update, answers: ["搬到竹园6栋208"], outdated: ["梅园3栋412"]}
  - {ask: "我的论文导师是谁？", kind: update, answers: ["由何老师指导"], outdated: ["导师是郑教授"]}
  - {ask: "搬去竹园之前我住哪儿", kind: past, answers: ["梅园3栋412"], outdated: ["搬到竹园6栋208"]}
  - {ask: "上周我请谁吃饭了？", kind: time, answers: ["室友吃了顿烤鸭"]}
off_topic:
  - "图书馆几点关门？"
  - "小米粥要熬多久"
  - "烤鸭起源于哪个朝代？"
  - "环法自行车赛谁赢了"
  - "教授和研究员有什么区别？"
  - "我的银行卡是哪家的"
  - "明天会下雪吗？"
  - "姐姐的生日是哪天"
  - "我穿多大码的鞋？"
  - "怎么给电脑重装系统"
