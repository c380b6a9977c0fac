"""The wordings that style is measured against: clichés, empty words, and the usual openings, endings and titles."""

import re
from collections.abc import Container

# Semicolons part the phrases and spaces their slots. A slot lists its forms with slashes, and `?` makes it optional.
_ENGLISH = """
let/lets/letting out a/the long/slow/shaky? breath; breath they didn't/hadn't/did/had not? know/known/realized/realised;
breath hitched/hitches/hitching; breath caught/catches/catching in their throat;
took/takes/taking a deep/steadying/shaky breath; released/releases/releasing a/the breath;
exhaled/exhales/exhaling slowly; swallowed/swallows/swallowing hard; heart hammered/hammers/hammering;
heart pounded/pounds/pounding/thudded/thudding in/against their chest/ribs/ears; heart skipped/skips a beat;
pulse quickened/quickens/quickening/spiked; blood ran/runs/running cold;
shiver/shivers/chill/chills ran/runs/running/crept? down/up their spine; stomach dropped/lurched/twisted/knotted/drops;
pit of their stomach; chest tightened/tightens/tightening; throat tightened/tightens/tightening;
jaw tightened/tightens/tightening/clenched/clenches; clenched/clenches/clenching their jaw;
muscle ticked/jumped/twitched/feathered in their jaw/cheek; knuckles went/turned/turning? white/whitened/whitening;
brow/brows furrowed/furrows/furrowing; furrowed/furrows/furrowing their brow/brows; eyes widened/widen/widening;
eyes narrowed/narrow/narrowing; gaze/expression/eyes softened/softens/softening; expression was? unreadable;
eyes sparkled/sparkling/glinted/glinting/gleaming with; raised/raises/raising/arched/arching/quirked an/one eyebrow;
didn't/doesn't/not/never quite? reach/reached their eyes; ghost of a smile/grin; smile/smirk tugged/tugs/tugging at;
smile/smirk played/plays/playing on/across/at their lips; corner/corners of their mouth/lips twitched/quirked/lifted;
ran/runs/running/raked a hand through their hair; tucked/tucks/tucking a loose/stray? strand of hair;
pinched/pinches/pinching the bridge of their nose; squared/squares/squaring their shoulders; unshed tears;
tears pricked/stung/prickled at? their eyes; barely above/more than? a whisper; voice was? thick with emotion;
voice was? laced/tinged/dripping with; voice was? low and dangerous/rough/urgent; carefully neutral;
silence stretched/stretches/stretching; silence was/grew deafening; deafening silence; for a long moment;
hung/hangs/hanging heavy/heavily? in the air; hung/hangs/hanging heavy/heavily? between them/us;
air was/hung/grew? thick/heavy with; air crackled/crackles/crackling/hummed with; tension was palpable;
palpable tension; something shifted/shifts/loosened/cracked/broke in/inside/between/behind;
something flickered/flickers in/across/behind; flicker of something/doubt/surprise/hope/recognition;
something unreadable/unspoken; couldn't/can't/not quite name/place; weight of their words/gaze/choices/decision;
weight of it/everything/what; settled/settles/settling in their chest/bones; washed/washes/washing over them;
wave of relief/nausea/grief/dread/exhaustion; like a physical blow/weight/force; like a punch to the gut/stomach;
mind raced/races/racing/reeled/reeling; steeled/steels/steeling herself/himself/myself;
couldn't/can't/not shake the feeling/sense; couldn't/can't help but feel/wonder/notice/smile; little did they know;
what felt/seemed like an? eternity/hours/forever; time seemed/seems to slow/stop/stretch; hold/held/holding its breath;
for the first time in a? years/weeks/months/long; nothing would/will ever be the same; was/is only/just the beginning;
one thing was/is certain/clear; whatever came/comes/lay next/ahead; face it/them together; and somehow that was enough;
glimmer/spark of hope; newfound resolve/determination/purpose/strength; steely resolve/determination/gaze;
a testament to; tapestry of; symphony of; kaleidoscope of; stark contrast/reminder; every fiber/fibre of their being;
dust motes danced/dancing/drifted/drifting; shadows danced/dance/dancing; cast/casts/casting long shadows;
smell/scent/smelled/tang of ozone; metallic/coppery tang; impossibly blue/large/vast/still/small;
etched with worry/pain; mix/mixture of fear/awe/relief/excitement and; words landed/land like;
let/lets/letting that/it sink in
"""
_CHINESE = """
深吸 了? 一口气; 倒吸 了? 一口? 凉气/冷气; 长舒/长出 了? 一口气; 吐出 一口浊气; 呼吸 微微? 一滞/一窒; 屏住 了? 呼吸;
嘴角/唇角 微微? 勾起/扬起/上扬/翘起; 嘴角 微微? 抽搐/一抽/抽了抽; 一抹 淡淡的? 弧度/笑意/冷笑/苦笑; 似笑非笑;
皮笑肉不笑; 眼中/眼底/眼里/眸中 闪过/掠过; 瞳孔 骤然/猛地/微微/猛然? 一缩/收缩/骤缩/紧缩; 眼神/目光/神色 有些? 复杂;
目光如炬; 眼神/目光 变得? 坚定/深邃; 目光/眼神 一凝/微凝; 眉头 微微? 一皱/紧锁/微蹙/微皱/紧皱; 挑了挑眉;
眼眶 微微? 泛红/微红; 脸色 骤变/微变/一沉; 喉结 上下? 滚动/动了动; 指节/指关节 微微? 泛白/发白;
指甲 深深? 掐进/嵌入/陷入 掌心; 攥紧 了? 拳头; 心中/心头/心里 猛地? 一紧/一凛/一震/一颤/一沉;
心中/心头/心底 涌起/涌上/升起; 一股暖流; 五味杂陈; 百感交集; 咯噔 了? 一下/一声; 心跳 漏了 一拍/半拍; 心 提到了 嗓子眼;
掀起 了? 惊涛骇浪/滔天巨浪; 泛起 了? 一丝/一阵/层层? 涟漪; 如遭雷击; 一片空白; 脊背/后背 一阵? 发凉/一凉;
头皮 一阵? 发麻; 寒意 从 脚底/脊背; 浑身/身躯/虎躯 猛地? 一震/一僵; 冷汗 浸透/浸湿; 不易察觉/难以察觉 的;
几不可闻/微不可闻; 微不可察/几不可察/微不可查; 不容置疑/不容置喙/不容拒绝 的; 意味深长; 若有所思;
难以言喻/无法言喻/难以名状; 说不清道不明; 前所未有 的; 难以置信/不可置信; 复杂的 情绪/神色; 不动声色; 云淡风轻;
声音/嗓音 低沉/沙哑 而; 声音不大 却; 语气 平淡/平静 得; 一字一顿/一字一句 地; 缓缓 开口; 淡淡 地? 开口/说道; 掷地有声;
空气/时间 仿佛/似乎/瞬间 都? 凝固/静止; 死一般的 寂静/沉寂; 落针可闻; 陷入 了? 死寂/沉默; 打破 了? 沉默/寂静;
空气中 弥漫; 仿佛 过了 一个世纪; 潮水般 涌来/涌入/退去; 断了线/断线 的 风筝/珠子; 像 一把 钝刀/尖刀; 像 一记 重锤;
石子 投入/投进; 命运的齿轮; 才/只是 刚刚开始; 他/她/他们 不知道的是; 暴风雨 前的 宁静/平静; 暗流涌动; 一场 更大的? 风暴;
悄然 改变/酝酿; 不祥的预感; 夜色如墨; 月光如水; 镀上 了? 一层; 影子 拉得 很长/老长; 恐怖如斯;
一股 强大/恐怖/无形 的 气息/威压/力量; 电光火石/电光石火; 全场 一片? 哗然/死寂; 一丝 玩味/戏谑/狡黠; 暗暗 发誓/下定决心;
前路 如何/多么
"""
_PRONOUNS = {"their": "his/her/their/my/your/our", "they": "he/she/they/i/you/we", "them": "him/her/them/me/you/us"}


