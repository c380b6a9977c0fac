"""What lies on either side of a chapter: real text where it exists, and the outline where it doesn't yet."""

from dataclasses import dataclass

from novelq.store.contents import Contents
from novelq.story.measures import ending, opening
from novelq.story.plans import Entry

_ENDING_TOKENS = 1100  # about 800 words
_VOICE_TOKENS = 450


@dataclass(frozen=True, kw_only=True)
class Neighbours:
    previous: Entry | None
    ending: str | None
    mood: str | None
    following: Entry | None
    is_last: bool

    @classmethod
    def of(cls, contents: Contents, chapter: int) -> "Neighbours":
        before = contents.version(chapter - 1)
        return cls(
            previous=contents.entry(chapter - 1),
            ending=ending(before.text, _ENDING_TOKENS) if before else None,
            mood=before.facts.mood if before and before.read else None,
            following=contents.entry(chapter + 1),
            is_last=chapter == contents.chapters,
        )


def voice(contents: Contents) -> str | None:
    """A passage that stays the same for the whole book, so that the voice doesn't drift from copy to copy."""
    first = contents.version(1) if contents.committed else None
    return opening(first.text, _VOICE_TOKENS) if first else None
