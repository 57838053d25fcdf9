import json
import shutil

import pytest
import torch

from nmt import Translator, UserError
from nmt.checkpoint.tensors import load_tensors, save_tensors

MODEL_FILES = ["model.json", "model.safetensors", "pipeline.json", "source.spm", "target.spm"]


@pytest.fixture
def folder(tiny_model, tmp_path):
    for name in MODEL_FILES:
        shutil.copy(tiny_model / name, tmp_path)
    return tmp_path


def test_five_files_are_a_model_anywhere_and_name_no_path(tiny_model, small_corpus, folder):
    lines = ["Where is the station?"]
    assert Translator.load(folder).translate(lines) == Translator.load(tiny_model).translate(lines)
    for path in folder.iterdir():
        assert str(small_corpus.parent.parent).encode() not in path.read_bytes()


@pytest.mark.parametrize("name", MODEL_FILES)
@pytest.mark.parametrize("damage", ["missing", "empty", "halved", "flipped"])
def test_a_damaged_file_is_named(folder, name, damage):
    content = (folder / name).read_bytes()
    flipped = content[:-2] + bytes([content[-2] ^ 1]) + content[-1:]
    (folder / name).unlink()
    if damage != "missing":
        broken = {"empty": b"", "halved": content[: len(content) // 2], "flipped": flipped}
        (folder / name).write_bytes(broken[damage])
    with pytest.raises(UserError, match=name):
        Translator.load(folder)


def test_a_later_format_asks_for_an_upgrade(folder):
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(UserError, match=r"format 99.*Upgrade"):
        Translator.load(folder)


def test_weights_of_another_shape_are_refused(folder):
    weights, _ = load_tensors(folder / "model.safetensors")
    save_tensors(folder / "model.safetensors", weights | {"decoder.output_bias": torch.zeros(3)})
    with pytest.raises(UserError, match="does not fit"):
        Translator.load(folder)


def test_a_pickle_in_place_of_the_weights_is_not_run(folder):
    class MakesAFile:
        def __reduce__(self):
            return open, (str(folder / "ran"), "w")

    torch.save(MakesAFile(), folder / "model.safetensors")
    with pytest.raises(UserError, match="damaged"):
        Translator.load(folder)
    assert not (folder / "ran").exists()
