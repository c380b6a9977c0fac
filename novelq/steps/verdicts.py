"""What the editor has said of a chapter, in a check or in a review's order."""

from novelq.store.contents import Contents
from novelq.store.records import Checkpoint
from novelq.story.editing import Finding, Order, Orders, Verdict


def order_of(contents: Contents, review: Checkpoint, chapter: int) -> Order:
    return next(order for order in contents.artifacts.value(review, Orders).orders if order.chapter == chapter)


def verdict_of(contents: Contents, key: str, chapter: int) -> Verdict:
    checkpoint = contents.history.by_key[key]
    if not checkpoint.orders:
        return contents.artifacts.value(checkpoint, Verdict)
    order = order_of(contents, checkpoint, chapter)
    finding = Finding(kind="note", quote=order.quote, problem=order.reason, fix="")
    return Verdict(reading="It was sent back.", blocking=[finding], wrong_facts=[], notes=[])
