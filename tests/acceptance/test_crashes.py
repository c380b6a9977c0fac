import json
import signal
import sys

import pytest
from rig import PREMISE, wait_until

from tests.harness.site import thorough

WRITE = ("write", "tide", PREMISE, "--words", 100)

# Runs novelq, and kills it at its first use of the disk after chapter 2's commit has reached a stage.
KILLED_AT_STAGE = """
import json, os, signal, sys, threading
stage, inside = sys.argv.pop(1), threading.local()
pending = os.environ["NOVELQ_LIBRARY"] + "/tide/meta/pending_commit.json"
def watch(event, arguments):
    if event in ("open", "os.remove") and not getattr(inside, "yes", False):
        inside.yes = True
        try:
            with open(pending, "rb") as file:
                record = json.load(file)
            if (record["chapter"], record["stage"]) == (2, stage):
                os.kill(os.getpid(), signal.SIGKILL)
        except FileNotFoundError:
            pass
        inside.yes = False
sys.addaudithook(watch)
from novelq.cli.main import main
main()
"""


def assert_nothing_logged_is_called_again(site, moments):
    for calls_so_far, logged in moments:
        assert logged
        assert not logged & {call["key"] for call in site.calls()[calls_so_far:]}


def moment(site):
    logged = {line["key"] for line in site.checkpoints()}
    return len(site.calls()), logged


def test_after_kill_9_the_same_command_finishes_and_repeats_nothing_in_the_log(site):
    site.simulate(pace=150)
    moments = []
    for checkpoints in (2, 9, 25, 41):
        run = site.start(*WRITE, "--chapters", 14)
        wait_until(lambda: len(site.checkpoints()) >= checkpoints)  # noqa: B023
        run.kill()
        run.wait()
        moments.append(moment(site))
    assert site.status()["state"] == "paused"
    (site.library / "tide/meta/manifest.json").unlink()
    site.run(*WRITE, "--chapters", 14)
    assert "is sound: 14 chapters" in site.run("verify", "tide")
    assert_nothing_logged_is_called_again(site, moments)


@pytest.mark.parametrize("stage", ["started", thorough("state_applied"), "progress_marked", thorough("signal_saved")])
def test_replay_uses_the_frozen_text_after_a_crash_at_each_phase(site, stage):
    site.simulate()
    command = (*WRITE, "--chapters", 3, "--window", 1)
    site.run(stage, *command, program=[sys.executable, "-c", KILLED_AT_STAGE], status=-signal.SIGKILL)
    book = site.library / "tide"
    frozen = json.loads((book / "meta/pending_commit.json").read_text("utf-8"))
    assert frozen["stage"] == stage
    crash = moment(site)
    (draft,) = book.glob("artifacts/draft/0002-*")
    original = draft.read_bytes()
    draft.write_text("Other words, which the replay must not use.")

    site.run(*command)
    assert (book / "chapters/0002.md").read_text("utf-8") == f"# {frozen['title']}\n\n{frozen['text']}\n"
    assert (site.committed(), (book / "meta/pending_commit.json").exists()) == (3, False)
    assert_nothing_logged_is_called_again(site, [crash])
    draft.write_bytes(original)
    assert "is sound" in site.run("verify", "tide")


def test_a_second_start_is_refused_and_a_killed_holder_leaves_no_lock(site):
    site.simulate("hang@chapter:2/draft")
    first = site.start(*WRITE, "--chapters", 2)
    wait_until(lambda: site.calls("chapter:2/draft"))
    assert "already being written" in site.run(*WRITE, status=2)
    assert site.status()["state"] == "writing"
    site.start_redis()
    assert "already being written" in site.run(*WRITE, status=2)
    first.kill()
    first.wait()
    site.simulate()
    assert "is complete" in site.run(*WRITE, NOVELQ_REDIS_URL="")


def test_pools_go_on_after_a_writer_and_the_coordinator_are_killed(site):
    site.simulate(pace=50)
    site.start_redis()
    site.start_pools()
    run = site.start("write", "tide", PREMISE, "--chapters", 6, "--words", 1500)
    moments = []
    for pool, call in (("writer", "chapter:2/draft"), ("coordinator", "chapter:6/draft")):
        wait_until(lambda: site.calls(call))  # noqa: B023
        site.kill(pool)
        moments.append(moment(site))
        site.start_pools(pool)
    assert run.wait() == 0, site.output()
    assert "is sound: 6 chapters" in site.run("verify", "tide")
    assert (len(site.calls("chapter:2/draft")), len(site.calls("chapter:6/draft"))) == (2, 1)
    assert_nothing_logged_is_called_again(site, moments)
