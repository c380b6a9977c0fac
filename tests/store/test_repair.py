import shutil

import pytest

from novelq.errors import BadInput, Damaged
from novelq.flow import requeueing
from novelq.flow.repair import repair
from novelq.flow.verify import verify
from novelq.store.chapters import chapter_state
from tests.harness.desk import Desk


def files_of(path):
    return {file.relative_to(path): file.read_bytes() for file in path.rglob("*") if file.is_file()}


def faults_of(book):
    try:
        return verify(book.library.open("tide")).faults
    except Damaged as damage:
        return [str(damage)]


@pytest.mark.parametrize(
    ("change", "state"),
    [
        (lambda text: text.replace(b"\n", b"\r\n"), "as committed"),
        (lambda text: text.decode().encode("utf-16"), "as committed"),
        (lambda text: text.replace(b"the ", b"a "), "edited"),
        (lambda text: text.rpartition(b"\n\n")[0], "edited"),
        (lambda text: text[: text.rindex(b" ") - 1], "cut short"),
        (lambda text: text[:200] + bytes(len(text) - 200), "garbled"),
        (lambda text: b"", "empty"),
    ],
)
def test_an_edit_is_told_from_damage_and_only_damage_is_repaired(desk, change, state):
    book = desk(chapters=1, words=400).run()
    path = book.book.chapter_file(1)
    committed = path.read_bytes()
    path.write_bytes(change(committed))
    damaged = state not in ("as committed", "edited")
    assert (chapter_state(book.book, 1), bool(faults_of(book))) == (state, damaged)
    list(repair(book.book.path))
    assert (path.read_bytes(), faults_of(book)) == (committed if damaged else change(committed), [])
    assert not change(committed) or change(committed) in files_of(book.book.path).values()


@pytest.mark.parametrize(
    "patterns",
    [
        ["chapters/*", "facts/*"],
        ["artifacts/commit/*", "artifacts/facts/0003*"],
        ["chapters/*", "artifacts/commit/*"],
        ["artifacts/draft/0003*", "artifacts/commit/*"],
        ["meta/run.json", "meta/attempts.jsonl", "meta/manifest.json", "meta/progress.json"],
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "harm", [lambda path: path.unlink(), lambda path: path.write_bytes(b"\0{\n" * 9)], ids=["gone", "garbled"]
)
def test_whatever_can_be_derived_is_rebuilt_byte_for_byte(desk, patterns, harm):
    book = desk().run({"chapter:2/check": ["block"]})
    before = files_of(book.book.path)
    for path in [path for pattern in patterns for path in book.book.path.glob(pattern)]:
        harm(path)
    assert faults_of(book)
    assert list(repair(book.book.path))
    after = files_of(book.book.path)
    assert all(after[path] == content for path, content in before.items() if path.parts[0] != "meta")
    assert (faults_of(book), list(repair(book.book.path))) == ([], [])


def test_what_cannot_be_derived_is_still_reported_and_left_as_it_is(desk):
    book = desk().run()
    (plan,) = book.book.path.glob("artifacts/plan/0002*")
    plan.write_text("Scribbled on.")
    assert (list(repair(book.book.path)), plan.read_text(), len(faults_of(book))) == ([], "Scribbled on.", 1)


def test_a_damaged_pending_commit_is_set_aside_and_the_chapter_is_committed_from_the_log(desk):
    book = desk()
    book.run(stop=lambda: book.commit_ready)
    (book.book.path / "meta/pending_commit.json").write_text('{"stage": "star')
    assert "pending_commit.json is damaged" in faults_of(book)[0]
    list(repair(book.book.path))
    book.reopen()
    assert (book.run().status.state, len(book.asked("chapter:1/draft"))) == ("complete", 1)


def test_a_book_from_a_newer_novelq_is_not_touched_even_by_repair(desk):
    book = desk().run()
    (book.book.path / "meta/book.json").write_text('{"format": 99}')
    for name in ("book.lock", "run.json"):
        (book.book.path / "meta" / name).unlink()
    before = files_of(book.book.path)
    with pytest.raises(BadInput, match="newer novelq"):
        list(repair(book.book.path))
    assert files_of(book.book.path) == before


def test_a_copy_under_another_name_goes_on_by_itself(desk, tmp_path):
    book = desk().run(hold=["chapter:2/draft"])
    shutil.copytree(book.book.path, tmp_path / "elsewhere/ebb")
    before = files_of(book.book.path)
    copy = Desk.of(tmp_path / "elsewhere", "ebb")
    copy.reopen()
    assert (copy.run().status.state, verify(copy.book).faults, copy.asked("chapter:1/draft")) == ("complete", [], [])
    assert files_of(book.book.path) == before


def test_a_backup_restored_over_a_later_book_resumes_and_no_prose_is_lost(desk, tmp_path):
    book = desk(chapters=4, window=1).run(hold=["chapter:2/draft"])
    shutil.copytree(book.book.path, tmp_path / "backup")
    book.run(stop=lambda: book.commit_ready and book.contents.committed == 3)
    later = book.book.chapter_file(2).read_bytes()
    book.book.set_pending(book.next_commit().payload())
    shutil.copytree(tmp_path / "backup", book.book.path, dirs_exist_ok=True)
    next(book.book.path.glob("artifacts/draft/0002*")).write_bytes(bytes(50))
    book.reopen()
    book.run({"chapter:2/draft": ["empty"]})  # so that it is written otherwise this time
    assert (book.status.state, verify(book.book).faults) == ("complete", [])
    assert book.book.chapter_file(2).read_bytes() != later
    assert later in files_of(book.book.path).values()
    assert len(list(book.book.path.glob("set-aside/pending_commit*"))) == 1


def test_a_log_that_has_lost_its_end_is_a_fault_and_is_made_whole_without_a_call(desk):
    book = desk(chapters=6).run({"chapter:3/check": ["block"]})
    chapters, calls = files_of(book.book.path / "chapters"), len(book.briefs)
    log = book.book.path / "meta/checkpoints.jsonl"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:10]))
    assert "ends at 10, and had reached" in faults_of(book)[0]
    book.reopen()
    assert (book.run().status.state, faults_of(book), len(book.briefs)) == ("complete", [], calls)
    assert files_of(book.book.path / "chapters") == chapters


def test_a_damaged_step_that_was_redone_is_no_longer_a_fault(desk):
    book = desk().run(hold=["chapter:2/draft"])
    next(book.book.path.glob("artifacts/plan/0002*")).write_text("Scribbled on.")
    assert faults_of(book)
    book.turn(lambda: requeueing.retake(book.book, "chapter:2", "plan"))
    assert (book.run().status.state, faults_of(book)) == ("complete", [])
