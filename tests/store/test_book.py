import json
import re
import shutil

import pytest

from novelq.errors import BadInput, Damaged
from novelq.flow.verify import verify
from novelq.store import saga
from novelq.store.book import _SENT, JOURNAL
from novelq.store.library import Library


def log_of(book):
    return book.book.path / "meta/checkpoints.jsonl"


def manifest_of(book):
    return json.loads((book.book.path / "meta/manifest.json").read_text("utf-8"))


@pytest.mark.parametrize("tail", [b'{"artifact": "artifacts/pl', b"\0" * 300, b'{"seq": 9\n'])
def test_a_torn_last_line_is_dropped_and_the_log_goes_on(desk, tail):
    book = desk().run(hold=["chapter:2/draft"])
    whole = log_of(book).read_bytes()
    log_of(book).write_bytes(whole + tail)
    book.reopen()
    assert book.run().status.state == "complete"
    assert log_of(book).read_bytes().startswith(whole)
    assert all(json.loads(line) for line in log_of(book).read_bytes().splitlines())


def test_the_lines_that_a_journal_is_mostly_made_of_are_known_without_parsing(desk):
    lines = (desk().run().book.path / JOURNAL).read_bytes().splitlines(keepends=True)
    assert {bool(_SENT.fullmatch(line)) for line in lines} == {True}


def test_damage_anywhere_in_the_journal_is_reported_though_its_calls_were_answered(desk):
    book = desk().run()
    journal = book.book.path / JOURNAL
    whole = journal.read_bytes()
    zeroed = [whole[:at] + bytes(size) + whole[at + size :] for at in range(0, 1000, 37) for size in (8, 512)]
    for damaged in (whole.replace(b"\n", b" ", 1), *zeroed):
        journal.write_bytes(damaged)
        with pytest.raises(Damaged, match=r"Line \d of .*attempts"):
            book.library.open("tide")


def test_a_last_line_that_lacks_only_its_newline_is_kept(desk):
    book = desk().run(hold=["chapter:2/draft"])
    log_of(book).write_bytes(log_of(book).read_bytes().rstrip())
    book.reopen()
    book.run()
    assert len(book.asked("facts")) == 3
    assert verify(book.library.open("tide")).faults == []


@pytest.mark.parametrize(("line", "complaint"), [(b"{garbage}\n", "Line 3 of"), (b"", "from seq 2 to 4")])
def test_damage_inside_the_log_is_reported_and_never_skipped(desk, line, complaint):
    book = desk().run()
    lines = log_of(book).read_bytes().splitlines(keepends=True)
    log_of(book).write_bytes(b"".join([*lines[:2], line, *lines[3:]]))
    for reading in (book.book.refresh, book.book.refresh, lambda: book.library.open("tide")):
        with pytest.raises(Damaged, match=complaint):
            reading()


def test_a_whole_last_line_that_is_wrong_is_damage_and_not_a_tear(desk):
    book = desk(chapters=1).run()
    seq = book.contents.history.seq
    log_of(book).write_text(log_of(book).read_text().replace(f'"seq":{seq}', f'"sxq":{seq}'))
    with pytest.raises(Damaged, match=f"Line {seq} of"):
        book.library.open("tide")


def test_an_open_book_notices_that_a_backup_was_restored(desk, tmp_path):
    book = desk().run(hold=["chapter:2/draft"])
    shutil.copytree(book.book.path / "meta", tmp_path / "backup", ignore=shutil.ignore_patterns("book.*"))
    book.run()
    shutil.copytree(tmp_path / "backup", book.book.path / "meta", dirs_exist_ok=True)
    book.book.refresh()
    assert book.contents.committed == 1


def test_verify_names_damaged_and_missing_files_and_tells_an_edit_from_them(desk):
    book = desk().run()
    plan = book.contents.history.latest("chapter:1", "plan").artifact
    (book.book.path / plan).write_text("{}")
    book.book.chapter_file(2).unlink()
    book.book.chapter_file(3).write_text("# Mine\n\nMy own words.\n")
    report = verify(book.library.open("tide"))
    assert [plan in report.faults[0], "0002.md is missing" in report.faults[1], len(report.faults)] == [True, True, 2]
    assert "0003.md has been edited" in report.notes[0]


