"""Many books on real pools, as an operator runs them."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import urlopen

import pytest
from prometheus_client.parser import text_string_to_metric_families
from rig import NOVELQ, POOLS, PREMISE, free_port, wait_until


def write(site, name, *flags, status=0):
    return site.run("write", name, PREMISE, "--words", 100, *flags, status=status)


@pytest.fixture
def webhook(site):
    """The alerts that arrive. The first try of all is turned away."""
    alerts, tries = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            tries.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            alerts.extend(tries[1:][-1:])
            self.send_response(200 if alerts else 503)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.env["NOVELQ_WEBHOOK_URL"] = f"http://127.0.0.1:{server.server_port}/hook-secret"
        yield alerts
        server.shutdown()


def scrape(port):
    with urlopen(f"http://127.0.0.1:{port}/metrics") as page:
        families = text_string_to_metric_families(page.read().decode())
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


def test_a_short_book_passes_a_long_one_and_neither_a_stuck_nor_a_damaged_book_holds_it_up(site):
    site.simulate("refusal@chapter:2/draft", pace=100)
    site.start_redis()
    site.start_pools("architect", "editor", "coordinator")
    site.start_pools("writer", command=lambda pool: [*NOVELQ, "worker", pool, "--concurrency", "1"])
    write(site, "damaged", "--chapters", 9, "--detach")
    (site.library / "damaged/meta/checkpoints.jsonl").write_text("{garbage}\n{garbage}\n")
    site.run("write", "long", PREMISE, "--chapters", 60, "--window", 60, "--detach")
    wait_until(lambda: sum(line["step"] == "plan" for line in site.checkpoints("long")) > 45)
    before = len(site.calls("/draft"))
    write(site, "short", "--chapters", 1)
    assert len(site.calls("/draft")) - before < 20
    listed = {book["name"]: book for book in json.loads(site.run("list", "--json"))}
    assert [book["state"] for book in listed.values()] == ["damaged", "writing", "complete"]
    assert listed["long"]["stuck"][0]["scope"] == "chapter:2"


def test_an_operator_sees_a_missing_pool_a_spent_budget_and_a_stuck_chapter_and_mends_each(site, webhook):
    port = free_port()
    site.simulate("block@chapter:2/check")
    site.start_redis()
    site.env["NOVELQ_METRICS_PORT"] = str(port)
    site.start_pools("architect", "editor", "coordinator")
    write(site, "tide", "--chapters", 3, "--budget", 0.05, "--detach")
    wait_until(lambda: webhook)
    assert "its budget is spent" in site.status()["reason"]
    assert site.calls() == []

    site.run("budget", "tide", "--usd", 20)
    wait_until(lambda: site.status()["reason"] == "no writer worker is running")
    assert "PROBLEM  The writer pool: no worker" in site.run("doctor", status=1)
    site.run("doctor", "--pool", "writer", status=1)
    metrics = scrape(port)
    assert [metrics["novelq_queue_length", pool] for pool in POOLS] == [0, 1, 0, 0]
    assert metrics["novelq_queue_oldest_wait_seconds", "writer"] > 0

    site.run("pause", "tide")
    wait_until(lambda: not site.status()["in_flight"])
    site.start_pools("writer")
    site.await_pools("writer")
    assert (site.status()["state"], site.calls("/draft")) == ("paused", [])
    site.run("resume", "tide")
    wait_until(lambda: len(webhook) == 2)
    assert scrape(port)["novelq_stuck_steps", "tide"] == 1
    site.run("requeue", "tide", "--chapter", 2, "--accept")
    wait_until(lambda: len(webhook) == 3)

    assert [(alert["event"], alert["scope"]) for alert in webhook] == [
        ("budget_spent", None),
        ("stuck", "chapter:2"),
        ("finished", None),
    ]
    assert "PROBLEM" not in site.run("doctor")
    metrics, usage = scrape(port), json.loads(site.run("cost", "tide", "--json"))["spent"]
    assert (metrics["novelq_spend_usd_total", "tide"], metrics["novelq_chapters_committed", "tide"]) == (
        usage["cost_usd"],
        3,
    )
    assert metrics["novelq_tokens_total", "tide", "cache_read"] == usage["cache_read_tokens"] > 0
    logs = [json.loads(line) for pool in POOLS for line in site.output(pool).splitlines()]
    logged = {(line["book"], line["scope"], line["step"], line["key"]) for line in logs if "key" in line}
    assert logged >= {("tide", c["scope"], c["step"], c["key"]) for c in site.checkpoints() if c["step"] != "accept"}
    assert "hook-secret" not in json.dumps(logs)


def test_an_embedded_run_stops_at_its_budget_and_resumes_when_it_is_raised(site, webhook):
    site.simulate()
    assert "its budget is spent" in write(site, "tide", "--chapters", 24, "--window", 32, "--budget", 1, status=3)
    assert 0.5 < site.status()["usage"]["cost_usd"] <= 1
    site.run("write", "tide", status=3)
    site.run("budget", "tide", "--usd", "none")
    site.run("budget", "--daily", "--usd", 1.1)
    assert "novelq budget --daily" in site.run("resume", "tide", status=3)
    site.run("budget", "--daily", "--usd", "none")
    assert "is complete" in site.run("write", "tide", "--budget", 30)
    assert "In all" in site.run("cost", "tide")
    assert (webhook[0]["event"], webhook[-1]["event"]) == ("budget_spent", "finished")


def test_a_budget_on_a_model_with_no_price_says_so_before_spending_and_one_in_tokens_works(site):
    site.simulate()
    model = ("--chapters", 9, "--model", "openai:my-own-finetune")
    assert "has no known price" in write(site, "tide", *model, "--budget", 5, status=2)
    assert (site.calls(), list(site.library.glob("*"))) == ([], [])
    assert "tokens are used" in write(site, "tide", *model, "--budget-tokens", 120_000, status=3)
    usage = site.status()["usage"]
    assert 70_000 < usage["input_tokens"] + usage["output_tokens"] <= 120_000


def test_a_limit_that_is_set_keeps_the_whole_fleet_from_being_refused(site):
    site.simulate(streams=4, pace=100)
    site.start_redis()
    site.env["NOVELQ_MAX_CALLS"] = "3"
    site.start_pools()
    write(site, "tide", "--chapters", 9, "--window", 8)
    assert {call["status"] for call in site.calls()} == {200}


def test_doctor_names_a_missing_key_a_wrong_model_and_a_server_out_of_reach(site):
    site.simulate()
    assert "PROBLEM" not in site.run("doctor")
    faults = {"OPENAI_BASE_URL": f"http://127.0.0.1:{free_port()}", "NOVELQ_WRITER_MODEL": "openai:x"}
    said = site.run("doctor", status=1, NOVELQ_EDITOR_MODEL="anthropic:claude-typo", **faults)
    assert ("has no model anthropic:claude-typo" in said, "can't reach" in said) == (True, True)
    assert "Set ANTHROPIC_API_KEY" in site.run("doctor", status=1, ANTHROPIC_API_KEY="")
