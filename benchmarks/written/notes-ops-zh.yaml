now: 2026-06-01
documents:
  - time: 2025-06-10
    notes:
      - "生产环境的发布窗口是每周二晚上九点。"
      - "订单服务部署了4个副本。"
      - "支付服务的负责人是邵宁。"
      - "应用日志保留30天。"
      - "登录堡垒机需要先连VPN再输入动态口令。"
  - time: 2025-07-08
    notes:
      - "主数据库每天凌晨两点做全量备份。"
      - "库存服务监听8082端口。"
      - "磁盘使用率超过80%时触发告警。"
      - "Terraform的状态文件存放在 infra-state 存储桶里。"
  - time: 2025-08-12
    notes:
      - "线上Redis的版本是6.2。"
      - "网关的请求超时时间是30秒。"
      - "官网域名的证书在2026年8月9日到期。"
      - "八月发生过一次线上故障，原因是DNS解析配错了。"
  - time: 2025-09-09
    notes:
      - "运维周会在每周一上午十点开。"
      - "告警通知发到钉钉的值班群。"
      - "搜索服务是用Java写的。"
      - "测试环境部署在杭州机房。"
      - "监控指标用Prometheus采集。"
  - time: 2025-10-14
    notes:
      - "CI流水线跑在Jenkins上。"
      - "云服务器的预算是每月五万元。"
      - "短信接口限流为每秒200次。"
      - "新版本出问题时，执行 shipctl undo 即可退回上一版。"
  - time: 2025-11-11
    notes:
      - "订单服务扩容到了8个副本。"
      - "生产环境的发布窗口是每周三晚上十点。"
      - "会员服务的负责人是陆遥。"
      - "Kafka集群一共有5个节点。"
  - time: 2025-12-09
    notes:
      - "应用日志保留14天。"
      - "优惠券服务监听8095端口。"
      - "申请生产库权限要由韩冰审批。"
      - "机房停电后，UPS能继续供电四十分钟。"
  - time: 2026-01-13
    notes:
      - "线上Redis已经升级到7.2版本。"
      - "主数据库每天凌晨四点做全量备份。"
      - "推荐服务是用Go写的。"
      - "一月又出了一次线上故障，原因是连接池耗尽。"
  - time: 2026-02-10
    notes:
      - "网关的请求超时时间是15秒。"
      - "告警通知改为发到飞书的值班群。"
      - "开放平台域名的证书在2027年1月20日到期。"
      - "监控大盘用Grafana展示。"
  - time: 2026-03-10
    notes:
      - "CI流水线从现在起跑在GitLab Runner上。"
      - "磁盘使用率超过90%时触发告警。"
      - "灾备环境部署在贵阳机房。"
      - "新同事入职第一周只能跟班，不单独值夜班。"
  - time: 2026-04-14
    notes:
      - "运维周会挪到每周四下午两点开了。"
      - "订单服务部署了6个副本。"
      - "邮件接口限流为每秒50次。"
      - "镜像仓库每月1号清理无标签的镜像。"
  - time: 2026-05-12
    notes:
      - "生产环境的发布窗口调整为每周四晚上八点。"
      - "云服务器的预算是每月六万五千元。"
      - "故障复盘报告要在三个工作日内提交。"
