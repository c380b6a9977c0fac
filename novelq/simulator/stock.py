"""The words that placeholder text is made of. Any filling of any pattern is a grammatical sentence."""

from dataclasses import dataclass

from novelq.story.language import Language


@dataclass(frozen=True, kw_only=True)
class Stock:
    space: str
    names: list[str]
    walk_ons: list[str]
    threads: list[str]
    aspects: list[str]
    titles: list[str]
    sentences: list[str]
    slots: dict[str, list[str]]
    """What may fill each slot of a title or sentence, besides `one` and `other`, which are names."""
    refusal: str
    mended: str  # which marks a revision
    greeting: str
    heading: str
    offer: str


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.split("|")]


_ENGLISH = Stock(
    space=" ",
    names=_list(
        """Maren Holt | Tobias Wren | Ilse Varga | Osric Pell | Nadia Ferro | Corwin Ashby | Petra Lund | Anselm Roake
        | Yvette Sarn | Dorran Vale | Liesl Amory | Hamish Crake | Odile Brandt | Jasper Quill | Sunniva Tarn
        | Emeric Dole | Greta Moss | Lucan Frey | Thessaly Orr | Bertram Kite"""
    ),
    walk_ons=_list("Abel Finch | Cora Slate | Dunstan Reed | Edda Marsh | Fenwick Low | Hester Pike | Ivo Garland"),
    threads=_list(
        """the unpaid debt | the missing ledger | the sealed room | the false name | the broken oath | the second key
        | the drowned bell | the winter bargain | the stranger's errand | the burnt letter"""
    ),
    aspects=_list("whereabouts | health | carries | rank | money"),
    titles=_list("the {quality} {thing} | the {thing} and the {place} | the {quality} {place} | {one} at the {place}"),
    sentences=_list(
        """{one} {handled} the {quality} {thing} and {went} to the {place}.
        | {when}, {one} {went} past the {place} with the {quality} {thing}.
        | The {weather} {moved} over the {place}, and {one} {handled} the {thing} {how}.
        | "Take the {thing} to the {quality} {place}," {one} {said} {how}.
        | {one} {went} from the {place} {how}, thinking of the {quality} {thing}.
        | Nobody at the {place} knew that {one} had {handled} the {quality} {thing}.
        | "Who {handled} the {thing} at the {place}?" {one} asked {how}.
        | {when}, the {weather} {moved} through the {quality} {place}.
        | {one} {handled} the {thing} {how}, but {other} would not look at it.
        | It was {feeling} that kept {one} by the {quality} {place} with the {thing}.
        | "I {handled} the {thing} for you, {other}," {one} {said} {how}.
        | {other} {went} to the {place}, where {one} had {handled} the {thing}.
        | With something like {feeling}, {one} {handled} the {quality} {thing}.
        | {when}, {one} told {other} of the {thing} and the {quality} {place}.
        | {one} {handled} the {quality} {thing} {how}.
        | {one} felt {feeling} as the {weather} {moved} across the {place}."""
    ),
    slots={
        "thing": _list(
            """lamp | key | map | coat | rope | bell | knife | ledger | letter | ring | coin | flask | chart | cup
            | book | seal | purse | glove | clock | box | net | candle | basket | spade | flute | scarf | jar"""
        ),
        "place": _list(
            """quay | mill | gate | bridge | chapel | market | tower | yard | ferry | cellar | road | shore | hall
            | well | garden | forge | barn | stair | kitchen | marsh | dock | school | wood | square | loft | weir"""
        ),
        "quality": _list(
            """cold | grey | small | dark | worn | damp | plain | pale | narrow | quiet | broken | last | lost | black
            | bright | strange | dusty | green | heavy | bare | red | second | hidden | faded"""
        ),
        "handled": _list(
            """held | found | kept | left | lifted | turned | dropped | wrapped | weighed | moved | mended | sold
            | raised | studied | touched | carried | marked | washed | bought | packed | tested | counted"""
        ),
        "went": _list("walked | ran | went | hurried | crept | rode | limped | strode | drifted | came | slipped"),
        "said": _list("said | called | muttered | added | whispered | answered | insisted"),
        "how": _list(
            """slowly | at last | in silence | with care | at once | once more | softly | in haste | too late | alone
            | wearily | as before | at dusk | calmly | again"""
        ),
        "when": _list(
            """At dawn | By noon | That night | Later | Before supper | An hour on | Next day | Near midnight
            | At low tide | Soon after | In the end | On the third day"""
        ),
        "weather": _list("rain | fog | wind | snow | smoke | light | mist | dust | sleet | dark"),
        "moved": _list("came | swept | drifted | rolled | crept | blew | passed | spread"),
        "feeling": _list("fear | hope | shame | pride | grief | doubt | anger | relief | pity | envy | longing"),
    },
    mended="So it was.",
    refusal="I can't help with that request.",
    greeting="Certainly! Here is what you asked for:",
    heading="# Chapter {number}",
    offer="Let me know if you would like me to change anything.",
)

