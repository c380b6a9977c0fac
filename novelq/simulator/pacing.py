"""When each piece of a reply is due, in seconds after the request arrived."""

import math

from novelq.story.measures import tokens

_FIRST_TOKEN_SECONDS = 1
_TOKENS_A_SECOND = 60
_MOST_PIECES_A_SECOND = 20
_MOST_UNPACED_PIECES = 6
_UNPACED_PIECE_TOKENS = 50


def first_token(pace: float) -> float:
    return _FIRST_TOKEN_SECONDS / pace if pace else 0


def schedule(text: str, pace: float) -> list[tuple[float, str]]:
    """The pieces of the text, each due when its last token would have been written."""
    if not text:
        return []
    size = tokens(text)
    if pace:
        duration = size / _TOKENS_A_SECOND / pace
        count = max(1, min(size, int(duration * _MOST_PIECES_A_SECOND)))
    else:
        duration = 0
        count = min(_MOST_UNPACED_PIECES, math.ceil(size / _UNPACED_PIECE_TOKENS))
    return [
        (first_token(pace) + duration * end / count, text[len(text) * (end - 1) // count : len(text) * end // count])
        for end in range(1, count + 1)
    ]
