"""What code can enforce of an author's plain words: the words that they ban, and the length that they ask for."""

import re
import unicodedata
from collections.abc import Iterator

from novelq.story.numerals import CHINESE_NUMBER, chinese_number

_LABEL = re.compile(
    r"(?:(?:banned|forbidden|prohibited) (?:words?|phrases?|terms)(?: (?:and|&|or) \w+)?(?: list)?|banned"
    r"|(?:words|phrases)(?: and \w+)? (?:to avoid|not to use|never to use)"
    r"|(?:禁用|禁止|违禁|屏蔽|禁止使用的?|禁)词[语汇表]?)"
    r"[*_ ]*(?::[*_ ]*(.*))?",
    re.IGNORECASE,
)
_QUOTE = r"\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|`([^`]+)`|‘(.+?)’(?!\w)|(?<!\w)'(.+?)'(?!\w)"
_NEVER = re.compile(
    r"(?:(?:never|don['’]t|do not) (?:use|write)|avoid|(?:不要|禁止|不得|别)(?:使?用|出现))"
    r"(?: the)?(?: (?:word|phrase)s?)?:?(.*)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*+](?= )|[-•·]|\d+[.)、])\s*(?=[^\s-])")
_REMARK = re.compile(r"(?<=\S)(?: ?\(.*?\)|(?: [-–—] |: ).*)")
_LONGEST_BAN = 60  # characters. Anything longer is a rule for the editor.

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
        r"(?:每一?章节?|单章|章节(?=字数|长度))(?:字数|长度|篇幅|正文)?[:\s]*(?:要|应|需|控制在|保持在?|在|为|写)?"
        rf"(?:(?P<most>不超过|最多)|(?P<least>不少于|至少)|大?约|大概)?\s*(?P<low>{CHINESE_NUMBER})"
        rf"(?:字?\s*[-–—~到至]\s*(?P<high>{CHINESE_NUMBER}))?\s*(?:个?字|$)",
    )
]


def banned_in(rules: str) -> list[str]:
    """Those under a heading such as "Banned words", after such a label, or quoted in a bare "Never use …"."""
    banned: list[str] = []
    listing = bulleted = False
    for line in filter(None, (line.strip() for line in rules.splitlines())):
        line = unicodedata.normalize("NFKC", line).replace("...", "…")
        bullet = _BULLET.match(line)
        words = line[bullet.end() :] if bullet else line
        if label := _LABEL.fullmatch(words.lstrip("#*_ ").rstrip("# ")):
            banned += _items(label[1] or "")
            listing, bulleted = not label[1], False
        elif line.startswith("#") or (bulleted and not bullet):
            listing = bulleted = False
        elif listing and not words.endswith(":") and not re.fullmatch(r"[-=]{3,}|```\w*", words):
            banned += _items(words)
            bulleted = bool(bullet)
        if (never := _NEVER.fullmatch(words)) and not re.sub(rf"{_QUOTE}|\b(?:or|and|nor)\b|[和或\W]", "", never[1]):
            banned += _items(never[1])
    return list(dict.fromkeys(banned))


def _items(line: str) -> Iterator[str]:
    line = _REMARK.sub("", line)
    items = ["".join(groups) for groups in re.findall(_QUOTE, line)] or re.split(r"[,;、|]", line)
    for item in items:
        item = re.sub(r"^([*_]+)(.+)\1$", r"\2", item.strip().rstrip(".。,")).strip()
        if 0 < len(item) <= _LONGEST_BAN:
            yield item


def length_in(text: str) -> int | None:
    """The length of a chapter, as the text last gives it. Of a range it is the middle, and of a limit, just inside."""
    text = re.sub(r"(?<=\d),(?=\d{3})|[*_]", "", unicodedata.normalize("NFKC", text))
    found = max((match for pattern in _LENGTHS for match in pattern.finditer(text)), key=re.Match.end, default=None)
    if not found:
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
