now: 2026-06-01
documents:
  - time: 2026-02-09
    notes:
      - "hz-db-prod-01是运单库的主节点，所有写入都走它。"
      - "hz-db-prod-02只做只读副本，财务月底跑报表用。"
      - "sh-db-prod-01放在上海机房做异地容灾，平时不接流量。"
      - "hz-db-test-01每周日凌晨会被清空，别往里存要紧的东西。"
      - "对外的gw-api-03负责给司机端做鉴权和限流。"
      - "老机器api-gw-03已经过保，计划七月下架。"
      - "堡垒机地址是10.32.7.15，登录要插硬件密钥。"
      - "10.32.15.7是分拣中心的面单打印机。"
      - "内网时间同步统一指向10.32.7.51这台NTP。"
      - "镜像仓库在172.20.4.9:5000上，只保留最近三十个标签。"
  - time: 2026-03-16
    notes:
      - "工单OPS-2318是证书过期导致小程序白屏，岑雨桐已经处理完了。"
      - "OPS-2381要给冷库温度探头加告警，还没人认领。"
      - "DEV-2318说的是地址解析把朝阳区认成了朝阳市。"
      - "OPS-3218申请扩容对象存储，卡在预算审批。"
      - "调度服务v2.14.3上线了顺路拼单功能。"
      - "v2.3.14是最后一个兼容安卓7手持机的版本。"
      - "v2.14.4发出去半小时就回滚了，原因是司机全被踢下线。"
      - "云厂商的账单发到ops-bill@luyan.example，由褚怀远每月核对。"
      - "bill-ops@luyan.example是客户对账有疑问时写信的地方。"
      - "每周五下午三点以后禁止发版，紧急修复需要总监点头。"
  - time: 2026-04-13
    notes:
      - "调用syncOrderToDepot会把新订单推给仓库去拣货。"
      - "syncDepotToOrder负责把出库重量回填到订单上。"
      - "get_user_role返回单个账号的权限级别，结果缓存十分钟。"
      - "get_role_user查的是某个岗位当前由谁担任，审批流在用。"
      - "computeRetryDelay从三秒起步逐次翻倍，封顶两分钟。"
      - "computeRetryLimit对短信返回两次，对支付回调返回八次。"
      - "线上把POOL_MAX_IDLE调到了16，再大连接数就不够用。"
      - "POOL_IDLE_MAX是旧驱动的写法，单位是秒，现在配了也不生效。"
      - "消息主题route.plan.done在线路算完之后发出，计费模块订阅了它。"
      - "plan.route.done是压测时误建的，没有任何消费者。"
  - time: 2026-05-11
    notes:
      - "值班每周二上午十点交接，顺序是岑雨桐、褚怀远、蒲一鸣。"
      - "告警十五分钟无人确认，会自动打电话给技术负责人。"
      - "数据库每天凌晨两点做全量备份，保留二十一天。"
      - "上次恢复演练花了四十七分钟，大头在下载备份文件。"
      - "日志里的手机号和身份证号必须打码后才能落盘。"
      - "新同事申请生产权限，先过安全考试，再找蒲一鸣开通。"
      - "四月那次全站瘫痪，根因是施工队挖断了机房的光缆。"
      - "错误码E4107表示运单已被别的司机抢走。"
      - "遇到E4170说明定位漂移超过五百米，签收会被拦下。"
      - "双十一前两周要把计算节点加到平时的三倍。"
  - time: 2026-05-18
    name: scripts/maintain.py
    text: |
      def purge_stale_tracks(days=180):
          """删除半年以前的车辆轨迹点。"""
          tracks.delete(older_than=days)

      def drain_node(name):
          """停机维护前先摘掉流量，等现有请求跑完。"""
          balancer.disable(name)
          balancer.wait_idle(name, timeout=90)

      def rotate_sms_key():
          """每季度更换短信通道的密钥，旧的再留一天。"""
          vault.rotate("sms", overlap_hours=24)

      def check_disk_usage(host):
          """磁盘占用超过百分之八十五就往群里发提醒。"""
          if host.disk_percent > 85:
              notify(host.name)
  - time: 2026-05-20
    name: deploy/services.yaml
    text: |
      track-query:
        description: 给收件人查包裹到哪了
        replicas: 8
        port: 9310

      query-track:
        description: 采集慢SQL供事后分析
        replicas: 1
        port: 9130
  - time: 2026-05-22
    name: docs/发布.md
    text: |
      # 发布

      灰度分三步走：

      1. 先放给内部员工的账号
      2. 再放给百分之五的司机，观察四十分钟
      3. 最后全量

      ## 回退

      出了问题执行`luyanctl undo`即可切回上一个镜像，表结构变更不会跟着撤销。
