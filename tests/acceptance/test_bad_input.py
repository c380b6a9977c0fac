import pytest
from rig import PREMISE, free_port


@pytest.mark.parametrize(
    ("arguments", "env", "complaint"),
    [
        ([PREMISE], {"ANTHROPIC_API_KEY": ""}, "Set ANTHROPIC_API_KEY"),
        ([PREMISE], {"ANTHROPIC_API_KEY": "wrong"}, "rejected the key"),
        ([PREMISE], {"ANTHROPIC_BASE_URL": "http://127.0.0.1:{closed}"}, "can't reach 127.0.0.1"),
        ([PREMISE], {"NOVELQ_REDIS_URL": "redis://:secret@127.0.0.1:{closed}"}, "Can't use Redis at 127.0.0.1"),
        ([PREMISE], {"NOVELQ_MODLE": "openai:x"}, "Did you mean NOVELQ_MODEL?"),
        ([PREMISE, "--model", "anthropic:claude-sonet"], {}, "has no model anthropic:claude-sonet"),
        ([PREMISE, "--editor-model", "anthropic:claude-hiku"], {}, "has no model anthropic:claude-hiku"),
        ([PREMISE, "--model", "gpt"], {}, "--model: 'gpt' should be anthropic:ID or openai:ID"),
        ([PREMISE, "--chapters", 0], {}, "--chapters should be from 1"),
        ([PREMISE, "--window", 0], {}, "--window: should be"),
        ([PREMISE, "--language", "klingon"], {}, "Choose from: en, zh"),
        ([PREMISE, "--detach"], {}, "needs NOVELQ_REDIS_URL"),
        ([" \n"], {}, "The premise is empty"),
        ([], {}, "give a premise"),
        (["premise.txt"], {}, "--notes premise.txt"),
        (["--notes", "missing.txt"], {}, "Can't read missing.txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message_and_nothing_is_made_or_paid_for(site, arguments, env, complaint):
    site.simulate(key="test-key-1234")
    env = {name: value.format(closed=free_port()) for name, value in env.items()}
    said = site.run("write", "tide", *arguments, status=2, **env)
    assert complaint in said.splitlines()[-1]
    assert "secret" not in said
    assert list(site.library.glob("*")) == []
    assert all(call["status"] != 200 for call in site.calls())


def test_a_name_cannot_lead_out_of_the_library(site):
    assert "can't name a book" in site.run("write", "../x", PREMISE, "--rehearse", status=2)
    assert list(site.root.iterdir()) == []


def test_a_folder_that_is_not_a_book_is_left_alone(site):
    (site.library / "tide").mkdir(parents=True)
    (site.library / "tide/mine.txt").write_text("Mine.")
    assert "is not a book" in site.run("write", "tide", PREMISE, "--rehearse", status=2)
    assert [path.name for path in site.library.rglob("*")] == ["tide", "mine.txt"]


def test_settings_that_cannot_apply_to_an_existing_book_change_nothing(site, desk):
    site.simulate()
    book = desk(until=1).run()
    before = {path: path.read_bytes() for path in book.book.path.rglob("*.*")}
    for arguments, complaint in [
        (["Another premise."], "another premise"),
        (["--until", 2, "--next", 1], "not both"),
        (["--genre", "cookery"], "no preset"),
        (["--language", "zh"], "begun with --language en"),
        (["--rehearse"], "is a real book"),
        (["--model", "anthropic:typo"], "has no model anthropic:typo"),
    ]:
        assert complaint in site.run("write", "tide", *arguments, status=2)
    assert {path: path.read_bytes() for path in book.book.path.rglob("*.*")} == before
    site.simulate(key="another")
    assert "rejected the key" in site.run("write", "tide", status=3)
    assert (site.status()["state"], site.committed()) == ("paused", 1)


def test_pools_with_a_wrong_key_leave_no_book_behind(site):
    site.simulate(key="another")
    site.start_redis()
    site.start_pools("architect", "coordinator")
    assert "rejected the key" in site.run("write", "tide", PREMISE, status=2)
    assert list(site.library.glob("*")) == []
