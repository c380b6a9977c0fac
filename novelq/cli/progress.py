"""Progress while a book is written: a line for each event and, on a terminal, a live summary beneath them."""

import sys
import time
from types import TracebackType

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from novelq.cli import wording
from novelq.flow.status import Status
from novelq.store.contents import Contents

_DRAFTED = 0.8  # of a chapter's time


class Progress:
    def __init__(self, committed: int, seconds_a_chapter: float | None) -> None:
        self._committed = committed
        self._seconds_a_chapter = seconds_a_chapter
        self._origin: tuple[float, float] | None = None
        self._said: set[str] = set()
        self._live = Live(console=Console(), transient=True, refresh_per_second=4) if sys.stdout.isatty() else None

    def __enter__(self) -> "Progress":
        if self._live:
            self._live.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._live:
            self._live.stop()

    def say_once(self, line: str) -> None:
        if line not in self._said:
            self._said.add(line)
            if self._live:
                self._live.console.print(Text(line))
            else:
                print(line)

    def show(self, status: Status, contents: Contents) -> None:
        summary = ", ".join(filter(None, [wording.tally(status), self._time_left(status)]))
        if status.title and not self._committed:
            self.say_once(f"{status.title}: {wording.count(status.chapters, 'chapter')}.")
        for chapter in range(self._committed + 1, status.committed + 1):
            title, length = contents.title_of(chapter), contents.history.commits[chapter - 1].length
            line = f"Committed chapter {chapter}{', ' * bool(title)}{title} ({length:,} {status.unit})."
            self.say_once(line if self._live or chapter < status.committed else f"{line} In all: {summary}.")
        self._committed = status.committed
        for chapter in status.rewriting:
            self.say_once(f"Chapter {chapter} is being changed. The old text stands until the new one is committed.")
        if self._live:
            notices = [wording.waiting_line(waiting) for waiting in status.waiting[:3]]
            notices += [wording.stuck_line(status.name, stuck) for stuck in status.stuck]
            doing = f"{status.drafted} drafted and not yet committed. Now: {wording.in_flight(status) or 'nothing'}"
            bar = ProgressBar(total=status.chapters or None, completed=status.committed, width=50)
            self._live.update(Group(bar, *(Text(line) for line in ["", summary, doing, *notices])))
        else:
            for waiting in status.waiting:
                self.say_once(wording.waiting_line(waiting))

    def _time_left(self, status: Status) -> str | None:
        """By this run's own pace since chapter 1, once it has a window's worth to go on."""
        done = status.committed + _DRAFTED * status.drafted
        if status.committed and not self._origin:
            self._origin = (time.monotonic(), done)
        if self._origin and done - self._origin[1] >= status.window:
            self._seconds_a_chapter = (time.monotonic() - self._origin[0]) / (done - self._origin[1])
        left = min(status.chapters, status.until or status.chapters) - done
        return (
            f"about {wording.duration(left * self._seconds_a_chapter)} left"
            if self._seconds_a_chapter and left > 0
            else None
        )
