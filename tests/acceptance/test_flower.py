"""Flower as an operator sees it: in a real browser, over real Redis and pools."""

import json
import re
import socket
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from redis import Redis
from rig import NOVELQ, POOLS, PREMISE, free_port, wait_until

from tests.harness.browser import chromium

PASSWORD = "brine@kelp/7"  # Redis's, with marks that a URL has to escape
CHINESE, CHINESE_PREMISE = "潮汐", "灯塔看守人继承了一笔债。"
AWKWARD = "Tom's R&D &amp; co"
STUCK = "chapter:2 is stuck: the editor still blocks it after two revisions and a fresh draft"
PATIENCE = 20_000  # milliseconds


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        yield context.new_page()


def start_redis(site):
    site.start_redis()
    with Redis.from_url(site.env["NOVELQ_REDIS_URL"]) as redis:
        redis.config_set("requirepass", PASSWORD)
    site.env["NOVELQ_REDIS_URL"] = site.env["NOVELQ_REDIS_URL"].replace("//", f"//:{quote(PASSWORD, safe='')}@")


def start_flower(site, **env):
    port = free_port()
    flower = site.workers["flower"] = site.spawn([*NOVELQ, "flower", "--port", str(port)], "flower", env=env)
    wait_until(lambda: "Flower is at" in site.output("flower") or flower.poll() is not None)
    assert f"Flower is at http://127.0.0.1:{port}," in site.output("flower")
    return f"http://127.0.0.1:{port}"


def rows(page, table):
    return page.locator(f"#{table} tbody tr").evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => c.textContent))"
    )


def queues(page, url):
    page.goto(url + "/broker")
    return {name: int(length) for name, length, *_ in rows(page, "queue-table")}


def tasks(page, url, search):
    """What the list shows for a search: book and step, task, state and reason, the oldest first."""
    page.goto(url + "/tasks")
    expect(page.locator("#tasks-table_info")).to_contain_text("tasks", timeout=PATIENCE)
    with page.expect_response("**/tasks/datatable") as answer:  # typing would wait for a pause first
        page.evaluate("text => $('#tasks-table').DataTable().search(text).page.len(100).draw()", search)
    assert "searchError" not in answer.value.json()
    expect(page.locator("#tasks-table tbody tr[id]")).to_have_count(len(answer.value.json()["data"]))
    expect(page.locator("#tasks-table_processing")).to_be_hidden()
    return [tuple(row[:4]) for row in reversed(rows(page, "tasks-table")) if len(row) > 1]


def passages(site):
    """The openings of the sentences in every draft, and every premise."""
    drafts = [path.read_text("utf-8") for path in site.library.glob("*/**/draft/**/*.md")]
    sentences = [sentence.strip() for draft in drafts for sentence in re.split(r"[.!?。！？\n\"“”']", draft)]
    openings = {s[: 24 if s.isascii() else 8] for s in sentences if len(s) >= (24 if s.isascii() else 8)}
    assert {opening.isascii() for opening in openings} == {True, False}
    return {*openings, PREMISE[:24], CHINESE_PREMISE[:8]}


def all_that_flower_serves(page, url):
    """Each page by its address, with every tab of a worker and the details of every task."""
    listing = "/tasks/datatable?draw=1&start=0&length=9999&order[0][column]=0&columns[0][data]=received"
    listed = page.request.get(url + listing).json()["data"]
    workers = page.request.get(url + "/workers?json=1").json()["data"]
    paths = ["/", "/workers?json=1", "/broker", "/tasks", "/metrics"]
    paths += [f"/worker/{worker['hostname']}" for worker in workers] + [f"/task/{task['uuid']}" for task in listed]
    served = {listing: json.dumps(listed, ensure_ascii=False)}
    for path in paths:
        answer = page.request.get(url + path)
        assert answer.ok, path
        served[path] = answer.text()
    return served


