"""Whole books through the real command line, embedded and on pools."""

import hashlib
import json
import os
import pty
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress

import pytest
from rig import NOVELQ, PREMISE, wait_until

WRITE = ("write", "tide", PREMISE, "--words", 100)


@pytest.fixture(params=["embedded", "pools"])
def serve(request, site):
    def serve(*faults, **options):
        site.simulate(*faults, **options)
        if request.param == "pools":
            site.start_redis()
            site.start_pools()

    return serve


def test_an_english_and_a_chinese_book_finish_with_each_step_called_once(site, serve):
    serve()
    (site.root / "premise.txt").write_bytes("守塔人的女儿发现，账本能预言海难。\r\n".encode("gb18030"))
    assert "Committed chapter 14" in site.run(*WRITE, "--chapters", 14)
    site.run(
        "write", "潮汐", "--notes", "premise.txt", "--chapters", 3, "--words", 200, "--model", "openai:deepseek-chat"
    )

    for name, chapters, language in (("tide", 14, "en"), ("潮汐", 3, "zh")):
        status = site.status(name)
        assert [status[field] for field in ("state", "committed", "language", "stuck")] == [
            "complete",
            chapters,
            language,
            [],
        ]
        assert "is sound" in site.run("verify", name)
        paid = [line for line in site.checkpoints(name) if line["step"] != "commit"]
        assert status["usage"]["cost_usd"] == pytest.approx(sum(line["usage"]["cost_usd"] for line in paid))
        for line in site.checkpoints(name):
            assert (
                line["digest"]
                == "sha256:" + hashlib.sha256((site.library / name / line["artifact"]).read_bytes()).hexdigest()
            )
    logged = [line for name in ("tide", "潮汐") for line in site.checkpoints(name) if line["step"] != "commit"]
    assert sorted((c["step"], c["key"]) for c in site.calls()) == sorted(
        (f"{c['scope']}/{c['step']}", c["key"]) for c in logged
    )
    assert [book["name"] for book in json.loads(site.run("list", "--json"))] == ["tide", "潮汐"]
    assert "is complete" in site.run(*WRITE, "--chapters", 14)
    assert len(site.calls()) == len(logged)


def test_a_book_finishes_through_a_flaky_provider_and_a_strict_editor(site, serve):
    serve("overload=0.1", "drop=0.05", "block@chapter:3/check", "no_change", "wrapped=0.3")
    assert "Chapter 3 is stuck: the editor still blocks it" in site.run(*WRITE, "--chapters", 6, status=3)
    status = site.status()
    assert (status["state"], status["committed"], status["stuck"][0]["scope"]) == ("stuck", 2, "chapter:3")
    assert "novelq requeue tide --chapter 3" in site.run("write", "tide", status=3)

    site.simulate()
    if site.workers:
        for pool in ("writer", "editor"):
            site.workers[pool].kill()
        site.start_pools("writer", "editor")
    assert "Requeued chapter:3" in site.run("requeue", "tide", "--chapter", 3)
    site.run("write", "tide")
    assert "is sound: 6 chapters" in site.run("verify", "tide")


def test_ctrl_c_stops_says_how_to_resume_and_until_is_kept_to(site, serve):
    serve(pace=100)
    run = site.start(*WRITE, "--chapters", 12)
    wait_until(site.committed)
    run.send_signal(signal.SIGINT)
    assert run.wait() == 130
    assert "To go on: novelq write tide" in site.output()
    assert site.status()["state"] == "paused"
    assert "reached chapter 7" in site.run("write", "tide", "--until", 7)
    assert (site.committed(), max(int(call["step"][8:-6]) for call in site.calls("/draft"))) == (7, 7)


def test_ctrl_c_does_not_wait_for_a_call_that_never_ends(site):
    site.simulate("hang@*/draft")
    run = site.start(*WRITE, "--chapters", 1)
    wait_until(lambda: site.calls("/draft"))
    run.send_signal(signal.SIGINT)
    assert (run.wait(timeout=60), "Traceback" in site.output()) == (130, False)


def test_pausing_calls_off_queued_work_and_frees_the_book_for_an_embedded_run(site):
    site.simulate()
    site.start_redis()
    site.start_pools("architect", "coordinator")
    run = site.start(*WRITE, "--chapters", 1)
    wait_until(lambda: any(line["step"] == "plan" for line in site.checkpoints()))
    run.send_signal(signal.SIGINT)
    run.wait()
    wait_until(lambda: not site.status()["in_flight"])
    assert "is complete" in site.run("write", "tide", NOVELQ_REDIS_URL="")


def test_a_rehearsal_needs_no_key_says_what_it_is_and_never_becomes_real(site):
    site.simulate()
    site.start_redis()
    said = site.run(*WRITE, "--chapters", 2, "--rehearse", "--until", 1, ANTHROPIC_API_KEY="")
    assert "placeholder" in said
    assert "the real book would take roughly" in said
    assert "can't become a real book" in site.run("write", "tide", status=2)
    site.run("export", "tide", "-o", "tide.md")
    assert "placeholder" in (site.root / "tide.md").read_text("utf-8")
    assert site.calls() == []


def test_each_role_gets_its_own_model(site):
    site.simulate()
    (site.root / "novelq.toml").write_text('[editor]\nmodel = "anthropic:claude-haiku-5-5"\n')
    site.run(*WRITE, "--chapters", 1, NOVELQ_WRITER_MODEL="openai:prose")
    assert Counter(call["model"] for call in site.calls()) == {
        "claude-sonnet-5-6": 4,
        "prose": 1,
        "claude-haiku-5-5": 5,
    }


@pytest.mark.parametrize(("typed", "made"), [(b"n\n", False), (b"y\n", True)])
def test_on_a_terminal_a_new_book_shows_its_estimate_and_asks_once(site, typed, made):
    site.simulate()
    keyboard, terminal = pty.openpty()
    run = subprocess.Popen(
        [*NOVELQ, *map(str, WRITE), "--chapters", "2"], env=site.env, stdin=terminal, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    os.write(keyboard, typed)
    screen = b""
    with suppress(OSError):  # which is how Linux ends a terminal's output
        while shown := os.read(keyboard, 4096):
            screen += shown
    os.close(keyboard)
    assert run.wait() == 0
    assert (screen.count(b"Write it?"), b"and $0." in screen, b"Committed chapter 2" in screen) == (1, True, made)
    assert (site.library / "tide").exists() == made


def test_the_stock_celery_command_runs_the_pools_for_a_detached_book(site):
    site.simulate()
    site.start_redis()
    site.start_pools(
        command=lambda pool: [sys.executable, "-m", "celery", "-A", f"workers.{pool}", "worker", "-n", pool]
    )
    assert "The pools will write it" in site.run(*WRITE, "--chapters", 2, "--detach")
    wait_until(lambda: site.status()["state"] == "complete")
    assert "is sound: 2 chapters" in site.run("verify", "tide")


def test_calls_that_go_out_together_write_the_cache_once_and_then_read_it(site):
    site.simulate(pace=40)
    site.run("write", "tide", PREMISE, "--chapters", 9, "--words", 60, "--window", 8)
    drafts = [line["usage"] for line in site.checkpoints() if line["step"] == "draft"][1:]
    assert sum(not usage.get("cache_read_tokens") for usage in drafts) == 1  # the first with the voice sample
