import json
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import httpx2
import pytest

from novelq.errors import BadInput
from novelq.simulator.options import KINDS, Fault, Options
from novelq.simulator.server import Simulator


@pytest.fixture
def http():
    with httpx2.Client(headers={"X-Api-Key": "sesame"}, trust_env=False) as client:
        yield client


@pytest.fixture
def log(tmp_path):
    return tmp_path / "calls.jsonl"


def faulty(*faults, **options):
    return Simulator(Options(faults=tuple(map(Fault.parse, faults)), **options))


def call(simulator, text="Write.", step="chapter:1/plan"):
    messages = [{"role": "user", "content": text}]
    return {
        "method": "POST",
        "url": simulator.url + "/v1/messages",
        "json": {"model": "claude-opus-5-6", "max_tokens": 9000, "stream": True, "messages": messages},
        "headers": {"Novelq-Step": step, "Novelq-Key": "k1"},
    }


def logged(log, field):
    return [json.loads(line)[field] for line in log.read_text().splitlines()]


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("drop", Fault("drop", 1, "*")),
        ("cut=0.25", Fault("cut", 0.25, "*")),
        ("block@chapter:3/*", Fault("block", 1, "chapter:3/*")),
        ("hang=0@*/draft", Fault("hang", 0, "*/draft")),
    ],
)
def test_a_fault_is_read_from_its_kind_rate_and_pattern(spec, fault):
    assert Fault.parse(spec) == fault


@pytest.mark.parametrize("spec", ["", "gremlins", "drop=", "drop=2", "drop=-1", "drop=nan", "drop=often", "drop@"])
def test_a_nonsensical_fault_is_refused_with_the_kinds_named(spec):
    with pytest.raises(BadInput, match=", ".join(KINDS)):
        Fault.parse(spec)


@pytest.mark.parametrize("options", [{"pace": -1}, {"pace": float("nan")}, {"context": 0}])
def test_nonsensical_options_are_refused(options):
    with pytest.raises(BadInput):
        Options(**options)


def test_a_port_that_is_in_use_or_impossible_is_bad_input():
    with Simulator() as simulator:
        for port in [httpx2.URL(simulator.url).port, 70000]:
            with pytest.raises(BadInput, match=str(port)):
                Simulator(port=port)


def test_a_log_that_cannot_be_written_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="can't be written"):
        Simulator(Options(log=tmp_path))


def test_bad_requests_are_refused_and_logged_and_the_connection_goes_on(http, log):
    with faulty(log=log) as simulator:
        url = simulator.url + "/v1/messages"
        statuses = [http.post(url, content=body).status_code for body in [b"{", b"[]", b"\xff"]]
        statuses.append(http.post(url, headers={"X-Api-Key": ""}, json={}).status_code)
        assert http.post(simulator.url + "/v2/nothing", json={}).status_code == 404
        statuses.append(http.request(**call(simulator)).status_code)

    assert statuses == logged(log, "status") == [400, 400, 400, 401, 200]


def test_a_call_is_logged_when_it_arrives_and_a_hang_only_pings(http, log):
    with faulty("hang", log=log) as simulator, http.stream(**call(simulator)) as response:
        events = (line for line in response.iter_lines() if line.startswith("event:"))
        assert list(islice(events, 7, 9)) == ["event: ping"] * 2
        line = json.loads(log.read_text())

    assert isinstance(line.pop("time"), float)
    assert line == {
        "step": "chapter:1/plan",
        "key": "k1",
        "model": "claude-opus-5-6",
        "protocol": "anthropic",
        "status": 200,
        "fault": "hang",
    }


def test_stopping_ends_a_hanging_stream(http):
    with faulty("hang") as simulator:
        response = http.send(http.build_request(**call(simulator)), stream=True)

    with pytest.raises(httpx2.TransportError):
        response.read()


def test_a_connection_that_was_kept_alive_is_not_served_after_the_stop(http):
    with Simulator() as simulator:
        assert http.request(**call(simulator)).status_code == 200

    with pytest.raises(httpx2.TransportError):
        http.request(**call(simulator))


def test_a_client_that_leaves_frees_its_thread_and_causes_no_noise(http, capfd):
    with faulty("hang") as simulator:
        before = set(threading.enumerate())
        with http.stream(**call(simulator)):
            [serving] = set(threading.enumerate()) - before
        serving.join()

    assert capfd.readouterr() == ("", "")


def test_many_paced_calls_at_once_all_finish(http):
    with faulty(pace=100) as simulator, ThreadPoolExecutor(40) as pool:
        replies = list(pool.map(lambda number: http.request(**call(simulator, f"Book {number}")).text, range(80)))

    assert len(set(replies)) == 80
    assert all("event: message_stop" in reply for reply in replies)


def test_a_transport_fault_is_drawn_afresh_for_a_retry_and_a_seed_repeats_the_draws(http):
    def statuses(seed):
        with faulty("overload=0.5", seed=seed) as simulator:
            return [http.request(**call(simulator)).status_code for _ in range(20)]

    first = statuses(1)

    assert set(first) == {200, 529}
    assert first == statuses(1) != statuses(2)


def test_a_content_fault_sticks_to_its_request(http, log):
    with faulty("empty=0.5", log=log) as simulator:
        for number in [*range(20), *range(20)]:
            http.request(**call(simulator, f"Book {number}"))

    faults = logged(log, "fault")
    assert set(faults) == {"empty", None}
    assert faults[:20] == faults[20:]


def test_a_fault_strikes_only_where_its_pattern_matches_and_it_makes_sense(http, log):
    with faulty("short", "empty@chapter:2/*", "overload@*/facts", log=log) as simulator:
        for step in ["chapter:1/draft", "chapter:1/plan", "chapter:2/plan", "chapter:1/facts"]:
            http.request(**call(simulator, step=step))

    assert logged(log, "fault") == ["short", None, "empty", "overload"]
