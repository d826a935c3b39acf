"""docker-compose.yml as Compose itself reads it. With no engine at hand, its commands run as plain processes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa

from pauta import binaries, local
from pauta.binaries.conda import installed
from pauta.errors import OutageError
from pauta.processes import Children
from pauta.settings import Settings
from tests.fixtures.ledger import SURNAME, decision
from tests.fixtures.services import administer
from tests.services.support import eventually, free_port, get, skip_outside_ci

REPOSITORY = Path(__file__).parents[2]
STANDING = ["convert", "infer", "sweeper", "flower", "metrics", "dashboard"]


@pytest.fixture(scope="module")
def compose():
    cache = Settings().cache
    try:
        folder = installed("docker-compose", cache / "programs" / "docker-compose", cache, download=True)
    except OutageError as error:
        skip_outside_ci(str(error))

    def config(env_file):
        command = [folder / "docker-compose", "--env-file", env_file, "--profile", "*", "config", "--format", "json"]
        return subprocess.run(command, cwd=REPOSITORY, env={"PATH": os.defpath}, capture_output=True, text=True)

    return config


@pytest.fixture(scope="module")
def services(compose, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copy(REPOSITORY / ".env.example", folder)
    subprocess.run(["make", "-sf", REPOSITORY / "Makefile", ".env", f"PYTHON={sys.executable}"], cwd=folder, check=True)
    assert (folder / ".env").stat().st_mode & 0o077 == 0
    result = compose(folder / ".env")
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.replace("$$", "$"))["services"]


def test_there_is_no_default_password(compose):
    result = compose(REPOSITORY / ".env.example")
    assert result.returncode != 0
    assert "run make .env" in result.stderr


def test_images_are_pinned_ports_are_on_loopback_and_services_are_watched(services):
    for name, service in services.items():
        assert re.search(r":\d+\.\d+", service["image"]), name
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}, name
        if name not in ("migrate", "cli"):
            assert service["restart"] == "unless-stopped" and service["healthcheck"]["test"], name
    for worker in ("convert", "infer", "infer-gpu"):
        assert not {"ports", "container_name"} & services[worker].keys(), "It must be able to scale."
    assert all(services["infer-gpu"][key] == services["infer"][key] for key in ("command", "environment"))


def test_only_the_migration_and_the_command_line_hold_the_owners_password(services):
    password = services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    assert {name for name, service in services.items() if password in str(service)} == {"postgres", "migrate", "cli"}


class Host:
    """Puts loopback and temporary folders in place of the containers' host names, ports and volumes."""

    def __init__(self, services, children, folder, places, env):
        self.services, self.children, self.folder, self.places, self.env = services, children, folder, places, env

    def here(self, text):
        return re.sub("|".join(map(re.escape, self.places)), lambda found: str(self.places[found[0]]), text)

    def start(self, name, command, **options):
        variables = {key: self.here(value) for key, value in self.services[name]["environment"].items()}
        variables |= self.env | {"PAUTA_HOME": str(self.folder / name)}
        return self.children.start([*map(self.here, command)], variables, cwd=self.folder, **options)

    def up(self, name, **options):
        return self.start(name, ["pauta", *self.services[name]["command"]], **options)

    def cli(self, *arguments):
        process = self.start("cli", ["pauta", *arguments], stdout=subprocess.PIPE, text=True)
        output = process.communicate()[0]
        assert process.returncode == 0, output
        return output

    def healthy(self, name):
        kind, *test = self.services[name]["healthcheck"]["test"]
        command = ["sh", "-c", *test] if kind == "CMD-SHELL" else test
        return self.start(name, command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).wait() == 0


@pytest.fixture
def host(services, tmp_path, tika_server, tiny_models):
    with local.services(Settings(home=tmp_path / "postgres")) as server, Children(grace=0) as children:
        options = [option.removeprefix("--").split("=") for option in services["postgres"]["command"][1:]]
        administer(server, *(f"ALTER SYSTEM SET {name} = '{value}'" for name, value in options))
        owner = sa.make_url(server.database_url)
        administer(server, "CREATE DATABASE production")
        places = {
            services["postgres"]["environment"]["POSTGRES_PASSWORD"]: owner.password,
            "postgres:5432/pauta": f"/production?host={owner.query['host']}",
            "redis:6379": f"127.0.0.1:{(redis_port := free_port())}",
            "redis-server": f"{binaries.redis(server.cache)} --bind 127.0.0.1 --port {redis_port}",
            "redis-cli": f"{str(binaries.redis(server.cache)).removesuffix('server')}cli -p {redis_port}",
            "http://tika:9998": tika_server.url,
            "/originals": tmp_path / "originals",
            "/archive": tmp_path / "archive",
            "0.0.0.0": "127.0.0.1",
        }
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        yield Host(services, children, tmp_path, places, tiny_models.env | {"PATH": path, "PAUTA_WORKERS": "1"})


def test_the_services_run_as_plain_processes_and_finish_a_document(host, services, tika_server):
    def address(name):
        return re.search(r"http://[\d.:]+", running[name].stdout.readline())[0]

    ports = {name: str(services[name]["ports"][0]["target"]) for name in STANDING if "ports" in services[name]}
    for name, port in ports.items():
        services[name]["command"][services[name]["command"].index(port)] = "0"
    (host.folder / "archive").mkdir()
    (host.folder / "archive" / "a.html").write_text(f"<html><meta charset=utf-8><pre>{decision(1)}</pre></html>")
    host.start("redis", services["redis"]["command"], stdout=subprocess.DEVNULL)
    eventually(lambda: host.healthy("redis"))
    assert host.up("migrate").wait() == 0
    with (host.folder / "log").open("w") as log:
        running = {name: host.up(name, stdout=subprocess.PIPE, stderr=log, text=True) for name in STANDING}
    addresses = {name: address(name) for name in ports}
    host.places |= {f"http://127.0.0.1:{port}": addresses[name] for name, port in ports.items()}

    host.cli("ingest", "/archive")
    eventually(lambda: 'pauta_documents{status="done"} 1.0' in get(addresses["metrics"])[1])

    row = json.loads(host.cli("sql", "--json", "SELECT session_user, * FROM analytics.documents"))
    assert row["session_user"] == "pauta_analyst" and 0 < row["reversal_probability"] < 1
    assert SURNAME not in row["anonymized_text"]
    assert tika_server.requests
    password = services["flower"]["environment"]["PAUTA_FLOWER_PASSWORD"]
    redis_password = services["redis"]["environment"]["REDISCLI_AUTH"]
    for page in ("/broker", "/api/workers?refresh=1"):
        status, body = get(addresses["flower"] + page, f"pauta:{password}")
        assert status == 200 and redis_password not in body
    for name in ("convert", "sweeper", *ports):
        eventually(lambda: host.healthy(name))  # noqa: B023 (called at once)
    for process in running.values():
        process.terminate()
    assert {name: process.wait() for name, process in running.items()} == dict.fromkeys(STANDING, 0)
    assert all("message" in json.loads(line) for line in (host.folder / "log").read_text().splitlines())
