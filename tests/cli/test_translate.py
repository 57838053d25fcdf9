import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from nmt import Translator
from nmt.cli import run

pytestmark = pytest.mark.usefixtures("scratch_folder")

SCRIPT = Path(__file__).parents[2] / "translate.py"
LINES = ["Where is the station?", "", "I like tea. You like coffee.", "  ", "Café 😀"]
TEXT = "".join(f"{line}\n" for line in LINES)
ASCII_LOCALE = {
    "LC_ALL": "C",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONUTF8": "0",
    "PYTHONIOENCODING": "cp1252",
}


@pytest.fixture
def expected(translator):
    return "".join(f"{one.text}\n" for one in translator.translate(LINES))


@pytest.fixture
def translate(tiny_model, capsys):
    """Runs the command in a scratch folder that holds in.txt."""
    Path("in.txt").write_bytes(TEXT.encode())

    def translate(*arguments, status=0):
        assert run(["translate", "--model", str(tiny_model), *arguments]) == status
        return capsys.readouterr()

    return translate


@pytest.fixture
def stdin(monkeypatch):
    with Path("stdin").open("w+b") as file:
        monkeypatch.setattr(sys, "stdin", file)

        def feed(data):
            file.write(data)
            file.seek(0)

        yield feed


def test_each_argument_is_a_line(translate, expected):
    assert translate(*LINES).out == expected
    assert [bool(line) for line in expected.splitlines()] == [True, False, True, False, True]


def test_an_argument_may_hold_several_lines(translate, expected):
    assert translate(TEXT.replace("\n", "\r\n")).out == expected


def test_a_sentence_without_its_quotes_gets_a_hint(translate):
    assert "in quotes" in translate("Where", "is", "it").err
    assert "in quotes" not in translate(*LINES).err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_file_as_windows_saves_it(translate, expected, encoding):
    Path("in.txt").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert translate("--input", "in.txt", "--output", "new/out.txt").out == ""
    assert Path("new/out.txt").read_bytes() == expected.encode()


def test_encoding_names_that_of_the_input(translate):
    Path("in.txt").write_bytes("Café crème\n".encode("cp850"))
    out = translate("--input", "in.txt", "--encoding", "cp850", "--format", "jsonl").out
    assert json.loads(out)["source"] == "Café crème"


def test_an_empty_file_gives_an_empty_file(translate):
    Path("in.txt").write_bytes(b"")
    translate("--input", "in.txt", "--output", "out.txt")
    assert Path("out.txt").read_bytes() == b""


@pytest.mark.parametrize("arguments", [[], ["--input", "-", "--output", "-"]])
def test_a_pipe(translate, stdin, expected, arguments):
    stdin(TEXT.replace("\n", "\r\n").rstrip().encode("utf-8-sig"))
    assert translate(*arguments).out == expected


def test_a_pipe_is_answered_up_to_a_line_that_is_not_utf8(translate, stdin):
    stdin(b"Hello.\ncaf\xe9\n")
    out, err = translate(status=2)
    assert out.count("\n") == 1
    assert "line 2: not UTF-8" in err


def test_a_long_input_is_translated_in_batches(translate, expected, calls, monkeypatch):
    monkeypatch.setattr("nmt.cli.batches.BATCH_LINES", 2)
    assert translate("--input", "in.txt").out == expected
    assert [call["lines"] for call in calls] == [LINES[:2], LINES[2:4], LINES[4:]]


def test_nbest_as_text_keeps_one_line_for_each_line(translate, translator):
    lines = translate("--nbest", "3", "--input", "in.txt").out.splitlines()
    nbest = translator.translate(LINES, nbest=3)[0].nbest
    assert len(lines) == len(LINES)
    assert lines[0].split("\t") == [one.text for one in nbest]
    assert len(nbest) == 3
    assert lines[1] == ""


def test_jsonl(translate, translator):
    out = translate("--input", "in.txt", "--format", "jsonl", "--nbest", "2", "--alignments").out
    records = [json.loads(line, parse_constant=pytest.fail) for line in out.splitlines()]
    translations = translator.translate(LINES, nbest=2, alignments=True)
    assert [record["source"] for record in records] == LINES
    assert [record["text"] for record in records] == [one.text for one in translations]
    assert records[0]["score"] == pytest.approx(translations[0].score, abs=1e-3)
    assert len(records[0]["nbest"]) == 2
    assert len(records[2]["alignments"]) == 2  # one for each sentence
    alignment = records[0]["alignments"][0]
    assert len(alignment["weights"]) == len(alignment["target"])
    assert {len(row) for row in alignment["weights"]} == {len(alignment["source"])}


def test_a_sample_is_fixed_by_its_seed(translate):
    first, again, other = (translate(*LINES, "--sample", seed).out for seed in "112")
    assert first == again != other
    assert translate(LINES[2], "--sample", "1").out.strip() == first.splitlines()[2]


