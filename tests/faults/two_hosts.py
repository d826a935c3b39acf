"""Two worker hosts that share only PostgreSQL, Redis and an S3 store. Needs root:

    unshare --net --mount python -m tests.faults.two_hosts MODELS

This process is the server host, on a network of its own. Each worker host has its own network namespace, host name
and home, and can't see the server's disk. One converts and the other runs a model that it knows only from the database.
"""

import json
import logging
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import sqlalchemy as sa
from moto.server import ThreadedMotoServer

from pauta import local
from pauta.jobs.app import make_app
from pauta.jobs.producer import ingest
from pauta.processes import Children
from pauta.settings import Settings
from pauta.store import models
from pauta.store.engine import database
from tests.faults.cluster import expect
from tests.fixtures.ledger import SURNAME, decision, query
from tools.tiny_models import tiny_models

SERVER, DOCUMENTS = "10.77.0.1", 20
HOSTS = {"10.77.0.2": "convert,ocr,mask", "10.77.0.3": "infer"}
S3 = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "FSSPEC_S3_ENDPOINT_URL": f"http://{SERVER}:9000"}

_HOST = """
    echo; read link; ip address add "$ADDRESS/24" dev "$link"; ip link set "$link" up; ip link set lo up
    hostname "$link"; mount -t tmpfs -o mode=700 tmpfs "$PAUTA_HOME"; exec "$@"
"""


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


def start_network():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en"))] == [], "Run under unshare."
    for words in ("link add lan type bridge", f"address add {SERVER}/24 dev lan", "link set lan up", "link set lo up"):
        ip(words)


def start_servers(stack, settings):
    """The embedded servers, opened to the private network, and a stand-in for S3."""
    with local.services(settings):
        pass
    data = settings.home / "postgres/data"
    for name, line in {
        "postgresql.conf": f"listen_addresses = '{SERVER}'",
        "pg_hba.conf": "host all all samenet md5",
    }.items():
        (data / name).write_text(f"{(data / name).read_text()}\n{line}\n")
    settings = stack.enter_context(local.services(settings, redis=True))
    with make_app(settings).connection_for_write() as connection:
        for name, value in (("protected-mode", "no"), ("bind", SERVER), ("port", 6379)):
            connection.default_channel.client.config_set(name, value)
    s3 = ThreadedMotoServer(SERVER, 9000, verbose=False)
    s3.start()
    stack.callback(s3.stop)
    url = sa.make_url(settings.worker_url).set(host=SERVER, query={}).render_as_string(hide_password=False)
    return settings, {"PAUTA_DATABASE_URL": url, "PAUTA_REDIS_URL": f"redis://{SERVER}:6379/0"}


def start_host(children, address, queues, env):
    link = f"host{address[-1]}"
    worker = [sys.executable, "-m", "pauta", "worker", "--concurrency", "1", "--queue", queues]
    command = ["unshare", "--net", "--uts", "--mount", "sh", "-ec", _HOST, "sh", *worker]
    host = children.start(command, env | {"ADDRESS": address}, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    host.stdout.readline()  # It is in its own namespaces.
    ip(f"link add to-{link} master lan up type veth peer name {link} netns {host.pid}")
    host.stdin.write(f"{link}\n".encode())
    host.stdin.flush()
    return host


def add_documents(settings, folder):
    import s3fs

    s3fs.S3FileSystem(endpoint_url=S3["FSSPEC_S3_ENDPOINT_URL"]).mkdir("originals")
    ingest([], settings, texts=[{"text": decision(serial)} for serial in range(DOCUMENTS)], progress=False)
    with database(settings).begin() as connection:
        models.activate(connection, models.add(connection, folder))


def main(tiny):
    logging.disable(logging.WARNING)
    start_network()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pauta-hosts-")))
        given = Settings(home=folder / "home", store_url="s3://originals", tagger=str(tiny.tagger), log_format="json")
        settings, urls = start_servers(stack, given)
        children = stack.enter_context(Children(given, grace=0))
        hosts = [start_host(children, address, queues, urls) for address, queues in HOSTS.items()]
        add_documents(settings, tiny.reversal)
        expect(lambda: any(host.poll() for host in hosts) or not query(settings, "SELECT FROM jobs"), "no job is left")
        clients = query(
            settings, "SELECT DISTINCT host(client_addr) FROM pg_stat_get_activity(NULL) WHERE client_port > 0"
        )
        rows = query(settings, "SELECT reversal_probability, anonymized_text FROM analytics.documents")
    done = sum(probability is not None and SURNAME not in text for probability, text in rows)
    print(json.dumps({"done": done, "clients": sorted(address for (address,) in clients)}))


if __name__ == "__main__":
    os.environ.update(S3)
    main(tiny_models(Path(sys.argv[1])))