class _Phrase:
    """One stock phrase in all its forms."""

    def __init__(self, entry: str, gap: str) -> None:
        slots = [(_PRONOUNS.get(slot, slot).rstrip("?").split("/"), slot.endswith("?")) for slot in entry.split()]
        self.needs = [forms for forms, optional in slots if not optional]
        self.name = gap.join(forms[0] for forms in self.needs)
        # Chinese has no gaps, but may have a comma between slots.
        between = gap or r"\|?"
        first, *rest = (f"(?:{between}(?:{'|'.join(forms)})){'?' * optional}" for forms, optional in slots)
        self.pattern = (first if gap else first.replace(between, "")) + "".join(rest) + f"(?={gap})"


_STOCK = {
    "en": [_Phrase(entry, " ") for entry in _ENGLISH.split(";")],
    "zh": [_Phrase(entry, "") for entry in _CHINESE.split(";")],
}


def stock_uses(clauses: str, folded: str, vocabulary: Container[str], code: str) -> list[tuple[str, str]]:
    """Each use of a stock phrase, as its name and its wording. Words that two phrases share count once."""
    found = sorted(
        (match.start(), match.end(), phrase.name)
        for phrase in _STOCK.get(code, ())
        # A hundred searches of the whole text would take longer than all the other measures.
        if all(any(map(vocabulary.__contains__, forms)) for forms in phrase.needs)
        for match in re.finditer(phrase.pattern, folded)
    )
    uses, reached = [], 0
    for start, end, name in found:
        if start >= reached:
            uses.append((name, clauses[start:end].strip().replace("|", "，")))
        reached = max(reached, end)
    return uses


