"""Taking in the author's standing word: their rules, the length of a chapter, the genre and their own templates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from novelq.errors import BadInput
from novelq.flow.guard import survey
from novelq.flow.requeueing import start_afresh
from novelq.flow.settling import settle
from novelq.settings import LONGEST_WORDS, SHORTEST_WORDS
from novelq.steps import templates
from novelq.store import files
from novelq.store.book import Book
from novelq.store.records import Guidance
from novelq.story.bans import banned_in
from novelq.story.lengths import length_in
from novelq.story.measures import tokens
from novelq.story.shape import GLOBAL
from novelq.story.steering import Direction
from novelq.story.values import digest, tidy
from novelq.textfiles import read_text

RULES, VOICE = "rules.md", "voice.md"
_NOTED = "# Notes given along the way"
MOST_RULE_TOKENS = 6000  # They go into every brief.
_LARGEST_FILE = 200_000  # bytes
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class Given:
    """What comes with a command. None means that the author didn't say."""

    words: int | None = None
    genre: str | None = None
    files: Mapping[str, str] = field(default_factory=dict)  # by their paths in the book


def brought(rules: Path | None, prompts: Path | None) -> dict[str, str]:
    if prompts and not (own := _templates_in(prompts)):
        raise BadInput(f"{prompts} is not a folder of templates. `novelq prompts` lists their names.")
    found = {f"{templates.FOLDER}/{name}": text for name, text in own.items()} if prompts else {}
    return found | ({RULES: read_text(rules, _LARGEST_FILE)} if rules else {})


def gather(path: Path, premise: str, before: Guidance, given: Given) -> Guidance:
    """What would hold for the book at this path, which need not exist yet. It changes nothing."""
    fresh = _fresh(before, given)
    texts = {"library": _read(path.parent / RULES), "book": fresh[RULES] if RULES in fresh else _read(path / RULES)}
    rules = {source: said for source, text in texts.items() if (said := tidy(_COMMENT.sub("", text)))}
    voice = tidy(_COMMENT.sub("", fresh[VOICE] if VOICE in fresh else _read(path / VOICE)))
    if (size := sum(map(tokens, (voice, *rules.values())))) > MOST_RULE_TOKENS:
        raise BadInput(
            f"The rules come to about {size:,} tokens, and the limit is {MOST_RULE_TOKENS:,}, since every brief has "
            "them. Move what is about the story to the premise."
        )
    prompts = _templates_in(path / templates.FOLDER)
    prompts |= {Path(name).name: text for name, text in fresh.items() if name not in (RULES, VOICE)}
    templates.require_sound(prompts)
    words, own_length = before.words, before.own_length
    for source, text in rules.items():
        length = length_in(text)
        if length and length != length_in(before.rules.get(source, "")) and (source == "book" or not own_length):
            words, own_length = require_length(length, f"The {source}'s {RULES}"), source == "book"
    return Guidance(
        words=given.words or words,
        own_length=own_length or given.words is not None,
        rules=rules,
        banned=list(dict.fromkeys(word for text in (premise, *rules.values()) for word in banned_in(text))),
        genre=before.genre if given.genre is None else _genre(given.genre),
        voice=voice,
        directions=before.directions,
        prompts=prompts,
        given=before.given | {name: digest(text) for name, text in fresh.items()},
    )


def take_in(book: Book, given: Given) -> None:
    """Call inside the book's transaction. It holds from the first uncommitted chapter."""
    before = book.contents.guidance
    after = gather(book.path, book.contents.premise, before, given)
    for name, text in _fresh(before, given).items():
        if files.read(book.path / name) not in (None, text.encode()):
            files.set_aside(book.path, book.path / name)
        files.replace(book.path / name, text.encode())
    if after.prompts != before.prompts:
        for stuck in survey(book, 0).stuck:
            if stuck.reason.startswith(templates.FOLDER):
                start_afresh(book, stuck.scope)
    adopt(book, after)


def add_rules(book: Book, lines: Sequence[str]) -> None:
    """They go into the book's own file, where the author can change them."""
    text = _read(book.path / RULES).rstrip()
    if new := [f"- {line}" for line in lines if f"- {line}" not in text.splitlines()]:
        headings = [line for line in text.splitlines() if line.startswith("#")]
        text = "\n".join([text, *["", _NOTED, ""] * (headings[-1:] != [_NOTED]), *new, ""]).lstrip()
        gather(
            book.path, book.contents.premise, book.contents.guidance, Given(files={RULES: text})
        )  # within the limit?
        files.replace(book.path / RULES, text.encode())


def direct(book: Book, text: str) -> None:
    """Add a change of plan, for every plan that is made from here on."""
    now, direction = book.contents.guidance, Direction(chapter=book.contents.committed + 1, text=text)
    if direction not in now.directions[-1:]:
        adopt(book, now.model_copy(update={"directions": [*now.directions, direction]}))


def for_new_books(library: Path) -> dict[str, str]:
    """The library's voice is copied, so that a later one can't change a book halfway."""
    return {VOICE: text} if (text := _read(library / VOICE)) else {}


def adopt(book: Book, guidance: Guidance) -> None:
    if guidance != book.contents.guidance:
        settle(book)
        book.add_decision(GLOBAL, "rules", guidance.to_bytes())


def require_length(words: int, source: str) -> int:
    if not SHORTEST_WORDS <= words <= LONGEST_WORDS:
        raise BadInput(
            f"{source} asks for chapters of {words:,} words. A chapter has {SHORTEST_WORDS} to {LONGEST_WORDS:,}."
        )
    return words


def _fresh(before: Guidance, given: Given) -> dict[str, str]:
    """A command that is merely repeated doesn't undo what the author has since changed in the book's copy."""
    return {name: text for name, text in given.files.items() if before.given.get(name) != digest(text)}


def _read(path: Path) -> str:
    return read_text(path, _LARGEST_FILE) if path.exists() else ""


def _templates_in(folder: Path) -> dict[str, str]:
    """Without the litter that editors leave."""
    found = (path for path in sorted(folder.glob("[!.#]*")) if path.suffix in (".j2", ".md", ".txt"))
    return {path.name: read_text(path, _LARGEST_FILE) for path in found}


def _genre(typed: str) -> str | None:
    name = "-".join(typed.lower().replace("_", " ").split())
    if name != "none" and name not in templates.genres():
        raise BadInput(
            f"There is no preset for the genre {typed!r}. Choose from: {', '.join(templates.genres())}, none."
        )
    return None if name == "none" else name