def test_an_operator_follows_books_from_a_missing_pool_to_a_requeued_chapter_and_sees_no_secret(site, page):
    site.simulate("block@chapter:2/check")
    start_redis(site)
    site.start_pools("architect", "editor", "coordinator")
    url = start_flower(site)
    page.goto(url)
    expect(page.locator("#workers-online")).to_have_text("3", timeout=PATIENCE)

    site.run("write", CHINESE, CHINESE_PREMISE, "--chapters", 1, "--words", 200, "--detach")
    site.run("write", AWKWARD, PREMISE, "--chapters", 2, "--words", 100, "--window", 2, "--detach")
    wait_until(lambda: queues(page, url) == {"architect": 0, "writer": 2, "editor": 0, "coordinator": 0}, 30)
    assert wait_until(lambda: tasks(page, url, f"{CHINESE} state:PENDING"), 20) == [
        (f"{CHINESE} chapter:1/draft", "novelq.draft", "PENDING", "")
    ]

    site.start_pools("writer")
    page.goto(url)
    expect(page.locator("#workers-online")).to_have_text("4", timeout=PATIENCE)
    assert sorted(row[0].partition("-")[0] for row in rows(page, "workers-table")) == sorted(POOLS)

    chain = [
        (f"{CHINESE} chapter:1/{step}", f"novelq.{task}", "SUCCESS", "")
        for step in ("plan", "draft", "facts", "check")
        for task in (step, "record")
    ]
    chain.append((f"{CHINESE} chapter:1/commit", "novelq.commit", "SUCCESS", ""))
    wait_until(lambda: site.committed(CHINESE))
    wait_until(lambda: set(tasks(page, url, f"{CHINESE} chapter:1/")) == set(chain), 20)

    failed = wait_until(lambda: tasks(page, url, "state:FAILURE"), 20)
    assert failed == [(f"{AWKWARD} chapter:2/check", "novelq.record", "FAILURE", STUCK)]
    for text in failed[0]:
        cell = page.get_by_role("cell", name=text, exact=True)
        expect(cell).to_be_in_viewport(ratio=0.99)
        assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
    page.locator("#tasks-table a[href^='/task/']").click()
    expect(page.get_by_text(STUCK)).to_be_visible()
    expect(page.get_by_text(f"{AWKWARD} chapter:2/check", exact=True)).to_be_visible()
    assert "Traceback" not in page.content()

    drafts = "Tom's chapter:2/draft name:novelq.draft state:SUCCESS"
    before = len(tasks(page, url, drafts))
    assert before == len(site.calls("chapter:2/draft"))
    site.run("requeue", AWKWARD, "--chapter", 2, "--from", "draft")
    wait_until(lambda: len(tasks(page, url, drafts)) > before, 20)
    assert {row[0] for row in tasks(page, url, drafts)} == {f"{AWKWARD} chapter:2/draft"}

    served = all_that_flower_serves(page, url)
    assert sum("broker_write_url" in text for text in served.values()) == len(POOLS)
    assert 'task="novelq.draft"' in served["/metrics"]
    assert CHINESE not in served["/metrics"]
    logs = {f"{name}.log": site.output(name) for name in (*POOLS, "flower")}
    assert STUCK in logs["coordinator.log"]
    secrets = {*passages(site), PASSWORD, quote(PASSWORD, safe=""), "brine%40", site.env["ANTHROPIC_API_KEY"]}
    assert [(place, secret) for place, text in (served | logs).items() for secret in secrets if secret in text] == []
    assert [name for name, text in logs.items() if "Traceback" in text] == []


@pytest.mark.parametrize("address", ["0.0.0.0", "::", ""])
def test_flower_refuses_any_address_but_loopback_without_its_login(site, address):
    said = site.run("flower", "--address", address, status=2, FLOWER_BASIC_AUTH="ann:tern")
    assert (
        said
        == f"Flower needs a login to listen on {address or 'every address'}. Set NOVELQ_FLOWER_LOGIN=USER:PASSWORD.\n"
    )


def test_the_login_guards_the_pages_whatever_flowers_own_settings_say(site, page, browser):
    start_redis(site)
    elsewhere = site.root / "flower.sock"
    (site.root / "flowerconfig.py").write_text(
        f"basic_auth = []\nread_only = False\nunix_socket = {str(elsewhere)!r}\n"
    )
    url = start_flower(site, NOVELQ_FLOWER_LOGIN="ann:tern:9", FLOWER_BASIC_AUTH="bob:gull", FLOWER_READ_ONLY="false")
    assert "Ignoring FLOWER_BASIC_AUTH, FLOWER_READ_ONLY, flowerconfig.py." in site.output("flower")
    assert not elsewhere.exists()
    for path in ("/", "/tasks", "/tasks/datatable", "/broker", "/task/any", "/worker/any", "/api/tasks"):
        assert page.request.get(url + path).status == 401, path
    for user, password in [("bob", "gull"), ("ann", "tern")]:
        with browser.new_context(http_credentials={"username": user, "password": password}) as stranger:
            assert stranger.request.get(url).status == 401
    with browser.new_context(http_credentials={"username": "ann", "password": "tern:9", "send": "always"}) as ann:
        assert queues(ann.new_page(), url) == dict.fromkeys(POOLS, 0)
        assert ann.request.post(url + "/api/task/revoke/any").status == 403
    assert "tern:9" not in site.output("flower")


def test_flower_keeps_to_loopback_with_its_api_shut_and_stops_cleanly(site, page):
    start_redis(site)
    url = start_flower(site, FLOWER_ADDRESS="127.0.0.2", FLOWER_PORT="tcp://", FLOWER_UNAUTHENTICATED_API="true")
    assert "Ignoring FLOWER_ADDRESS, FLOWER_PORT, FLOWER_UNAUTHENTICATED_API." in site.output("flower")
    assert page.request.get(url + "/api/tasks").status == 401
    assert "access-control-allow-origin" not in page.request.get(url).headers
    site.workers["flower"].terminate()
    assert site.workers["flower"].wait(10) == 0
    assert "Traceback" not in site.output("flower")


def test_a_port_in_use_and_a_redis_out_of_reach_each_get_one_message(site):
    start_redis(site)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert site.run("flower", "--port", port, status=2) == (
            f"Flower can't listen on 127.0.0.1, port {port}: Address already in use. "
            "Choose another --port or --address.\n"
        )
    site.kill("redis")
    (said,) = site.run("flower", "--port", port, status=2).splitlines()
    assert said.startswith("Can't use Redis at 127.0.0.1:")
    assert "brine" not in said
