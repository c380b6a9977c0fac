"""The web app in a real browser."""

import socket
import threading
import zipfile
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from rig import PREMISE, free_port, wait_until

from tests.harness.browser import chromium
from tests.harness.desk import changed, chapter_in, entries, finding

expect.set_options(timeout=60_000)
SCRIPT = "<script>document.title='run'</script>"


@pytest.fixture
def page():
    with chromium() as browser:
        page, errors = browser.new_page(), []
        page.on("pageerror", errors.append)
        yield page
        assert errors == []


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def test_an_author_starts_a_rehearsal_sees_it_stream_edits_steers_and_downloads_it(site, page):
    site.env["NOVELQ_REHEARSAL_PACE"] = "20"
    page.goto(site.start_web())
    assert "token" not in page.url
    page.get_by_role("link", name="New book").click()
    form = page.locator("form[action='/start']")
    for label, typed in {"A short name": "潮汐 #1", "What is it about?": PREMISE, "Budget in dollars": "much"}.items():
        form.get_by_label(label).fill(typed)
    form.get_by_label("Chapters", exact=True).fill("3")
    form.get_by_label("Length of each").fill("1800")
    form.get_by_label("Rehearse").check()
    press(page, "Estimate the cost")
    expect(form.get_by_role("alert")).to_contain_text("is not a budget")
    form.get_by_label("Budget in dollars").fill("20")
    press(page, "Estimate the cost")
    expect(form.get_by_role("alert")).to_contain_text("roughly $")
    assert not (site.library / "潮汐 #1").exists()
    press(page, "Start writing")
    expect(page.locator(".stream p").first).to_be_visible()
    expect(page.locator("#state .pill").first).to_have_text("complete")

    page.locator("#cell-2").click()
    press(page, "Edit")
    page.get_by_label("Text").fill("She went *home*.")
    path = site.library / "潮汐 #1/chapters/0002.md"
    path.write_text("# Elsewhere\n\nShe stayed.\n")
    press(page, "Save")
    expect(page.locator(".answer del")).to_contain_text("She stayed.")
    assert "She stayed." in path.read_text()
    press(page, "Save mine anyway")
    expect(page.locator("article em")).to_have_text("home")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".versions li")).to_have_count(3)

    page.get_by_role("link", name="Direct").click()
    page.get_by_label("What should change").fill("In chapter 3 it should rain.")
    press(page, "Tell the architect")
    expect(page.locator("#steered")).to_contain_text("None is made unless you say so")
    third = (path.parent / "0003.md").read_text()
    press(page, "Rewrite these")
    wait_until(lambda: (path.parent / "0003.md").read_text() != third)
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "潮汐 #1.epub"
    with zipfile.ZipFile(download.value.path()) as epub:
        assert b"She went <em>home</em>." in epub.read("EPUB/text-0002.xhtml")


def test_a_stuck_chapter_is_mended_from_a_page_that_outlives_its_server_and_shows_markup_as_text(site, desk, page):
    def objecting(brief):
        return changed(brief, findings=[finding("contradiction", chapter_in(brief)[:40], f"It is {SCRIPT}.")])

    desk(words=60).run({"outline": entries(lambda _: {"title": SCRIPT}), "chapter:2/check": objecting})
    site.simulate()
    address = site.start_web(port := free_port())
    page.goto(address.replace("/?", "/books/tide/chapters/2?"))
    expect(page.locator("article h1")).to_have_text(f"Chapter 2: {SCRIPT}")
    expect(page.locator("article mark")).to_have_attribute("title", f"It is {SCRIPT}.")
    page.get_by_role("link", name="Live").click()
    expect(page.locator("#troubles")).to_contain_text(f"It is {SCRIPT}.")
    site.kill("web")
    expect(page.locator("#offline")).to_be_visible()
    site.run("requeue", "tide", "--chapter", 3, "--from", "draft")
    site.start_web(port)
    expect(page.locator("#feed")).to_contain_text("retake")
    page.get_by_role("button", name="Re-enqueue").press("Enter")
    expect(page.locator(".cells .committed")).to_have_count(3)
    assert page.title() != "run"


def test_a_manuscript_is_imported_and_approved_onward_in_chinese_through_a_forwarded_port(site, page):
    """As `ssh -L` forwards it: the browser knows the server by another port than its own."""
    site.env["NOVELQ_REHEARSAL_PACE"] = "0"
    address = urlsplit(site.start_web())
    with socket.create_server(("127.0.0.1", 0)) as entrance:
        threading.Thread(target=forward, args=(entrance, address.port), daemon=True).start()
        page.goto(f"http://127.0.0.1:{entrance.getsockname()[1]}/new?{address.query}")
        press(page, "中文")
        expect(page.locator("h1")).to_have_text("新建一本")
        form = page.locator("form[action='/import']")
        form.get_by_label("简称").fill("tide")
        text = "".join(f"第{n}章 渡口{n}\n\n{'她走到码头，船却不在那里。' * 9}\n\n" for n in (1, 2))
        form.locator("[type=file]").set_input_files({"name": "a.txt", "mimeType": "", "buffer": text.encode("gb18030")})
        form.get_by_label("演练").check()
        press(page, "查看分章")
        expect(form.locator("li")).to_have_count(2)
        press(page, "导入")
        expect(page.locator("#troubles")).to_contain_text("reached chapter 2")
        page.get_by_role("link", name="指挥").click()
        page.get_by_label("逐章审阅").select_option("on")
        press(page, "接着写")
        page.get_by_role("link", name="第 3 章等你审阅").click()
        press(page, "通过")
        expect(page.locator("#troubles")).to_contain_text("第 4 章等你审阅")


def forward(entrance, port):
    def pump(source, sink):
        with suppress(OSError), source:
            while data := source.recv(65536):
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    with suppress(OSError):
        while near := entrance.accept()[0]:
            far = socket.create_connection(("127.0.0.1", port))
            for ends in ((near, far), (far, near)):
                threading.Thread(target=pump, args=ends, daemon=True).start()
