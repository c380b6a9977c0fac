"""What a chapter's facts say against the ledgers. The story may mean any of it, so the editor decides."""

from collections.abc import Iterator

from novelq.story.editing import Finding
from novelq.story.facts import Facts
from novelq.story.ledgers import Ledgers
from novelq.story.measures import clip, letters, sentences, stems
from novelq.story.names import key_of
from novelq.story.values import digest

_QUOTE_TOKENS = 60


def label_of(doubt: Finding) -> str:
    return digest(doubt.problem)[-4:]


def doubts_about(text: str, facts: Facts, past: Ledgers) -> Iterator[Finding]:
    for problem, words, fix in (
        *_dead(facts, past),
        *_traits(facts, past),
        *_threads(facts, past),
        *_time(facts, past),
    ):
        yield Finding(kind="contradiction", quote=likeliest_sentence(text, words), problem=problem, fix=fix)


def likeliest_sentence(text: str, words: str) -> str:
    cues = stems(words)
    return clip(max(sentences(text), key=lambda sentence: len(cues & stems(sentence)), default=""), _QUOTE_TOKENS)


_Doubt = tuple[str, str, str]  # the problem, the words that lead to its place in the text, and the fix


def _dead(facts: Facts, past: Ledgers) -> Iterator[_Doubt]:
    for name in dict.fromkeys(facts.present):
        if (person := past.find(name)) and person.died:
            yield (
                f"{person.name} died in chapter {person.died}, and acts or speaks here.",
                " ".join((name, *person.aliases)),
                "Give their part to someone living, or make it plainly a memory.",
            )


def _traits(facts: Facts, past: Ledgers) -> Iterator[_Doubt]:
    for trait in (*facts.traits, *facts.states):
        subject = past.find(trait.subject)
        if subject and (known := subject.traits.get(key_of(trait.aspect))) and not _agree(known.value, trait.value):
            yield (
                f"{subject.name}, {known.aspect}: chapter {known.chapter} has “{known.value}”, "
                f"and this one “{trait.value}”.",
                f"{trait.subject} {trait.aspect} {trait.value}",
                "Keep to what the reader was first told.",
            )


def _agree(one: str, other: str) -> bool:
    """Whether one only says more than the other. Seventeen says something else than seven."""
    shorter, longer = sorted((f" {key_of(one)} ", f" {key_of(other)} "), key=len)
    return shorter in longer or letters(one) == letters(other)


def _threads(facts: Facts, past: Ledgers) -> Iterator[_Doubt]:
    opened = {key_of(thread.name) for thread in facts.threads if thread.move != "closed"}
    for thread in facts.threads:
        key = key_of(thread.name)
        if thread.move == "closed" and key not in opened and key not in past.threads:
            earlier = past.closed.get(key)
            how = f"was already resolved in chapter {earlier.chapters[-1]}" if earlier else "was never planted"
            yield (
                f"It resolves “{thread.name}”, which {how}.",
                f"{thread.name} {thread.note}",
                "Let the matter arise here, or follow from what the reader has seen.",
            )


def _time(facts: Facts, past: Ledgers) -> Iterator[_Doubt]:
    if facts.days and past.day is not None and facts.days.first < past.day:
        yield (
            f"It opens on day {facts.days.first} of the story, and the chapter before closed on day {past.day}.",
            facts.timeline[0].when if facts.timeline else "",
            "Set it after the last chapter's close, or show that it steps back.",
        )
