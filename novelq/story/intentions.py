"""What the architect means to happen: the secrets, when each comes out, and when each thread is due."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from novelq.story.ledgers import Strand
from novelq.story.names import key_of
from novelq.story.plans import Disclosure, Outline, Secret

PATIENCE = 40  # chapters after its last move, by which a thread is due if no outline says otherwise


@dataclass(frozen=True)
class Intentions:
    """A fold of the foundation and the outlines, keyed like the ledgers."""

    secrets: dict[str, Secret] = field(default_factory=dict)
    disclosures: dict[str, tuple[tuple[int, Disclosure], ...]] = field(default_factory=dict)  # with their chapters
    dues: dict[str, int | None] = field(default_factory=dict)

    @classmethod
    def of(cls, secrets: Iterable[Secret]) -> "Intentions":
        return cls({key_of(secret.name): secret for secret in secrets})

    def after(self, outline: Outline) -> "Intentions":
        disclosures = dict(self.disclosures)
        for entry in outline.chapters:
            for disclosure in entry.disclosures:
                secret = key_of(disclosure.secret)
                disclosures[secret] = (*disclosures.get(secret, ()), (entry.number, disclosure))
        return Intentions(
            self.secrets | Intentions.of(outline.secrets).secrets,
            disclosures,
            self.dues | {key_of(due.thread): due.chapter for due in outline.due},
        )

    def due(self, strand: Strand, last_chapter: int) -> int | None:
        """None for a thread that the architect has let go."""
        due = self.dues.get(key_of(strand.name), 0)
        if due is None:
            return None
        return min(due if due >= strand.chapters[0] else strand.chapters[-1] + PATIENCE, last_chapter)
