"""Going on with prose that was cut short."""

from itertools import accumulate

from novelq.story.measures import SENTENCE, is_spaced, letters, tokens

SCENE_BREAK = "* * *"
_DISTINCT = 6  # tokens. A shorter line, such as "Yes.", may well be said twice.


def whole_paragraphs(text: str) -> str:
    """The text without the paragraph that was being written."""
    return text.rpartition("\n\n" if is_spaced(text) else "\n")[0]


def join(begun: str, more: str) -> str:
    """What `more` adds, after `begun`. A model that is asked to go on often starts by saying the end again."""
    said = letters(begun)
    sentences = SENTENCE.findall(more)
    repeated = 0
    for count, start in enumerate(accumulate(sentences), 1):
        if letters(start) not in said:
            break
        if letters(sentences[count - 1]) and _is_repeat(start, begun, said):
            repeated = count
    rest = "".join(sentences[repeated:]).strip()
    return f"{begun}\n\n{rest}" if rest else begun


def _is_repeat(start: str, begun: str, said: str) -> bool:
    """Only the end said again, or the beginning, is a repeat. A passage from the middle is being quoted."""
    if tokens(letters(start)) >= _DISTINCT:
        return said.endswith(letters(start)) or said.startswith(letters(start))
    return f"\n\n{begun}".endswith(f"\n\n{start.strip()}")
