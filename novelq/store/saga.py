"""The commit saga. Each phase is durable before the next begins, and each can be run twice."""

from collections.abc import Callable

from novelq.store import files
from novelq.store.artifacts import artifact_path
from novelq.store.book import PENDING, Book
from novelq.store.chapters import chapter_state
from novelq.store.records import PendingCommit, Stored
from novelq.story.chapter import Chapter
from novelq.story.values import digest


class Conflict(Exception):
    """The chapter's file holds text that novelq didn't put there. The commit is closed, and both texts are kept."""


def start(book: Book, commit: PendingCommit) -> None:
    """Freeze the payload. From here on, only this copy is used."""
    present = files.read(book.chapter_file(commit.chapter))
    # After a backup was restored over a book, its later chapters are still there. Their artifacts keep their text.
    earlier = book.path.glob(f"artifacts/commit/{commit.chapter:04}-*.md") if present else ()
    if commit.chapter <= book.contents.committed:
        ours = chapter_state(book, commit.chapter) == "as committed"
    else:
        ours = any(path.read_bytes() == present for path in earlier)
    book.set_pending(commit.model_copy(update={"expected": digest(present)}) if present and ours else commit)


def finish(book: Book) -> None:
    """Advance the pending commit from whichever phase it reached."""
    while commit := book.pending:
        history = book.contents.history
        logged = history.by_key
        if commit.key not in logged and not (commit.check in logged and history.may_commit(commit.chapter)):
            files.set_aside(book.path, book.path / PENDING)  # an older log was restored beneath it
            book.set_pending(None)
        elif commit.stage == "signal_saved":
            book.set_pending(None)
        else:
            stage, phase = _NEXT[commit.stage]
            phase(book, commit)
            book.set_pending(commit.model_copy(update={"stage": stage}))


def _apply_state(book: Book, commit: PendingCommit) -> None:
    (text, markdown), (facts, facts_json) = _files(commit)
    book.contents.artifacts.put(text.artifact, markdown)
    book.contents.artifacts.put(facts.artifact, facts_json)
    path = book.chapter_file(commit.chapter)
    present = files.read(path)
    if present is not None and commit.authored:
        return
    if present is not None and digest(present) not in (commit.expected, text.digest):
        book.set_pending(None)
        raise Conflict(
            f"chapters/{path.name} holds text that novelq didn't write, and must be moved away first "
            f"(the new text is in {text.artifact})"
        )
    files.replace(path, markdown)


def _mark_progress(book: Book, commit: PendingCommit) -> None:
    book.mark(commit)


def _save_signal(book: Book, commit: PendingCommit) -> None:
    if commit.key not in book.contents.history.by_key:
        (text, _), (facts, _) = _files(commit)
        book.add_checkpoint(
            text,
            scope=commit.scope,
            step="commit",
            key=commit.key,
            basis=commit.check,
            facts=facts,
            length=commit.length,
            writers=commit.writers,
            target=commit.target,
            recheck=commit.recheck,
            title=commit.title,
        )


_NEXT: dict[str, tuple[str, Callable[[Book, PendingCommit], None]]] = {
    "started": ("state_applied", _apply_state),
    "state_applied": ("progress_marked", _mark_progress),
    "progress_marked": ("signal_saved", _save_signal),
}


def _files(commit: PendingCommit) -> list[tuple[Stored, bytes]]:
    contents = {
        artifact_path("artifacts/commit", commit.scope, commit.key, ".md"): Chapter(
            commit.title, commit.text
        ).markdown.encode(),
        artifact_path("facts", commit.scope, commit.key, ".json"): commit.facts.to_bytes(),
    }
    return [(Stored(artifact=path, digest=digest(content)), content) for path, content in contents.items()]
