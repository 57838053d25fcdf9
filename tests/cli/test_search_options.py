"""The options that `translate` and `evaluate` share."""

from pathlib import Path

import pytest

from nmt import Translator
from nmt.bundle import SHIPPED_MODEL
from nmt.cli import run

pytestmark = pytest.mark.usefixtures("scratch_folder")


@pytest.fixture(params=[["translate", "I like tea."], ["evaluate", "--test", "test.tsv"]])
def command(request):
    Path("test.tsv").write_bytes("I like tea.\t我喜欢茶。\n".encode())
    return request.param


def test_search_options_reach_the_translator(command, tiny_model, calls):
    Path("terms.tsv").write_bytes("tea\t茗\n".encode())
    search = ["--beam", "2", "--length-penalty", "0.5", "--exact", "--no-split"]
    glossary = ["--glossary", "terms.tsv", "--glossary-mode", "hints"]
    assert run([*command, "--model", str(tiny_model)]) == 0
    assert run([*command, "--model", str(tiny_model), *search, *glossary]) == 0
    names = ["beam", "length_penalty", "exact", "split", "glossary_mode"]
    assert [calls[0][name] for name in names] == [5, 1.0, False, True, "strict"]
    assert [calls[1][name] for name in names] == [2, 0.5, True, False, "hints"]
    assert calls[0]["glossary"] is None
    assert calls[1]["glossary"].find("tea")


def test_the_shipped_model_is_the_default_and_gets_the_hardware_options(
    command, translator, monkeypatch
):
    loads = []

    def load(folder, **options):
        loads.append((folder, options))
        return translator

    monkeypatch.setattr(Translator, "load", load)
    assert run([*command, "--device", "cpu", "--precision", "fp32", "--threads", "1"]) == 0
    [(folders, options)] = loads
    assert folders in (SHIPPED_MODEL, [SHIPPED_MODEL])
    assert options == {"device": "cpu", "precision": "fp32", "threads": 1}


def test_a_folder_that_is_no_model_is_named(command, capsys):
    Path("photos").mkdir()
    assert run([*command, "--model", "photos"]) == 2
    assert "photos" in capsys.readouterr().err
