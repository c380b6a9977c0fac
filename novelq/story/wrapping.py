"""Taking off what a model wraps around its answer: thoughts, greetings, titles, fences and offers."""

import re

from novelq.story.measures import is_spaced, letters
from novelq.story.numerals import CHINESE_NUMBER, ENGLISH_NUMBER
from novelq.story.values import printable

_THOUGHT = "(?:think|thinking|reasoning)"
_PAIRED = re.compile(rf"<({_THOUGHT})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_CLOSING = re.compile(rf"</{_THOUGHT}>", re.IGNORECASE)

_TAGGED = re.compile(r"<prose>(.*?)(?:</prose>|\Z)", re.DOTALL)
_FENCED = re.compile(r"^```\w*\n(.*)\n```$", re.DOTALL | re.MULTILINE)
_LIST_ITEM = re.compile(r"(?:[-*•]|\d+[.)、])\s*\w|$")
_PARAGRAPH_END = re.compile(r"(?<=[.!?…。！？'\"’”」』*])\n(?!\n)")
_MARKS = " \t*_#>[]()（）【】—–-"
_FRAME = re.compile(r"```\w*|</?(?:chapter|prose|draft|answer|text)>|[-*_=—\s]*", re.IGNORECASE)
_NUMBER = rf"(?:\d+|[ivxlc]+\b|{ENGLISH_NUMBER})"
_NUMBERED = re.compile(
    rf"(?:chapter|kapitel|cap[ií]tulo|chapitre|capitolo|hoofdstuk)\s*{_NUMBER}\s*(?:[:.,—–-]+\s*|$|(?<=\d )|(?<=\d)$)"
    rf"|第\s*{CHINESE_NUMBER}\s*[章回](?:[\s:：、.·—-]+|$)",
    re.IGNORECASE,
)
# A line is talk only if it both sounds like an assistant and speaks of the work, so a narrator may say "Here is".
_GREETING = re.compile(
    r"(?:sure|certainly|of course|absolutely|okay|ok|alright|understood|好的|当然|没问题|明白了?|收到)[\s,.!，。！、]*",
    re.IGNORECASE,
)
_PRESENTING = re.compile(
    r"(?:here(?:['’]s| is)|below is|the following is|i(?:['’]ve| have) (?:now )?(?:written|drafted))"
    r"(?: (?:the|a|my|your)(?: [\w'’-]+){0,3}?)? \W*"
    r"(?:chapter(?! and)|(?:draft|prose|text|story|continuation)"
    r"(?=:|\.$| (?:of|for) \W*chapter|,? (?:as|you) (?:ask|req)))"
    r"|here (?:you go|it is)[:!]$"
    r"|(?:以下|下面|这是|我[来将已]|[为给][你您])[^。！？]*(?:第.{1,8}章|本章)[^。！？]*[:：。]?$"
    r"|(?:以下|下面)是.*(?:正文|内容|初稿|续写)[:：。]$",
    re.IGNORECASE,
)
_PARTING = re.compile(
    r"(?:would you like|do you want|want me to|(?:please |just )?let me know|if you(?:['’]d| would)? (?:like|want)"
    r"|feel free)"
    r".*\b(?:chapters?|this draft|continue|revis\w+|adjust\w*|changes|change anything|edits|tweaks?|feedback)\b"
    r"|(?:shall|should) i (?:continue\?$|(?:continue|proceed|go on|move on|write).*\bchapter\b)"
    r"|i can (?:also )?(?:continue|revise|expand|adjust|write).*\bchapter\b"
    r"|(?:(?:i )?hope (?:this|you)\b|(?:author['’]s )?note:).*\b(?:chapter|this draft|helps|words|outline)\b"
    r"|(?:word count|length)\s*:\W*(?:about|approx\w*)?\W*\d|(?:about |approx\w*\.? |~)?[\d,]+ words\W*$"
    r"|(?:end of chapter.{0,20}|to be continued\W*)$"
    r"|(?:如果|如需|如有|若需|需要我|是否|要不要|希望|请告诉我|[你您](?:想|希望|需要)|(?:备?注|说明)[:：])"
    r".*(?:下一章|本章|这一章|(?<!继)续写|大纲|(?:需要|要)我继续|(?:修改|调整).*(?:告诉我|告知))"
    r"|需要我继续|(?:本章完|第.{1,8}章\s*完|未完待续|待续)\W*$|(?:本章|全文|总)?(?:字数|共计?|约)\W*约?\s*\d+\s*字?\W*$",
    re.IGNORECASE,
)
_LONGEST_TALK = 400


def without_thoughts(reply: str) -> str:
    """Thoughts come between tags, or after an opening tag that never closes, or before a lone closing one."""
    return _CLOSING.split(_PAIRED.sub("", reply))[-1]


def bare_title(title: str) -> str:
    """A title without the number or marks that a model put on it."""
    title = title.strip("#* ")
    numbered = _NUMBERED.match(title)
    return title[numbered.end() :].strip("#* ") or title if numbered else title


def paragraphs(text: str) -> str:
    """The text with one blank line between paragraphs. Single line breaks are verse only where they are the few."""
    text = "\n".join(printable(line).strip() for line in text.splitlines()).strip()
    text = re.sub(r"\n{2,}", "\n\n", text)
    if "\n\n" not in text:
        return text.replace("\n", "\n\n")
    return text if is_spaced(text) else _PARAGRAPH_END.sub("\n\n", text)


def bare_prose(reply: str, title: str) -> str:
    """Prose is asked for between tags. Not every model keeps to that, or keeps its remarks outside them."""
    reply = without_thoughts(reply)
    tagged = max(_TAGGED.findall(reply), key=len, default=None)
    reply = reply if tagged is None else tagged
    if len(fenced := max(_FENCED.findall(reply), key=len, default="")) * 2 > len(reply):
        reply = fenced
    lines = [line.strip() for line in reply.splitlines()]
    start, end = 0, len(lines)
    while start < end and _is_preamble(lines[start], title, tagged=tagged is not None):
        start += 1
    for index in range(end - 1, start - 1, -1):
        if _is_parting(lines[index]) or (index == end - 1 and _FRAME.fullmatch(lines[index])):
            end = index
        elif not _LIST_ITEM.match(lines[index]):  # an offer may be followed by its choices
            break
    return paragraphs("\n".join(lines[start:end]))


def is_all_there(reply: str, prose: str) -> bool:
    """Whether taking the wrapping off cost the reply none of its words, thoughts and tags aside."""
    return letters(re.sub(r"</?prose>", "", without_thoughts(reply))) in letters(prose)


def _is_preamble(line: str, title: str, *, tagged: bool) -> bool:
    if _FRAME.fullmatch(line) or line.startswith("#"):
        return True
    words = line.strip(_MARKS)
    if len(words) > _LONGEST_TALK:
        return False
    if numbered := _NUMBERED.match(words):
        return not (numbered[0][-2:-1].isdigit() and numbered[0].endswith(" ") and words.endswith("."))
    named = re.sub(r"(?i)^(?:title|标题)[:：]", "", words).strip(" \"'“”‘’《》")
    if named.casefold() == title.casefold():
        return True
    if greeting := _GREETING.match(words):
        rest = words[greeting.end() :]
        if not rest:  # between the tags, it is somebody's line
            return not tagged and words.endswith(("!", "！"))
        return any(map(_PRESENTING.match, re.split(r"(?<=[.!。！])\s*", rest)))
    return bool(_PRESENTING.match(words))


def _is_parting(line: str) -> bool:
    return len(line) <= _LONGEST_TALK and bool(_PARTING.match(line.strip(_MARKS)))
