"""The words that an author bans, read from their plain words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from novelq.story.language import HAN

_LABEL = re.compile(
    r"(?:(?:list of )?(?:banned|forbidden|prohibited) (?:words?|phrases?|terms)(?: (?:and|&|or) \w+)?(?: list)?|banned"
    r"|(?:words|phrases)(?: and \w+)? (?:to avoid|not to use|never to use)"
    r"|(?:禁用|禁止|违禁|屏蔽|禁止使用的?|禁)词[语汇表]?(?:列表|清单)?)"
    r"(?: ?\(.*?\))?[*_ 】\]]*(?::[*_ ]*(.*))?",
    re.IGNORECASE,
)
_DRESSING = re.compile(r"^[#*_ 【\[]*(?:[\d一二三四五六七八九十]+[.)、] ?)?|[# ]+$")
_QUOTE = r"\"([^\"]+)\"|“([^”]+)”|「([^」]+)」|`([^`]+)`|‘(.+?)’(?!\w)|(?<!\w)'(.+?)'(?!\w)"
_NEVER = re.compile(
    r"(?:(?:never|don['’]t|do not) (?:use|write)|avoid|(?:不要|禁止|不得|别)(?:使?用|出现))"
    r"(?: the)?(?: (?:word|phrase)s?)?:?(.*)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[-*+](?= )|[-•·]|\d+[.)、])\s*(?=[^\s-])")
_REMARK = re.compile(
    r"(?<=\S)(?: ?\(.*?\)|(?: [-–—] |: | ?(?:-+>|=>|→)|[,;.]? (?:use|say|prefer|try) |,?(?:改|换)[用成为]).*)"
)
_BETWEEN = re.compile(rf"[,;、/](?: (?:and|or) )?|(?<=[{HAN}]) (?=[{HAN}])")
_RULED = re.compile(r"[-=|: ]{3,}|```\w*")
_NOTHING = ("none", "n/a", "无", "暂无")
_LONGEST_BAN = 60  # characters. Anything longer is a rule for the editor.


def banned_in(rules: str) -> list[str]:
    """Those under a heading such as "Banned words", after such a label, or quoted in a bare "Never use …"."""
    banned: list[str] = []
    lines = unicodedata.normalize("NFKC", rules).replace("...", "…").splitlines()
    for index, line in enumerate(map(str.strip, lines)):
        words = _unbulleted(line)
        if label := _LABEL.fullmatch(_DRESSING.sub("", words)):
            listed = [label[1]] if label[1] else _listed(lines[index + 1 :], _level(line))
            banned += [item for row in listed for item in _items(row)]
        for sentence in re.split(r"(?<=[.。])\s*(?=[^\W\d])", words):
            never = _NEVER.fullmatch(sentence)
            if never and not re.sub(rf"{_QUOTE}|\b(?:or|and|nor)\b|[和或等\W]", "", never[1]):
                banned += _items(never[1])
    return list(dict.fromkeys(banned))


def _listed(lines: Sequence[str], level: int) -> Iterator[str]:
    """A list ends at the next heading of its own rank, and where its form changes."""
    form, after_gap = "", False
    for line, following in zip(map(str.strip, lines), [*lines[1:], ""], strict=False):
        own = "bullets" if _BULLET.match(line) else "table" if line.startswith("|") else "plain"
        if not line or _RULED.fullmatch(line):
            after_gap = not line
        elif level and _level(line) > level:
            form = ""
        elif _level(line) or (form and (own != form or line.endswith(":") or (own == "plain" and after_gap))):
            return
        elif not line.endswith(":"):
            form, after_gap = own, False
            if own != "table":
                yield _unbulleted(line)
            elif not _RULED.fullmatch(following.strip()):
                yield line.split("|")[1]


def _level(line: str) -> int:
    return len(line) - len(line.lstrip("#"))


def _unbulleted(line: str) -> str:
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _items(line: str) -> Iterator[str]:
    line = _REMARK.sub("", line.strip())
    items = ["".join(groups) for groups in re.findall(_QUOTE, line)] or _BETWEEN.split(line)
    for item in items if line.strip(". 。").lower() not in _NOTHING else ():
        item = re.sub(r"^([*_]+)(.+)\1$|(?<=..)等+$", r"\2", item.strip().rstrip(".。,")).strip()
        if 0 < len(item) <= _LONGEST_BAN and item != "etc":
            yield item
