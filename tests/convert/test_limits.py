import os
import signal
import subprocess
import sys
import time

import billiard
import psutil
import pytest

from pauta.convert import Converter
from pauta.convert.helper import Helper
from pauta.errors import DocumentError
from pauta.settings import Settings
from tests.convert.samples import PORTUGUESE, docx, pdf

AMPLE = {"seconds": 60, "max_memory": 2**31}
HOLD_THE_GIL = "sum(range(10**15))"


@pytest.fixture
def helper():
    helper = Helper()
    yield helper
    helper.close()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("limit", "data", "cause"),
    [
        ({"max_file_mb": 1}, b"a " * 600_000, "too_large"),
        ({"max_pages": 2}, pdf(*[PORTUGUESE] * 3), "too_many_pages"),
        ({"max_pages": 2}, b"one\ftwo\fthree", "too_many_pages"),
        ({"max_pages": 2}, docx(f"<w:p><w:r><w:t>{'word ' * 5000}</w:t></w:r></w:p>"), "too_many_pages"),
    ],
    ids=["size", "pdf pages", "text pages", "docx length"],
)
def test_a_file_past_a_limit_is_refused(limit, data, cause):
    with Converter(Settings(**limit)) as converter, pytest.raises(DocumentError, match=cause):
        converter.read(data)


def test_a_file_at_the_limit_passes():
    with Converter(Settings(max_pages=2)) as converter:
        assert converter.convert(pdf(PORTUGUESE[:1], PORTUGUESE[1:])).pages == 2


@pytest.mark.parametrize(
    ("code", "limit", "cause"),
    [
        (HOLD_THE_GIL, {"seconds": 0.2}, "timeout"),
        ("held = b'x' * 300_000_000; import time; time.sleep(60)", {"max_memory": 200_000_000}, "out_of_memory"),
        ("import os; os.kill(os.getpid(), 9)", {}, "parser_crash"),
    ],
    ids=["hang", "memory", "crash"],
)
def test_a_runaway_parse_is_ended_and_the_next_one_works(helper, code, limit, cause):
    first = helper.call(os.getpid, **AMPLE)
    with pytest.raises(DocumentError, match=cause):
        helper.call(exec, code, **AMPLE | limit)
    assert has_ended(first)
    assert helper.call(len, b"next", **AMPLE) == 4


def test_a_killed_parse_leaves_no_copy_of_the_document(helper, tmp_path):
    copy = tmp_path / "apache-tika-1.tmp"
    helper.call(exec, f"import sys; sys.held = open({str(copy)!r}, 'w')", **AMPLE)
    assert copy.exists()
    with pytest.raises(DocumentError, match="timeout"):
        helper.call(exec, HOLD_THE_GIL, **AMPLE | {"seconds": 0.1})
    assert not copy.exists()


def test_a_helper_killed_from_outside_is_not_the_documents_fault(helper):
    os.kill(helper.call(os.getpid, **AMPLE), signal.SIGKILL)
    assert helper.call(len, b"next", **AMPLE) == 4


def test_a_parsers_own_message_is_not_passed_on(helper):
    with pytest.raises(DocumentError) as refusal:
        helper.call(int, "Zuleica", **AMPLE)
    assert "Zuleica" not in str(refusal.value)


def hang_then_convert(results):
    try:
        Helper().call(exec, HOLD_THE_GIL, seconds=0.2, max_memory=2**31)
    except DocumentError as error:
        results.send((error.cause, Converter(Settings()).convert(pdf(PORTUGUESE)).text.content))


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_it_works_in_a_daemonic_child_like_celerys(converter, start_method):
    converter.convert(pdf(PORTUGUESE))
    context = billiard.get_context(start_method)
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=hang_then_convert, args=(sender,), daemon=True)
    child.start()
    assert receiver.poll(90)
    assert receiver.recv() == ("timeout", "\n".join(PORTUGUESE))
    child.join()
    assert converter.convert(pdf(PORTUGUESE)).pages == 1


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, the helper ends when its parse does")
def test_a_busy_helper_dies_with_its_parent(tmp_path):
    busy = f"import os; open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid())); os.kill(os.getppid(), 9); "
    script = f"from pauta.convert.helper import Helper; Helper().call(exec, {busy + HOLD_THE_GIL!r}, **{AMPLE})"
    assert subprocess.run([sys.executable, "-c", script], timeout=90).returncode == -signal.SIGKILL
    deadline = time.monotonic() + 30
    while not has_ended(int((tmp_path / "pid").read_text())):
        assert time.monotonic() < deadline
        time.sleep(0.02)
