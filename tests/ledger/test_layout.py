import os
import subprocess
import sys

import pytest

from pauta.jobs import layout, liveness
from pauta.settings import Settings

GB = 1 << 30


@pytest.mark.parametrize(
    ("cores", "memory", "given", "processes", "threads"),
    [
        (2, 16 * GB, {}, 2, 1),
        (32, 6 * GB, {}, 4, 8),
        (4, GB, {}, 1, 4),
        (8, 64 * GB, {"workers": 2}, 2, 4),
        (8, 64 * GB, {"threads": 4}, 2, 4),
    ],
)
def test_every_core_is_used_within_memory(monkeypatch, cores, memory, given, processes, threads):
    monkeypatch.setattr(layout, "cores", lambda: cores)
    monkeypatch.setattr(layout, "_free_memory", lambda: memory)
    settings = Settings(device="cpu", **given)
    assert layout.concurrency(settings, ["infer"]) == processes
    assert layout.threads(settings, processes) == threads


@pytest.mark.parametrize(("quota", "expected"), [("max 100000", 64), ("300000 100000", 3), ("20000 100000", 1)])
def test_a_containers_cpu_limit_counts(monkeypatch, tmp_path, quota, expected):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(layout, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert layout.cores() == expected


def test_each_gpu_gets_one_process_and_the_other_stages_get_the_cores(monkeypatch):
    monkeypatch.setattr(layout, "gpus", lambda _: ["cuda:0", "cuda:1"])
    settings = Settings(workers=12)
    assert [command[-1] for command in layout.worker_commands(settings)] == ["infer", "convert,ocr,mask"]
    assert [layout.concurrency(settings, queues) for queues in (["infer"], ["convert"])] == [2, 12]
    assert [layout.for_process(settings, index).device for index in (0, 1)] == ["cuda:0", "cuda:1"]


def test_only_a_vanished_process_of_this_host_is_taken_for_dead():
    gone = subprocess.Popen(["true"])
    gone.wait()
    host = liveness.holder_name().rpartition(":")[0]
    holders = [liveness.holder_name(), f"{host}:{gone.pid}", f"elsewhere:{gone.pid}"]
    assert list(map(liveness.is_dead, holders)) == [False, True, False]


def test_the_time_limit_ends_a_call_that_never_lets_go_of_the_interpreter():
    hang = (
        "import re; from pauta.jobs import liveness; liveness.limit_time(0.1 - liveness.STORE_PATIENCE_SECONDS);"
        "re.match('(a+)+$', 'a' * 99 + 'b')"
    )
    ended = subprocess.run([sys.executable, "-c", hang], capture_output=True, text=True, timeout=120)
    assert (ended.returncode, "Timeout" in ended.stderr) == (1, True)