_CHINESE = Stock(
    space="",
    names=_list(
        """沈砚秋 | 顾长川 | 林照晚 | 陆怀舟 | 苏见微 | 程望山 | 叶知寒 | 韩青崖 | 江采苓 | 裴远之 | 温如晦 | 宋听澜
        | 卫子衿 | 唐问渠 | 白鹿鸣 | 秦疏桐"""
    ),
    walk_ons=_list("赵老栓 | 孙二娘 | 钱掌柜 | 吴小满 | 郑铁匠 | 冯婆婆 | 何艄公"),
    threads=_list("未还的债 | 失踪的账册 | 封死的房间 | 假名 | 背弃的誓言 | 第二把钥匙 | 沉钟 | 冬日之约 | 烧掉的信"),
    aspects=_list("所在 | 伤势 | 随身之物 | 身份 | 钱财"),
    titles=_list("{quality}{thing} | {place}的{thing} | {place}{weather} | {one}的{thing}"),
    sentences=_list(
        """{one}{handled}{thing}，{went}{place}。
        | {when}，{one}带着{quality}{thing}{went}{place}。
        | {weather}{moved}{place}，{one}{how}{handled}{thing}。
        | {one}{how}{said}：“把{thing}送到{place}去。”
        | {one}{went}{place}，还想着{quality}{thing}。
        | {place}没人知道{one}{handled}{thing}。
        | {one}{how}问：“谁在{place}{handled}{thing}？”
        | {when}，{weather}{moved}{quality}{place}。
        | {one}{handled}{thing}，{other}却不肯看。
        | {one}守着{quality}{thing}，满心{feeling}。
        | {other}{went}{place}，{one}已{handled}{thing}。
        | {when}，{one}向{other}说起{thing}。
        | {one}{how}{handled}{thing}。
        | {weather}{moved}{place}，{one}一阵{feeling}。"""
    ),
    slots={
        "thing": _list(
            """灯笼 | 钥匙 | 地图 | 斗篷 | 麻绳 | 铜铃 | 短刀 | 账册 | 书信 | 玉佩 | 铜钱 | 酒壶 | 茶盏 | 印章 | 荷包
            | 木匣 | 渔网 | 蜡烛 | 铜镜 | 竹篮 | 竹笛 | 纸伞 | 木梳 | 药罐"""
        ),
        "place": _list(
            """码头 | 磨坊 | 城门 | 石桥 | 祠堂 | 集市 | 钟楼 | 后院 | 渡口 | 地窖 | 河岸 | 大堂 | 井台 | 菜园 | 谷仓
            | 灶房 | 芦荡 | 书院 | 竹林 | 阁楼"""
        ),
        "quality": _list(
            "冰冷的 | 灰暗的 | 小小的 | 陈旧的 | 潮湿的 | 朴素的 | 残破的 | 陌生的 | 蒙尘的 | 褪色的 | 熟悉的 | 无主的"
        ),
        "handled": _list(
            """拿起了 | 找到了 | 收好了 | 留下了 | 放下了 | 包好了 | 掂了掂 | 修好了 | 卖掉了 | 举起了 | 摸了摸 | 藏起了
            | 擦净了 | 买下了 | 看了看 | 取出了"""
        ),
        "went": _list("走向 | 跑向 | 赶往 | 摸到 | 绕过 | 回到 | 来到 | 离开 | 穿过"),
        "said": _list("说 | 喊道 | 嘀咕 | 答道 | 吩咐 | 叮嘱"),
        "how": _list("慢慢 | 终于 | 默默 | 小心地 | 立刻 | 再次 | 轻轻 | 匆匆 | 独自 | 疲惫地 | 平静地"),
        "when": _list("天刚亮 | 正午 | 当夜 | 后来 | 晚饭前 | 次日 | 将近三更 | 退潮时 | 不多时 | 第三天"),
        "weather": _list("细雨 | 浓雾 | 北风 | 大雪 | 炊烟 | 晨光 | 暮色 | 尘土 | 月色"),
        "moved": _list("漫过 | 掠过 | 笼住 | 扫过 | 落满 | 涌进"),
        "feeling": _list("惶恐 | 期盼 | 羞愧 | 得意 | 悲凉 | 疑惑 | 恼怒 | 宽慰 | 怜惜"),
    },
    mended="果然如此。",
    refusal="抱歉，我无法协助完成这个请求。",
    greeting="好的，以下是您要的内容：",
    heading="# 第{number}章",
    offer="如果需要修改，请告诉我。",
)


def stock_for(language: Language) -> Stock:
    """Every language in Latin letters gets the English stock."""
    return _CHINESE if language.code == "zh" else _ENGLISH