def test_verify_finds_a_commit_on_a_check_of_something_else(desk):
    book = desk().run()
    first, second = (commit.basis for commit in book.contents.history.commits[:2])
    log_of(book).write_text(log_of(book).read_text().replace(f'"basis":"{second}"', f'"basis":"{first}"'))
    assert verify(book.library.open("tide")).faults[0].startswith("Chapter 2 has no passed check")


def test_the_saga_never_overwrites_text_that_it_did_not_write(desk):
    book = desk().run(hold=["chapter:2/check"])
    book.book.chapter_file(2).write_text("My own chapter.")
    (stuck,) = book.run().status.stuck
    assert book.book.chapter_file(2).read_text() == "My own chapter."
    kept = book.book.path / re.search(r"artifacts/\S+\.md", stuck.reason)[0]
    assert book.contents.version(2).text in kept.read_text("utf-8")
    book.book.chapter_file(2).unlink()
    book.requeue(2)
    assert book.run().status.state == "complete"


@pytest.mark.parametrize("stage", ["started", "state_applied", "progress_marked"])
def test_a_commit_that_is_retried_after_its_facts_were_written_enters_each_fact_once(desk, monkeypatch, stage):
    book = desk().run(hold=["chapter:2/check"])
    records = []
    start = saga.start
    monkeypatch.setattr(saga, "start", lambda book, commit: (records.append(commit), start(book, commit)))
    book.run(stop=lambda: book.contents.committed == 2)
    before = book.contents.ledgers(3)
    book.book.set_pending(records[0].model_copy(update={"stage": stage}))
    book.reopen()
    book.run()
    assert book.contents.ledgers(3).timeline == before.timeline
    assert len(before.timeline) == sum(len(book.contents.version(n).facts.timeline) for n in (1, 2)) > 0
    assert (book.steps("chapter:2").count("commit"), len(list(book.book.path.glob("facts/*")))) == (1, 3)


def test_the_manifest_gives_ranges_and_is_rewritten_after_every_step(desk):
    book = desk(chapters=9).run(hold=["chapter:3/draft"])
    manifest = manifest_of(book)
    assert (manifest["phase"], manifest["seq"]) == ("writing", book.contents.history.seq)
    assert [manifest["completed"][step] for step in ("plan", "draft", "commit")] == ["1-6", "1-2,4-6", "1-2"]
    assert [manifest["pending"][step] for step in ("plan", "draft", "commit")] == ["7-9", "3,7-9", "3-9"]
    manifest = manifest_of(book.run())
    assert (manifest["phase"], manifest["pending"]) == ("complete", {})


@pytest.mark.parametrize("harm", ["stale", "deleted", "garbled"])
def test_a_bad_manifest_is_rebuilt_and_the_next_brief_carries_its_files_names_and_facts(desk, harm):
    book = desk(chapters=20, until=2, words=60).run()
    path = book.book.path / "meta/manifest.json"
    stale = path.read_bytes()
    book.reopen(until=15)
    right = manifest_of(book.run())
    path.unlink()
    if harm != "deleted":
        path.write_bytes(stale if harm == "stale" else stale[:40])

    book.reopen(until=None)
    rebuilt = manifest_of(book)
    assert rebuilt | {"last_updated": ""} == right | {"last_updated": ""}
    (brief,) = book.asked("chapter:16/plan")
    prompt = brief.system + brief.user
    assert {name.split("/")[-2] for name in rebuilt["scratchpad_files"]} >= {"foundation", "arc_summary", "facts"}
    for name in rebuilt["scratchpad_files"]:
        held = json.loads((book.book.path / name).read_text("utf-8"))
        assert name in prompt
        assert held.get("summary", "")[:200] in prompt
        if "synopsis" in held:
            assert all(lead["name"] in prompt for lead in held["cast"])
    assert all(state.value in prompt for state in book.contents.version(15).facts.states[-1:])


def test_a_book_from_a_newer_novelq_is_refused(desk):
    book = desk()
    (book.book.path / "meta/book.json").write_text('{"format": 99}')
    with pytest.raises(BadInput, match="newer novelq"):
        book.library.open("tide")


@pytest.mark.parametrize(
    "name", ["", ".", "..", "../x", "a/b", "a\\b", "C:x", ".hidden", "x ", "nul", "a\nb", "潮" * 70]
)
def test_a_name_that_is_not_one_plain_folder_is_refused(tmp_path, name):
    with pytest.raises(BadInput, match="can't name a book"):
        Library(tmp_path).path(name)
