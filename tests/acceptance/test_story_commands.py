import json

from rig import PREMISE


def test_an_author_sets_rules_and_looks_into_the_story(site):
    site.simulate("rewrite@arc:v1a1/review")
    (site.root / "mine").mkdir()
    (site.root / "mine/draft.md.j2").write_text(site.run("prompts", "draft") + "Rhyme.\n", "utf-8")
    (site.root / "mine.md").write_text("Chapters of 150 words.\n\nBanned: zeppelin\n")
    flags = ("--chapters", 14, "--rules", "mine.md", "--prompts", "mine", "--genre", "mystery", "--polish")
    said = site.run("write", "tide", PREMISE, *flags, "--until", 9)
    assert "1 banned word; the mystery preset; its own draft.md.j2; 150 words a chapter" in said
    assert "Rhyme." in site.run("context", "tide", "--chapter", 9)
    assert "no chapter 15" in site.run("context", "tide", "--chapter", 15, status=2)
    assert "Banned: zeppelin" in site.run("rules", "tide")
    site.run("write", "tide", "--words", 300)
    assert len(site.calls("/polish")) == 15
    report = json.loads(site.run("report", "tide", "--json"))
    assert (report["target"], [len(trend["scores"]) for trend in report["trends"]]) == (300, [7, 7])
    assert "Remedy:" in site.run("report", "tide")
    for what, sign in {
        "characters": "knows: ",
        "threads": "): chapters",
        "timeline": "day 14",
        "outline": "14. ",
    }.items():
        assert sign in site.run("show", "tide", what)
    assert "is sound" in site.run("verify", "tide")


def test_a_server_with_a_small_context_gets_briefs_that_fit(site):
    site.simulate(context=7000)
    site.run("write", "tide", PREMISE, "--chapters", 10, "--words", 200)
    assert any(event["kind"] == "oversize" for event in site.events())
