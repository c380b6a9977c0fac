"""Telling where a text's paragraphs end, however its lines were broken. No word is changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from novelq.story.measures import is_spaced

_WIDEST = 130  # characters, of a wrapped line
_NARROWEST = 20
_ENDS = tuple(".!?…\"'”’»*_。！？」』：:—）)")


@dataclass(frozen=True)
class Lining:
    width: int  # at which lines were wrapped, or 0
    spaced: bool  # whether blank lines set paragraphs apart

    @classmethod
    def of(cls, text: str) -> "Lining":
        """Lines are wrapped if most of the longest stop in mid-sentence, at about the same length."""
        lines = [line for line in map(str.strip, text[len(text) // 4 :][:400_000].split("\n")[1:-1]) if line]
        width = sorted(map(len, lines))[len(lines) * 19 // 20] if lines else 0
        full = [line for line in lines if len(line) >= 0.8 * width]
        broken = sum(not line.endswith(_ENDS) for line in full)
        wrapped = _NARROWEST <= width <= _WIDEST and broken * 2 > len(full) and broken * 5 > len(lines)
        return cls(width * wrapped, is_spaced("\n".join(map(str.strip, text[:400_000].split("\n")))))

    def prose(self, lines: Sequence[str]) -> str:
        parts = []
        for before, line in pairwise(["", *lines]):
            if words := line.strip():
                parts += [
                    self._joint(before, line),
                    words.lstrip("#").strip() if words.startswith(("# ", "##")) and words.strip("#") else words,
                ]
        return "".join(parts).strip()

    def _joint(self, before: str, line: str) -> str:
        indented = len(line) - len(line.lstrip()) > len(before) - len(before.lstrip())
        if not (before := before.strip()):
            return "\n\n"
        if self.width and not indented and len(before) + len(line.split()[0][:20]) >= 0.8 * self.width:
            return "" if before[-1] > "\u2e7f" or line.lstrip()[0] > "\u2e7f" else " "
        return "\n" if self.spaced or (self.width and not indented and not before.endswith(_ENDS)) else "\n\n"