def test_a_cut_off_line_is_named(translate, translator, monkeypatch):
    whole = translator.translate(["Hello."])[0]._replace(cut_off=False)
    answers = iter([[whole] * 3, [whole, whole._replace(cut_off=True)]])
    monkeypatch.setattr("nmt.cli.batches.BATCH_LINES", 3)
    monkeypatch.setattr(Translator, "translate", lambda *_, **__: next(answers))
    assert translate("--input", "in.txt").err == (
        "Warning: line 5: the translation was cut off at the length limit.\n"
    )


def test_a_glossary_term_reaches_the_output(translate):
    Path("terms.tsv").write_bytes("station\t饕餮驿\r\n".encode("utf-16"))
    assert translate(LINES[0], "--glossary", "terms.tsv").out.count("饕餮驿") == 1


def test_a_glossary_has_its_own_encoding_and_columns(translate):
    Path("terms.tsv").write_bytes("車站\tstation\t驛站\n".encode("big5"))
    glossary = ["--glossary", "terms.tsv", "--glossary-columns", "2,3"]
    assert "驛站" in translate(LINES[0], *glossary, "--glossary-encoding", "big5").out
    err = translate(LINES[0], *glossary, "--glossary-encoding", "utf-8", status=2).err
    assert "--glossary-encoding" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--input", "missing.txt"], "missing.txt does not exist"),
        (["--input", "."], "is a folder"),
        (["Hi.", "--glossary", "missing.tsv"], "missing.tsv does not exist"),
        (["Hi.", "--model", "missing"], "missing does not exist"),
        (["Hi.", "--input", "in.txt"], "both text and --input"),
        (["in.txt"], "give --input in.txt"),
        (["caf\udce9"], "Argument 1 is not UTF-8"),
        (["Hi.", "--beam", "0"], "beam"),
        (["Hi.", "--beam", "100000"], "beam"),
        (["Hi.", "--beam", "2", "--nbest", "3"], "nbest"),
        (["Hi.", "--length-penalty", "nan"], "length penalty"),
        (["Hi.", "--sample", "-1"], "seed"),
        (["Hi.", "--sample", "1", "--nbest", "2"], "other seeds"),
        (["Hi.", "--encoding", "gbk"], "--encoding is for the --input file"),
        (["Hi.", "--output", "."], "it is a folder"),
        (["a" * 200_001], "limit"),
    ],
)
def test_mistakes_get_one_message(translate, arguments, message):
    out, err = translate(*arguments, status=2)
    assert out == ""
    assert message in err
    assert err.count("\n") == 1


def test_no_input_is_written_over(translate, tiny_model):
    Path("terms.tsv").write_bytes("tea\t茶\n".encode())
    os.link("in.txt", "link.txt")
    for output in [*map(Path, ["in.txt", "link.txt", "terms.tsv"]), tiny_model / "model.json"]:
        before = output.read_bytes()
        arguments = ["--input", "in.txt", "--glossary", "terms.tsv", "--output", str(output)]
        assert "would overwrite the input" in translate(*arguments, status=2).err
        assert output.read_bytes() == before


def test_a_failed_run_leaves_the_old_output(translate):
    Path("out.txt").write_bytes(b"old\n")
    Path("in.txt").write_bytes(b"Hello.\n" + b"a" * 200_001)
    assert "in.txt, line 2" in translate("--input", "in.txt", "--output", "out.txt", status=2).err
    assert Path("out.txt").read_bytes() == b"old\n"
    assert sorted(os.listdir()) == ["in.txt", "out.txt"]  # noqa: PTH208


def test_the_script_translates_arguments_under_an_ascii_locale(tiny_model, expected):
    command = [sys.executable, SCRIPT, "--model", tiny_model, *LINES]
    process = subprocess.run(command, env=os.environ | ASCII_LOCALE, capture_output=True)
    assert (process.returncode, process.stdout.decode()) == (0, expected)


def test_the_script_answers_a_slow_producer_and_ends_quietly_when_its_reader_leaves(
    tiny_model, translator
):
    command = [sys.executable, SCRIPT, "--model", tiny_model]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=os.environ | ASCII_LOCALE, bufsize=0, **pipes) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            for line in LINES[0], "", "Hello 😀":
                process.stdin.write(f"{line}\n".encode())
                answer = process.stdout.readline().decode()
                assert answer == f"{translator.translate([line])[0].text}\n"
            process.stdout.close()
            process.stdin.write(b"Nobody reads this.\n")  # and the producer stays
            assert process.wait() == 141
            assert process.stderr.read() == b""
        finally:
            watchdog.cancel()
            process.kill()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no name for a redirected stream")
@pytest.mark.parametrize("redirection", ["--output in.txt < in.txt", "--input in.txt >> in.txt"])
def test_the_script_does_not_write_to_a_redirected_input(tiny_model, redirection):
    Path("in.txt").write_bytes(b"Hello.\n")
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, SCRIPT]
    process = subprocess.run([*command, "--model", tiny_model], capture_output=True, timeout=120)
    assert process.returncode == 2
    assert b"would overwrite the input" in process.stderr
    assert Path("in.txt").read_bytes() == b"Hello.\n"
