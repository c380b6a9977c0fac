"""Going on with prose that was cut short."""

import re
from itertools import accumulate

from novelq.story.measures import is_spaced, letters, tokens

SCENE_BREAK = "* * *"
_SENTENCE = re.compile(r"[^.!?。！？\n]*(?:[.!?。！？]+[\"'’”」』*]*|$)\s*", re.MULTILINE)
_DISTINCT = 6  # tokens. A shorter line, such as "Yes.", may well be said twice.


def whole_paragraphs(text: str) -> str:
    """The text without the paragraph that was being written."""
    return text.rpartition("\n\n" if is_spaced(text) else "\n")[0]


def join(begun: str, more: str) -> str:
    """What `more` adds, after `begun`. A model that is asked to go on often starts by saying the end again."""
    said = letters(begun)
    sentences = _SENTENCE.findall(more)
    repeated = 0
    for count, start in enumerate(accumulate(map(letters, sentences)), 1):
        if start not in said:
            break
        if start and letters(sentences[count - 1]) and _is_repeat(start, begun, said):
            repeated = count
    rest = "".join(sentences[repeated:]).strip()
    return f"{begun}\n\n{rest}" if rest else begun


def _is_repeat(start: str, begun: str, said: str) -> bool:
    if tokens(start) >= 4 * _DISTINCT:
        return True
    return said.endswith(start) and (tokens(start) >= _DISTINCT or start == letters(begun.rpartition("\n")[2]))
