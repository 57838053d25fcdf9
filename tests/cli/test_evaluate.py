import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import sacrebleu

from nmt.cli import run
from tests.report.pages import figures_in

SOURCES = ["I like tea.", "Where is the station?", "Tea at the station, and more tea.", "Hello."]
REFERENCES = ["我喜欢喝茶。", "车站在哪里？", "在车站喝茶，再喝茶。", "你好。"]
OTHERS = ["我爱喝茶。", "请问车站在哪儿？", "车站里的茶，还有更多的茶。", "您好。"]
HYPOTHESES = ["我喜欢喝茶。", "车站在哪儿？", "在火车上喝茶，再喝水。", ""]
FILES = ["--hyp", "hyp", "--ref", "ref", "--tgt", "zh"]


def write(name, lines, encoding="utf-8"):
    Path(name).write_bytes("".join(f"{line}\r\n" for line in lines).encode(encoding))


def expected(hypotheses, *references):
    return pytest.approx(
        (
            sacrebleu.corpus_bleu(hypotheses, references, tokenize="zh").score,
            sacrebleu.corpus_chrf(hypotheses, references).score,
        )
    )


def scores(system):
    return system["bleu"], system["chrf"]


@pytest.fixture(autouse=True)
def files(scratch_folder):
    write("src", SOURCES)
    write("ref", REFERENCES, "utf-8-sig")
    write("ref2", OTHERS, "gbk")
    write("hyp", HYPOTHESES, "utf-16")
    write("test.tsv", map("\t".join, zip(SOURCES, REFERENCES, strict=True)))
    write("terms.tsv", ["tea\t茶", "station\t车站"])


