import copy
import json
import shutil
import string
import sys

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt import Translator, UserError
from nmt.checkpoint.model_folder import load_model, new_model, save_model
from nmt.checkpoint.stored_model import FROZEN_ENCODER
from nmt.checkpoint.tensors import load_tensors, save_tensors
from nmt.config.schema import ModelSettings
from nmt.model.hardware import autocast
from nmt.model.optional.contextual import spell
from nmt.model.padding import pad
from nmt.text.pipeline import Pipeline
from nmt.tokens import BOS, EOS, MARK, PAD, SLOTS
from tests.runs import ROOT, saved_state, train

transformers = pytest.importorskip("transformers")

CPU = torch.device("cpu")
LINES = ["Where is the station?", "", "Go.", "the cat sat on a mat " * 9, "a 猫 😀 [SEP] b"]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    """A random BERT of two layers that reads 30 pieces at once."""
    folder = tmp_path_factory.mktemp("bert")
    letters = [f"{mark}{letter}" for mark in ("", "##") for letter in string.ascii_lowercase]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", *letters]
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "max_position_embeddings": 32}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=2, num_attention_heads=2, **sizes
    )
    config.initializer_range = 0.5  # so that the layers differ, and context matters
    torch.manual_seed(0)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def pipeline(small_data):
    return Pipeline.load(small_data)


def network(origin, pipeline):
    sizes = {"embedding_size": 16, "hidden_size": 16, "attention_size": 4, "dropout": 0}
    return new_model(ModelSettings(contextual=str(origin), **sizes), pipeline)


@pytest.fixture
def model(bert, pipeline):
    return network(bert, pipeline)


def units(pipeline, text):
    return tuple(pipeline.source.encode(text))


def batch(pipeline):
    return torch.from_numpy(pad([*([*units(pipeline, line), EOS] for line in LINES), [PAD]]))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(text=st.text("ab ▁é猫😀", min_size=1))
def test_the_units_spans_cover_their_text_in_order(pipeline, text):
    ids = units(pipeline, text)
    spelled, spans = spell(ids, pipeline.source.subwords.decode)
    assert (spelled, len(spans)) == (f" {text}", len(ids))
    assert "".join(spelled[a:b] for a, b in dict.fromkeys(map(tuple, spans))) == spelled


def test_a_unit_gets_the_mean_of_its_pieces_in_every_layer(model, bert, pipeline):
    ids = units(pipeline, "the is")
    assert pipeline.source.pieces(ids) == ["▁the", "▁is"]
    inputs = transformers.AutoTokenizer.from_pretrained(bert)("the is", return_tensors="pt")
    outputs = transformers.AutoModel.from_pretrained(bert)(**inputs, output_hidden_states=True)
    _, the, i, s, _ = torch.layer_norm(torch.cat(outputs.hidden_states), [8]).unbind(dim=1)
    layers = model.encoder.embedding.frozen.layers([ids], CPU, remember=False)
    torch.testing.assert_close(layers.float(), torch.stack([the, (i + s) / 2]), atol=0.02, rtol=0)


def test_special_tokens_have_no_text_and_no_features(model, pipeline):
    embedding, (the, is_) = model.encoder.embedding, units(pipeline, "the is")
    marked = torch.tensor([[BOS, the, MARK, is_, SLOTS[0], EOS]])
    expected = embedding.weight[marked] * 2
    plain = embedding(torch.tensor([[the, is_]]))
    assert not plain.allclose(expected[:, [1, 3]])
    expected[:, [1, 3]] = plain
    torch.testing.assert_close(embedding(marked), expected)


def test_a_result_does_not_depend_on_the_batch(model, pipeline, monkeypatch):
    monkeypatch.setattr("nmt.model.optional.contextual._UNITS_AT_ONCE", 150)
    embedding, source = model.eval().encoder.embedding, batch(pipeline)
    alone = torch.cat([embedding(row[None]) for row in source])
    torch.testing.assert_close(embedding(source), alone)
    sentences, frozen = [units(pipeline, line) for line in LINES], embedding.frozen
    as_on_a_gpu = torch.cat(frozen._read(sentences, CPU))
    torch.testing.assert_close(as_on_a_gpu, frozen.layers(sentences, CPU, False), atol=2e-3, rtol=0)


def test_every_unit_of_a_long_source_is_read_in_its_context(model, pipeline):
    frozen = model.encoder.embedding.frozen
    one, other = (
        frozen.layers([units(pipeline, "the " * 200 + f"{word} the")], CPU, False)
        for word in ("a", "I")
    )
    assert one.flatten(1).any(dim=1).all()
    assert one[:150].equal(other[:150])
    assert not one[-1].equal(other[-1])


