import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest import mock

import psutil
from hypothesis import given
from hypothesis import strategies as st

from pauta.processes import Children, environment
from pauta.settings import Settings, load_settings
from tests.services.support import eventually

STUBBORN = ["sh", "-c", "trap '' TERM; sleep 600 & echo $$ $!; wait"]
PARENT = f"""
from pauta.processes import Children
with Children() as children:
    children.start({STUBBORN}).wait()
"""


def family(child):
    return [psutil.Process(int(pid)) for pid in child.stdout.readline().split()]


def ended(processes):
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


def test_a_child_gets_time_to_finish():
    polite = ["sh", "-c", "trap 'sleep 0.2; exit 7' TERM; echo; while :; do sleep 0.05; done"]
    with Children() as children:
        child = children.start(polite, stdout=subprocess.PIPE)
        child.stdout.readline()
    assert child.returncode == 7


def test_a_child_that_will_not_stop_is_killed_with_its_own_children():
    with Children(grace=0.1) as children:
        child = children.start(STUBBORN, stdout=subprocess.PIPE)
        both = family(child)
    assert child.returncode == -signal.SIGKILL
    eventually(lambda: ended(both))


def test_children_die_with_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        both = family(parent)
        assert not ended(both)
        parent.kill()
    eventually(lambda: ended(both))


WORDS = st.text(st.characters(codec="utf-8", min_codepoint=1), min_size=1)
CHOICES = {
    "home": WORDS.map(Path),
    "database_url": st.none() | WORDS,
    "ocr": st.booleans(),
    "workers": st.none() | st.integers(1, 512),
    "lease_seconds": st.floats(0.001, 1e6),
}


@given(st.fixed_dictionaries(CHOICES))
def test_a_child_reads_the_same_settings_whatever_its_parent_inherited(values):
    settings = Settings(**values)
    with mock.patch.dict(os.environ, PAUTA_CONFIG="/gone.toml", PAUTA_WORKERS="3"):
        variables = environment(settings)
    with mock.patch.dict(os.environ, variables, clear=True):
        assert load_settings() == settings