@pytest.fixture
def evaluate(capsys):
    def evaluate(*arguments):
        assert run(["evaluate", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["systems"]

    return evaluate


def test_several_files_against_several_references(evaluate):
    first, second = evaluate(*FILES, "--ref", "ref2", "--hyp", "ref2")
    assert (first["name"], first["lines"], second["name"]) == ("hyp", 4, "ref2")
    assert scores(first) == expected(HYPOTHESES, REFERENCES, OTHERS)
    assert scores(second) == pytest.approx((100, 100))
    assert first["signature"].startswith("nrefs:2|case:mixed|eff:no|tok:zh|")
    assert "term_rate" not in first


@pytest.mark.parametrize("corpus", ["test.tsv", "src,ref"])
def test_a_file_against_a_corpus(evaluate, corpus):
    (system,) = evaluate("--hyp", "hyp", "--test", corpus, "--tgt", "zh")
    assert scores(system) == expected(HYPOTHESES, REFERENCES)


def test_encoding_and_columns(evaluate):
    write("wide.tsv", ["對不起。\t早安，你好嗎？\tGood morning, how are you?"], "big5")
    write("hyp", ["早安，你好嗎？"], "big5")
    options = ["--src", "en", "--tgt", "zh-TW", "--encoding", "big5", "--columns", "3,2"]
    (system,) = evaluate("--hyp", "hyp", "--test", "wide.tsv", "--train", "wide.tsv", *options)
    assert system["in_training"] == 1
    assert scores(system) == pytest.approx((100, 100))


def test_the_term_rate_counts_each_occurrence(evaluate):
    partly, wholly = evaluate(*FILES, "--hyp", "ref", "--source", "src", "--glossary", "terms.tsv")
    assert (partly["terms"], partly["terms_used"], partly["term_rate"]) == (5, 3, 60)
    assert wholly["term_rate"] == 100


def test_there_is_no_term_rate_without_a_term(evaluate, capsys):
    write("terms.tsv", ["茶\trouter\t路由器"], "big5")
    options = ["--source", "src", "--glossary", "terms.tsv", "--glossary-encoding", "big5"]
    options += ["--glossary-columns", "2,3"]
    (system,) = evaluate(*FILES, *options)
    assert (system["terms"], system["term_rate"]) == (0, None)
    assert run(["evaluate", *FILES, *options]) == 0
    assert capsys.readouterr().out.splitlines()[1].split()[-2:] == ["-", "hyp"]


def test_the_table(evaluate, capsys):
    options = [*FILES, "--hyp", "ref", "--source", "src", "--glossary", "terms.tsv", "--ter"]
    system = evaluate(*options)[0]
    assert run(["evaluate", *options]) == 0
    bleu, chrf, ter = (f"{system[name]:.2f}" for name in ("bleu", "chrf", "ter"))
    interval = "{:.1f} to {:.1f}".format(*system["bleu_interval"])
    assert capsys.readouterr().out.splitlines() == [
        "  BLEU    95% interval    chrF    TER  term rate  system",
        f" {bleu}  {interval:>14}   {chrf}  {ter}      60.0%  hyp",
        "100.00  {:5.1f} to 100.0  100.00   0.00     100.0%  ref".format(
            evaluate(*options)[1]["bleu_interval"][0]
        ),
        "",
        "There are too few sentences to tell hyp and ref apart.",
        "",
        "Lines: 4",
        "Terms: 5 in the source",
        f"BLEU:  {system['signature']}",
        f"chrF:  {system['chrf_signature']}",
        f"TER:   {system['ter_signature']}",
    ]


def test_the_report_holds_the_figures_that_json_prints(capsys):
    assert run(["evaluate", *FILES, "--hyp", "hyp", "--report", "new/out.html", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert figures_in("new/out.html") == printed
    assert printed["comparisons"][0]["outcome"] == "identical"
    assert printed["length_of"] == "reference characters"


def test_a_runs_report_has_its_curves_and_attention(evaluate, tiny_model):
    (system,) = evaluate("--model", tiny_model, "--test", "test.tsv", "--report", "out.html")
    assert any("dev_bleu" in point for point in system["curves"])
    assert None not in (system["cut_off"], system["in_training"])
    page = Path("out.html").read_text(encoding="utf-8")
    assert "Training loss" in page
    assert 'aria-label="Attention' in page


def test_a_moved_run_knows_what_it_was_trained_on(evaluate, tiny_model, small_data, capsys):
    shutil.copytree(tiny_model, "run")
    learnt = (small_data / "train.tsv").read_text(encoding="utf-8").splitlines()[:2]
    write("test.tsv", [*learnt, "Quokkas sing.\t短尾矮袋鼠唱歌。"])
    Path("run/curves.jsonl").write_text('{"step": 20, "lo')
    flags = ["--model", "run", "--test", "test.tsv"]
    assert run(["evaluate", *flags]) == 0
    assert "also occur in the training data: 2 of 3" in capsys.readouterr().err

    Path("run/imprint.safetensors").write_text("broken")
    assert run(["evaluate", *flags]) == 2
    assert "imprint.safetensors is damaged" in capsys.readouterr().err
    assert evaluate(*flags, "--train", small_data)[0]["in_training"] == 2
    Path("run/imprint.safetensors").unlink()
    assert evaluate(*flags)[0]["in_training"] is None


def test_data_prepared_for_another_direction_is_refused(small_data, capsys):
    flags = ["--hyp", "src", "--ref", "src", "--src", "zh", "--tgt", "en"]
    assert run(["evaluate", *flags, "--train", str(small_data)]) == 2
    assert "was prepared for en to zh" in capsys.readouterr().err


def test_files_are_checked_against_a_training_corpus(evaluate):
    write("train.csv", ["i like TEA,我爱茶。", "Good night.,你好！", "Bye.,车站在哪里"], "gbk")
    assert evaluate(*FILES, "--source", "src", "--train", "train.csv")[0]["in_training"] == 1
    assert evaluate(*FILES, "--train", "train.csv")[0]["in_training"] == 2  # by the references


def test_no_split_reaches_the_model(evaluate, tiny_model, calls):
    evaluate("--model", tiny_model, "--test", "test.tsv", "--no-split", "--report", "out.html")
    assert [call["split"] for call in calls] == [False]


def test_a_report_replaces_no_file_of_a_model(tiny_model, capsys):
    weights = tiny_model / "model.safetensors"
    flags = ["--model", str(tiny_model), "--test", "test.tsv", "--report", str(weights)]
    assert run(["evaluate", *flags]) == 2
    assert "would overwrite the input" in capsys.readouterr().err


def test_a_model_scores_as_the_file_that_it_writes(evaluate, tiny_model):
    assert run(["translate", "--model", str(tiny_model), "--input", "src", "--output", "out"]) == 0
    written = Path("out").read_text(encoding="utf-8").splitlines()
    write("ref2", [line[:-1] for line in written])  # so that the score is far from 0
    models = ["--model", tiny_model] * 2
    systems = evaluate(*models, "--hyp", "out", "--test", "test.tsv", "--ref", "ref2")
    systems += evaluate("--model", tiny_model, "--source", "src", "--ref", "ref", "--ref", "ref2")
    assert [system["name"] for system in systems[:3]] == [str(tiny_model)] * 2 + ["out"]
    for system in systems:
        assert scores(system) == expected(written, REFERENCES, [line[:-1] for line in written])
        assert system["bleu"] > 10


def test_a_model_uses_the_glossary(evaluate, tiny_model):
    write("terms.tsv", ["tea\t饕餮", "station\t驿"])
    (system,) = evaluate("--model", tiny_model, "--test", "test.tsv", "--glossary", "terms.tsv")
    assert (system["terms"], system["term_rate"]) == (5, 100)


def test_models_of_two_directions_are_refused(monkeypatch, capsys):
    def load(folder, *_):
        return SimpleNamespace(languages=folder.name.split("-"))

    monkeypatch.setattr("nmt.cli.evaluate.load_translator", load)
    for name in "en-zh", "zh-en":
        Path(name).mkdir()
    for other in ["--model", "en-zh"], ["--src", "en", "--tgt", "zh"]:
        assert run(["evaluate", *other, "--model", "zh-en", "--test", "test.tsv"]) == 2
        assert "zh-en translates zh to en, but this evaluation is of en" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "no references"),
        ("--hyp hyp --ref ref", "--tgt zh"),
        ("--hyp src --test test.tsv --tgt en", "--src zh"),
        ("--hyp hyp --ref ref --tgt en", "Chinese or Japanese"),
        ("--hyp hyp --ref ref --tgt zh --glossary terms.tsv", "term rate needs the source"),
        ("--ref ref", "A model needs the source"),
        ("--test test.tsv --source src", "Both --test and --source"),
        ("--hyp missing --ref ref --tgt zh", "missing does not exist"),
        ("--hyp hyp --test src,missing --tgt zh", "missing does not exist"),
        ("--hyp short --ref ref --tgt zh", "short has 3 lines, but ref has 4 lines"),
        ("--hyp hyp --ref ref --ref short --tgt zh", "short has 3 lines, but ref has 4 lines"),
        ("--hyp hyp --ref ref --source short --tgt zh", "short has 3 lines"),
        ("--hyp hyp --test src,short --tgt zh", "short"),
        ("--hyp hyp --ref ref --tgt zh --report ./ref", "would overwrite the input ref"),
        ("--hyp hyp --ref ref --tgt zh --report out.json", "add --json"),
        ("--hyp hyp --ref ref --tgt zh --report .", "Name a file"),
        ("--hyp hyp --ref ref --tgt zh --train missing", "missing does not exist"),
        ("--hyp hyp --ref ref --tgt zh --train empty", "empty"),
        ("--hyp hyp --ref ref --tgt zh --train .", "holds no prepared data"),
        ("--hyp empty --ref empty --tgt zh", "empty is empty"),
        ("--hyp hyp --test empty --tgt zh", "empty"),
        ("--hyp hyp --ref test.tsv --tgt zh", "give a file of pairs to --test"),
    ],
)
def test_mistakes_get_one_message(capsys, arguments, message):
    write("short", REFERENCES[:3])
    write("empty", [])
    assert run(["evaluate", "--json", *arguments.split()]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err
    assert err.count("\n") == 1
