"""Numbers as people write them."""

import unicodedata

_SMALL = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand"
_WORD = rf"(?:{_SMALL}|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
ENGLISH_NUMBER = rf"{_WORD}(?:[- ](?:and )?{_WORD})*"
CHINESE_NUMBER = r"[\d零〇一二两三四五六七八九十百千万]+"


def chinese_number(text: str) -> int:
    """Reads 2500, 二五〇〇, 两千五百, 2千5 and 两千五 alike."""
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
    return total + digits * (unit // 10 if digits < 10 < unit else 1)
