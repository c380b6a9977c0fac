"""What the author's own edits can teach the writer: a few passages, before and after."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import islice

from novelq.store.contents import Contents
from novelq.store.records import Checkpoint
from novelq.store.version import Version
from novelq.story.measures import letters, sentences, tokens
from novelq.story.shape import chapter_of
from novelq.story.subjects import by_turns

_EDITS = 4  # the latest
_PAIRS = 6
_LONGEST = 120  # tokens. A longer change is a new passage, and no lesson in how to write one.


def lessons(contents: Contents, chapter: int) -> Iterator[tuple[str, str]]:
    earlier = (edit for edit in reversed(contents.history.rewrites.edits) if (chapter_of(edit.scope) or 0) < chapter)
    made = islice((edit for edit in earlier if not edit.basis), _EDITS)  # one with a basis restores an old version
    return islice(by_turns(contents.remembered(edit.key, partial(_pairs, contents, edit)) for edit in made), _PAIRS)


def _pairs(contents: Contents, edit: Checkpoint) -> list[tuple[str, str]]:
    before = contents.committed_at(chapter_of(edit.scope) or 0, edit.seq)
    was, now = sentences(before.text if before else ""), sentences(Version(contents.artifacts, edit, None).text)
    changes = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    pairs = [(" ".join(was[a:b]), " ".join(now[c:d])) for how, a, b, c, d in changes if how in ("replace", "delete")]
    return [pair for pair in pairs if max(map(tokens, pair)) <= _LONGEST and letters(pair[0]) != letters(pair[1])]
