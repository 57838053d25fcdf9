import json
import pickle
from dataclasses import replace

import pytest
import torch

from nmt import Translator, UserError
from nmt.checkpoint.model_folder import load_model, new_model, save_model
from nmt.checkpoint.stored_model import read_model
from nmt.cli import run
from nmt.glossary import Glossary

LINES = ["Where is the station?", "", "My dog drinks 25 cups of tea."]


@pytest.fixture(scope="module")
def pair(tiny_model, tmp_path_factory):
    """A model without attention, and the tiny one."""
    model, pipeline = load_model(tiny_model)
    torch.manual_seed(0)
    other = new_model(model.settings.model_copy(update={"attention": "none"}), pipeline)
    save_model(folder := tmp_path_factory.mktemp("other"), other, pipeline)
    return [folder, tiny_model]


def test_a_model_beside_itself_is_that_model(tiny_model):
    alone, twice = (
        Translator.load(folders, precision="fp32").translate(LINES)
        for folders in (str(tiny_model), [tiny_model, str(tiny_model)])
    )
    assert [each.text for each in twice] == [each.text for each in alone]
    assert [each.score for each in twice] == pytest.approx([x.score for x in alone], abs=1e-4)


@pytest.mark.parametrize("mode", ["strict", "hints"])
def test_terms_nbest_and_alignments(pair, mode):
    ensemble = pickle.loads(pickle.dumps(Translator.load(pair)))
    terms = Glossary({"zyzzyva": ["象鼻虫", "甲虫"], "tea": "茗"})
    [found] = ensemble.translate(
        ["My zyzzyva likes tea."], glossary=terms, glossary_mode=mode, nbest=3, alignments=True
    )
    assert len({each.text for each in found.nbest}) == 3
    assert all("虫" in each.text for each in found.nbest)
    assert " zyzzyva" in found.alignments[0].source


def test_the_command_takes_several_models(pair, capsys):
    assert (
        run(["translate", *(f"--model={each}" for each in pair), "--format=jsonl", LINES[0]]) == 0
    )
    together, alone = (Translator.load(each).translate(LINES)[0].score for each in (pair, pair[1]))
    assert json.loads(capsys.readouterr().out)["score"] == round(together, 4)
    assert together < alone - 0.1  # the untrained member halves the best tokens' probabilities


@pytest.mark.parametrize("cause", ["languages", "source vocabularies", "cleaning steps"])
def test_members_must_treat_text_alike(tiny_model, monkeypatch, cause):
    model = read_model(tiny_model)
    own = model.pipeline
    clean = own.settings.clean.model_copy(update={"traditional": False})
    change = {
        "languages": {"settings": own.settings.model_copy(update={"tgt": "ja"})},
        "source vocabularies": {"source": own.target},
        "cleaning steps": {"settings": own.settings.model_copy(update={"clean": clean})},
    }[cause]
    stored = {"a": model, "b": replace(model, pipeline=replace(own, **change))}
    monkeypatch.setattr(
        "nmt.translator.members.read_model", lambda path: replace(stored[path.name], folder=path)
    )
    with pytest.raises(UserError, match=f"a and b cannot be an ensemble: their {cause} differ"):
        Translator.load(["a", "b"])


def test_no_members_is_a_mistake():
    with pytest.raises(UserError, match="at least one"):
        Translator.load([])
