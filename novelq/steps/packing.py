"""Fitting what could be recalled into the room that a brief has for it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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
    left_out: Mapping[str, list[str]] = field(default_factory=dict)

    def __getitem__(self, section: str) -> list[str]:
        return self.kept.get(section, [])


def pack(sections: Mapping[str, Iterable[Note]], shares: Mapping[str, int], room: int) -> Memory:
    """Each section lists its notes by worth, and gets its share. What one doesn't use goes to the others."""
    kept: dict[str, list[Note]] = {}
    waiting: dict[str, deque[Note]] = {}
    for name, section in sections.items():
        notes = list(section)
        kept[name] = [note for note in notes if note.must]
        waiting[name] = deque(note for note in notes if not note.must)
        room -= _HEADING * bool(notes)
    used = {name: sum(map(_size, notes)) for name, notes in kept.items()}
    room -= sum(used.values())
    while hungry := [name for name, notes in waiting.items() if notes and _size(notes[0]) <= room]:
        name = min(hungry, key=lambda name: (used[name] + _size(waiting[name][0]) // 2) / shares[name])
        kept[name].append(note := waiting[name].popleft())
        used[name] += _size(note)
        room -= _size(note)
    return Memory(
        {name: _lines(notes) for name, notes in kept.items()},
        {name: _lines(notes) for name, notes in waiting.items() if notes},
    )


def _size(note: Note) -> int:
    return tokens(note.text) + 1


def _lines(notes: Iterable[Note]) -> list[str]:
    lines: defaultdict[object, list[str]] = defaultdict(list)
    for index, note in enumerate(sorted(notes, key=lambda note: note.place)):
        line = lines[note.about or index]
        if note.about and not line and not note.text.startswith(note.about):
            line.append(note.about)
        line.append(note.text)
    return [" | ".join(line) for line in lines.values()]
