"""A real book on disk, driven one answer at a time, with no Celery and no HTTP."""

import json

from rig import PREMISE

from novelq.flow import guidance, importing, operations, requeueing
from novelq.flow.gate import release
from novelq.flow.guard import routed
from novelq.flow.opening import Request, going_on, new_book
from novelq.flow.record import record
from novelq.flow.status import status_of
from novelq.llm.calls import Answer
from novelq.settings import Settings
from novelq.simulator.answers import answer
from novelq.store.library import Library
from novelq.store.records import Run, Spec
from novelq.story.usage import Usage


def reply(brief, fault=None):
    return answer(brief.label, f"{brief.system}\n\n{brief.user}", fault)


def changed(brief, **fields):
    """The simulator's JSON answer, with some of its fields replaced."""
    return json.dumps(json.loads(reply(brief)) | fields, ensure_ascii=False)


def finding(kind, quote="", problem="It can't be so."):
    return {"kind": kind, "quote": quote, "problem": problem, "fix": ""}


def chapter_in(brief):
    return brief.user.rpartition("<chapter>\n")[2].partition("\n</chapter>")[0]


def revision(brief, find, replace, **facts):
    unchanged = dict.fromkeys(json.loads(reply(brief))["facts"])
    return json.dumps({"edits": [{"find": find, "replace": replace}], "facts": unchanged | facts})


def facts(**sections):
    """An answer to `facts` that has only these sections filled."""
    empty = {name: [] for name in ("timeline", "states", "knowledge", "relationships", "threads", "new_cast")}
    return lambda brief: json.dumps({"summary": "It goes on.", "mood": "Calm.", **empty, **sections})


def state(subject, aspect, value):
    return {"subject": subject, "aspect": aspect, "value": value}


def thread(name, move):
    return {"name": name, "move": move, "note": "It is owed."}


def opening_with(sentence):
    return lambda brief: f"{sentence}\n\n{reply(brief)}"


def entries(change):
    """The simulator's outline, with `change(number)` put over each entry."""

    def respond(brief):
        outline = json.loads(reply(brief))
        return json.dumps(outline | {"chapters": [entry | change(entry["number"]) for entry in outline["chapters"]]})

    return respond


def script(faults):
    """Answers from {label: how}, where how is a simulator's fault, a function of the brief, or a list of those."""
    left = {label: list(how) if isinstance(how, list) else how for label, how in faults.items()}

    def respond(brief):
        how = left.get(brief.label, left.get(brief.label.partition("/")[2]))
        if isinstance(how, list):
            how = how.pop(0) if how else None
        return how(brief) if callable(how) else reply(brief, how)

    return respond


class Desk:
    def __init__(self, library, book):
        self.library, self.book = library, book
        self.now = 0.0
        self.flying = {}  # attempt: brief
        self.briefs = []
        self.reported = set()  # the keys that were in the log when a turn had ended
        self.commit_ready = False

    @classmethod
    def new(
        cls,
        root,
        *,
        name="tide",
        chapters=3,
        window=4,
        words=120,
        language="en",
        until=None,
        settings=None,
        given=None,
        **run,
    ):
        spec = Spec(id=name, premise=PREMISE, language=language, chapters=chapters, words=words, rehearsal=False)
        models = (settings or Settings()).choices({})
        run = Run(driver="embedded", name=name, window=window, until=until, models=models, **run)
        book = Library(root).create(name, spec, run, given and (lambda book: guidance.take_in(book, given)))
        desk = cls(Library(root), book)
        desk.turn()
        return desk

    @classmethod
    def opened(cls, root, manuscript=None, **request):
        """As `novelq write` or `novelq import` makes it."""
        request = Request(name="tide", rehearse=False, settings=Settings(library=root, words=100), **request)
        opening = importing.opening_for(request, manuscript) if manuscript else new_book(request)

        def furnish(book):
            if manuscript:
                importing.furnish(book, manuscript)
            opening.furnish(book)

        desk = cls(Library(root), Library(root).create("tide", opening.spec, opening.run, furnish))
        desk.turn()
        return desk

    @classmethod
    def of(cls, root, name="tide"):
        return cls(Library(root), Library(root).open(name))

    @property
    def contents(self):
        return self.book.contents

    @property
    def status(self):
        return status_of(self.book, self.now, driven=True)

    def asked(self, label):
        return [brief for brief in self.briefs if label in (brief.label, brief.label.partition("/")[2])]

    def steps(self, scope):
        return [checkpoint.step for checkpoint in self.contents.history.trail(scope)]

    def attempt(self, label):
        return next(attempt for attempt, brief in self.flying.items() if brief.label == label)

    def turn(self, change=lambda: None):
        with self.book.transaction():
            change()
            dispatch = release(self.book, self.now)
        self.flying = {attempt: brief for attempt, brief in self.flying.items() if attempt in self.book.attempts.open}
        for event, brief in dispatch.sent:
            self.flying[event.attempt] = brief
            self.briefs.append(brief)
        self.commit_ready = dispatch.commit
        self.reported = set(self.contents.history.by_key)

    def answer(self, attempt, given):
        if isinstance(given, str):
            given = Answer(outcome="answered", text=given, usage=Usage(calls=1, cost_usd=0.01))
        self.flying.pop(attempt, None)
        self.turn(lambda: record(self.book, attempt, given, self.now))

    def next_commit(self):
        return next(step for step in routed(self.book) if step.name == "commit")

    def commit(self):
        self.turn(lambda: operations.commit(self.book, self.now))

    def reopen(self, **run):
        """As after kill -9 and the same command."""
        self.book = self.library.open(self.book.name)
        self.flying.clear()
        self.turn(lambda: operations.resume(self.book, self.book.run.model_copy(update=run)))

    def do(self, operation, *arguments, **options):
        """One of the author's operations, in a turn of its own. Returns what it returns."""
        results = []
        self.turn(lambda: results.append(operation(self.book, *arguments, **options)))
        return results[0]

    def edit(self, chapter, words="She went home."):
        path = self.book.chapter_file(chapter)
        path.write_text(f"{path.read_text('utf-8')}\n{words}\n", "utf-8")
        return path

    def ask_for(self, **request):
        """As `novelq write NAME` with these flags."""
        request = Request(name=self.book.name, rehearse=False, settings=Settings(library=self.library.root), **request)
        self.turn(lambda: going_on(request, self.book).apply(self.book))
        return self

    def requeue(self, chapter=None):
        self.turn(lambda: requeueing.requeue(self.book, chapter and f"chapter:{chapter}", self.now))

    def run(self, faults=None, *, hold=(), stop=lambda: False):
        """Answer in the order asked, except the steps on hold, until there is nothing more to do."""
        respond = script(faults or {})
        for _ in range(5000):
            attempt = next((attempt for attempt, brief in self.flying.items() if brief.label not in hold), None)
            if stop() or not (attempt or self.commit_ready):
                return self
            if self.commit_ready:
                self.commit()
            else:
                self.answer(attempt, respond(self.flying[attempt]))
        raise AssertionError("the book never came to rest")
