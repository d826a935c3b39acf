"""Pauta's own layers against plain Hugging Face forward passes."""

import numpy as np
import pytest
import torch
import transformers
from torch.nn.functional import cosine_similarity

from pauta.errors import InputError
from pauta.ml import hub
from pauta.ml.card import BUNDLED_TAGGER, read_card
from pauta.ml.encoder import Encoder
from pauta.ml.layers import Selection
from pauta.ml.runtime import Runtime
from pauta.ml.trunk import Trunk
from pauta.ml.ubert import Design, Ubert
from pauta.settings import Settings

pytestmark = pytest.mark.usefixtures("no_grad")

SHAPE = {"hidden_size": 32, "num_hidden_layers": 5, "num_attention_heads": 4, "initializer_range": 0.2}
CONFIGS = {
    "bert": lambda **size: transformers.BertConfig(intermediate_size=64, **SHAPE, **size),
    "xlm-roberta": lambda **size: transformers.XLMRobertaConfig(
        max_position_embeddings=514, pad_token_id=0, **SHAPE, **size
    ),
    "distilbert": lambda **size: transformers.DistilBertConfig(hidden_dim=64, **SHAPE, **size),
    "electra": lambda **size: transformers.ElectraConfig(**SHAPE, **size),
}


@pytest.fixture
def no_grad():
    with torch.no_grad():
        yield


def random_encoder(kind, tiny_models, folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_models.encoder)
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(CONFIGS[kind](vocab_size=len(tokenizer))).eval()
    for name, parameter in model.named_parameters():
        if name.endswith("bias"):
            parameter.data.normal_(std=0.2)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, Encoder.load(str(folder), hub.revision_of(str(folder)), folder / "cache")


def trunk_of(encoder, depth, cache, exact=True):
    trunk = Trunk(encoder, Runtime.choose(cache, "cpu", exact))
    trunk.reach(depth)
    return trunk


def hidden_states(model, encoder, window):
    ids = torch.tensor([[encoder.splitter.first_id, *window, encoder.splitter.last_id]])
    return [states[0] for states in model(ids, output_hidden_states=True).hidden_states]


def some_windows():
    return [np.random.default_rng(length).integers(5, 200, length, dtype=np.int32) for length in (510, 510, 37, 1)]


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "distilbert"])
def test_packed_windows_get_the_states_of_a_plain_forward_pass(kind, tiny_models, tmp_path):
    model, encoder = random_encoder(kind, tiny_models, tmp_path)
    states = trunk_of(encoder, 5, tmp_path).read(some_windows(), [5])[5]
    expected = [hidden_states(model, encoder, window) for window in some_windows()]
    torch.testing.assert_close(states.hidden, torch.cat([own[5] for own in expected]), atol=1e-4, rtol=1e-4)
    means = torch.stack([torch.cat([layer.mean(0) for layer in own[3:]]) for own in expected])
    torch.testing.assert_close(states.means, means, atol=1e-4, rtol=1e-4)


def test_a_window_vector_is_the_first_token_of_the_last_four_layers(tiny_models, tmp_path):
    model, encoder = random_encoder("bert", tiny_models, tmp_path)
    states = trunk_of(encoder, 4, tmp_path).read(some_windows(), [4])[4]
    vectors, _ = Ubert(encoder, 4, Design()).eval().window_vectors(states)
    expected = [torch.cat([layer[0] for layer in hidden_states(model, encoder, each)[-4:]]) for each in some_windows()]
    torch.testing.assert_close(vectors, torch.stack(expected), atol=1e-4, rtol=1e-4)


def test_a_layer_run_for_some_tokens_gives_their_rows(encoder):
    layer, hidden, rows = encoder.layer(0), torch.randn(30, 48), torch.tensor([1, 4, 25])
    some = layer(hidden, [10, 8, 12], Selection(rows, [2, 0, 1]))
    torch.testing.assert_close(some, layer(hidden, [10, 8, 12])[rows])


def test_an_encoder_of_another_kind_is_refused(tiny_models, tmp_path):
    with pytest.raises(InputError, match="can't be a trunk"):
        random_encoder("electra", tiny_models, tmp_path)


def test_the_real_8_bit_trunk_agrees_with_hugging_face_in_fp32():
    card, cache = read_card(BUNDLED_TAGGER), Settings().cache
    encoder = Encoder.load(card.encoder, card.revision, cache)
    window = encoder.splitter.split("A autora, lavradora, pede a revisão do benefício negado em 2019. " * 6).ids
    model = transformers.AutoModel.from_pretrained(hub.model_folder(card.encoder, card.revision))
    states = trunk_of(encoder, card.depth, cache, exact=False).read([window], [card.depth])[card.depth]
    assert cosine_similarity(states.hidden, hidden_states(model, encoder, window)[card.depth]).mean() > 0.995
