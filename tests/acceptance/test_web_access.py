"""The web app's guard and its pages, over HTTP."""

import re
from importlib.resources import files
from urllib.parse import urlsplit

import httpx2
import pytest
from rig import PREMISE, free_port, wait_until

from novelq.web.views import chinese
from tests.harness.desk import entries, facts, opening_with, state, thread

MARKUP = "<i id=x>y</i>"
PAGES = ["", "/direct", "/events", "/chapters/1", "/chapters/3", "/chapters/1/history"]
PAGES += [f"/story/{what}" for what in ("cast", "threads", "timeline", "outline", "trends")]


@pytest.fixture
def client(site):
    def connect(port=0):
        address = urlsplit(site.start_web(port))
        client = site.enter_context(httpx2.Client(base_url=f"http://{address.netloc}", trust_env=False, timeout=60))
        assert client.get(f"/?{address.query}").status_code == 200
        client.headers["Origin"] = f"http://{address.netloc}"
        return client

    return connect


def contents_of(site):
    return {path: path.read_bytes() for path in site.library.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_nothing_is_shown_or_changed_without_the_token_from_another_origin_or_by_get(site, desk, client):
    title = desk(until=2).run().status.title
    site.simulate()
    web = client()
    before, cookie = contents_of(site), "; ".join(f"{name}={value}" for name, value in web.cookies.items())
    strangers = [
        {"Cookie": ""},
        {"Cookie": cookie[:-1], "Authorization": "Bearer wrong"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "novel.example", "Origin": "http://novel.example"},
    ]
    for headers in strangers:
        answers = [web.get(path, headers=headers) for path in ("/", "/events", "/books/tide", "/books/none")]
        answers.append(web.post("/books/tide/do/lock", data={"chapter": 1}, headers=headers))
        assert {answer.status_code for answer in answers} in ({401}, {403})
        assert not any(title in answer.text for answer in answers)
    assert {web.get(f"/books/tide/{path}?chapter=1&format=md").status_code for path in ("do/lock", "export")} == {405}
    assert not any("test-key" in web.get(f"/books/tide{path}").text for path in PAGES)
    assert (contents_of(site), (site.library / ".web-token").stat().st_mode & 0o077) == (before, 0)
    assert web.post("/books/tide/do/lock", data={"chapter": 1}).status_code == 204
    assert contents_of(site) != before


def test_text_stays_text_on_every_page_in_both_languages(site, desk, client):
    record = facts(
        present=[MARKUP],
        states=[state(MARKUP, MARKUP, MARKUP)],
        threads=[thread(MARKUP, "opened")],
        timeline=[{"when": MARKUP, "what": MARKUP}],
    )
    desk(until=2).run(
        {"outline": entries(lambda _: {"title": MARKUP}), "draft": opening_with(f"So {MARKUP}."), "facts": record}
    )
    web = client()
    for language in ("en", "zh"):
        pages = {path: web.get(f"/books/tide{path}", headers={"Accept-Language": language}) for path in PAGES}
        assert {path for path, page in pages.items() if page.status_code != 200 or MARKUP in page.text} == set()
        assert sum("&lt;i id=x&gt;" in page.text for page in pages.values()) >= 9
    assert [web.get(path).status_code for path in ("/books/none", "/books/tide/chapters/9", "/books/%2E%2E")] == [
        404,
        400,
        400,
    ]


def test_a_book_stops_with_the_server_and_goes_on_with_the_next(site, client):
    site.simulate(pace=40)
    web = client(port := free_port())
    web.post("/start", data={"name": "tide", "premise": PREMISE, "chapters": 40, "words": 80, "confirmed": "yes"})
    wait_until(site.committed)
    site.workers["web"].terminate()
    site.workers["web"].wait()
    stopped = site.status()
    assert stopped["state"] == "paused"
    client(port)
    wait_until(lambda: site.committed() > stopped["committed"] + 1)
    web.post("/books/tide/do/pause")
    wait_until(lambda: not site.status()["in_flight"])
    assert site.status()["state"] == "paused"


def test_the_app_sets_nothing_going_that_the_author_has_not(site, client):
    site.simulate()
    web, path = client(), site.library / "tide/meta/run.json"
    web.post("/start", data={"name": "tide", "premise": PREMISE, "chapters": 2, "words": 80, "confirmed": "yes"})
    wait_until(lambda: '"by_web": false' in path.read_text())
    site.run("rewind", "tide", "--to", 1)
    site.run("budget", "tide", "--tokens", 900000)
    web.post("/books/tide/do/budget", data={"usd": "5", "tokens": "", "was-tokens": ""})
    web.post("/books/tide/do/steer", data={"note": "Fewer adverbs."})
    wait_until(lambda: site.checkpoints()[-1]["step"] == "steered")
    status = site.status()
    assert (status["state"], len(site.calls("/plan")), status["budget"]) == ("paused", 2, {"usd": 5, "tokens": 900000})


def test_every_phrase_of_the_interface_has_its_chinese():
    folder = files("novelq.web") / "templates"
    said = {
        phrase
        for path in folder.rglob("*.html")
        for _, phrase in re.findall(r"""\b_\((["'])(.+?)\1[,)]""", path.read_text("utf-8"))
    }
    assert len(said) > 100
    assert said - chinese().keys() == set()
