"""How many processes and threads suit this machine. Nothing here imports torch, which takes seconds."""

import os
from collections.abc import Collection
from pathlib import Path

import psutil

from pauta.settings import Settings

# The peak of a process that holds the bundled models, with its converter.
_BYTES_A_PROCESS = 1500 << 20
_CGROUP = Path("/sys/fs/cgroup")


def worker_commands(settings: Settings) -> list[list[str]]:
    """The `pauta` commands that together use the whole machine.

    On a CPU every process does every stage, so no core waits while any work is left. A GPU gets a process of its own.
    """
    if gpus(settings):
        return [["worker", "--queue", "infer"], ["worker", "--queue", "convert,ocr,mask"]]
    return [["worker"]]


def concurrency(settings: Settings, queues: Collection[str]) -> int:
    if "infer" in queues and (devices := gpus(settings)):
        return len(devices)
    fitting = min(cores() // (settings.threads or 1), _free_memory() // _BYTES_A_PROCESS)
    return settings.workers or max(fitting, 1)


def threads(settings: Settings, processes: int) -> int:
    """Separate processes use a CPU best. Threads take up the cores that memory leaves without one."""
    return settings.threads or max(cores() // processes, 1)


def for_process(settings: Settings, index: int) -> Settings:
    """The settings of a worker's `index`th process: its own GPU, if there are several."""
    devices = gpus(settings)
    return settings.model_copy(update={"device": devices[index % len(devices)]}) if len(devices) > 1 else settings


def gpus(settings: Settings) -> list[str]:
    if settings.device not in ("auto", "cuda"):
        return [settings.device] if settings.device.startswith("cuda") else []
    count = len(list(Path("/dev").glob("nvidia[0-9]*"))) if _torch_has_cuda() else 0
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        count = min(count, len([name for name in visible.split(",") if name.strip() not in ("", "-1")]))
    return [f"cuda:{index}" for index in range(count)]


def cores() -> int:
    allowed = os.process_cpu_count() or 1
    quota = _cgroup_limit("cpu.max")
    return min(allowed, max(round(quota[0] / quota[1]), 1)) if quota else allowed


def _free_memory() -> int:
    return min([psutil.virtual_memory().available, *_cgroup_limit("memory.max")])


def _cgroup_limit(name: str) -> list[int]:
    """A container's limit. Empty where there is none, which the file spells `max`."""
    try:
        return [int(word) for word in (_CGROUP / name).read_text().split()]
    except OSError, ValueError:
        return []


def _torch_has_cuda() -> bool:
    from importlib.util import find_spec

    torch = find_spec("torch")
    return bool(torch and torch.origin and any(Path(torch.origin).parent.glob("lib/libtorch_cuda.*")))
