"""The fleet as it is deployed: by the Compose file's commands, by the Procfile, and over TLS."""

import json
import os
import re
import subprocess
import sys
from base64 import b64encode
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import yaml
from redis import AuthenticationError, Redis
from rig import POOLS, PREMISE, free_port, is_foreign, wait_until

from novelq.cluster.connection import cluster_app, require_redis
from novelq.cluster.roster import Roster
from novelq.errors import BadInput
from novelq.settings import Settings

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text("utf-8"))["services"]
DOCKERFILE = dict(re.findall(r"^([A-Z]+) (.*)", (ROOT / "workers/Dockerfile").read_text("utf-8"), re.MULTILINE))
MODEL_POOLS = ("architect", "writer", "editor")
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
PASSWORD = "correcthorse"
LOGIN = "ada:batterystaple"


def write_a_small_book(site):
    assert "is complete" in site.run("write", "tide", PREMISE, "--chapters", 2, "--words", 100)
    assert site.committed() == 2


def fetch(port, path, login=None):
    headers = {"Authorization": "Basic " + b64encode(login.encode()).decode()} if login else {}
    request = Request(f"http://127.0.0.1:{port}{path}", headers=headers)
    with build_opener(ProxyHandler({})).open(request, timeout=10) as page:
        return page.read().decode()


def flower_is_up(port):
    with suppress(OSError):
        return fetch(port, "/healthcheck") == "OK"


def queues_in_flower(port):
    return {queue["name"] for queue in json.loads(fetch(port, "/api/queues/length", LOGIN))["active_queues"]}


class Compose:
    """Runs the file's services as local processes, with loopback for hosts and the site's library for the volume."""

    def __init__(self, site, **variables):
        self._site = site
        self._variables = site.env | variables
        targets = [port.rpartition(":")[2] for service in SERVICES.values() for port in service.get("ports", ())]
        self.ports = {target: str(free_port()) for target in targets}
        # Inside the container the library has another path than the one that `write` knows.
        self._mount = site.root / "mount"
        site.library.mkdir()
        self._mount.symlink_to(site.library)
        site.env = {name: value for name, value in site.env.items() if not is_foreign(name)} | {"PATH": PATH}

    def up(self, name):
        service = SERVICES[name]
        entrypoint = json.loads(DOCKERFILE["ENTRYPOINT"]) if "build" in service else []
        command = [*entrypoint, *map(self._local, service["command"])]
        self._site.workers[name] = self._site.spawn(command, name, env=self._environment(name))

    def is_healthy(self, name):
        kind, *words = SERVICES[name]["healthcheck"]["test"]
        command = [*{"CMD": [], "CMD-SHELL": ["sh", "-c"]}[kind], *map(self._local, words)]
        env = self._site.env | self._environment(name)
        return subprocess.run(command, env=env, capture_output=True, timeout=30).returncode == 0

    def _environment(self, name):
        given = SERVICES[name]["environment"]
        passed = {key: self._variables[key] for key in given if given[key] is None and key in self._variables}
        return passed | {key: self._local(value) for key, value in given.items() if value is not None}

    def _local(self, text):
        places = {"0.0.0.0": "127.0.0.1", "@redis:": "@127.0.0.1:", "/books": str(self._mount), **self.ports}
        text = re.sub("|".join(map(re.escape, places)), lambda found: places[found[0]], text)
        return re.sub(r"\$\{(\w+):\?[^}]*\}", lambda found: self._variables[found[1]], text)


def test_the_compose_services_turn_healthy_and_finish_a_book(site):
    site.simulate()
    compose = Compose(site, REDIS_PASSWORD=PASSWORD, NOVELQ_FLOWER_LOGIN=LOGIN, NOVELQ_MAX_CALLS="4")
    assert not compose.is_healthy("redis")
    compose.up("redis")
    wait_until(lambda: compose.is_healthy("redis"))
    assert not compose.is_healthy("flower")
    others = [name for name in SERVICES if name not in ("redis", "writer")]
    for name in others:
        compose.up(name)
    site.await_pools("coordinator")
    assert not compose.is_healthy("writer")
    compose.up("writer")

    redis, flower, metrics = (compose.ports[port] for port in ("6379", "5555", "9808"))
    site.env["NOVELQ_REDIS_URL"] = f"redis://:{PASSWORD}@127.0.0.1:{redis}/0"
    write_a_small_book(site)
    for name in SERVICES:
        wait_until(partial(compose.is_healthy, name))
    assert 'novelq_chapters_committed{book="tide"} 2.0' in fetch(metrics, "/metrics")
    token = (site.library / ".web-token").read_text()
    assert "2 of 2 chapters" in fetch(compose.ports["8300"], f"/?token={token}")
    assert queues_in_flower(flower) == set(POOLS)
    with pytest.raises(OSError, match="401"):
        fetch(flower, "/tasks")
    with pytest.raises(AuthenticationError), Redis("127.0.0.1", int(redis)) as stranger:
        stranger.ping()


