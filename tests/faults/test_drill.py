import json
import subprocess
import sys

import pytest

from tests.faults.cluster import REPOSITORY
from tests.faults.faults import FAULTS


def test_every_document_gets_one_result_through_one_fault_of_each_kind(tiny_models):
    size = ["--documents", str(8 * len(FAULTS)), "--faults", str(len(FAULTS))]
    command = [sys.executable, "-m", "tests.faults.drill", "--quick", *size, "--models", tiny_models.folder]
    drill = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert drill.returncode == 0, drill.stdout + drill.stderr
    assert all(fault.__name__ in drill.stdout for fault in FAULTS)


def test_two_worker_hosts_need_share_only_the_three_servers(tiny_models):
    isolated = ["unshare", "--net", "--mount"]
    if subprocess.run(" ".join([*isolated, "ip link add lan type bridge"]), shell=True, capture_output=True).returncode:
        pytest.skip("Network namespaces need root and iproute2.")
    command = [*isolated, sys.executable, "-m", "tests.faults.two_hosts", tiny_models.folder]
    hosts = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert hosts.returncode == 0, hosts.stderr
    assert json.loads(hosts.stdout) == {"done": 20, "clients": ["10.77.0.2", "10.77.0.3"]}
