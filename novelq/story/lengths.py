"""The length of a chapter, read from an author's plain words."""

import re
import unicodedata

from novelq.story.numerals import CHINESE_NUMBER, chinese_number

_CLAUSE = re.compile(r"[.;!?](?= |$)|[。\n]", re.MULTILINE)
# What may stand in a sentence before a length. Anything else, such as "flashbacks", makes it the length of that.
_PREAMBLE = re.compile(
    r"(?:[\W\d]|\b(?:please|from|now|on|keep|make|write|aim|for|at|target|use|go|with|in|i|we|d|want|like|would|prefer"
    r"|each|every|all|the|a|an|of|my|be|should|must|length|average|book|novel|story|serial|short(?:er)?|long(?:er)?"
    r"|chapters?|remaining|future|rest|has|have|is|and|but|to|it|them|so)\b|[请从现在起开始以后今之我希望要求把将让全书本正文字数篇幅平均共约"
    r"般章节零一二两三四五六七八九十百千万])*+",
    re.IGNORECASE,
)

_N = r"\d[\d,]*(?:\.\d)?k?"
_SIZE = (
    r"(?:(?P<most>at most|under|no (?:more|longer) than|up to)|(?P<least>at least|over|no (?:less|fewer) than)"
    rf"|about|around|roughly|approx\w*\.?|between|~)? ?\b(?P<low>{_N})(?: ?(?:[-–~]|to|and) ?(?P<high>{_N}))?"
)
_LENGTHS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"\bchapters?(?: length)?(?::| of| are| is| at| to| (?:should |must |will )?(?:be|runs?(?: to)?|ha(?:ve|s)))?"
        rf" {_SIZE} words(?! (?:in all|in total|total|altogether|or so in all))",
        rf"{_SIZE}(?: words? (?:per|an?|each|for each|in each) chapter|[- ]word chapters| ?words/chapter)",
        rf"^\W*(?:(?:chapter )?length|words per chapter)\W*?:?\s+{_SIZE}(?: words)?\W*$",
        r"(?:每一?章节?|单章|章节(?=字数|长度))(?:字数|长度|篇幅|正文)?[:\s]*(?:要|应|需|控制在|保持在?|在|为|写|改[成为])?"
        rf"(?:(?P<most>不超过|最多)|(?P<least>不少于|至少)|大?约|大概)?\s*(?P<low>{CHINESE_NUMBER})"
        rf"(?:字?\s*[-–—~到至]\s*(?P<high>{CHINESE_NUMBER}))?\s*(?:个?字|$)",
    )
]


def length_in(text: str) -> int | None:
    """The length of a chapter, as the text last gives it. Of a range it is the middle, and of a limit, just inside."""
    text = re.sub(r"(?<=\d),(?=\d{3})|[*_]", "", unicodedata.normalize("NFKC", text))
    text = re.sub(r"([一二两三四五六七八])([二两三四五六七八九]千)", r"\1千到\2", text)
    matches = (
        match
        for clause in _CLAUSE.split(text)
        for pattern in _LENGTHS
        for match in pattern.finditer(clause)
        if _PREAMBLE.fullmatch(clause[: match.start()].rpartition(",")[2][-80:])
    )
    if not (found := next(reversed(list(matches)), None)):
        return None
    high = _number(found["high"] or found["low"])
    low = _number(found["low"])
    low *= 1000 if low * 100 < high else 1  # 2-3k
    return round((low + high) / 2 * (0.85 if found["most"] else 1.15 if found["least"] else 1))


def _number(text: str) -> float:
    if not text.isascii():
        return chinese_number(text)
    digits = text.lower().replace(",", "")
    return float(digits.removesuffix("k")) * (1000 if digits.endswith("k") else 1)
