"""The Chinese of the seeded story. `seeded_words` says how it is written down."""

GRAMMAR = """
man: 伯安|仲谦|叔平|季常|子敬|文昭|元朗|景行|怀远|承业|守拙|敬之|立诚|鸿渐|士衡|廷玉|维桢|少卿|德昌|世勋|国栋
    启泰|宗翰|绍庭|彦博|秉义|克俭|思齐|嘉树|永年|振声|学礼|志恒|云起|松龄|砚农|慕白|知非|俊臣|孟舟|耀祖|允中
woman: 婉清|素心|若兰|静姝|月娥|秀英|玉娘|采薇|含章|映雪|芷晴|碧桃|惠娟|淑仪|念慈|巧云|凤仙|丽华|曼卿|雁秋|瑞芳
    幼宁|绮罗|梦蝶|佩瑶|莲生|菱歌|锦瑟|如霜|雅琴|蕴芝|湘君|秋棠|春燕|韵梅|灵犀|妙音|宝珍|翠翘|慧贞|咏絮|阿萝
surname: 赵|钱|孙|李|周|吴|郑|王|冯|陈|褚|卫|蒋|沈|韩|杨|朱|秦|尤|许|何|吕|施|张|孔|曹|严|魏|陶|姜|戚|谢|邹|柏|窦
    苏|潘|葛|范|彭|鲁|韦|苗|俞|袁|柳|鲍|史|唐|薛|雷|贺
full_name: {surname}{given}
he: 他|她|它
his: 他的|她的|它的
place_name: {locality}{site}
locality: 青浦|白沙|乌桥|枫泾|芦墟|临川|望江|栖霞|落雁|石门|双溪|平湖|横塘|甘泉|寒山|桃源|梅岭|竹溪|松陵|柳湾|龙潭
    虎丘|鹤鸣|凤台|东篱|西陵|南浔|北固|清河|浊水|金坛|银屏|长汀|永嘉|安澜|通济|广福|太和|丹阳|紫阳
site: 磨坊|码头|禅寺|大桥|集市|塔楼|客栈|渡口|铁坊|祠堂|粮仓|水闸|山庄|船厂|大牢|货栈|衙门|武库|染坊|书院|军营
    驿站|医馆|钱庄
object_name: {material}{article}
material: 白锡|象牙|黄铜|乌木|纹银|紫铜|胡桃|碧玉|犀角|青铜|琥珀|珐琅|雕漆|水晶|香柏|玛瑙|珊瑚|鎏金|墨玉|青瓷
    花梨|鲨皮|云石|玳瑁|寿山|玄铁|黄杨|精钢|珍珠|琉璃
article: 星盘|宝匣|匕首|短笛|酒爵|罗盘|面具|古镜|佛龛|量尺|千里镜|令牌|骨坛|哨子|香炉|沙漏|砚台|如意|头盔|神像
    座钟|手弩|高杯|折扇|奔马|琵琶|腰牌|火铳|天平|浑仪
minor_alias: {nick}狐狸|{nick}老獾|{nick}乌鸦|{nick}阎王|{nick}判官|{nick}泥鳅|{nick}秀才|{nick}喜鹊
place_alias: {nick}窟|{nick}窝|{nick}寨|{nick}巢|{nick}洞|{nick}墩
object_alias: {nick}寡妇|{nick}獠牙|{nick}新娘|{nick}乞儿|{nick}福星|{nick}累赘
nick: 跛脚|快活|独眼|饿肚|滑头|聋耳|走运|酸脸|疯癫|吃斋|懒骨|傲气|哭丧|笑面|落水|吹风|矮脚|老实
emblem: {colour}{device}
colour: 朱砂|藤黄|靛蓝|赭石|黛绿|藕荷|秋香|石青|胭脂|天青|茶褐|品红|鸭青|丁香|绛紫|驼绒|蔚蓝|枣红|葱绿|酱紫|银红
    群青|杏黄|雪青
device: 鹭鸶|蝾螈|蓟花|狻猊|石榴|水獭|彗星|蝎子|箜篌|鹈鹕|橡实|螭龙|江豚|蜂房|牡鹿|钢叉|飞蛾|佛手|猞猁|海马|弯月
    玄龟|孔雀|麒麟|刺猬|风车|游隼|龙虾
sum: {digit}千{digit}百{digit}十{digit}两
digit: 一|二|三|四|五|六|七|八|九
ship: {virtue}{namesake}号
virtue: 无畏|逍遥|扬威|守信|耀辉|晚归|慎行|远游|欢腾|奋勇|谦和|不息|宁靖|丰裕|凌霄|轻捷|恒久|鸿运|长警|承恩
namesake: 海鹏|郡主|行者|鲛人|和风|鸬鹚|伶官|曙光|翠鸟|飞侠|洛神|天将|子午|牧女|巨鲲|歌者|贵妃|夜莺|探骊|玄女
kin: 母亲|父亲|姐姐|兄长|姑母|叔父|祖母|外公|表弟|师父|乳娘|干娘|舅舅|继父
person_topic: {kin}的戒指;上面刻着{emblem};{kin}留下的那枚戒指;{kin}戴过的指环
    {kin}的欠债;共计{sum};{kin}当年欠下的债;{kin}该还人家的钱
    {kin}的海船;名叫{ship};{kin}驾过的那条海船;{kin}出洋坐的那条船
    {kin}的坟墓;碑上雕着{emblem};安葬{kin}的坟墓;{kin}下葬的地方
    {kin}的遗产;合计{sum};{kin}名下的那笔遗产;从{kin}那里继承的家当
    {kin}的披肩;上面绣着{emblem};{kin}亲手做的披肩;{kin}绣的那条围巾
    {kin}的赎金;定为{sum};救{kin}要交的赎金;赎回{kin}的价钱
    {kin}的衣箱;随{ship}沉了;{kin}丢掉的那只衣箱;{kin}丢掉的行李
    {kin}的铺子;招牌上画着{emblem};{kin}开过的铺子;{kin}那家店的招牌
    {kin}的田庄;抵押了{sum};{kin}经营的田庄;{kin}抵押出去的地
    {kin}的佩剑;柄上铸着{emblem};{kin}传下来的佩剑;{kin}用过的兵刃
    {kin}的画像;角上画着{emblem};那幅{kin}年轻时的画像;{kin}的那幅肖像
    {kin}的婚礼;是在{ship}上办的;{kin}那场婚礼;{kin}成亲那天的情形
    {kin}的胡琴;当了{sum};{kin}拉过的胡琴;{kin}当掉的那把琴
    {kin}的日记;封皮印着{emblem};{kin}写下的日记;{kin}留下的手札
    {kin}的流放;是乘{ship}上路的;{kin}遭流放的经过;{kin}被发配的经过
    刺青;图样是{emblem};袖子底下的刺青;手臂上刺的图样
    初次出海;坐的是{ship};出海的头一遭;头一回坐船的经历
    学徒契约;花了{sum};做学徒时立的契约;当学徒的那几年
    烧伤疤痕;是{ship}失火时落下的;那次烧伤留下的疤痕;手上那块失火留的疤
    家族徽记;是{emblem};家族世代相传的徽记;家族用的纹章
    赌债;累计{sum};欠下的那笔赌债;在赌桌上输掉的钱
place_topic: 大门;漆着{emblem};门上的漆画|租金;定为{sum};该交的租金|房梁;是从{ship}上拆来的;屋顶的房梁
    风向标;做成{emblem}的样子;顶上的风向标|地窖;藏着{sum};地窖里的东西|大钟;原是{ship}上的;那口钟的来历
    花窗;嵌着{emblem};花窗的图样|重修;花了{sum};当年重修的事|创建人;是乘{ship}来的;当初由谁创建
    旗幡;绣着{emblem};那里挂的旗幡
object_topic: 匠人印记;是{emblem};匠人留的印记|身价;曾是{sum};当年的身价|来路;是由{ship}运来的;从海上来的经过
    外盒;烙着{emblem};原配的外盒|押款;共{sum};押出去的款子|最初的主人;是{ship}的船主;最初归谁所有
    底面;嵌着{emblem};底面的花样|修补;花了{sum};当年修补的事
look: 眼睛;是{shade}的|头发;是{shade}的|嗓音;又低又哑|籍贯;是{locality}乡下
shade: 灰色|乌黑|棕色|浅褐|深褐|淡黄
person_state: 行踪;在{place}的{noun}旁|行踪;在{place}后院|身体;{health}|随身物;是{thing}|钱财;只剩{digit}十文
    打算;是{do}{thing}
place_state: 状况;已显得{adj}|守卫;在{noun}旁加了一倍|生意;全靠{thing}
object_state: 下落;在{place}的{noun}下|持有人;是{a}|状况;一角已经{adj}
passing_state: {noun}{matter};交给{trade}管到{time}|与{trade}的{matter};取决于{thing}|{adj}{noun};藏在{thing}后面
    {matter};要在{time}前同{trade}了结
health: 无恙|正在发烧|肋下有瘀伤|跛了一只脚|渐渐好转|疲惫不堪|咳嗽不止|额角带伤
standing: 互相提防|不和|言归于好|欠着人情|面和心不和|重新亲近|成了对头|形影不离
trade: 书吏|艄公|烛匠|郎中|讼师|铁匠|车夫|差役|货郎|厨子|领航|织工|道士|把总|牙人|刻工|马夫|石匠|酒保|裁缝|狱卒
    信使|窑工|桶匠|药商|管家|渔户|锁匠
speech: 简短冷淡|絮叨，爱引俗话|轻声细语|嗓门大，爱骂人|只问不答|文绉绉的
mood: 不安|释然|苦涩|期待|羞愧|坚决|疲倦|害怕|好笑|孤单|恼怒|心软|疑惑|欣喜
time: 黎明|正午|黄昏|半夜|破晓|晚饭时|晌午|入夜|二更|傍晚|凌晨
manner: 慢慢|立刻|一声不响地|小心地|再次|匆匆|终于|接连|悄悄|默默|粗鲁地|摸索着|迟疑地|径自|皱着眉|照例|欣然
    随手|用双手|警惕地|到底|顺势
thing: {adj}的{noun}
adj: 陈旧|小巧|冰冷|潮湿|沉重|狭窄|破损|空荡|细长|漆黑|雪白|干燥|单薄|磨损|低矮|光秃|温热|朴素|松动|返潮|粗糙
    褪色|歪斜|蒙尘|生锈|撕裂|油腻|偷来|借来|开裂|湿透|冻硬|烧焦|打补丁|凌乱|中空|发脆|僵硬|干净|沾泥|残破|涂油
    锃亮|熏黑|发霉|下垂|起刺|打结|闲置|备用|昂贵|寒酸|结实|变形|污损|泛白|凹陷|破烂|呛人|滑溜
noun: 木门|桌子|书信|油灯|外衣|绳子|土墙|小船|短刀|钥匙|长凳|茶杯|楼梯|地图|钱袋|窗户|推车|账本|蜡烛|麻袋|木桶
    铁链|毯子|酒瓶|竹篮|马鞍|梯子|窗板|水壶|船桨|渔网|货箱|手套|斗笠|木板|火炉|水桶|船帆|门轴|包裹|帘子|铁锤|缰绳
    铁锚|围裙|凉棚|绷带|风箱|门闩|饭碗|扫帚|带扣|纽扣|帆布|地毯|椅子|烟囱|斗篷|梳子|摇篮|拐杖|坐垫|书案|抽屉|皮鼓
    篱笆|葫芦|漏斗|炉条|笼头|吊床|挽具|舱盖|铁钩|陶罐|酒壶|汤勺|灯笼|插销|烧饼|织机|木槌|桅杆|草席|铁钉|银针|挂锁
    提盒|枕头|烟杆|犁头|火钳|滑轮|水车|椽子|钉耙|丝带|船舵|褡裢|头巾|木架|铁锹|筛子|爬犁|纺锤|板凳|皮带|扁担|托盘
    石槽|马车|车轮|戒指|佩剑|披肩|衣箱|大钟|大门|旗幡
matter: 承诺|争执|交易|警告|传闻|债务|誓言|差事|判决|口供|贿赂|和约|索赔|窃案|传唤|赌约|请愿|验尸|伪造案|封锁
    关税|世仇|赦令|契约|粮荒|哗变|捐税|官司|推举|禁运|查账|婚约|招认|逃役|埋伏|征调|骚乱|罢市|盟约|通缉
did: {do}了
do: 拿起|找到|查看|握住|挪开|打开|留下|摸到|抬起|放下|翻转|推开|搬走|搜查|端详|修好|藏起|卖掉|擦净|拖走|掂量
    踢开|盖住|取回|摇动|捆好|烧掉|量过|刮净|换掉|守住|标记|松开|冲洗|试过|包好|认领|移走|敲响|丢弃
sentence: {a}{manner}{did}{thing}，心里想着那桩{matter}。
    {he}先{did}{thing}，又{manner}{did}{noun}。
    {thing}挨着{thing}，是{trade}留在那里的。
    到了{time}，{trade}来{do}{thing}，谁也没提{matter}。
    “{time}之前得{do}{thing}，”{b}{mood}地说。
    “是{trade}{did}{thing}，还是同{matter}有关？”
    {time}，{he}{did}{thing}，搁在{noun}旁边。
    {he}有些{mood}，为了{matter}，连{thing}和{noun}都赔上了。
    {place}有人想用{thing}去{do}{thing}。
    {b}{manner}{did}{object}，放到{thing}上。
    单凭{thing}，说不清{matter}，也说不清{thing}。
    一个{trade}带着{thing}走过，喊人来{do}{noun}。
    “我不会替{trade}{do}{thing}，”{he}{manner}说。
    {his}手伸向{thing}，却被{thing}挡住，不免{mood}。
    {thing}后面是{thing}，年深日久，早已{adj}。
    众人{manner}{did}{thing}，仿佛{matter}能等到{time}。
    {a}向{b}问起{matter}，只见到{thing}和{noun}。
    {trade}若真要{do}{thing}，{matter}到{time}就瞒不住了。
    {thing}的气味让{a}想起{trade}和{thing}。
    “别管{thing}，快{do}{noun}，不然{matter}就完了。”
    自从那场{matter}，没人想过{do}{thing}，如今越发{adj}。
    光落在{thing}上，{trade}{did}{thing}。
    {he}记得闹{matter}那年，{kin}怎样{did}{thing}。
    嘴上说着{matter}，{he}却只是{manner}{did}{thing}。
telling: {clause}，{he}{manner}{did}{thing}。|{clause}，{a}对着{thing}一阵{mood}。
    {trade}{do}{thing}时说起，{clause}。|{clause}，不过{time}要紧的是{thing}。
statement: {subject}的{aspect}{value}
copula: 是
topic_of_person: {his}{aspect}
topic_of_thing: 它的{aspect}
person_touch: {subject}被人追问{topic}|{subject}向{b}隐瞒了{topic}|{subject}只得对{b}说起{topic}
    一个生人向{subject}打听{topic}
thing_touch: {a}问起{subject}和{topic}|话头转到{subject}和{topic}
gathering: {time}，{people}为了{objects}来到{places}。
and: 、|和
naming: 许多人管{subject}叫{alias}
meeting: {subject}原来是{role}
role: {place}的{trade}
role_with: {role}，其{aspect}{value}
learning: {subject}得知{news}
news: {trade}{did}{thing}|{matter}起于{thing}|{b}打算{do}{thing}
relating: {subject}与{other}{value}
relation: 因{noun}的{matter}而{standing}
dying: {subject}得了急病，死在{place}
event: {a}和{b}为{matter}{did}{thing}|{a}不肯替{trade}{do}{thing}|{b}向{a}追问{matter}和{thing}
    {trade}撞见{a}正要{do}{thing}
place_event: {a}赶到{subject}，{did}{thing}|{a}为{matter}去{subject}{do}{thing}
object_event: {a}在{thing}旁{did}{subject}|{b}愿意{do}{subject}，条件是{thing}
stop: 。
when: 第{day}天{time}
feeling: {a}既{mood}又{mood}。
thread: {noun}{matter}|{trade}的{matter}|{locality}{matter}
thread_note: {a}还得{do}{thing}|如今全看{trade}和{thing}
thread_end: {a}{did}{thing}，就此了结
threading: 说到{subject}，{value}
title: {thing}|{trade}的{matter}|{noun}与{noun}
opening: {time}，{place}，以{a}的视角写{he}来{do}{thing}。
change: {a}得到{thing}，却更难摆脱{matter}。
closing: {time}，{place}，{a}守着{thing}，心中{mood}。
hook: 是谁派{trade}来{do}{thing}？|到了{time}，{thing}不见了。
setting: {time}，{place}，{a}与{b}
obstacle: {trade}想抢先{do}{thing}
turn: {thing}表明{matter}另有隐情
subtext: {a}暗自{mood}
must_not: 不可揭开{trade}那桩{matter}的真相
skip: 有关{thing}的琐事
lead_role: {locality}来的{trade}，三十{digit}岁
want: 摆脱{matter}，{do}{thing}
flaw: 一提{matter}就{mood}
sample: 我宁可{do}{thing}，也不想再听什么{matter}。
"""
