import json
from itertools import islice

import pytest
from inline import drive
from recall import new_book, told_by
from seeded_story import Story

from novelq.flow import bible
from novelq.flow.context import context_of
from novelq.llm.calls import Answer
from novelq.settings import from_flags
from novelq.steps import stage
from novelq.steps.packing import Note, pack
from novelq.store.folds import SNAPSHOT
from novelq.store.search import INDEX
from novelq.story.facts import Facts
from novelq.story.language import Language
from novelq.story.ledgers import Ledgers
from novelq.story.plans import Lead
from tests.harness.desk import changed, entries, facts, opening_with, reply, state, thread


def naming(chapter, event):
    return entries(lambda number: {"events": [event]} if number == chapter else {})


@pytest.mark.parametrize("language", ["en", "zh"])
def test_planted_facts_are_in_the_draft_and_the_check_when_their_subject_returns(tmp_path, language):
    story = Story(7, Language(language), chapters=40, facts=12, words=600)
    book = new_book(tmp_path, language, 40, 600, 4)
    briefs = {brief.label: brief.user for brief in drive(book, lambda brief: told_by(story, brief))}
    labels = [(fact, f"chapter:{fact.returns_in}/{step}") for fact in story.planted for step in ("draft", "check")]
    assert len(labels) == 24
    assert [(fact, label) for fact, label in labels if fact.marker not in briefs[label]] == []


def test_an_alias_brings_back_the_whole_record_as_it_now_stands(desk):
    book = desk(chapters=8, window=1).run(
        {
            "outline": naming(7, "The Heron comes back for her fee."),
            "chapter:1/facts": facts(
                present=["Ysolde Marrack"],
                traits=[state("Ysolde Marrack", "eyes", "one grey, one brown")],
                states=[state("Ysolde Marrack", "whereabouts", "in the salt gaol")],
            ),
            "chapter:2/facts": facts(
                aliases=[{"name": "Ysolde Marrack", "also": "the Heron"}],
                states=[state("Marrack", "whereabouts", "aboard the Petrel")],
            ),
        }
    )
    record = next(line for line in book.asked("chapter:7/draft")[0].user.splitlines() if "- Ysolde" in line)
    assert ("one grey, one brown" in record, "the Petrel" in record, "gaol" in record) == (True, True, False)
    assert "Ysolde" not in book.asked("chapter:1/draft")[0].user + context_of(book.book, 1).user


@pytest.mark.parametrize(
    "damage", [lambda path: None, lambda path: path.unlink(), lambda path: path.write_text("x" * 999)]
)
def test_a_passage_that_no_record_has_is_found_by_search_whatever_became_of_the_index(desk, damage):
    faults = {
        "outline": naming(7, "Someone asks after the astrolabe."),
        "chapter:1/draft": opening_with("The astrolabe had been cast in Lisbon."),
    }
    book = desk(chapters=8, window=1).run(faults, hold=["chapter:6/plan"])
    damage(book.book.path / INDEX)
    book.reopen()
    assert "cast in Lisbon" in book.run(faults).asked("chapter:7/draft")[0].user


def test_a_draft_is_told_who_does_not_know_a_secret_until_a_chapter_lets_it_out(desk):
    secret = {"name": "The will", "truth": "It was forged.", "known_to": ["Ada Finch"]}
    lead = dict.fromkeys(("role", "want", "flaw", "speech", "sample"), "It is so.")
    told = [{"secret": "the will", "to": ["Bram Oake"], "reader": False}]
    book = desk(chapters=4).run(
        {
            "foundation": lambda brief: changed(
                brief, secrets=[secret], cast=[lead | {"name": name} for name in ("Ada Finch", "Bram Oake")]
            ),
            "outline": entries(lambda n: {"cast": ["Ada Finch", "Bram Oake"], "disclosures": told * (n == 3)}),
        }
    )
    marks = [
        book.asked(f"chapter:{n}/draft")[0].user.partition("It was forged. ")[2].splitlines()[0] for n in (2, 3, 4)
    ]
    assert marks[0].startswith("Known to: Ada Finch. NOT known to: the reader, Bram Oake")
    assert marks[1].endswith("This chapter lets it out to: Bram Oake.")
    assert marks[2].startswith("Known to: Ada Finch, Bram Oake. NOT known to: the reader")


def test_the_next_outline_has_what_the_drafts_did_and_the_last_is_given_every_open_thread(desk):
    book = desk(chapters=14, window=1).run(
        {
            "outline": lambda brief: changed(brief, due=[{"thread": "The pawned ring", "chapter": 5}]),
            "chapter:2/facts": facts(threads=[thread("The pawned ring", "opened")], departures=["The mill burned."]),
        }
    )
    last = book.asked("outline")[-1].user
    assert "Chapter 2: The mill burned." in last
    assert "The pawned ring (since chapter 2, overdue)" in last
    assert "This arc ends the book" in last
    assert "The pawned ring" in book.asked("chapter:14/draft")[0].user


