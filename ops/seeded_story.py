"""A long serial made from a seed, with facts planted in it, to measure what novelq remembers.

It plays the part of the models. A planted fact's marker is in the text of one chapter, in that chapter's facts unless
the editor missed it, and nowhere else. So a brief that holds the marker got it from novelq's memory.
"""

from seeded_notes import Chronicle, scene
from seeded_words import Words, capital
from seeded_world import Planted, Stage, World

from novelq.story.facts import Facts
from novelq.story.language import Language
from novelq.story.plans import Entry, Lead, Plan, Scene

__all__ = ["Planted", "Story"]


class Story:
    def __init__(
        self, seed: int, language: Language, chapters: int = 1000, facts: int = 200, words: int = 3000
    ) -> None:
        self._seed, self._language, self._length = seed, language, words
        self._world = World(self._words("world"), chapters, facts)
        self._chronicle = Chronicle(self._world, self._words("chronicle"))
        self.leads: list[Lead] = [self._lead(lead.name) for lead in self._world.leads]
        self.planted: list[Planted] = self._world.planted

    def entry(self, chapter: int) -> Entry:
        words, now = self._words(f"entry {chapter}"), self._chronicle.chapters[chapter]
        bound = scene(self._world, words, now.stage)
        return Entry(
            number=chapter,
            title=capital(words.say("title")),
            opening=capital(words.say("opening", **bound)),
            events=[words.stopped(event) for event in now.events],
            change=words.say("change", **bound),
            cast=[now.stage.called[person] for person in now.stage.of("major", "minor")],
            threads=[thread.name for thread in self.facts(chapter).threads],
            closing=capital(words.say("closing", **bound)),
            hook=capital(words.say("hook")),
            day=now.days.first,
        )

    def plan(self, chapter: int) -> Plan:
        words, stage = self._words(f"plan {chapter}"), self._world.stages[chapter]
        events = self.entry(chapter).events
        scenes = []
        for index, share in enumerate((30, 40, 30)):
            bound = scene(self._world, words, stage)
            scenes.append(
                Scene(
                    setting=capital(words.say("setting", **bound)),
                    goal=" ".join(events[index * len(events) // 3 : (index + 1) * len(events) // 3]),
                    obstacle=words.stopped(words.say("obstacle")),
                    turn=words.stopped(words.say("turn")),
                    subtext=words.stopped(words.say("subtext", **bound)),
                    share=share,
                )
            )
        must_not, skip = (words.stopped(words.say(rule)) for rule in ("must_not", "skip"))
        return Plan(scenes=scenes, must=[events[0], events[-1]], must_not=[must_not], skip=[skip])

    def text(self, chapter: int) -> str:
        words, now = self._words(f"text {chapter}"), self._chronicle.chapters[chapter]
        random, measure = words.random, self._language.length
        scenes = [self._familiar(words, now.stage) for _ in range(12)]

        def told(clause: str) -> str:
            return capital(words.say("telling", clause=clause, **random.choice(scenes)))

        first = self._gathering(words, now.stage)
        last = [words.stopped(now.events[-1])] if now.stage.dying else []
        body = [told(clause) for clause in now.musts]
        room = self._length - sum(map(measure, [first, *body, *last]))
        for sentence in map(told, now.asides):
            if measure(sentence) <= room:
                body.append(sentence)
                room -= measure(sentence)
        while room > self._length * 0.04:
            body.append(capital(words.say("sentence", **random.choice(scenes))))
            room -= measure(body[-1])
        random.shuffle(body)
        sentences, paragraphs = [first, *body, *last], []
        while sentences:
            size = random.randint(2, 6)
            paragraphs.append(words.space.join(sentences[:size]))
            del sentences[:size]
        return "\n\n".join(paragraphs)

    def facts(self, chapter: int) -> Facts:
        return self._chronicle.facts[chapter]

    def _words(self, purpose: str) -> Words:
        """Each purpose has its own stream, so that the order of calls doesn't matter."""
        return Words(self._language, f"{self._seed} {purpose}")

    def _lead(self, name: str) -> Lead:
        say = self._words(name).say
        return Lead(
            name=name,
            role=say("lead_role"),
            want=say("want"),
            flaw=say("flaw"),
            speech=say("speech"),
            sample=say("sample"),
        )

    def _familiar(self, words: Words, stage: Stage) -> dict[str, str]:
        """Prose, unlike an outline, often calls people by their given names."""
        givens = {person.name: person.given for person in stage.of("major", "minor") if words.random.random() < 0.6}
        return {slot: givens.get(name, name) for slot, name in scene(self._world, words, stage).items()}

    def _gathering(self, words: Words, stage: Stage) -> str:
        groups = {"people": stage.of("major", "minor"), "places": stage.of("place"), "objects": stage.of("object")}
        bound = {slot: words.listed([stage.called[subject] for subject in group]) for slot, group in groups.items()}
        return words.say("gathering", **bound)
