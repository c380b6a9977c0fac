"""Phrases for the seeded story, drawn from a language's grammar.

A grammar is a list of rules, each `name: choice|choice`. An indented line adds more choices. In a choice, `{name}`
stands for a bound value or another rule, and `;` parts the fields of a row.
"""

import re
from collections.abc import Callable
from functools import cache
from random import Random

import seeded_chinese
import seeded_english

from novelq.errors import BadInput
from novelq.story.language import Language

_GRAMMARS = {"en": seeded_english.GRAMMAR, "zh": seeded_chinese.GRAMMAR}
_RULE = re.compile(r"^(\w+): (.*(?:\n .*)*)", re.MULTILINE)
_CHOICES = re.compile(r"\||\n +")
_SLOT = re.compile(r"\{(\w+)\}")
_ZIPF = ("adj", "noun", "matter", "did", "do")
VALUES = ("emblem", "sum", "ship")


@cache
def _rules(code: str) -> dict[str, list[str]]:
    if code not in _GRAMMARS:
        raise BadInput(f"There is no seeded story in the language {code!r}. Choose from: {', '.join(_GRAMMARS)}.")
    rules = {name: _CHOICES.split(choices) for name, choices in _RULE.findall(_GRAMMARS[code])}
    for name in _ZIPF:
        rules[name] = [word for rank, word in enumerate(rules[name]) for _ in range(round(300 / (rank + 3)))]
    return rules


class Words:
    def __init__(self, language: Language, seed: str) -> None:
        self.rules = _rules(language.code)
        self.random = Random(seed)
        self.space = "" if language.code == "zh" else " "

    def pick(self, rule: str) -> str:
        return self.random.choice(self.rules[rule])

    def say(self, rule: str, /, **bound: str) -> str:
        return self.fill(self.pick(rule), bound)

    def fill(self, pattern: str, bound: dict[str, str]) -> str:
        if "{" not in pattern:
            return pattern
        return _SLOT.sub(lambda slot: bound.get(slot[1]) or self.fill(self.pick(slot[1]), bound), pattern)

    def fresh(self, draw: Callable[[], str], taken: set[str]) -> str:
        """A phrase that isn't taken, and is from now on."""
        for _ in range(2000):
            if (phrase := draw()) not in taken:
                taken.add(phrase)
                return phrase
        raise BadInput("The seeded story has run out of names. Ask for fewer chapters or facts.")

    def listed(self, names: list[str]) -> str:
        comma, last = self.rules["and"]
        if len(names) == 1:
            return names[0]
        return comma.join(names[:-1]) + last + self.space + names[-1]

    def stopped(self, clause: str) -> str:
        return capital(clause) + self.pick("stop")

    def bare(self, predicate: str) -> str:
        """A predicate as an editor would note it, without its verb."""
        for copula in self.rules["copula"]:
            predicate = predicate.removeprefix(copula.strip() + self.space)
        return predicate


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
