import pytest
from rig import PREMISE

from novelq.errors import BadInput
from novelq.flow import guidance, steering
from novelq.flow.guidance import Given
from novelq.flow.opening import Request, going_on, new_book
from novelq.flow.verify import verify
from novelq.settings import Settings, from_flags
from novelq.steps import templates
from tests.harness.desk import entries, opening_with, revision


def take_in(book, **given):
    book.turn(lambda: guidance.take_in(book.book, Given(**given)))
    return book.contents.guidance


def request(root, premise=PREMISE, **flags):
    settings = Settings(library=root, words=1000)
    return Request(name="tide", premise=premise, until=None, rehearse=False, settings=settings, **flags)


def test_the_length_of_a_new_book_follows_one_order(tmp_path):
    premise = "A keeper inherits a debt. Chapters of 1,100 words."
    lengths = [new_book(request(tmp_path)).spec.words, new_book(request(tmp_path, premise)).spec.words]
    (tmp_path / "rules.md").write_text("About 1200 words per chapter.")
    files = {"rules.md": "每章一千三百字。"}
    for more in ({}, {"files": files}, {"files": files, "flags": from_flags(words=1400)}):
        lengths.append(new_book(request(tmp_path, premise, **more)).spec.words)  # noqa: PERF401
    assert lengths == [1000, 1100, 1200, 1300, 1400]


def test_the_authors_latest_word_on_length_wins(desk):
    book = desk(chapters=6, window=1).run(hold=["chapter:3/draft"])
    shared, own = book.book.path.parent / "rules.md", book.book.path / "rules.md"
    shared.write_text("Chapters of 200 words.")
    assert take_in(book).words == 200
    assert take_in(book, words=250).words == take_in(book).words == 250
    own.write_text("Chapters of 300 words.")
    assert take_in(book).words == 300
    shared.write_text("Chapters of 90 words.")
    assert take_in(book).words == 300
    first_command = request(book.book.path.parent, flags=from_flags(words=120))
    assert going_on(first_command, book.book).given.words is None
    book.run()
    assert [round(commit.length, -2) for commit in book.contents.history.commits] == [100, 100, 300, 300, 300, 300]
    assert verify(book.book).faults == []


def test_a_banned_word_never_reaches_the_book_even_from_a_chapter_that_had_passed(desk):
    slip = "Tapestries? A tapestry hung there."
    book = desk().run({"chapter:3/draft": opening_with(slip)}, hold=["chapter:2/check"])
    assert book.steps("chapter:3")[-1] == "check"
    (book.book.path / "rules.md").write_text("No dreams.\n\n## Banned words\n- tapestr*\n")
    take_in(book)
    book.run({"revise": lambda brief: revision(brief, slip, "A rug hung there.")})
    assert (book.status.state, verify(book.book).faults) == ("complete", [])
    assert "apestr" not in book.contents.version(3).text
    assert "No dreams." in book.asked("check")[-1].system
    assert len(book.asked("draft")) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_rules_that_are_only_saved_another_way_change_nothing(desk, encoding):
    book, text = desk(), "# 规矩\n\n对话要短，不要解释人物的心情。\n\n禁用词：仿佛、一丝\n"
    (book.book.path / "rules.md").write_text(text, "utf-8")
    assert take_in(book).banned == ["仿佛", "一丝"]
    seq = book.contents.history.seq
    (book.book.path / "rules.md").write_bytes(f"\n{text}<!-- later -->\n".replace("\n", "  \r\n").encode(encoding))
    take_in(book)
    assert book.contents.history.seq == seq


def test_a_repeated_command_keeps_the_authors_edit_and_a_changed_file_sets_it_aside(desk):
    book = desk(given=Given(files={"rules.md": "No dreams."}))
    (book.book.path / "rules.md").write_text("No dreams, and no rain.")
    assert take_in(book, files={"rules.md": "No dreams."}).rules == {"book": "No dreams, and no rain."}
    assert take_in(book, files={"rules.md": "No dogs."}).rules == {"book": "No dogs."}
    assert [path.read_text() for path in book.book.path.glob("set-aside/*")] == ["No dreams, and no rain."]


def test_every_template_can_be_replaced_and_a_genre_reaches_the_writer(desk):
    own = {f"prompts/{name}": f"{text}\n(own {name})\n" for name, text in templates.stock().items()}
    book = desk(chapters=3, polish=True, given=Given(genre="Science Fiction", files=own))
    book.run({"review": "rewrite", "chapter:2/check": ["block"]})
    book.do(steering.leave, "Fewer adverbs.")
    book.run()
    said = "".join(brief.system + brief.user for brief in book.briefs)
    assert [name for name in templates.stock() if f"(own {name})" not in said] == ["_section.md.j2", "voice.md.j2"]
    assert templates.genres()["science-fiction"] in book.asked("draft")[0].system


@pytest.mark.parametrize("fault", ["{{ nonsense }}", "{{ entry.__class__.__mro__ }}", "{{ entry.parse_file('x') }}"])
def test_a_template_that_fails_costs_nothing_and_the_book_goes_on_once_it_is_mended(desk, fault):
    book = desk(given=Given(files={"prompts/_entry.md.j2": fault})).run()
    assert ("fails" in book.status.stuck[0].reason, book.asked("plan")) == (True, [])
    (book.book.path / "prompts/_entry.md.j2").unlink()
    take_in(book)
    assert book.run().status.state == "complete"


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"files": {"prompts/drafts.md.j2": "x"}}, "not one of"),
        ({"files": {"prompts/draft.md.j2": "\n{% if %}"}}, "line 2"),
        ({"files": {"rules.md": "Be brief. " * 5000}}, "limit is 6,000"),
        ({"files": {"rules.md": "Chapters of 5 words."}}, "50 to 20,000"),
        ({"genre": "cookery"}, "Choose from"),
    ],
)
def test_bad_guidance_is_refused_and_changes_nothing(desk, given, complaint):
    book = desk()
    with pytest.raises(BadInput, match=complaint):
        take_in(book, **given)
    assert (book.contents.history.seq, [path.name for path in book.book.path.iterdir()]) == (0, ["meta"])


def test_a_title_that_was_outlined_before_its_word_was_banned_stays_out_of_the_book(desk):
    book = desk(chapters=1).run({"outline": entries(lambda _: {"title": "The Zeppelin"})}, hold=["chapter:1/check"])
    take_in(book, files={"rules.md": "Banned: zeppelin"})
    assert book.run().book.chapter_file(1).read_text().startswith("#\n\n")