def test_compose_publishes_on_loopback_only_what_listens_inside_on_every_address():
    assert {name: service["ports"] for name, service in SERVICES.items() if "ports" in service} == {
        "redis": ["127.0.0.1:${REDIS_PORT:-6379}:6379"],
        "coordinator": ["127.0.0.1:${NOVELQ_METRICS_PORT:-9808}:9808"],
        "web": ["127.0.0.1:${WEB_PORT:-8300}:8300"],
        "flower": ["127.0.0.1:${WATCH_PORT:-5555}:5555"],
    }
    assert "--bind 0.0.0.0" in " ".join(SERVICES["redis"]["command"])
    assert "--address 0.0.0.0" in " ".join(SERVICES["flower"]["command"])
    assert SERVICES["coordinator"]["environment"]["NOVELQ_METRICS_ADDRESS"] == "0.0.0.0"
    assert not any("network_mode" in service for service in SERVICES.values())


def test_compose_has_no_default_password_and_runs_nothing_as_root():
    demands = set(re.findall(r"\$\{(\w*(?:PASSWORD|LOGIN|OWNER))(..)", json.dumps(SERVICES)))
    assert demands == {("REDIS_PASSWORD", ":?"), ("NOVELQ_FLOWER_LOGIN", ":?"), ("BOOKS_OWNER", ":?")}
    users = {name: service.get("user", "build" in service and DOCKERFILE["USER"]) for name, service in SERVICES.items()}
    assert all(users.pop(name).startswith("${BOOKS_OWNER") for name in ("coordinator", "web"))
    assert set(users.values()) == {"redis", "1000:1000"}


def test_compose_gives_the_library_only_to_the_coordinator_and_the_web_and_keys_only_to_the_model_pools():
    def given(variable):
        return {name for name, service in SERVICES.items() if variable in service["environment"]}

    assert {name for name, service in SERVICES.items() if "volumes" in service} == {"coordinator", "web"}
    assert given("NOVELQ_LIBRARY") == {"coordinator", "web"}
    assert given("NOVELQ_WEBHOOK_URL") == {"coordinator"}
    (volume,) = SERVICES["coordinator"]["volumes"]
    assert volume["target"] == SERVICES["coordinator"]["environment"]["NOVELQ_LIBRARY"]
    for variable in (
        *("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"),
        *("NOVELQ_DEADLINE", "NOVELQ_MAX_CALLS", "NOVELQ_CALLS_PER_MINUTE"),
    ):
        assert given(variable) == set(MODEL_POOLS)


def test_every_compose_service_restarts_and_nothing_stands_in_the_way_of_scaling():
    assert set(SERVICES) == {"redis", "flower", "web", *POOLS}
    assert all(service["restart"] == "unless-stopped" for service in SERVICES.values())
    # A health check knows its worker by the host's name, so replicas must not share one.
    assert not any({"container_name", "hostname", "ports"} & set(SERVICES[pool]) for pool in MODEL_POOLS)


def test_the_procfile_under_honcho_scales_the_writers_and_finishes_a_book(site):
    site.simulate()
    port, flower = free_port(), free_port()
    url = f"redis://:{PASSWORD}@127.0.0.1:{port}/0"
    site.env |= {"PATH": PATH, "REDIS_PASSWORD": PASSWORD, "REDIS_PORT": str(port), "NOVELQ_REDIS_URL": url}
    (site.root / "ops").symlink_to(ROOT / "ops")  # rather than run beside the developer's own .env
    command = ["honcho", "-f", "ops/Procfile", "start", "-c", "writer=2"]
    honcho = site.spawn(command, "honcho", env={"WATCH_PORT": str(flower), "WEB_PORT": str(free_port())})
    site.callback(honcho.wait)
    site.callback(honcho.terminate)  # killed outright, it would leave its processes behind
    wait_until(lambda: flower_is_up(flower))
    with Redis.from_url(url) as redis:
        wait_until(lambda: sorted(worker.pool for worker in Roster(redis).workers()) == sorted([*POOLS, "writer"]))
        assert redis.config_get("bind", "save") == {"bind": "127.0.0.1", "save": ""}
    with pytest.raises(AuthenticationError), Redis("127.0.0.1", port) as stranger:
        stranger.ping()
    write_a_small_book(site)


