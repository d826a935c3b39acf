"""The two implementations that `side_by_side.py` compares Pauta with. Their heads have random weights, which cost the
same as trained ones. Neither masks text or stores anything, so both do less than `pauta run`."""

import os
import sys
from multiprocessing import get_context
from pathlib import Path

from pauta.ml.card import BUNDLED_TAGGER, bundled_reversal, read_card
from pauta.ml.hub import model_folder
from pauta.ml.windows import window_starts

TAGGER, REVERSAL = read_card(BUNDLED_TAGGER), read_card(bundled_reversal()["pt"])
DEPTHS = {"reversal": REVERSAL.depth + 1, "tagger": TAGGER.depth + TAGGER.head["layers"]}
N_TAGS = 13


def extract(file: Path) -> str:
    from iscc_tika import Extractor, PdfOcrStrategy, PdfParserConfig, TesseractOcrConfig

    extractor = Extractor().set_extract_string_max_length(10**8).set_ocr_config(TesseractOcrConfig().set_skip_ocr(True))
    extractor = extractor.set_pdf_config(PdfParserConfig().set_ocr_strategy(PdfOcrStrategy.NO_OCR))
    return extractor.extract_file_to_string(str(file))[0]


def windows_of(ids: list[int]) -> list[list[int]]:
    return [[101, *ids[start : start + 510], 102] for start in window_starts(len(ids), 510, TAGGER.overlap)]


def plain(files: list[Path]) -> int:
    """uBERT as its paper runs it, then a full-depth tagger in the transformers pipeline."""
    import torch
    from transformers import AutoModel, AutoModelForTokenClassification, AutoTokenizer, pipeline

    folder = model_folder(TAGGER.encoder, TAGGER.revision)
    tokenizer, encoder = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    model = AutoModelForTokenClassification.from_pretrained(folder, id2label={0: "O", 1: "B-PER", 2: "I-PER"})
    model.classifier.bias.data[0] = 100  # Random tags would make the pipeline's grouping look slow.
    options = {"aggregation_strategy": "simple", "stride": TAGGER.overlap // 2, "device": "cpu"}
    tagger = pipeline("token-classification", model=model, tokenizer=tokenizer, **options)
    lstm, classifier, n_tokens = torch.nn.LSTM(4 * 768, 128), torch.nn.Linear(128, 1), 0
    for text in map(extract, files):
        ids = tokenizer(text, add_special_tokens=False).input_ids
        padded, vectors = torch.tensor([window + [0] * (512 - len(window)) for window in windows_of(ids)]), []
        with torch.no_grad():
            for batch in padded.split(15):
                layers = encoder(batch, attention_mask=batch > 0, output_hidden_states=True).hidden_states
                vectors.append(torch.cat([layer[:, 0] for layer in layers[-4:]], dim=1))
            classifier(lstm(torch.cat(vectors))[0][-1]).sigmoid()
        tagger(text)
        n_tokens += len(ids)
    return n_tokens


def export(folder: Path) -> None:
    """Both models, at the depths that Pauta uses, with ONNX Runtime's fused attention and GELU, in dynamic int8."""
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic

    from pauta.ml.encoder import Encoder
    from pauta.settings import load_settings

    encoder = Encoder.load(TAGGER.encoder, TAGGER.revision, load_settings().cache)
    (folder / "tokenizer.json").write_bytes((encoder.folder / "tokenizer.json").read_bytes())
    for name, depth in DEPTHS.items():
        onnx.save(_graph(encoder, name, depth), folder / "float.onnx")
        options = {"per_channel": True, "reduce_range": True, "weight_type": QuantType.QInt8}
        extra = {"DefaultTensorType": onnx.TensorProto.FLOAT}
        quantize_dynamic(folder / "float.onnx", folder / f"{name}.onnx", extra_options=extra, **options)
    (folder / "float.onnx").unlink()


def _graph(encoder, name: str, depth: int):
    import numpy as np
    from onnx import TensorProto, helper, numpy_helper
    from safetensors.numpy import load_file

    weights, nodes, constants = load_file(encoder.folder / "weights.safetensors"), [], []

    def node(kind: str, *inputs, domain: str = "", **attributes) -> str:
        names = [each if isinstance(each, str) else f"c{len(nodes)}.{at}" for at, each in enumerate(inputs)]
        pairs = zip(inputs, names, strict=True)
        constants.extend(numpy_helper.from_array(each, own) for each, own in pairs if not isinstance(each, str))
        nodes.append(helper.make_node(kind, names, [f"n{len(nodes)}"], domain=domain, **attributes))
        return nodes[-1].output[0]

    def linear(inputs: str, key: str) -> str:
        return node("Add", node("MatMul", inputs, weights[f"{key}.weight"].T), weights[f"{key}.bias"])

    def norm(first: str, second: str, gain, bias) -> str:
        return node("LayerNormalization", node("Add", first, second), gain, bias, epsilon=1e-12)

    embedded = node("Gather", weights["words"], "ids"), node("Gather", weights["positions"], "positions")
    layers = [norm(*embedded, weights["gain"], weights["bias"])]
    for index in range(depth):
        own = {key.partition(".")[2]: value for key, value in weights.items() if key.startswith(f"{index}.")}
        projection = own["projection.weight"].T, own["projection.bias"]
        context = node("Attention", layers[-1], *projection, domain="com.microsoft", num_heads=12)
        merged = linear(context, f"{index}.merge")
        hidden = norm(merged, layers[-1], own["attention_norm.weight"], own["attention_norm.bias"])
        inner = node("Gelu", linear(hidden, f"{index}.feed_forward.up"), domain="com.microsoft")
        output = linear(inner, f"{index}.feed_forward.down")
        layers.append(norm(output, hidden, own["output_norm.weight"], own["output_norm.bias"]))
    if name == "tagger":
        result = node("MatMul", layers[-1], np.random.randn(768, N_TAGS).astype("f"))
    else:
        result = node("Concat", *(node("Gather", layer, np.array(0), axis=1) for layer in layers[-4:]), axis=1)
    inputs = [helper.make_tensor_value_info(each, TensorProto.INT64, [1, "n"]) for each in ("ids", "positions")]
    graph = helper.make_graph(nodes, name, inputs, [helper.make_tensor_value_info(result, 1, None)], constants)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=9)