questions:
  - {ask: "生产环境的发布窗口是什么时候？", kind: update, answers: ["每周四晚上八点"], outdated: ["每周二晚上九点", "每周三晚上十点"]}
  - {ask: "订单服务有几个副本", kind: update, answers: ["部署了6个副本"], outdated: ["部署了4个副本", "扩容到了8个副本"]}
  - {ask: "应用日志保留多少天？", kind: update, answers: ["日志保留14天"], outdated: ["日志保留30天"]}
  - {ask: "主数据库几点备份？", kind: update, answers: ["凌晨四点做全量备份"], outdated: ["凌晨两点做全量备份"]}
  - {ask: "磁盘使用率到多少会告警", kind: update, answers: ["超过90%时触发告警"], outdated: ["超过80%时触发告警"]}
  - {ask: "线上Redis是什么版本？", kind: update, answers: ["升级到7.2版本"], outdated: ["Redis的版本是6.2"]}
  - {ask: "网关超时时间是多少？", kind: update, answers: ["超时时间是15秒"], outdated: ["超时时间是30秒"]}
  - {ask: "运维周会什么时候开", kind: update, answers: ["每周四下午两点"], outdated: ["每周一上午十点"]}
  - {ask: "告警通知发到哪里？", kind: update, answers: ["飞书的值班群"], outdated: ["钉钉的值班群"]}
  - {ask: "我们的CI流水线跑在什么上面？", kind: update, answers: ["跑在GitLab Runner上"], outdated: ["跑在Jenkins上"]}
  - {ask: "云服务器每月预算多少？", kind: update, answers: ["每月六万五千元"], outdated: ["预算是每月五万元"]}
  - {ask: "升级前Redis用的是哪个版本？", kind: past, answers: ["Redis的版本是6.2"], outdated: ["升级到7.2版本"]}
  - {ask: "以前告警通知是发到哪个群的", kind: past, answers: ["钉钉的值班群"], outdated: ["飞书的值班群"]}
  - {ask: "应用日志原来保留多久？", kind: past, answers: ["日志保留30天"], outdated: ["日志保留14天"]}
  - {ask: "支付服务的负责人是谁？", kind: fact, answers: ["负责人是邵宁"]}
  - {ask: "库存服务用哪个端口", kind: fact, answers: ["监听8082端口"]}
  - {ask: "官网的证书什么时候到期？", kind: fact, answers: ["2026年8月9日到期"]}
  - {ask: "搜索服务是什么语言写的？", kind: fact, answers: ["是用Java写的"]}
  - {ask: "测试环境在哪个机房？", kind: fact, answers: ["部署在杭州机房"]}
  - {ask: "短信接口的限流是多少", kind: fact, answers: ["限流为每秒200次"]}
  - {ask: "灾备环境部署在哪？", kind: fact, answers: ["部署在贵阳机房"]}
  - {ask: "怎么登录堡垒机？", kind: fact, answers: ["先连VPN再输入动态口令"]}
  - {ask: "Terraform状态文件存在哪里", kind: fact, answers: ["infra-state 存储桶里"]}
  - {ask: "Kafka集群有几个节点？", kind: fact, answers: ["一共有5个节点"]}
  - {ask: "生产库权限找谁审批？", kind: fact, answers: ["要由韩冰审批"]}
  - {ask: "镜像仓库什么时候清理？", kind: fact, answers: ["每月1号清理无标签"]}
  - {ask: "复盘报告几天内要交", kind: fact, answers: ["三个工作日内提交"]}
  - {ask: "会员服务谁负责？", kind: fact, answers: ["负责人是陆遥"]}
  - {ask: "优惠券服务的端口是多少？", kind: fact, answers: ["监听8095端口"]}
  - {ask: "上线失败了怎么回滚？", kind: paraphrase, answers: ["执行 shipctl undo"]}
  - {ask: "断电了备用电源能撑多久", kind: paraphrase, answers: ["继续供电四十分钟"]}
  - {ask: "刚来的新人能自己值班吗？", kind: paraphrase, answers: ["第一周只能跟班"]}
  - {ask: "我们出过哪些线上故障？", kind: list, answers: ["DNS解析配错了", "原因是连接池耗尽"]}
  - {ask: "监控都用了哪些工具？", kind: list, answers: ["用Prometheus采集", "用Grafana展示"]}
off_topic:
  - "西红柿炒鸡蛋先放什么？"
  - "去西藏旅游几月份最好"
  - "《红楼梦》的作者是谁？"
  - "小狗多大可以打疫苗？"
  - "羊毛衫缩水了怎么办"
  - "我妈妈的生日是哪天？"
  - "马拉松全程多少公里？"
  - "吉他新手先学什么和弦"
  - "感冒了能喝咖啡吗？"
  - "月食是怎么形成的？"
  - "公司年假有几天"
  - "我的驾照什么时候到期？"
  - "杭州有什么好吃的？"
  - "食堂的负责人是谁？"
