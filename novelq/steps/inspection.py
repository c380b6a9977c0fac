"""The checks that code makes of a chapter before any model is asked."""

from typing import NamedTuple

from novelq.store.contents import Contents
from novelq.store.version import Version
from novelq.story.doubts import doubts_about, label_of
from novelq.story.editing import Finding
from novelq.story.slips import ECHO, repeat_of, slips_in

_ECHOES = 3  # earlier chapters that are compared with it
_DOUBTS = 12


class Inspection(NamedTuple):
    faults: list[Finding]
    doubts: dict[str, Finding]  # by label. The story could mean these, so the editor decides.


def inspect(contents: Contents, chapter: int, version: Version) -> Inspection:
    slips = slips_in(version.text, contents.guidance.banned)
    for number, shared in contents.search.sharing_sentences(version.text, chapter).most_common(_ECHOES):
        earlier = contents.version(number)
        if earlier and shared >= ECHO // 2 and (slip := repeat_of(version.text, earlier.text, number)):
            slips.append(slip)
    doubts = [*doubts_about(version.text, version.facts, contents.ledgers(chapter))]
    doubts += [slip.finding for slip in slips if not slip.certain]
    return Inspection(
        [slip.finding for slip in slips if slip.certain], {label_of(doubt): doubt for doubt in doubts[:_DOUBTS]}
    )
