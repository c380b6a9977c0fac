import tarfile
from pathlib import Path

from novelq.flow.report import report_of
from novelq.flow.verify import verify
from novelq.store.records import FORMAT
from tests.harness.desk import Desk


def test_a_format_1_book_opens_whole_and_goes_on_without_paying_for_anything_again(tmp_path):
    with tarfile.open(Path(__file__).parent / "released/format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    book = Desk.of(tmp_path)
    assert (book.book.spec.format, report_of(book.book).committed, verify(book.book).faults) == (1, 10, [])
    chapters = {path: path.read_bytes() for path in book.book.path.glob("chapters/*")}
    done = {f"{line.scope}/{line.step}" for line in book.contents.history.checkpoints if line.step != "check"}
    book.reopen()
    assert book.asked("check") == []
    book.run()
    assert (book.status.state, book.book.spec.format, verify(book.book).faults) == ("complete", FORMAT, [])
    assert done.isdisjoint(brief.label for brief in book.briefs)
    assert all(path.read_bytes() == content for path, content in chapters.items())
