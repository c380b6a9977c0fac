"""The editor's review of a finished arc, from its whole text. It advises later chapters, and may send a few back."""

from collections.abc import Mapping, Sequence

from novelq.errors import Miss
from novelq.settings import MOST_REWRITES
from novelq.steps import habits
from novelq.steps.memory import Recall
from novelq.steps.packing import Memory, Note
from novelq.steps.step import ModelStep
from novelq.story.editing import ASPECTS, Order, Review
from novelq.story.measures import ending, opening, quotes, tokens
from novelq.story.replies import read_value

_LARGEST = 150_000  # tokens. Twenty chapters of 5,000 words are read whole.
_BACKGROUND = 1500
_TICS = 6


class ArcStep(ModelStep):
    """A step that reads an arc's committed chapters."""

    role = "editor"

    def inputs(self) -> Sequence[str]:
        return [commit.digest for commit in self.contents.history.commits[self.span.first - 1 : self.span.last]]

    def material(self) -> Mapping[str, object]:
        return {"arc": self.span}

    def heading(self, chapter: int) -> str:
        return f"Chapter {chapter}: {self.contents.title_of(chapter)}"


class ReviewArc(ArcStep):
    name = "review"
    answer = Review
    shares = (("summaries", 3), ("threads", 2))

    @property
    def texts(self) -> dict[int, str]:
        return {chapter: version.text for chapter, version in self.contents.versions_read(self.span.chapters)}

    def material(self) -> Mapping[str, object]:
        worst = habits.among(self.contents, self.span.chapters)[:_TICS]
        return {**super().material(), "tics": [tic.evidence for tic in worst]}

    def budget(self, of_draft: int) -> int:
        return max(_LARGEST, of_draft)

    def remember(self, room: int, of_draft: int) -> Memory:
        """If the arc is more than the model can hold, each chapter loses its middle."""
        texts, background = self.texts, min(_BACKGROUND, room // 10)
        memory = Recall(self.contents, self.span.first, [self.span.story]).packed(dict(self.shares), background)
        room = max(0, room - background - 30 * len(texts))
        whole = sum(map(tokens, texts.values()))
        if whole > room:
            halves = {chapter: max(1, tokens(text) * room // whole // 2) for chapter, text in texts.items()}
            texts = {n: f"{opening(texts[n], half)}\n\n[…]\n\n{ending(texts[n], half)}" for n, half in halves.items()}
        chapters = [f"## {self.heading(chapter)}\n\n{text}" for chapter, text in texts.items()]
        cut = [Note(f"The middle of each chapter: {whole - room:,} tokens in all.")] * (whole > room)
        return memory | Memory({"texts": chapters}, {"texts": cut})

    def order(self) -> Mapping[str, object]:
        return {"first chapter": self.span.first, "last chapter": self.span.last}

    def accept(self, reply: str) -> bytes:
        """A quote that isn't in the text is dropped, and with it any order that rests on it."""
        review, texts = read_value(reply, Review), self.texts
        scores = {score.aspect: score for score in review.scores}
        if missing := [aspect for aspect in ASPECTS if aspect not in scores]:
            raise Miss(f"it gave no score for {', '.join(missing)}")
        verified = [
            score
            if any(quotes(text, score.quote) for text in texts.values())
            else score.model_copy(update={"quote": ""})
            for score in scores.values()
        ]
        orders: dict[int, Order] = {}
        for order in review.orders:
            if quotes(texts.get(order.chapter, ""), order.quote):
                orders.setdefault(order.chapter, order)
        return Review(scores=verified, advice=review.advice, orders=list(orders.values())[:MOST_REWRITES]).to_bytes()

    def marks(self, content: bytes) -> Mapping[str, object]:
        return {"orders": [order.chapter for order in Review.model_validate_json(content).orders] or None}