def test_what_must_be_there_is_kept_even_with_no_room_and_the_rest_is_listed():
    memory = pack({"stage": [Note("She is dead.", must=True), Note("She liked pears.")]}, {"stage": 1}, 0)
    assert (memory["stage"], memory.left_out) == (["She is dead."], {"stage": ["She liked pears."]})


def test_context_shows_the_brief_that_is_sent_and_what_it_had_no_room_for(desk):
    book = desk(chapters=12, window=1, brief_tokens=4000).run(hold=["chapter:12/draft"])
    shown, sent = context_of(book.book, 12), book.asked("chapter:12/draft")[0]
    assert (shown.step, shown.system, shown.user) == ("draft", sent.system, sent.user)
    assert shown.left_out["chapters"]
    assert not any(line in sent.user for line in shown.left_out["chapters"])
    assert "Chapter 11: " in sent.user


def test_a_server_that_rejects_large_prompts_gets_smaller_briefs_to_the_end_of_the_book(desk):
    def limited(brief):
        return Answer(outcome="oversize", reason="too long") if brief.tokens > 7000 else reply(brief)

    steps = ("volume_plan", "outline", "plan", "draft", "facts", "check", "review", "arc_summary")
    book = desk(chapters=40).run(dict.fromkeys(steps, limited))
    assert book.status.state == "complete"
    assert 1 <= sum(brief.tokens > 7000 for brief in book.briefs) <= 8


def test_a_small_context_gets_a_smaller_brief_without_a_refusal(desk):
    sizes = {}
    for name, context in (("large", None), ("small", 9000)):
        book = desk(name=name, chapters=20, settings=from_flags(context=context)).run()
        sizes[name] = max(brief.tokens for brief in book.asked("draft"))
    assert sizes["small"] < 7650 < sizes["large"]


def test_a_brief_that_cannot_shrink_enough_is_stuck_and_says_so(desk):
    book = desk().run({"draft": lambda brief: Answer(outcome="oversize", reason="the prompt is too long")})
    assert "at the least" in book.status.stuck[0].reason
    assert len(book.asked("draft")) <= 3


def test_titles_that_open_alike_and_paragraphs_that_shrink_reach_the_next_briefs(desk):
    def shrinking(brief):
        words, chapter = reply(brief).split(), int(brief.label.split("/")[0].split(":")[1])
        size = 150 // chapter
        return "\n\n".join(" ".join(words[at : at + size]) for at in range(0, len(words), size))

    titles = entries(lambda number: {"title": f"Shadow number {number}"})
    book = desk(chapters=22, words=300, window=1).run({"outline": titles, "draft": shrinking})
    assert "10 of the last 10 titles start with “Shadow”" in book.asked("outline")[1].user
    assert "Paragraphs have shrunk" not in book.asked("chapter:2/draft")[0].user
    assert "Paragraphs have shrunk" in book.asked("chapter:12/draft")[0].user
    assert "Paragraphs have shrunk" in book.asked("review")[0].user


@pytest.mark.parametrize("habit", [0.72, 1.35])
def test_the_mean_length_comes_within_a_tenth_of_the_target_whatever_the_writers_habit(desk, habit):
    def habitual(brief):
        head, _, tail = brief.user.rpartition("length: ")
        asked = round(int(tail.split()[0]) * habit)
        return reply(brief.model_copy(update={"user": f"{head}length: {asked} words\n</order>"}))

    book = desk(chapters=24, words=300).run({"draft": habitual})
    assert 270 <= book.status.length / 24 <= 330


def test_a_line_edit_comes_between_the_draft_and_its_facts(desk):
    tic = "She let out a breath she didn't know she was holding."
    edits = [{"find": tic, "replace": "She sat."}, {"find": "It is nowhere in the text.", "replace": "Lost."}]
    book = desk(chapters=1, polish=True)
    book.run({"draft": opening_with(tic), "polish": lambda brief: json.dumps({"edits": edits})})
    assert book.steps("chapter:1") == ["plan", "draft", "polish", "facts", "check", "commit"]
    assert "Stock phrases" in book.asked("polish")[0].user
    assert book.contents.version(1).text.startswith("She sat.")
    assert tic not in book.asked("facts")[0].user


def test_the_same_step_of_an_arcs_chapters_shares_the_start_of_its_brief_word_for_word(desk):
    book = desk(chapters=22, words=60).run()
    for step in ("plan", "draft", "check"):
        earlier, later = (book.asked(f"chapter:{n}/{step}")[0] for n in (19, 22))
        assert (earlier.shared, "Chapters 1 to 11" in earlier.user[: earlier.pauses[0]]) == (later.shared, True)
        assert later.user.startswith(earlier.user[: earlier.pauses[-1]])


