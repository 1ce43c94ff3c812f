now: 2026-06-01
documents:
  - time: 2025-06-11
    chat:
      - "我是后端工程师，在一家做在线教育的公司干了六年。"
      - "了解，六年经验的后端工程师。"
      - "我们项目用的是Python 3.10。"
      - "好的，按Python 3.10来。"
  - time: 2025-06-26
    chat:
      - "我平时用的编辑器是VS Code。"
      - "VS Code的插件很丰富。"
      - "以后帮我写提交信息，一律用英文。"
      - "好的，提交信息都用英文写。"
  - time: 2025-07-10
    chat:
      - "课程服务的数据库用的是PostgreSQL。"
      - "明白，课程服务连PostgreSQL。"
      - "数据库连接池大小设的是20。"
      - "连接池20个连接，记下了。"
  - time: 2025-07-25
    chat:
      - "分页查询越往后越慢，怎么办？"
      - "分页慢可以改用游标，按自增id往后取，别用offset。"
      - "我们每天早上九点半开站会。"
      - "好，站会九点半。"
  - time: 2025-08-08
    chat:
      - "直播模块是程越负责的。"
      - "好的，直播模块找程越。"
      - "我们的测试覆盖率要求是70%。"
      - "收到，覆盖率按70%要求。"
  - time: 2025-08-24
    chat:
      - "给我写单元测试时永远用pytest，别用unittest。"
      - "明白，单元测试只用pytest。"
      - "我给开源项目墨鱼ORM贡献过代码。"
      - "能参与墨鱼ORM很不错。"
  - time: 2025-09-09
    chat:
      - "项目的依赖管理用的是Poetry。"
      - "好的，用Poetry管依赖。"
      - "管理后台在本地跑在3000端口。"
      - "记下了，管理后台是3000端口。"
  - time: 2025-09-26
    chat:
      - "Docker镜像太大了，怎么缩小？"
      - "用多阶段构建加slim基础镜像，Docker镜像能小很多。"
      - "登录token的有效期是24小时。"
      - "好，token过24小时失效。"
  - time: 2025-10-13
    chat:
      - "我们后端组有5个人。"
      - "5个人的后端组，沟通方便。"
      - "作业服务的仓库名叫 inkwell。"
      - "好的，作业服务对应 inkwell 仓库。"
  - time: 2025-10-28
    chat:
      - "我们的应用部署在阿里云上。"
      - "了解，应用跑在阿里云。"
      - "我分不清红色和绿色，看图表经常看错。"
      - "可以换成蓝橙配色。"
  - time: 2025-11-12
    chat:
      - "项目升级到Python 3.11了。"
      - "好的，按Python 3.11来。"
      - "写SQL的时候关键字都要大写，以后都这样。"
      - "没问题，SQL关键字一律大写。"
  - time: 2025-11-27
    chat:
      - "推荐一个做压测的工具。"
      - "压测推荐用Locust，脚本好写。"
      - "评论服务的数据库用的是MongoDB。"
      - "明白，评论服务连MongoDB。"
  - time: 2025-12-12
    chat:
      - "数据库连接池大小设的是50。"
      - "连接池50个连接，记下了。"
      - "接口文档放在仓库的 docs/api 目录下。"
      - "好，接口文档看 docs/api。"
  - time: 2025-12-27
    chat:
      - "我的编辑器换成Neovim了。"
      - "Neovim配好了很顺手。"
      - "题库模块是苏禾负责的。"
      - "好的，题库模块找苏禾。"
  - time: 2026-01-12
    chat:
      - "直播模块是谁负责的？"
      - "抱歉，我这里没有相关记录。"
      - "帮我审查代码时，总是先说最严重的问题。"
      - "好，审查代码时按严重程度排序。"
  - time: 2026-01-27
    chat:
      - "站会改到每天早上十点了。"
      - "好，站会十点开始。"
      - "给我们的命令行工具起个名字。"
      - "这个命令行工具可以叫 chalkbox。"
  - time: 2026-02-11
    chat:
      - "我们的测试覆盖率要求是85%。"
      - "收到，覆盖率按85%要求。"
      - "我还给开源项目竹简日志库贡献过补丁。"
      - "竹简日志库也有你一份功劳。"
  - time: 2026-02-26
    chat:
      - "学生端在本地跑在5173端口。"
      - "记下了，学生端是5173端口。"
      - "支付回调被重复处理了，怎么避免？"
      - "给支付回调的流水号加唯一索引，重复的直接返回成功。"
  - time: 2026-03-12
    chat:
      - "项目的依赖管理现在改用uv了。"
      - "好的，用uv管依赖。"
      - "我的开发机是一台ThinkPad T14。"
      - "ThinkPad的键盘手感不错。"
  - time: 2026-03-27
    chat:
      - "登录token的有效期是2小时。"
      - "好，token过2小时失效。"
      - "考试服务的仓库名叫 redpen。"
      - "好的，考试服务对应 redpen 仓库。"
  - time: 2026-04-09
    chat:
      - "我们后端组有8个人。"
      - "8个人的后端组，规模不小。"
      - "接口文档放在哪里？"
      - "不好意思，我查不到。"
  - time: 2026-04-23
    chat:
      - "我们项目用的是Python 3.13。"
      - "好的，按Python 3.13来。"
      - "每周三和周五我不去公司，在家干活。"
      - "省下不少通勤时间。"
  - time: 2026-05-07
    chat:
      - "数据库连接池大小调成30了。"
      - "连接池30个连接，记下了。"
      - "我夜里十点以后写代码最专注，产出最多。"
      - "夜里确实没人打扰。"
  - time: 2026-05-21
    chat:
      - "登录token的有效期是多久？"
      - "抱歉，我看不到你们的配置。"
      - "我们的应用已经迁到腾讯云上了。"
      - "了解，应用跑在腾讯云。"
