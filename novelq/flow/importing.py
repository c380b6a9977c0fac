"""Making a book of a manuscript. Its chapters are the author's own text, which the editor pool then reads."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

from novelq.errors import BadInput
from novelq.flow.opening import Opening, Request, blank_book
from novelq.manuscript.splitting import Manuscript
from novelq.settings import LONGEST_WORDS, SHORTEST_WORDS
from novelq.steps.volume_plan import USUAL_ARC
from novelq.store import files
from novelq.store.book import Book
from novelq.store.records import Layout
from novelq.story.language import Language
from novelq.story.plans import Part
from novelq.story.shape import GLOBAL, LARGEST_VOLUME, chapter_scope

LEFT_OUT = "set-aside/not-imported.txt"
_SAMPLED = 20  # chapters
_STORY = "As the author wrote it."


def opening_for(request: Request, manuscript: Manuscript) -> Opening:
    sample = [chapter.prose for chapter in manuscript.chapters[:: len(manuscript.chapters) // _SAMPLED + 1]]
    language = (
        Language.named(request.language)
        if request.language
        else Language.of_premise(" ".join(one[:2000] for one in sample))
    )
    usual = max(SHORTEST_WORDS, min(LONGEST_WORDS, int(round(median(map(language.length, sample)), -1))))
    opening = blank_book(request, language, usual)
    return replace(opening, run=opening.run.model_copy(update={"until": len(manuscript.chapters)}))


def require_same(book: Book, manuscript: Manuscript) -> None:
    if book.contents.layout.source != manuscript.digest:
        raise BadInput(f"{book.name} already exists, and is not made from this manuscript. Import it under a new name.")


def furnish(book: Book, manuscript: Manuscript) -> None:
    """Call on a book that is not yet in its place, so that all of the manuscript is there or none."""
    count = len(manuscript.chapters)
    starts = {1: manuscript.title} | manuscript.volumes
    volumes = [
        Part(title=starts[first], story=_STORY, chapters=size)
        for first, end in pairwise([*starts, count + 1])
        for size in _sizes(end - first, LARGEST_VOLUME)
    ]
    arcs = {
        f"volume:{number}": [
            volume.model_copy(update={"chapters": size}) for size in _sizes(volume.chapters, USUAL_ARC)
        ]
        for number, volume in enumerate(volumes, 1)
    }
    layout = Layout(
        volumes=volumes,
        arcs=arcs,
        imported=len(volumes),
        chapters=None,
        title=manuscript.title,
        source=manuscript.digest,
    )
    book.add_decision(GLOBAL, "layout", layout.to_bytes(), imports=count)
    if manuscript.front:
        book.add_decision(GLOBAL, "front", manuscript.front.encode(), ".md")
        files.replace(book.chapter_file(0), f"{manuscript.front}\n".encode())
    if manuscript.left_out:
        files.replace(book.path / LEFT_OUT, manuscript.left_out.encode())
    for number, chapter in enumerate(manuscript.chapters, 1):
        book.add_decision(chapter_scope(number), "own", chapter.markdown.encode(), ".md")


def _sizes(total: int, most: int) -> list[int]:
    count = -(-total // most)
    return [total // count + (index < total % count) for index in range(count)]