def test_a_trait_that_a_lead_gains_after_the_backdrop_was_made_is_in_the_next_drafts():
    lead = Lead(name="Ysolde", role="A pilot", want="Home", flaw="Pride", speech="Curt", sample="No.")
    told = (facts(traits=[state("Ysolde", f"mark {n}", f"scar {n}")])(None) for n in range(1, 41))
    ysolde = Ledgers.of([lead]).after(enumerate(map(Facts.model_validate_json, told), 1)).find("Ysolde")
    backdrop = {said for _, said in stage.histories([ysolde]) if said[0] <= 30}
    notes = [note.text for note in stage.records([ysolde], {ysolde.key}, [], [], backdrop)]
    assert sorted(notes[1:]) == [f"mark {n}: scar {n} [{n}]" for n in range(31, 41)]


def test_a_large_cast_crowds_out_neither_each_others_states_nor_the_threads_nor_the_last_chapters(desk):
    cast = [f"{given} Vey" for given in ("Ada", "Bram", "Cato", "Dova", "Esme", "Finn", "Gert", "Hal", "Ines", "Jory")]
    told = facts(
        states=[state(name, aspect, "as it was in the salt gaol") for name in cast for aspect in ("place", "health")],
        threads=[thread("The pawned ring", "opened")],
    )
    book = desk(chapters=8).run({"outline": entries(lambda number: {"cast": cast}), "facts": told})
    for step in ("plan", "draft", "check"):
        brief = book.asked(f"chapter:8/{step}")[0].user
        assert brief.count("place: as it was") == len(cast)
        assert [
            words for words in ("pawned ring", "- Chapter 5", "- Chapter 6", "- Chapter 7") if words not in brief
        ] == []


def test_an_early_chapter_finds_its_passages_however_many_later_ones_are_like_them(desk):
    book = desk(chapters=20, words=60).run({"draft": lambda brief: f"An astrolabe, {brief.key}.\n\n{reply(brief)}"})
    assert {place.chapter for place in book.contents.search.ranked("astrolabe", 4, 6)} == {1, 2, 3}


def test_a_newcomer_does_not_bring_on_those_who_share_a_name(desk):
    outline = entries(
        lambda number: {
            "cast": {3: ["Quillon Vey"], 4: ["Quillon", "Quillon Vey"], 5: ["Quillon M. Ash"]}.get(number, ["Nobody"])
        }
    )
    book = desk(chapters=5, window=1).run({"outline": outline, "facts": facts(present=["Quillon Ash", "Quillon Birk"])})
    assert ["Quillon Ash" in book.asked(f"chapter:{n}/draft")[0].user for n in (3, 4, 5)] == [False, True, True]


@pytest.mark.parametrize(
    ("routine", "particular"),
    [("in the yard by the gate", "engraved with a carmine otter"), ("在院子里", "五千一百七十两")],
)
def test_a_particular_entry_comes_before_later_routine_ones(routine, particular):
    values = [routine] * 12 + [particular] + [routine] * 12
    told = (facts(states=[state("Ysolde", f"matter {n}", value)])(None) for n, value in enumerate(values))
    ledgers = Ledgers.of([]).after(enumerate(map(Facts.model_validate_json, told), 1))
    assert particular in [noted.value for noted in islice(ledgers.find("Ysolde").standing([]), 4)]


def test_a_long_book_is_resumed_without_reading_its_early_facts_again(desk, monkeypatch):
    monkeypatch.setattr("novelq.store.folds._MILESTONE", 8)
    monkeypatch.setattr("novelq.store.folds._SAVED_EVERY", 8)
    book = desk(chapters=36, words=60, window=1).run(hold=["chapter:35/plan"])
    entered = []
    enter = Ledgers._enter
    monkeypatch.setattr(Ledgers, "_enter", lambda self, n, told: (entered.append(n), enter(self, n, told)))
    book.reopen()
    assert (len(book.asked("chapter:35/plan")), min(entered)) == (2, 17)


def test_the_saved_ledgers_give_what_the_facts_give_and_are_not_believed_once_they_are_wrong(desk, monkeypatch):
    monkeypatch.setattr("novelq.store.folds._MILESTONE", 2)
    monkeypatch.setattr("novelq.store.folds._SAVED_EVERY", 4)
    book = desk(chapters=10, words=60).run()
    path = book.book.path / SNAPSHOT
    saved = path.read_bytes()

    def story():
        contents = book.library.open("tide").contents
        return bible.characters(contents), bible.threads(contents), bible.timeline(contents)

    path.unlink()
    right = story()
    path.write_bytes(saved.replace(b"the", b"teh"))
    assert story() == right
    path.write_bytes(saved)
    (first,) = book.book.path.glob("facts/0001-*")
    first.unlink()
    assert story() == right
