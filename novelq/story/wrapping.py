"""Taking off what a model wraps around its answer: thoughts, greetings, titles, fences and offers."""

import re

from novelq.story.measures import letters
from novelq.story.values import printable

_THOUGHT = "(?:think|thinking|reasoning)"
_PAIRED = re.compile(rf"<({_THOUGHT})>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_CLOSING = re.compile(rf"</{_THOUGHT}>", re.IGNORECASE)

_FENCED = re.compile(r"^```\w*\n(.*)\n```$", re.DOTALL | re.MULTILINE)
_MARKS = " \t*_#>[]()（）【】—–-"
_FRAME = re.compile(r"```\w*|</?(?:chapter|prose|draft|answer|text)>|[-*_=—\s]*", re.IGNORECASE)
_NUMBER = r"(?:\d+|[ivxlc]+\b|(?:(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|"
_NUMBER += r"\w+teen|\w+ty)\b(?:[- ](?:and )?)?)+)"
_NUMBERED = re.compile(
    rf"(?:chapter|kapitel|cap[ií]tulo|chapitre|capitolo|hoofdstuk)\s*{_NUMBER}\s*(?:[:.,—–-]+\s*|$|(?<=\d )|(?<=\d)$)"
    r"|第\s*[\d零〇一二两三四五六七八九十百千]+\s*[章回](?:[\s:：、.·—-]+|$)",
    re.IGNORECASE,
)
# A line is talk only if it both sounds like an assistant and speaks of the work, so a narrator may say "Here is".
_GREETING = re.compile(
    r"(?:sure|certainly|of course|absolutely|okay|ok|alright|understood|好的|当然|没问题|明白了?|收到)[\s,.!，。！、]*",
    re.IGNORECASE,
)
_PRESENTING = re.compile(
    r"(?:here(?:['’]s| is| are)|below is|the following is|i(?:['’]ve|['’]ll| have| will) (?:now )?(?:writ|draft)\w*)"
    r"(?: [\w'’-]+){0,5}? \W*(?:chapter|draft|prose|as requested|you (?:asked|requested))\b"
    r"|(?:以下|下面|这是|我[来将已]|现在|[为给][你您]).*(?:第.{1,8}章|本章|这一章|正文|章节|初稿|草稿)"
    r"|(?:以下|下面)是.*[:：]$",
    re.IGNORECASE,
)
_PARTING = re.compile(
    r"(?:would you like|do you want|want me to|(?:please |just )?let me know|if you(?:['’]d| would)? (?:like|want)"
    r"|feel free|happy to)"
    r".*\b(?:chapters?|draft|continue|keep going|revis\w+|adjust\w*|changes|change anything|edits|tweaks?|feedback)\b"
    r"|(?:shall|should) i (?:continue|proceed|go on|keep going|move on|write)(?:\?|.*\bchapter\b)"
    r"|i can (?:also )?(?:continue|revise|expand|adjust|write).*\b(?:chapter|if you)\b"
    r"|(?:i )?hope (?:this|you)\b.*\b(?:chapter|draft|helps|meets your)\b"
    r"|(?:word count|length)\s*:\W*(?:about|approx\w*)?\W*\d|(?:about |approx\w*\.? |~)?[\d,]+ words\W*$"
    r"|(?:end of chapter.{0,20}|to be continued\W*)$"
    r"|(?:如果|如需|如有|若需|需要我|是否|要不要|希望|请告诉我|[你您](?:想|希望|需要))"
    r".*(?:下一章|本章|这一章|续写|继续(?:写|创作|生成)|我继续|(?:修改|调整).*(?:告诉我|告知|吗))"
    r"|(?:本章完|第.{1,8}章\s*完|未完待续|待续)\W*$|(?:本章|全文|总)?(?:字数|共计?|约)\W*约?\s*\d+\s*字?\W*$",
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
    """The text with one blank line between paragraphs. Where it has none, each line is a paragraph."""
    joined = "\n".join(line.strip() for line in printable("\n".join(text.splitlines())).split("\n")).strip()
    return re.sub(r"\n{2,}" if "\n\n" in joined else r"\n", "\n\n", joined)


def bare_prose(reply: str, title: str) -> str:
    reply = without_thoughts(reply)
    fenced = _FENCED.search(reply)
    if fenced and len(fenced[1]) * 2 > len(reply) and len(reply) - len(fenced[1]) < 2 * _LONGEST_TALK:
        reply = fenced[1]
    lines = [line.strip() for line in reply.splitlines()]
    start, end = 0, len(lines)
    while start < end and _is_preamble(lines[start], title):
        start += 1
    while start < end and _is_postscript(lines[end - 1]):
        end -= 1
    return paragraphs("\n".join(lines[start:end]))


def _is_preamble(line: str, title: str) -> bool:
    if _FRAME.fullmatch(line) or line.startswith("#"):
        return True
    words = line.strip(_MARKS)
    if len(words) > _LONGEST_TALK:
        return False
    if (numbered := _NUMBERED.match(words)) and not words[numbered.end() :].endswith((".", "。")):
        return True
    if letters(re.sub(r"(?i)^(?:title|标题)[:：]", "", bare_title(words))) == letters(title):
        return True
    greeting = _GREETING.match(words)
    rest = words[greeting.end() :] if greeting else words
    return bool(_PRESENTING.match(rest)) or (not rest and words.endswith(("!", "！")))


def _is_postscript(line: str) -> bool:
    return bool(_FRAME.fullmatch(line) or (len(line) <= _LONGEST_TALK and _PARTING.match(line.strip(_MARKS))))