def certify(site, name, address="127.0.0.1"):
    certificate, key = site.root / f"{name}.crt", site.root / f"{name}.key"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1"
    subject = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=IP:{address}"]
    subprocess.run([*request.split(), *subject, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


def start_tls_redis(site, *options, address="127.0.0.1"):
    """Returns its URL and its certificate, which names that address."""
    (certificate, key), port = certify(site, "redis", address), free_port()
    tls = ["--port", 0, "--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key]
    command = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD, *tls]
    site.spawn(list(map(str, [*command, *(options or ("--tls-auth-clients", "no"))])), "redis")
    wait_until(lambda: "Ready to accept" in site.output("redis"))
    return f"rediss://:{PASSWORD}@127.0.0.1:{port}/0", certificate


def test_workers_write_and_flower_reach_redis_over_tls(site):
    site.simulate()
    url, certificate = start_tls_redis(site)
    site.env |= {"NOVELQ_REDIS_URL": f"{url}?ssl_ca_certs={certificate}", "NOVELQ_FLOWER_LOGIN": LOGIN}
    site.start("flower", "--port", flower := free_port())
    site.start_pools()
    wait_until(lambda: flower_is_up(flower))
    write_a_small_book(site)
    assert queues_in_flower(flower) == set(POOLS)
    wait_until(lambda: "tide chapter:2/commit" in fetch(flower, "/api/tasks", LOGIN))


@pytest.mark.parametrize("command", [("worker", "writer"), ("write", "tide", PREMISE, "--chapters", 1), ("flower",)])
def test_a_certificate_that_is_not_trusted_is_refused_with_the_remedy(site, command):
    site.simulate()
    url, _ = start_tls_redis(site)
    said = site.run(*command, status=BadInput.exit_status, NOVELQ_REDIS_URL=url)
    assert "certificate isn't trusted" in said
    assert "?ssl_ca_certs=FILE" in said
    assert PASSWORD not in said


@pytest.mark.parametrize(("address", "trusted"), [("127.0.0.1", "other"), ("127.0.0.2", "redis")])
def test_celery_too_refuses_a_certificate_from_another_signer_or_for_another_host(site, address, trusted):
    url, _ = start_tls_redis(site, address=address)
    certify(site, "other")
    settings = Settings(redis_url=f"{url}?ssl_ca_certs={site.root / trusted}.crt")
    with pytest.raises(BadInput, match="certificate isn't trusted"):
        require_redis(settings)
    with cluster_app(settings).connection_for_write() as broker, pytest.raises(Exception, match="verify failed"):
        broker.connect()


def test_a_redis_that_demands_a_client_certificate_is_given_one(site):
    certificate, key = certify(site, "client")
    url, trusted = start_tls_redis(site, "--tls-ca-cert-file", certificate)
    with pytest.raises(BadInput):
        require_redis(Settings(redis_url=f"{url}?ssl_ca_certs={trusted}"))
    settings = Settings(redis_url=f"{url}?ssl_ca_certs={trusted}&ssl_certfile={certificate}&ssl_keyfile={key}")
    require_redis(settings)
    with cluster_app(settings).connection_for_write() as broker:
        assert broker.default_channel.client.ping()


@pytest.mark.parametrize(
    ("scheme", "ending", "complaint"),
    [
        ("rediss", "/0?ssl_cert_reqs=none", "can't have the option ssl_cert_reqs"),
        ("rediss", "/0?ssl_ca_certs=absent.crt", "absent.crt, which is not a file"),
        ("redis", "/0?ssl_ca_certs=absent.crt", "must start with rediss://"),
        ("redis", "/0?db=3", "can't have the option db"),
        ("redis", "/books", "number of a database"),
    ],
)
def test_a_redis_url_that_celery_would_read_differently_is_refused(site, scheme, ending, complaint):
    site.start_redis()
    place = site.env["NOVELQ_REDIS_URL"].removeprefix("redis").removesuffix("/0")
    with pytest.raises(BadInput, match=complaint):
        require_redis(Settings(redis_url=scheme + place + ending))
