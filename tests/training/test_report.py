import json
import shutil

import pytest
import sacrebleu

from nmt.config.schema import Config
from nmt.corpus.prepared import PreparedData
from nmt.evaluation.training_text import IMPRINT, Imprint
from nmt.training.position import Position
from nmt.training.report import write_report
from tests.report.pages import figures_in
from tests.runs import train


def test_a_runs_page_and_json_score_the_files_that_it_leaves(tiny_model):
    report = json.loads((tiny_model / "report.json").read_bytes())
    figures = figures_in(tiny_model / "report.html")
    assert figures == {key: report[key] for key in figures}
    references, *outputs = (
        (tiny_model / f"test.{name}.txt").read_text(encoding="utf-8").splitlines()
        for name in ("reference", "greedy", "beam")
    )
    for system, search, lines in zip(figures["systems"], ("greedy", "beam"), outputs, strict=True):
        theirs = sacrebleu.corpus_bleu(lines, [references], tokenize="zh").score
        assert system["bleu"] == report["test"][search]["bleu"] == pytest.approx(theirs)
        assert system["in_training"] == 0
    page = (tiny_model / "report.html").read_text(encoding="utf-8")
    assert ("Training loss" in page, page.count('aria-label="Attention')) == (True, 3)


def test_a_leak_is_reported_and_a_lost_page_is_made_again(small_data, tmp_path, capsys):
    data, out = shutil.copytree(small_data, tmp_path / "data"), tmp_path / "run"
    manifest = json.loads((data / "prepared.json").read_bytes())
    learnt = (data / "train.tsv").read_text(encoding="utf-8").split("\t")[0]
    manifest["test"]["sources"][0], manifest["test"]["references"][0] = learnt, "一\n二"
    (data / "prepared.json").write_text(json.dumps(manifest))
    flags = "--steps=1", "--set=model.attention=none"
    assert train(data, out, *flags) == 0
    assert "Warning: Test sentences that also occur in the training" in capsys.readouterr().err
    assert (out / "test.reference.txt").read_text(encoding="utf-8").startswith("一 二\n")
    (out / "report.html").unlink()
    assert train(data, out, *flags) == 0
    assert figures_in(out / "report.html")["systems"][0]["in_training"] == 1


def test_a_fine_tuned_run_inherits_what_its_model_was_trained_on(tiny_model, small_data, tmp_path):
    data, base = PreparedData.load(small_data), tmp_path / "base"
    out = shutil.copytree(tiny_model, tmp_path / "run")
    config = Config(train={"init": str(base), "device": "cpu", "threads": 1})
    position = Position(step=1, seconds=1.0, best_bleu=0.0)
    assert "--init has no imprint" in write_report(out, config, data, position, "")["warnings"][0]

    Imprint.of([(data.test.sources[0], "quokka 我")]).save(base)
    report = write_report(out, config, data, position, "")
    assert (report["systems"][0]["in_training"], len(report["warnings"])) == (1, 1)
    assert report["config"]["train"]["init"] == "base"
    own, both = Imprint.load(tiny_model), Imprint.load(out)
    assert len(both.digests) == len(own.digests) + 1
    assert both.word_counts - own.word_counts == {"quokka": 1, "我": 1}


def test_an_imprint_does_not_spell_out_its_sentences(tmp_path):
    Imprint.of([("我们要卖掉公司。", "We sell Acme tomorrow.")]).save(tmp_path)
    assert b'"acme": 1, "sell": 1, "tomorrow": 1, "we": 1' in (tmp_path / IMPRINT).read_bytes()