_loaded = {}


def _load(folder: Path) -> None:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    slower = ["SkipLayerNormFusion"]  # On a CPU the fused kernel is several times slower than its two parts.
    for name in DEPTHS:
        _loaded[name] = onnxruntime.InferenceSession(folder / f"{name}.onnx", options, disabled_optimizers=slower)
    _loaded["tokenizer"] = Tokenizer.from_file(str(folder / "tokenizer.json"))


def _read(file: Path) -> int:
    """The LSTM, a ten-thousandth of the work, is left out to spare importing torch."""
    import numpy as np

    ids = _loaded["tokenizer"].encode(extract(file), add_special_tokens=False).ids
    for window in windows_of(ids):
        inputs = {"ids": np.array([window]), "positions": np.arange(len(window))[None]}
        _loaded["reversal"].run(None, inputs)
        _loaded["tagger"].run(None, inputs)[0].argmax(-1)
    return len(ids)


def tuned(files: list[Path], folder: Path) -> int:
    """The same two passes with no padding, in one single-threaded process a core, largest file first."""
    with get_context("spawn").Pool(len(os.sched_getaffinity(0)), _load, [folder]) as pool:
        return sum(pool.imap_unordered(_read, sorted(files, key=lambda file: -file.stat().st_size)))


if __name__ == "__main__":
    system, models, *paths = sys.argv[1:]
    print(plain([*map(Path, paths)]) if system == "plain" else tuned([*map(Path, paths)], Path(models)))