_EMPTY_ENGLISH = """
a about after again against all along also am an and another any anything are around as at away back be because been
before behind being between both but by came can can't come could couldn't did didn't do does doesn't don't down each
else enough even ever every first for from get go going gone good got had hadn't half has have he he'd he's her here
herself him himself his how i i'd i'll i'm i've if in into is isn't it it's its just knew know last let like little long
made make many may me might more most much must my myself never next no nor not nothing now of off on once one only or
other our out over own put said same say says see she she'd she's should so some something still such take tell than
that that's the their them then there there's these they thing things think this those though three through till time to
told too took toward towards two under until up upon us very want was wasn't way we well went were what when where which
while who why will with without won't would wouldn't yes yet you you'd you'll you're you've your
"""
EMPTY_WORDS = frozenset(_EMPTY_ENGLISH.split())
EMPTY_CHARACTERS = frozenset("的了着过是在有不没也都就还又才这那个些么什我你他她它们一和与把被给对到来去上下里说道")


def _kinds(kinds: dict[str, tuple[str, str]]) -> dict[str, dict[str, re.Pattern[str]]]:
    return {
        "en": {kind: re.compile(rf"\b(?:{english})\b", re.IGNORECASE) for kind, (english, _) in kinds.items()},
        "zh": {kind: re.compile(chinese) for kind, (_, chinese) in kinds.items()},
    }


