"""Faults that code can find in a chapter's words alone."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from novelq.story.editing import Finding
from novelq.story.language import HAN
from novelq.story.measures import clip, letters, passage_pattern, sentences, tokens
from novelq.story.numerals import CHINESE_NUMBER, ENGLISH_NUMBER

_CHAPTER_TALK = re.compile(
    rf"\bchapters? (?:\d+|{ENGLISH_NUMBER})\b|\b(?:kapitel|cap[ií]tulo|chapitre|capitolo|hoofdstuk) \d+"
    rf"|第\s*{CHINESE_NUMBER}\s*章",
    re.IGNORECASE,
)
_LOOSE_TALK = re.compile(
    r"\b(?:previous|last|next|earlier) chapter\b(?! of)|\b(?:plot (?:thread|point)|(?:story|character|narrative) arc"
    r"|story beat|inciting incident|foreshadowing|cliffhanger|the protagonist)s?\b"
    r"|[上下前]一章|本章(?!程)|前文|故事大纲|剧情线|情节点|[男女]主角",
    re.IGNORECASE,
)
_JARGON = re.compile(
    r"\bPOV character\b|\bv\d+a\d+\b|\b(?:as (?:per |in )?the outline|as outlined in the plan)\b"
    r"|^\W*(?:scene \d+|goal|obstacle|turn|subtext|hook|场景\s*[\d一二三四五]+|钩子|潜台词)\W?[:：]"
    r"|章末钩子|本章(?:目标|大纲)",
    re.IGNORECASE,
)
# Whatever those three match has one of these. They take several times as long to look for.
_HINT = re.compile(
    r"[ck]h?ap[tií]|hoofd|plot | arc|y beat|incit|foresh|cliffh|protag|pov |v\d|outline|[:：章文纲线点角]"
)
_READING = re.compile(
    r"\b(?:book|page|read(?:ing|s)?|wr[io]te|writing|manuscript|novel|manual|verse|bible|gospel|code|statute|bankrupt\w*"
    r"|fil(?:ed?|ing)|draft|text\w*|diary|journal|closed?|open(?:ed)?)s?\b|chapter (?:\w+ of|7|11|13)\b"
    r"|[功法诀谱《书经典律页读念背翻写稿]",
    re.IGNORECASE,
)
_SPACED = re.compile(rf"[^\W_{HAN}]")
_INFLECTED = 5  # letters. A shorter word's endings make other words: even, evening.
ECHO, _COPY = 40, 150  # tokens that another chapter has too: worth a doubt, and past any
_QUOTE_TOKENS = 60
_MOST = 8  # findings of one kind


class Slip(NamedTuple):
    finding: Finding
    certain: bool  # or else the story could mean it


def slips_in(text: str, banned: Sequence[str]) -> list[Slip]:
    return [*_banned(text, banned), *list(_scaffolding(text))[:_MOST]]


def banned_pattern(word: str) -> re.Pattern[str]:
    """A whole word or phrase in any case, with its regular endings. A star at its end stands for any ending."""
    stem = word.rstrip("*") or word
    body = passage_pattern(stem)
    if stem != word:
        body += r"\w*"
    elif stem.isascii() and stem.isalpha() and len(stem) >= _INFLECTED:
        endings = {"e": "(?:e[sd]?|ing)", "y": "(?:y(?:s|ed|ing)?|ie[sd])"}
        last = stem[-1].lower()
        body = body[:-1] + endings.get(last, f"{last}(?:e?s|{last}?(?:ed|ing))?")
    before, after = (bool(_SPACED.match(edge)) for edge in (stem[0], stem[-1]))
    return re.compile(rf"(?<!{_SPACED.pattern})" * before + body + rf"(?!{_SPACED.pattern})" * after, re.IGNORECASE)


def repeat_of(text: str, earlier: str, chapter: int) -> Slip | None:
    """The longest run of sentences that the two share, if it is more than a refrain."""
    own = sentences(text)
    ours, theirs = [letters(sentence) for sentence in own], [letters(sentence) for sentence in sentences(earlier)]
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    run = max((own[block.a : block.a + block.size] for block in blocks), key=lambda run: sum(map(tokens, run)))
    if (size := sum(map(tokens, run))) < ECHO:
        return None
    finding = Finding(
        kind="broken_rule",
        quote=clip(run[0], _QUOTE_TOKENS),
        problem=f"From here, {len(run)} sentence(s) repeat chapter {chapter} word for word.",
        fix="Cut the passage, or write what is new about this moment.",
    )
    return Slip(finding, certain=size >= _COPY)


def _banned(text: str, banned: Sequence[str]) -> Iterator[Slip]:
    for word in banned:
        if found := list(banned_pattern(word).finditer(text)):
            start = max(text.rfind("\n", 0, found[0].start()) + 1, found[0].start() - 40)
            finding = Finding(
                kind="broken_rule",
                quote=text[start : found[0].end() + 40].partition("\n")[0],
                problem=f"The author has banned “{word}”, and it occurs {len(found)} time(s).",
                fix="Recast every sentence that has it. Don't just put in its nearest synonym.",
            )
            yield Slip(finding, certain=True)


def _scaffolding(text: str) -> Iterator[Slip]:
    for paragraph in text.split("\n\n"):
        if not _HINT.search(paragraph.lower()):
            continue
        for sentence in sentences(paragraph):
            jargon, talk = _JARGON.search(sentence), _CHAPTER_TALK.search(sentence)
            if found := jargon or talk or _LOOSE_TALK.search(sentence):
                finding = Finding(
                    kind="broken_rule",
                    quote=clip(sentence, _QUOTE_TOKENS),
                    problem=f"“{found[0]}” speaks of the book or its plans, which nobody in the story knows of.",
                    fix="Name the time, place or event as the character would, or cut it.",
                )
                yield Slip(finding, certain=bool(jargon or (talk and not _READING.search(sentence))))
