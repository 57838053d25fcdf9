import pytest

import nmt


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def translator(tiny_model):
    return nmt.Translator.load(tiny_model)


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each call of `Translator.translate`, which still does its work."""
    seen, translate = [], nmt.Translator.translate

    def recording(self, lines, **options):
        seen.append({"lines": list(lines), **options})
        return translate(self, lines, **options)

    monkeypatch.setattr(nmt.Translator, "translate", recording)
    return seen
