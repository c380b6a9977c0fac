"""An author's notes, as they were taken in: what they say of the book, and of each volume and chapter."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, pairwise

from novelq.story.measures import letters
from novelq.story.values import Value, quoted


class Written(Value):
    """The author's entry for a chapter, or for a run of them."""

    first: int
    last: int
    title: str
    text: str
    words: int | None


class Tome(Value):
    """A volume that the author has named. Its chapters are 0 where they haven't said."""

    number: int
    title: str
    first: int
    last: int


class Source(Value):
    name: str
    digest: str
    general: str  # all that is not an entry
    entries: list[Written]
    volumes: list[Tome]

    @property
    def reach(self) -> int:
        return max((entry.last for entry in self.entries), default=0) - min((e.first for e in self.entries), default=0)


class Notes(Value):
    sources: list[Source]
    has_premise: bool = False  # the book's premise was taken from the first of them

    @cached_property
    def _by_chapter(self) -> dict[int, list[tuple[Source, Written]]]:
        """The most specific last: the narrowest entry, then that of the narrowest outline, then the latest."""
        found: dict[int, list[tuple[Source, Written]]] = {}
        pairs = [
            (source, entry, reach) for source in self.sources for reach in [source.reach] for entry in source.entries
        ]
        for source, entry, _ in sorted(pairs, key=lambda pair: (pair[1].first - pair[1].last, -pair[2])):
            for chapter in range(entry.first, entry.last + 1):
                found.setdefault(chapter, []).append((source, entry))
        return found

    def written(self, chapter: int) -> Written | None:
        """A title or a length that the most specific entry lacks comes from the next."""
        entries = [entry for _, entry in reversed(self._by_chapter.get(chapter, []))]
        title = next((entry.title for entry in entries if entry.title and entry.first == entry.last), "")
        words = next((entry.words for entry in entries if entry.words), None)
        return entries[0].model_copy(update={"title": title, "words": words}) if entries else None

    def source_of(self, chapter: int) -> str:
        return self._by_chapter[chapter][-1][0].name

    def within(self, chapters: range) -> list[str]:
        return list(dict.fromkeys(entry.text for chapter in chapters if (entry := self.written(chapter))))

    @cached_property
    def volumes(self) -> list[Tome]:
        found: dict[int, Tome] = {}
        for source in sorted(self.sources, key=lambda source: -len(source.volumes)):
            for tome in source.volumes:
                known = found.get(tome.number, tome)
                span = {"first": known.first, "last": max(known.last, tome.last)} if known.first else {}
                found[tome.number] = tome.model_copy(update={"title": tome.title or known.title, **span})
        return sorted(found.values(), key=lambda tome: tome.number)

    @property
    def last(self) -> int:
        return max((*self._by_chapter, *(tome.last for tome in self.volumes)), default=0)

    def conflicts(self) -> Iterator[str]:
        for chapter, all_of_them in sorted(self._by_chapter.items()):
            own = [(source, entry) for source, entry in all_of_them if entry.first == entry.last]
            for (loser, lost), (winner, won) in pairwise(own):
                if lost.title and won.title and letters(lost.title) != letters(won.title):
                    yield (
                        f"Chapter {chapter} is {quoted(lost.title)} in {loser.name} and {quoted(won.title)} in "
                        f"{winner.name}. The second holds."
                    )
                elif loser is winner:
                    yield f"{winner.name} has chapter {chapter} twice. The second holds."
                if lost.words and won.words and lost.words != won.words:
                    yield (
                        f"Chapter {chapter} has a length of {lost.words:,} in {loser.name} and of {won.words:,} in "
                        f"{winner.name}. The second holds."
                    )
        tomes = [(source.name, tome) for source in self.sources for tome in source.volumes]
        for (here, one), (there, other) in combinations(tomes, 2):
            if one.number == other.number and one.title and other.title and letters(one.title) != letters(other.title):
                yield f"Volume {one.number} is {quoted(one.title)} in {here} and {quoted(other.title)} in {there}."
            overlap = one.first and other.first and one.first <= other.last and other.first <= one.last
            same = one.number == other.number
            if (overlap and not same) or (same and one.first and other.first and one.first != other.first):
                yield (
                    f"Volume {one.number} has chapters {one.first} to {one.last} in {here}, and volume {other.number} "
                    f"has {other.first} to {other.last} in {there}."
                )
