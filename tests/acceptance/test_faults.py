"""Real processes that die, freeze, lose Redis and run out of disk."""

import resource
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from rig import POOLS, PREMISE, wait_until

ONE_CHAPTER = ("write", "tide", PREMISE, "--chapters", 1)


@pytest.fixture
def pools(site):
    def start(*faults, pace=20, names=POOLS):
        site.simulate(*faults, pace=pace)
        site.env |= {"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}
        site.start_redis()
        site.start_pools(*names)

    return start


def await_saved_text(site):
    saved = site.library / "tide/meta/in_flight.json"
    wait_until(lambda: saved.exists() and saved.stat().st_size > 3000)


def endings(site):
    return [event["kind"] for event in site.events() if "attempt" in event and event["kind"] != "sent"]


def assert_went_on_from_the_cut(site, run):
    assert run.wait() == 0, site.output()
    (begun,) = (path.read_text("utf-8") for path in site.library.glob("tide/artifacts/begun/*"))
    prose = (site.library / "tide/chapters/0001.md").read_text("utf-8").partition("\n\n")[2]
    assert (len(begun) > 2000, prose.startswith(begun + "\n\n"), len(site.calls("/draft"))) == (True, True, 2)
    assert 2900 < len(prose.split()) < 3100
    assert "is sound" in site.run("verify", "tide")


def assert_each_call_was_made_once(site, run):
    assert run.wait() == 0, site.output()
    assert set(Counter(call["step"] for call in site.calls()).values()) == {1}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_an_embedded_draft_goes_on_after_the_run_is_stopped(site, stop):
    site.simulate(pace=20)
    run = site.start(*ONE_CHAPTER)
    await_saved_text(site)
    run.send_signal(stop)
    run.wait()
    site.simulate()
    assert_went_on_from_the_cut(site, site.start(*ONE_CHAPTER))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM], ids=["kill -9", "SIGTERM"])
def test_another_writer_goes_on_with_a_dead_or_stopped_ones_draft(site, pools, stop):
    pools()
    run = site.start(*ONE_CHAPTER)
    await_saved_text(site)
    site.workers["writer"].send_signal(stop)
    assert site.workers["writer"].wait() == (0 if stop == signal.SIGTERM else -stop)
    site.start_pools("writer2")
    assert_went_on_from_the_cut(site, run)
    assert endings(site) == ["withdrawn" if stop == signal.SIGTERM else "lost"]


def test_a_frozen_writer_that_wakes_changes_nothing_but_the_account(site, pools):
    pools()
    run = site.start(*ONE_CHAPTER)
    await_saved_text(site)
    site.workers["writer"].send_signal(signal.SIGSTOP)
    site.start_pools("writer2")
    wait_until(lambda: len(site.calls("/draft")) == 2)
    site.workers["writer"].send_signal(signal.SIGCONT)
    assert_went_on_from_the_cut(site, run)
    assert endings(site) == ["lost", "dropped"]


def test_an_answer_that_comes_while_redis_and_the_coordinator_are_both_away_is_kept(site, pools):
    pools(pace=50)
    run = site.start(*ONE_CHAPTER)
    wait_until(lambda: "Calling" in site.output("writer"))
    site.kill("coordinator")
    site.kill("redis")
    wait_until(lambda: "The call ended: answered" in site.output("writer"))
    site.start_redis()
    site.start_pools("coordinator")
    assert_each_call_was_made_once(site, run)


def test_a_book_says_so_while_redis_is_away(site, pools):
    pools("hang@*/draft", pace=0)
    site.run(*ONE_CHAPTER, "--detach")
    wait_until(lambda: site.calls("/draft"))
    site.kill("redis")
    wait_until(lambda: site.status()["reason"] == "the coordinator can't reach Redis")
    site.start_redis()
    wait_until(lambda: site.status()["reason"] is None)
    assert len(site.calls("/draft")) == 1


def test_a_call_that_outlasts_its_lease_is_made_once_though_redis_is_flushed(site, pools):
    pools(pace=30, names=(*POOLS, "writer2"))
    run = site.start(*ONE_CHAPTER, "--words", 9000)
    await_saved_text(site)
    site.flush_redis()
    assert_each_call_was_made_once(site, run)


