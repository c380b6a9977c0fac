"""Every state in which a crash could leave a book during some piece of work."""

import shutil
from dataclasses import dataclass

import pytest

from tests.harness.desk import Desk
from tests.harness.disk import Disk, lay_down


@dataclass
class Case:
    image: dict
    synced: dict | None  # after kill -9, what a later power cut could fall back to
    promised: set  # the keys that had been reported as done


def crashes_of(work, book, *, synced=None, promised=(), ignore=lambda path: False):
    cases = {}

    def collect(image, durable):
        # A step has been reported as done once the call that records it has returned.
        case = Case(image, durable if durable != image else None, {*promised, *book.reported})
        identity = frozenset(image.items())
        case.synced = case.synced or (cases[identity].synced if identity in cases else None)
        cases[identity] = case

    with pytest.MonkeyPatch.context() as patch:
        disk = Disk(book.book.path, patch, collect, synced=synced, ignore=ignore)
        work()
        disk.close()
    return list(cases.values()), disk.points


def chapters_of(book):
    return {path.name: path.read_bytes() for path in book.book.path.glob("chapters/*.md")}


def reopened(case, root):
    shutil.rmtree(root, ignore_errors=True)
    lay_down(case.image, root / "tide")
    return Desk.of(root)
