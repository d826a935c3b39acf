"""The batching that a GPU uses, run on the CPU."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from pauta.errors import InputError
from pauta.ml.cache import made_once
from pauta.ml.engine import Engine, Request
from pauta.ml.runtime import Runtime
from tools.tiny_models import labelled_decisions


def batching(model_cache, batch_tokens, **changes):
    return replace(Runtime.choose(model_cache, "cpu", exact=True, threads=2), batch_tokens=batch_tokens, **changes)


@given(lengths=st.lists(st.integers(1, 50), max_size=40), budget=st.integers(50, 400))
def test_batches_keep_to_the_budget_and_results_keep_their_order(model_cache, lengths, budget):
    windows, sizes = [[index] * length for index, length in enumerate(lengths)], []

    def read(batch):
        sizes.append(sum(map(len, batch)))
        return [window[0] for window in batch]

    assert list(batching(model_cache, budget).map(read, windows)) == list(range(len(lengths)))
    assert max(sizes, default=0) <= budget
    assert sum(size <= budget - 50 for size in sizes) <= 1


def test_running_out_of_memory_halves_the_batch_and_loses_nothing(model_cache):
    def read(batch):
        if len(batch) > 3:
            raise torch.OutOfMemoryError
        return batch

    runtime, windows = batching(model_cache, 160), [[index] * 10 for index in range(50)]
    assert list(runtime.map(read, windows)) == windows
    assert runtime.batch_tokens <= 30


def test_no_room_for_one_window_is_a_memory_error(model_cache):
    def read(_):
        raise torch.OutOfMemoryError

    with pytest.raises(MemoryError):
        list(batching(model_cache, 100).map(read, [[1], [2]]))


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-5), ("bf16", 0.1)])
def test_batches_across_documents_score_as_single_windows_do(tiny_models, model_cache, precision, tolerance):
    texts = [row["text"] * repeats for row, repeats in zip(labelled_decisions(5), (1, 4, 0, 2, 1), strict=True)]
    request = Request(tag=True, reversal=tiny_models.reversal)
    alone, together = (
        list(Engine(str(tiny_models.tagger), runtime).read(texts, request))
        for runtime in (batching(model_cache, 0), batching(model_cache, 3000, precision=precision))
    )
    assert [each.windows for each in together] == [each.windows for each in alone]
    expected = [each.score.probability for each in alone if each.score]
    assert [each.score.probability for each in together if each.score] == pytest.approx(expected, abs=tolerance)
    spans = [
        {(i, each.start, each.end) for i, own in enumerate(run) for each in own.entities} for run in (alone, together)
    ]
    assert len(spans[0] ^ spans[1]) <= (0 if precision == "fp32" else len(spans[0]) // 8)


def test_a_missing_device_is_named(model_cache):
    with pytest.raises(InputError, match="cuda:99"):
        Runtime.choose(model_cache, "cuda:99")


def test_workers_that_start_together_fill_a_cache_folder_once(tmp_path):
    calls = []

    def make(folder):
        calls.append(folder)
        (folder / "file").write_bytes(bytes(5_000_000))

    with ThreadPoolExecutor(4) as pool:
        sizes = set(pool.map(lambda _: (made_once(tmp_path / "made", make) / "file").stat().st_size, range(4)))
    assert (len(calls), sizes) == (1, {5_000_000})
