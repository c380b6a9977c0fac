"""Numbers as people write them."""

import re
import unicodedata

_SMALL = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
_WORD = rf"(?:{_SMALL}|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
ENGLISH_NUMBER = rf"{_WORD}(?:[- ](?:and )?{_WORD})*"
CHINESE_NUMBER = r"[\d零〇一二两三四五六七八九十百千万壹贰叁肆伍陆柒捌玖拾佰仟廿卅]+"
ROMAN_NUMBER = r"(?=[clxvi])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})\b"
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
WESTERN_NUMBER = rf"\d{{1,5}}|{ENGLISH_NUMBER}|(?:the )?(?:{_ORDINALS})\b|{ROMAN_NUMBER}"
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_ENGLISH = {
    word: value
    for words, values in (
        (_SMALL, (*range(1, 13), 100, 1000)),
        (_ORDINALS, range(1, 13)),
        ("thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen", range(13, 20)),
        ("twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety", range(20, 100, 10)),
    )
    for word, value in zip(words.split("|"), values, strict=True)
}


def number_of(text: str) -> int:
    """A heading's number, in any of those forms."""
    text = text.lower()
    if re.fullmatch(CHINESE_NUMBER, text):
        return chinese_number(text.replace("廿", "二十").replace("卅", "三十"), spoken=False)
    if re.fullmatch(ROMAN_NUMBER, text):
        values = [_ROMAN[mark] for mark in text]
        return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
    total = 0
    for value in (_ENGLISH.get(word, 0) for word in re.split("[- ]", text)):
        total = (total or 1) * value if value >= 100 else total + value
    return total


def chinese_number(text: str, *, spoken: bool = True) -> int:
    """Reads 2500, 二五〇〇, 两千五百 and 两千五 alike. Unless it is `spoken`, 一百一 is 101, as in old headings."""
    total = digits = 0
    unit = 1
    for mark in text:
        value = 2 if mark == "两" else int(unicodedata.numeric(mark))
        if value < 10:
            digits, unit = digits * 10 + value, unit if value else 1
        else:
            total, digits, unit = (
                (total + digits) * value if value == 10_000 else total + (digits or 1) * value,
                0,
                value,
            )
    return total + digits * (unit // 10 if spoken and digits < 10 < unit else 1)