def test_a_step_that_kills_its_worker_every_time_ends_up_stuck(site, pools):
    pools("hang@*/draft", pace=0)
    run = site.start(*ONE_CHAPTER)
    for calls in range(1, 9):
        wait_until(lambda: len(site.calls("/draft")) == calls)  # noqa: B023
        site.kill("writer")
        site.start_pools("writer")
    assert run.wait() == 3
    assert "Chapter 1 is stuck: its draft was lost 8 times: its worker died" in site.output()


def test_a_call_that_only_pings_meets_its_deadline_and_the_fallback_writes(site):
    site.simulate()
    openai = {name: value for name, value in site.env.items() if name.startswith("OPENAI_")}
    site.simulate("hang@*/draft")
    site.run(*ONE_CHAPTER, "--writer-fallback", "openai:spare", NOVELQ_DEADLINE="2", **openai)
    assert site.status()["written_by"] == {"openai:spare": 1}
    assert {event["reason"] for event in site.events() if event["kind"] == "lost"} == {"the model said nothing for 2 s"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can change a running process's limits")
@pytest.mark.parametrize("who", ["novelq", "coordinator"])
def test_a_disk_with_no_room_stops_the_book_and_it_goes_on_with_nothing_paid_twice(site, pools, who):
    pools(pace=100) if who == "coordinator" else site.simulate(pace=100)
    run = site.start("write", "tide", PREMISE, "--chapters", 2, "--words", 6000)
    wait_until(lambda: site.calls("/draft"))
    process = site.workers.get(who, run)
    unlimited = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (25_000, unlimited[1]))  # less than the draft
    wait_until(lambda: "File too large" in site.output(who))
    wait_until(lambda: site.status()["in_flight"][0]["step"] == "draft")
    assert "is sound: 0 chapters" in site.run("verify", "tide")
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert_each_call_was_made_once(site, run)


def test_the_pools_leave_a_copy_alone_and_go_on_with_a_restored_backup(site, pools):
    pools(pace=100)
    site.run("write", "tide", PREMISE, "--chapters", 4, "--window", 1, "--detach")
    wait_until(lambda: site.calls("chapter:2/draft"))
    site.workers["coordinator"].send_signal(signal.SIGSTOP)
    shutil.copytree(site.library / "tide", site.library / "backup")
    site.workers["coordinator"].send_signal(signal.SIGCONT)
    wait_until(lambda: site.status()["state"] == "complete")
    assert (site.status("backup")["state"], site.committed("backup")) == ("paused", 1)

    (site.library / "tide").rename(site.root / "later")
    (site.library / "backup").rename(site.library / "tide")
    wait_until(lambda: site.status()["state"] == "complete")
    assert "is sound: 4 chapters" in site.run("verify", "tide")


def test_requeue_and_repair_work_from_the_command_line_with_nothing_running(site, desk):
    book = desk().run({"chapter:2/check": "block"})
    assert "Since 20" in site.run("status", "tide")
    assert "one of --chapter" in site.run("requeue", "tide", "--accept", status=2)
    assert "redone from its draft" in site.run("requeue", "tide", "--scope", "chapter:3", "--from", "draft")
    assert "Overruled: " in site.run("requeue", "tide", "--chapter", 2, "--accept")
    book.book.chapter_file(1).unlink()
    assert "--repair" in site.run("verify", "tide", status=1)
    assert "Rebuilt chapters/0001.md" in site.run("verify", "tide", "--repair")
    site.simulate()
    site.run("write", "tide")
    assert [call["step"] for call in site.calls()][:2] == ["chapter:3/draft", "chapter:3/facts"]


def test_a_short_chaos_run_breaks_no_promise(tmp_path):
    chaos = Path(__file__).parents[2] / "ops/chaos.py"
    options = ["--seed=1", "--chapters=10", "--window=8", "--period=3", f"--keep={tmp_path}"]
    done = subprocess.run([sys.executable, chaos, *options], capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1:]) == (0, ["Every promise held."]), done.stdout + done.stderr