questions:
  - {ask: "我们项目用的Python是哪个版本？", kind: update, answers: ["用的是Python 3.13"], outdated: ["用的是Python 3.10", "按Python 3.10来", "升级到Python 3.11", "按Python 3.11来"], related: ["按Python 3.13来"]}
  - {ask: "我用什么编辑器", kind: update, answers: ["编辑器换成Neovim"], outdated: ["编辑器是VS Code", "VS Code的插件"], related: ["Neovim配好了很顺手"]}
  - {ask: "数据库连接池大小是多少？", kind: update, answers: ["大小调成30了"], outdated: ["大小设的是20", "连接池20个连接", "大小设的是50", "连接池50个连接"], related: ["连接池30个连接"]}
  - {ask: "站会几点开？", kind: update, answers: ["改到每天早上十点"], outdated: ["早上九点半开站会", "好，站会九点半"], related: ["站会十点开始"]}
  - {ask: "测试覆盖率要求多少", kind: update, answers: ["覆盖率要求是85%"], outdated: ["覆盖率要求是70%", "覆盖率按70%要求"], related: ["覆盖率按85%要求"]}
  - {ask: "项目用什么管理依赖？", kind: update, answers: ["现在改用uv了"], outdated: ["管理用的是Poetry", "用Poetry管依赖"], related: ["用uv管依赖"]}
  - {ask: "登录token的有效期是多久？", kind: update, answers: ["有效期是2小时"], outdated: ["有效期是24小时", "过24小时失效"], related: ["过2小时失效"]}
  - {ask: "我们后端组有几个人？", kind: update, answers: ["后端组有8个人"], outdated: ["后端组有5个人", "5个人的后端组"], related: ["8个人的后端组"]}
  - {ask: "我们的应用部署在哪个云上", kind: update, answers: ["已经迁到腾讯云上"], outdated: ["部署在阿里云上", "应用跑在阿里云"], related: ["应用跑在腾讯云"]}
  - {ask: "我以前用的是什么编辑器？", kind: past, answers: ["编辑器是VS Code"], outdated: ["编辑器换成Neovim", "Neovim配好了很顺手"], related: ["VS Code的插件"]}
  - {ask: "改用uv之前，依赖管理用的是什么？", kind: past, answers: ["管理用的是Poetry"], outdated: ["现在改用uv了", "用uv管依赖"], related: ["用Poetry管依赖"]}
  - {ask: "站会原来是几点开的", kind: past, answers: ["早上九点半开站会"], outdated: ["改到每天早上十点", "站会十点开始"], related: ["好，站会九点半"]}
  - {ask: "课程服务用什么数据库？", kind: user, answers: ["数据库用的是PostgreSQL"], related: ["课程服务连PostgreSQL"]}
  - {ask: "直播模块是谁负责的？", kind: user, answers: ["是程越负责的"], related: ["直播模块找程越"]}
  - {ask: "管理后台本地是哪个端口", kind: user, answers: ["本地跑在3000端口"], related: ["管理后台是3000端口"]}
  - {ask: "作业服务的仓库叫什么？", kind: user, answers: ["仓库名叫 inkwell"], related: ["对应 inkwell 仓库"]}
  - {ask: "接口文档放在哪？", kind: user, answers: ["仓库的 docs/api 目录"], related: ["接口文档看 docs/api"]}
  - {ask: "我的开发机是什么型号", kind: user, answers: ["一台ThinkPad T14"], related: ["ThinkPad的键盘手感"]}
  - {ask: "题库模块谁负责？", kind: user, answers: ["是苏禾负责的"], related: ["题库模块找苏禾"]}
  - {ask: "我是色盲吗？", kind: paraphrase, answers: ["分不清红色和绿色"], related: ["换成蓝橙配色"]}
  - {ask: "我哪几天远程办公？", kind: paraphrase, answers: ["周三和周五我不去公司"]}
  - {ask: "我什么时候编程效率最高", kind: paraphrase, answers: ["十点以后写代码最专注"], related: ["夜里确实没人打扰"]}
  - {ask: "我给哪些开源项目做过贡献？", kind: list, answers: ["墨鱼ORM贡献过代码", "竹简日志库贡献过补丁"], related: ["能参与墨鱼ORM", "也有你一份功劳"]}
  - {ask: "我们各个服务都用了哪些数据库？", kind: list, answers: ["数据库用的是PostgreSQL", "数据库用的是MongoDB"], related: ["课程服务连PostgreSQL", "评论服务连MongoDB"]}
  - {ask: "分页查询慢，你当时建议怎么改？", kind: assistant, answers: ["可以改用游标"], related: ["分页查询越往后越慢"]}
  - {ask: "你说过怎么缩小Docker镜像来着", kind: assistant, answers: ["多阶段构建加slim"], related: ["Docker镜像太大了"]}
  - {ask: "你推荐的压测工具是哪个？", kind: assistant, answers: ["压测推荐用Locust"], related: ["一个做压测的工具"]}
  - {ask: "你给命令行工具起的名字是什么？", kind: assistant, answers: ["可以叫 chalkbox"], related: ["命令行工具起个名字"]}
  - {ask: "支付回调重复的问题你给的方案是什么", kind: assistant, answers: ["流水号加唯一索引"], related: ["回调被重复处理了"]}
  - {ask: "帮我给这次改动写个提交信息", kind: standing, answers: ["提交信息，一律用英文"], related: ["提交信息都用英文写"]}
  - {ask: "给这个函数写几个单元测试。", kind: standing, answers: ["永远用pytest"], related: ["单元测试只用pytest", "覆盖率要求是85%"]}
  - {ask: "写条SQL统计每天的注册人数", kind: standing, answers: ["关键字都要大写"], related: ["SQL关键字一律大写"]}
  - {ask: "帮我审查一下这段代码", kind: standing, answers: ["先说最严重的问题"], related: ["按严重程度排序"]}
  - {ask: "说说我的职业背景", kind: profile, answers: ["做在线教育的公司干了六年"], related: ["六年经验的后端工程师", "墨鱼ORM贡献过代码", "竹简日志库贡献过补丁"]}
off_topic:
  - "清蒸鲈鱼要蒸几分钟？"
  - "去冰岛看极光几月合适"
  - "李白是哪个朝代的？"
  - "宝宝几个月开始添辅食？"
  - "皮鞋发霉了怎么处理"
  - "我奶奶今年多大年纪？"
  - "蛙泳怎么换气？"
  - "公积金怎么提取"
  - "大熊猫一天吃多少竹子？"
  - "台风是怎么命名的？"
  - "我家的猫叫什么"
  - "我的身份证有效期到哪天？"
  - "小区的绿化是谁负责的？"
  - "驾照考试怎么预约"
