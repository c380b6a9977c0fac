"""Fitting what could be recalled into the room that a brief has for it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from novelq.story.measures import tokens

_HEADING = 20  # tokens


class Note(NamedTuple):
    text: str
    must: bool = False  # it is never left out
    place: tuple[int, ...] = ()  # where it stands among those that are kept, if not in order of worth
    about: str = ""  # notes about one thing share a line


@dataclass(frozen=True)
class Memory:
    kept: Mapping[str, list[str]] = field(default_factory=dict)
    rest: Mapping[str, Iterable[Note]] = field(default_factory=dict)  # worked out only for whoever asks

    def __getitem__(self, section: str) -> list[str]:
        return self.kept.get(section, [])

    def __or__(self, other: "Memory") -> "Memory":
        return Memory({**self.kept, **other.kept}, {**self.rest, **other.rest})

    @cached_property
    def left_out(self) -> dict[str, list[str]]:
        return {name: lines for name, notes in self.rest.items() if (lines := _lines(notes))}

    @cached_property
    def size(self) -> int:
        return sum(_HEADING + sum(tokens(line) + 1 for line in lines) for lines in self.kept.values() if lines)


def pack(sections: Mapping[str, Iterable[Note]], shares: Mapping[str, int], room: int) -> Memory:
    """Each section gets its share, and what one doesn't use goes to the others.

    A section gives the notes that it must have, and then the rest by worth. It is read no further than there is room.
    """
    kept: dict[str, list[Note]] = {name: [] for name in sections}
    queues = {name: iter(section) for name, section in sections.items()}
    heads: dict[str, tuple[Note, int]] = {}
    used = dict.fromkeys(sections, 0)

    def advance(name: str) -> None:
        if note := next(queues[name], None):
            heads[name] = (note, tokens(note.text) + 1)

    def keep(name: str) -> int:
        note, size = heads.pop(name)
        kept[name].append(note)
        used[name] += size
        advance(name)
        return size

    for name in sections:
        advance(name)
        room -= _HEADING * (name in heads)
        while name in heads and heads[name][0].must:
            room -= keep(name)
    while hungry := [name for name, (_, size) in heads.items() if size <= room]:
        room -= keep(min(hungry, key=lambda name: (used[name] + heads[name][1] // 2) / shares[name]))
    return Memory(
        {name: _lines(notes) for name, notes in kept.items()},
        {name: chain([note], queues[name]) for name, (note, _) in heads.items()},
    )


def _lines(notes: Iterable[Note]) -> list[str]:
    lines: defaultdict[object, list[str]] = defaultdict(list)
    for index, note in enumerate(sorted(notes, key=lambda note: note.place)):
        line = lines[note.about or index]
        if note.about and not line and not note.text.startswith(note.about):
            line.append(note.about)
        line.append(note.text)
    return [" | ".join(line) for line in lines.values()]
