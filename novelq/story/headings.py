"""The lines that open a chapter or a volume, in a manuscript or in an author's outline."""

import re
from typing import Literal, NamedTuple

from novelq.story.numerals import CHINESE_NUMBER, WESTERN_NUMBER, number_of

Kind = Literal["chapter", "volume", "bare", "named", "contents", "plain"]

_DRESSING = re.compile(r"[\s#*_=~+\-–—•·☆★◆◇■□●○、【\[（(《<]*(?:正文\s*)?")
_TAIL = " \t\u3000\xa0#*_=~-☆★◆◇■□●○"
_GAP = re.compile(r"[*_】\]）)》>]*([\s:：.．、,，|\-–—·]*)(?:[*_]+\s+)?")
_ZH, _WEST = rf"\s*(?P<number>{CHINESE_NUMBER})\s*", rf"\.?\s*(?P<number>{WESTERN_NUMBER})"
_FORMS: list[tuple[Kind, str]] = [
    (
        "chapter",
        rf"第{_ZH}(?:章?\s*[-–—~～至到]\s*第?\s*(?P<last>{CHINESE_NUMBER})\s*)?(?P<unit>[章回节節话話集])(?!合)",
    ),
    (
        "chapter",
        rf"(?:chapters?|chap\b|chs?(?![a-z])|kapitel|chapitre|cap[ií]tulo|capitolo|hoofdstuk|episode)(?![a-z]){_WEST}"
        r"(?:(?:[-–~]| to | & | [-–] (?=\d+ ?[:)]))(?P<last>\d{1,5})\b)?",
    ),
    ("volume", rf"第{_ZH}[卷部篇](?!分)"),
    ("volume", rf"卷之?{_ZH}"),
    ("volume", rf"(?:volume|vol\b|book|part|teil|tome|livre|libro|parte|deel)(?![a-z]){_WEST}"),
    ("contents", r"(?:(?:table of )?contents|(?:list of )?illustrations|目\s*[录錄])\W*$"),
    (
        "named",
        r"(?:prolog(?:ue)?|epilog(?:ue)?|preface|foreword|introduction|prelude|interlude|afterword|conclusion|dedication"
        r"|楔\s*子|序[章言幕曲]?|引\s*[子言]|前\s*言|尾\s*[声聲]|[后後]\s*[记記]|番外\S{0,3}|终章|(?:内容|作品)?简介)(?!\w)",
    ),
    (
        "named",
        r"(?:acknowledge?ments?|copyright|title page|epigraph|about the author|author['’]s note"
        r"|版[权權]信息|作者简介)\W*$",
    ),
    ("bare", rf"(?P<number>{WESTERN_NUMBER})(?=$|[\s.．、:：)）】\]*])"),
    ("bare", rf"(?P<number>{CHINESE_NUMBER})(?=$|[\s.．、:：)）】\]*])"),
]
_PATTERNS = [(kind, re.compile(form, re.IGNORECASE)) for kind, form in _FORMS]
_ENDS_SENTENCE = re.compile(r"[.。；;，,:：][\"'’”」』*_]*$")


class Heading(NamedTuple):
    kind: Kind
    number: int
    last: int  # of a range of chapters
    rest: str  # of the line
    level: int  # in Markdown, or 0
    unit: str = ""  # such as 章 or 节
    runs_on: bool = False  # nothing sets the rest off from the number, so the line may be a mere sentence


def heading_of(line: str) -> Heading | None:
    line = line.strip()
    level = len(line) - len(line.lstrip("#"))
    start = _DRESSING.match(line)
    words = line[start.end() if start else 0 :].rstrip(_TAIL)
    for kind, pattern in _PATTERNS:
        if (match := pattern.match(words)) and (gap := _GAP.match(words, match.end())):
            found, rest = match.groupdict(), words[gap.end() :]
            number = number_of(found.get("number") or "0")
            runs_on = bool(rest) and (gap[1].strip() in ("", ",", "，")) and (rest[0].islower() or gap[1] in ",，")
            if rest[-1:] in ("】", "]") and not re.search(r"[【\[]", rest):
                rest = rest[:-1]
            last = max(number, number_of(found.get("last") or "0"))
            return Heading(
                kind, number, last, rest if number else rest or words, level, found.get("unit") or "", runs_on
            )
    return Heading("plain", 0, 0, line.strip(_TAIL), level) if level and words else None


def is_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text))
