"""The real SDKs over HTTP, against the simulator and against servers with habits of their own."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from rig import free_port

from novelq.llm import endpoints
from novelq.llm.calls import Brief
from novelq.llm.models import Models
from novelq.llm.transcript import Transcript
from novelq.settings import Choice, Settings
from novelq.simulator.options import Fault, Options
from novelq.simulator.server import Simulator
from novelq.steps.catalogue import STEPS
from novelq.steps.schema import schema_of
from novelq.story.replies import read_value

CLAUDE, OTHER = "anthropic:claude-sonnet-5-6", "openai:deepseek-chat"
on_both = pytest.mark.parametrize("model", [CLAUDE, OTHER])


def brief(model, step="draft", effort="default", longest=6000):
    kind = STEPS[step].answer
    return Brief(
        label=f"chapter:1/{step}",
        key="k",
        choice=Choice(model=model, effort=effort),
        system="Write well. " * 600,
        user="<chapter>\nThe lamp was out.\n</chapter>\n<order>\nlanguage: English (en)\nlength: 900 words\n</order>",
        cached=True,
        output_schema=schema_of(kind) if kind else None,
        longest=longest,
    )


def ask(models, what):
    return models.ask(Transcript(what))


@contextmanager
def simulated(*faults, **options):
    with Simulator(Options(faults=tuple(map(Fault.parse, faults)), **options)) as simulator:
        yield Models(endpoints.of_simulator(simulator.url))


@contextmanager
def serving(respond):
    """`respond` maps a request's body to a status and either an error or a list of chunks."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            status, content = respond(bodies[-1])
            self.send_response(status)
            self.end_headers()
            events = [f"data: {json.dumps(chunk)}\n\n" for chunk in content]
            self.wfile.write(("".join(events) if status == 200 else json.dumps({"error": content})).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Models(endpoints.of_simulator(f"http://127.0.0.1:{server.server_port}")), bodies
        server.shutdown()


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


@on_both
def test_every_schema_is_accepted_and_answered(model):
    with simulated() as models:
        for name, step in STEPS.items():
            answer = ask(models, brief(model, name, effort="low"))
            assert answer.outcome == "answered", answer.reason
            assert not step.answer or read_value(answer.text, step.answer)


@on_both
def test_usage_counts_cached_tokens_in_and_prices_them_lower(model):
    with simulated() as models:
        first, second = (ask(models, brief(model)).usage for _ in range(2))
    assert first.input_tokens == second.input_tokens >= second.cache_read_tokens >= 1700
    assert (first.cache_read_tokens, first.estimated_calls) == (0, 0)
    assert 0 < second.cost_usd < first.cost_usd


def test_a_claude_call_costs_its_list_price():
    with simulated() as models:
        usage = ask(models, brief(CLAUDE).model_copy(update={"cached": False})).usage
    assert usage.cost_usd == pytest.approx((2 * usage.input_tokens + 10 * usage.output_tokens) / 1e6)


def test_a_model_with_no_known_price_is_counted_as_such_and_not_as_free():
    with simulated() as models:
        usage = ask(models, brief("openai:my-own-finetune")).usage
    assert (usage.unpriced_calls, usage.cost_usd) == (1, 0)


@on_both
@pytest.mark.parametrize(
    ("fault", "outcome", "paid"),
    [
        ("overload", "waiting", False),
        ("rate_limit", "waiting", False),
        ("server_error", "waiting", False),
        ("no_credit", "halted", False),
        ("drop", "lost", True),
        ("early_end", "lost", True),
        ("error_event", "lost", True),
        ("refusal", "refused", True),
        ("cut", "cut", True),
        ("loop", "missed", True),
    ],
)
def test_no_failure_passes_for_an_answer(model, fault, outcome, paid):
    with simulated(fault) as models:
        answer = ask(models, brief(model))
    assert (answer.outcome, bool(answer.usage and answer.usage.output_tokens)) == (outcome, paid)
    assert answer.retry_after == (fault == "rate_limit")
    assert answer.reason


@on_both
def test_a_wrong_key_halts_and_an_oversized_brief_is_refused(model):
    with simulated(key="another") as models:
        assert "rejected the key" in ask(models, brief(model)).reason
    with simulated(context=100) as models:
        assert ask(models, brief(model)).outcome == "oversize"


@on_both
def test_a_server_that_is_not_there_is_unreachable(model):
    models = Models(endpoints.of_simulator(f"http://127.0.0.1:{free_port()}"))
    assert ask(models, brief(model)).outcome == "unreachable"


def test_a_missing_or_rejected_key_names_the_variable_that_is_read(monkeypatch):
    settings = Settings(openai_key_variable="DEEPSEEK_API_KEY")
    monkeypatch.delenv("DEEPSEEK_API_KEY", raising=False)
    assert "Set DEEPSEEK_API_KEY" in Models(endpoints.from_settings(settings)).lack("openai:m")
    with Simulator(Options(key="right")) as simulator:
        models = Models(endpoints.from_settings(settings.model_copy(update={"openai_base_url": simulator.url + "/v1"})))
        assert "Check DEEPSEEK_API_KEY" in ask(models, brief("openai:m")).reason


def test_a_runaway_or_withdrawn_call_is_cut_short():
    withdrawn = Transcript(brief(CLAUDE))
    withdrawn.on_paragraph = lambda: withdrawn.hang_up("withdrawn", "enough")
    with simulated() as models:
        whole, runaway = ask(models, brief(CLAUDE)), ask(models, brief(CLAUDE, longest=100))
        assert models.ask(withdrawn).outcome == "withdrawn"
    assert (runaway.outcome, len(runaway.text) < len(whole.text)) == ("missed", True)


def test_a_server_that_rejects_parts_of_the_request_is_asked_in_other_words_from_then_on():
    def respond(body):
        if body.get("response_format", {}).get("type") == "json_schema":
            return 400, {"message": "This response_format type is unavailable now"}
        if "max_tokens" in body:
            return 400, {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}
        return 200, [chunk(reasoning_content="Hm, let me see."), chunk(content="{}"), chunk("stop")]

    with serving(respond) as (models, bodies):
        answers = [ask(models, brief(OTHER, "plan")) for _ in range(2)]
    assert [(answer.outcome, answer.text) for answer in answers] == [("answered", "{}")] * 2
    assert (len(bodies), bodies[-1]["response_format"]) == (4, {"type": "json_object"})
    assert answers[0].usage.estimated_calls == 1


@pytest.mark.parametrize(("before", "outcome"), [([], "waiting"), ([chunk(reasoning_content="Hm.")], "lost")])
def test_an_error_in_the_stream_is_waited_out_only_if_nothing_had_been_paid_for(before, outcome):
    with serving(lambda body: (200, [*before, {"error": {"message": "Overloaded"}}])) as (models, _):
        assert ask(models, brief(OTHER)).outcome == outcome


@on_both
def test_an_empty_200_is_no_answer(model):
    with serving(lambda body: (200, [])) as (models, _):
        assert ask(models, brief(model)).outcome == "lost"


def test_a_key_that_the_server_quotes_is_not_repeated():
    with serving(lambda body: (401, {"message": "Incorrect API key provided: rehearsal"})) as (models, _):
        reason = ask(models, brief(OTHER)).reason
    assert "provided: [key]" in reason