OPENINGS = _kinds(
    {
        "with the weather": (
            r"(?:rain|snow|drizzl)(?:e|ed|ing)?|winds?|fog|mist|storm|thunder|frost|sleet|clouds?|sky|sun(?:light)?",
            r"[雨雪雾]|[寒冷北秋夜狂微大]风|风[声吹从]|阳光|月[光色]|乌云|天空",
        ),
        "with someone waking": (r"a?woke|a?wakes?|waking|opened \w+ eyes", r"醒[来了时过]|[惊吵]醒|睁开"),
        "with the time of day": (
            r"dawn|daybreak|sunrise|morning|noon|afternoon|dusk|sunset|twilight|evening|midnight|o'clock|night fell",
            r"[清凌早]晨|黎明|拂晓|天[刚还蒙未没]|[正中上下]午|午后|黄昏|傍晚|[深入半]夜|夜[色幕深]|[子寅卯辰午酉]时",
        ),
        "with a smell": (r"smell(?:ed|s)?|smelt|scent|stank|reek(?:ed|s)?", r"[气香霉腥]味|弥漫"),
    }
)
ENDINGS = _kinds(
    {
        "by foretelling": (
            r"(?:only|just) (?:the beginning|beginning|begun)|little did|was (?:coming|about to)|tomorrow|would soon"
            r"|would (?:never|ever) be|yet to come|(?:not|n't) (?:yet know|know (?:it )?yet)|whatever (?:came|lay)",
            r"刚刚开始|不知道的是|殊不知|即将|将[会要]|明[天日]|等待着|下[文回]分解|拉开了?[序帷]幕",
        ),
        "with someone falling asleep": (r"slept|asleep|closed \w+ eyes", r"睡[着去了]|入[睡眠]|[闭合]上了?眼"),
    }
)

_BE = "(?:is|was|are|were)"
_SOME = r"[^.,;:!?—–\n\"“”]{1,60}"
_REST = r"[^.,;:!?—–\n\"“”]{1,80}(?!\w)"
_VERB = rf"(?:{_BE}|had|has|did|would|could|went|came|said|kept|took|made|knew|felt|held|got|stood|sat|gave)(?:n't)?\b"
_SUBJECT = r"(?:i|you|he|she|it|we|they|there|that's|nobody|no one|then|still|now|when|if|what|and|not)\b"
_NO_CLAUSE = rf"(?!{_SUBJECT}|(?:[\w']+ ){{0,3}}{_VERB}|(?:(?:the|an?|his|her) )?+\w+ \w+ed\b)"
_AFTER_BE = r"(?:(?<=is)|(?<=was)|(?<=re))n't|(?:(?<=\bis )|(?<='s )|(?<=was )|(?<=[e']re )|(?<=\bare ))not"
_AUXILIARIES = ("do", "does", "did", "can", "could", "will", "would", "should", "might", "must", "has", "had")
_NO_AUXILIARY = "".join(rf"(?<!\b{verb} )" for verb in _AUXILIARIES)
_NOT = rf"(?:{_AFTER_BE}|{_NO_AUXILIARY}\bnot) (?!(?:only|just|merely|simply|yet|even|one|sure|\w+ing to)\b)"
_HAN, _HAN_REST = r"[^。！？；\n“”]{1,30}?", r"[^，。！？；\n“”]{1,20}"
CONTRASTS = {
    "en": re.compile(
        rf"\bnot {_SOME}[.,;] not {_SOME}[.,;—–] ?(?:but|just|only) {_REST}"
        rf"|(?<!there was )(?:{_AFTER_BE}) (?!(?:there|here|in|at|very|sure)\b){_SOME}(?: ?[—–] ?|[.,;:] )"
        rf"(?:it|he|she|they|this)(?: {_BE}|'s|'re) (?!(?:not|never|also|too|still|(?!some)\w+ing)\b){_REST}"
        rf"|\bnot because {_SOME},? but because {_REST}"
        rf"|(?<!there was ){_NOT}{_SOME}(?:,? but | ?— ?(?=\w)){_NO_CLAUSE}{_REST}"
    ),
    "zh": re.compile(
        rf"(?:(?<![是岂莫要若可])不是|并非|并不是|不再是){_HAN}(?:。?而是|[，。—][这那他她它]?是(?!不是)){_HAN_REST}"
        rf"|与其说{_HAN}不如说{_HAN_REST}"
    ),
}

TITLE_PATTERNS = {
    "en": {
        "have the form “The X of Y”": r"(?:the|an?) .+ of .+",
        "have the form “X and Y”": r".+ and .+",
        "start with a word in -ing": r"\w{3,}ing\b.*",
    },
    "zh": {"have the form “X的Y”": r".+[的之].+", "have four characters": r"\w{4}"},
}