@pytest.mark.parametrize("kind", ["Roberta", "GPT2"])
def test_encoders_with_byte_pieces_give_every_unit_features(pipeline, tmp_path, kind):
    from tokenizers.pre_tokenizers import ByteLevel

    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġa", *sorted(ByteLevel.alphabet())]
    vocab = {piece: n for n, piece in enumerate(pieces)}
    getattr(transformers, f"{kind}Tokenizer")(vocab, [("Ġ", "a")]).save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "max_position_embeddings": 32}
    config = getattr(transformers, f"{kind}Config")(vocab_size=300, num_hidden_layers=1, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    sentences = [(), units(pipeline, "a is猫 a " * 9 + "a")]
    layers = network(tmp_path, pipeline).encoder.embedding.frozen.layers(sentences, CPU, False)
    assert layers.flatten(1).any(dim=1).tolist() == [True] * len(sentences[1])


def test_training_remembers_features_while_there_is_room(model, pipeline):
    embedding, calls = model.encoder.embedding, []
    embedding.frozen.network.register_forward_hook(lambda *_: calls.append(1))
    embedding.frozen._room = 2 * 3 * 8 * 2  # two units
    first, second = (torch.tensor([units(pipeline, text)]) for text in ("the is", "is the"))
    results = [embedding(ids) for ids in (first, second, first, second)]
    assert len(calls) == 3
    assert results[0].equal(results[2])


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_only_the_mix_is_trained_and_copied(model, pipeline, precision):
    source, embedding = batch(pipeline), model.encoder.embedding
    with autocast(CPU, precision):
        model(source, source[:, :3])[0].float().square().sum().backward()
    trained = {name for name, weight in embedding.named_parameters() if weight.grad.any()}
    assert trained == {"weight", "layer_scores", "scale", "projection.weight"}
    assert set(embedding.state_dict()) == trained
    assert copy.deepcopy(model).encoder.embedding.frozen is embedding.frozen


def test_the_folder_holds_the_encoder_once_and_names_no_path(model, bert, pipeline, tmp_path):
    (tmp_path / FROZEN_ENCODER).write_bytes(b"left by another run")
    save_model(tmp_path, model, pipeline)
    written = (tmp_path / FROZEN_ENCODER).stat()
    save_model(tmp_path, model, pipeline)
    assert (tmp_path / FROZEN_ENCODER).stat().st_ino == written.st_ino
    assert not any(bytes(bert.parent) in path.read_bytes() for path in tmp_path.iterdir())
    sentences = [units(pipeline, line) for line in LINES]
    stored, original = (
        each.encoder.embedding.frozen.layers(sentences, CPU, False)
        for each in (load_model(tmp_path)[0], model)
    )
    assert stored.equal(original)


def test_a_stored_encoder_cannot_name_code_and_its_damage_is_named(model, pipeline, tmp_path):
    save_model(tmp_path, model, pipeline)
    path = tmp_path / FROZEN_ENCODER
    weights, notes = load_tensors(path)
    code = {"auto_map": {"AutoModel": "own.Model"}, "_attn_implementation_internal": "own"}
    save_tensors(path, weights, notes | {"config": json.dumps(json.loads(notes["config"]) | code)})
    config = load_model(tmp_path)[0].encoder.embedding.frozen.network.config
    assert not hasattr(config, "auto_map")
    for change, message in (({"tokenizer": "{}"}, "is damaged"), ({"format": 9}, "has format 9")):
        save_tensors(path, weights, notes | change)
        with pytest.raises(UserError, match=f"{FROZEN_ENCODER} {message}"):
            load_model(tmp_path)
    path.unlink()
    with pytest.raises(UserError, match=f"{FROZEN_ENCODER} is missing"):
        load_model(tmp_path)


@pytest.mark.parametrize("lacking", ["*", "config.json", "model.safetensors", "tokenizer*"])
def test_an_incomplete_original_is_refused(bert, pipeline, tmp_path, lacking):
    folder = shutil.copytree(bert, tmp_path / "bert", ignore=shutil.ignore_patterns(lacking))
    with pytest.raises(UserError, match=r"Cannot use model\.contextual"):
        network(folder, pipeline)


def test_weights_are_never_made_up_and_a_mistyped_folder_is_named(bert, pipeline, tmp_path):
    with pytest.raises(UserError, match="no such folder"):
        network(tmp_path / "bert", pipeline)
    folder = shutil.copytree(bert, tmp_path / "bert")
    transformers.AutoConfig.from_pretrained(bert, num_hidden_layers=3).save_pretrained(folder)
    with pytest.raises(UserError, match="weights are missing"):
        network(folder, pipeline)


def test_a_missing_extra_gives_the_install_command(bert, pipeline, monkeypatch):
    monkeypatch.delitem(sys.modules, "nmt.checkpoint.frozen_encoder", raising=False)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(UserError, match=r"pip install .*pretrained"):
        network(bert, pipeline)


def test_a_run_moves_resumes_exactly_and_translates_without_the_original(bert, tmp_path):
    data = ROOT / "tests" / "fixtures" / "prepared"
    original = shutil.copytree(bert, tmp_path / "original")
    flags = [f"--set=model.contextual={original}", "--set=train.precision=fp32"]
    assert train(data, tmp_path / "whole", "--steps=4", *flags) == 0
    assert train(data, tmp_path / "half", "--steps=1", *flags) == 0
    shutil.rmtree(original)
    moved = shutil.move(tmp_path / "half", tmp_path / "moved")
    assert train(data, moved, "--steps=4", *flags) == 0
    assert saved_state(moved)[0] == saved_state(tmp_path / "whole")[0]
    assert not any(bytes(tmp_path) in path.read_bytes() for path in moved.iterdir())
    results = Translator.load(moved).translate(LINES)
    assert [bool(result.text) for result in results] == list(map(bool, LINES))