questions:
  - {ask: "hz-db-prod-02", kind: identifier, answers: ["只做只读副本"]}
  - {ask: "我能重启api-gw-03吗，它现在什么情况？", kind: identifier, answers: ["计划七月下架"]}
  - {ask: "sh-db-prod-01是干嘛的", kind: identifier, answers: ["做异地容灾"]}
  - {ask: "10.32.15.7", kind: identifier, answers: ["分拣中心的面单打印机"]}
  - {ask: "10.32.7.15是哪台机器？", kind: identifier, answers: ["登录要插硬件密钥"]}
  - {ask: "OPS-2318", kind: identifier, answers: ["证书过期导致小程序白屏"]}
  - {ask: "帮我看下OPS-2381有人跟吗", kind: identifier, answers: ["冷库温度探头加告警"]}
  - {ask: "v2.14.3改了什么", kind: identifier, answers: ["顺路拼单功能"]}
  - {ask: "bill-ops@luyan.example收的是什么邮件？", kind: identifier, answers: ["客户对账有疑问"]}
  - {ask: "syncDepotToOrder", kind: identifier, answers: ["出库重量回填"]}
  - {ask: "函数 get_role_user 返回什么", kind: identifier, answers: ["某个岗位当前由谁担任"]}
  - {ask: "retry delay", kind: identifier, answers: ["三秒起步逐次翻倍"], related: ["对支付回调返回八次"]}
  - {ask: "我配了POOL_IDLE_MAX怎么没反应", kind: identifier, answers: ["旧驱动的写法"], related: ["再大连接数就不够用"]}
  - {ask: "谁在消费route.plan.done？", kind: identifier, answers: ["计费模块订阅了它"]}
  - {ask: "purge stale tracks在哪定义的", kind: identifier, answers: ["半年以前的车辆轨迹点"]}
  - {ask: "query-track的端口", kind: identifier, answers: ["采集慢SQL供事后分析"]}
  - {ask: "数据库备份保留多久？", kind: fact, answers: ["保留二十一天"]}
  - {ask: "值班 交接 时间", kind: fact, answers: ["每周二上午十点交接"]}
  - {ask: "我怎么申请生产权限？", kind: fact, answers: ["先过安全考试"]}
  - {ask: "镜像仓库地址", kind: fact, answers: ["只保留最近三十个标签"]}
  - {ask: "磁盘用到多少会提醒", kind: fact, answers: ["超过百分之八十五"]}
  - {ask: "快到周末了还能上线吗", kind: paraphrase, answers: ["三点以后禁止发版"]}
  - {ask: "半夜我睡死了没看到报警会怎样？", kind: paraphrase, answers: ["自动打电话给技术负责人"]}
  - {ask: "个人隐私 脱敏", kind: paraphrase, answers: ["必须打码后才能落盘"]}
  - {ask: "春天那回所有系统都打不开是为什么", kind: paraphrase, answers: ["挖断了机房的光缆"]}
  - {ask: "大促要提前准备多少服务器？", kind: paraphrase, answers: ["加到平时的三倍"]}
  - {ask: "生产环境有哪几台数据库？", kind: list, answers: ["运单库的主节点", "只做只读副本", "做异地容灾"]}
  - {ask: "司机可能碰到哪些错误码", kind: list, answers: ["已被别的司机抢走", "定位漂移超过五百米"]}
  - {ask: "我要发新版本，灰度步骤是什么，出问题怎么退回去？", kind: list, answers: ["再放给百分之五的司机", "切回上一个镜像"], related: ["灰度分三步走", "三点以后禁止发版"]}
  - {ask: "还有哪些工单没人认领或者卡着？", kind: list, answers: ["冷库温度探头加告警", "卡在预算审批"]}
off_topic:
  - "上海有什么好吃的本帮菜？"
  - "我的身份证丢了去哪补办"
  - "手机流量套餐哪个划算"
  - "烤红薯温度调多少"
  - "钢琴考试要准备几首曲子？"
  - "凌晨总是醒怎么办"
  - "renderGlyphAtlas"
  - "LAB-9065是谁提的"
  - "decode_midi_frame怎么用"
  - "猫为什么爱钻纸箱？"
  - "宋词 平仄"
  - "我该怎么挑羽毛球拍"
