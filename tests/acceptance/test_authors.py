import json
import re

from rig import PREMISE, wait_until

PROSE = "She walked to the quay, and the boat was not there. " * 30


def test_an_author_plans_approves_steers_edits_goes_back_and_publishes(site):
    site.simulate()
    (site.root / "outline.md").write_text(
        f"{PREMISE}\n\nChapter 1: The Bill\nShe finds it.\nChapter 3: Boots\nShe walks."
    )
    said = site.run("plan", "tide", "--notes", "outline.md", "--words", 80)
    assert ("outline.md: chapters 1,3" in said, "Left to the architect: chapters 2." in said, site.calls("/draft")) == (
        True,
        True,
        [],
    )
    assert "Chapter 1 waits for you" in site.run("write", "tide", "--approve")
    assert "Rewrote chapter 1" in site.run("reject", "tide", "--note", "More rain.")
    assert "Chapter 2 waits for you" in site.run("approve", "tide")
    said = site.run("steer", "tide", "In chapter 1 she should be older.")
    assert ("will cost roughly $" in said, "Nothing is rewritten" in said, len(site.calls("1/draft"))) == (
        True,
        True,
        2,
    )
    path = site.library / "tide/chapters/0001.md"
    path.write_text(path.read_text() + "\nShe went home.\n")
    assert "+She went home." in site.run("diff", "tide", "--chapter", 1)
    assert re.search("Checked chapter 2 again|Chapter 2 no longer fits", site.run("sync", "tide"))
    assert len(site.calls("2/recheck")) == 1
    assert [take["how"] for take in json.loads(site.run("history", "tide", "--chapter", 1, "--json"))] == [
        "drafted",
        "drafted",
        "yours",
    ]
    assert "now has 1 chapter" in site.run("rewind", "tide", "--to", 1)
    site.run("export", "tide", "--next", 5, "-o", "serial")
    assert (site.root / "serial/0001.txt").read_text().startswith("Chapter 1: The Bill\n\n")
    assert "is locked" in site.run("restore", "tide", "--chapter", 1, "--version", 1, status=2)
    assert site.calls("3/plan") == []
    assert "is sound" in site.run("verify", "tide")


def test_the_pools_import_a_manuscript_and_are_steered_and_synced_while_they_write(site):
    (site.root / "book.txt").write_text("".join(f"Chapter {n}: Day {n}\n\n{PROSE}\n\n" for n in range(1, 6)))
    found = json.loads(site.run("import", "tide", "book.txt", "--dry-run", "--json"))
    assert ([one["title"] for one in found["chapters"]][4], site.library.exists()) == ("Day 5", False)
    site.simulate(pace=60)
    site.start_redis()
    site.start_pools()
    site.run("import", "tide", "book.txt", "--yes")
    site.run("write", "tide", "--chapters", 400, "--words", 80, "--detach")
    wait_until(lambda: site.committed() > 6)
    assert "Added to rules.md" in site.run("steer", "tide", "Fewer adverbs.")
    (site.library / "tide/chapters/0002.md").write_text("# Day 2\n\nThe boat sank.\n")
    wait_until(lambda: any(event["kind"] == "edited" for event in site.events()))
    held = site.committed()
    site.run("sync", "tide")
    wait_until(lambda: site.committed() > held + 1)
    site.run("pause", "tide")
    assert "is sound" in site.run("verify", "tide")


def test_init_saves_only_a_provider_that_answers_and_a_learned_voice_reaches_new_books(site):
    site.simulate(key="secret-1234")
    url = site.env["OPENAI_BASE_URL"]
    site.env |= {"OPENAI_BASE_URL": "", "OPENAI_API_KEY": "secret-1234"}  # which is for OpenAI alone
    (settings := site.root / "novelq.toml").write_text("window = 2 # mine\n[writer]\neffort = 'default'\n")
    command = ("init", "--provider", "deepseek", "--base-url", url)
    assert "DEEPSEEK_API_KEY" in site.run(*command, status=2)
    assert "nothing was saved" in site.run(*command, status=3, DEEPSEEK_API_KEY="wrong")
    site.env["DEEPSEEK_API_KEY"] = "secret-1234"
    site.run(*command)
    assert ("# mine" in settings.read_text(), "secret" in settings.read_text()) == (True, False)
    (site.root / "sample.txt").write_text(PROSE)
    for _ in range(2):
        site.run("style", "learn", "sample.txt")
    assert "a learned voice" in site.run("write", "tide", PREMISE, "--chapters", 1, "--words", 80)
    assert (len(site.calls("/voice")), site.status()["models"]["writer"]) == (1, "openai:deepseek-chat")
    assert "Measured: a sentence has 11 words" in site.run("context", "tide", "--chapter", 1)
