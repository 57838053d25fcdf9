import errno
import io
import logging
import subprocess
import sys
from pathlib import Path

import pytest

from nmt.cli import COMMANDS, run
from nmt.cli.console import printable, tell, use_utf8
from nmt.errors import UserError
from nmt.machine import is_x86

ROOT = Path(__file__).parents[2]
HEAVY = {"torch", "numpy", "numba", "pydantic", "rich", "spacy", "sacrebleu", "prompt_toolkit"}


@pytest.mark.parametrize("program", [["-m", "nmt"], ["translate.py"]])
def test_help_imports_nothing_heavy(program):
    command = [sys.executable, "-X", "importtime", *program, "--help"]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in process.stderr.splitlines()}
    assert "Usage:" in process.stdout
    assert "typer" in imported
    assert not imported & HEAVY


def imports_of(*arguments):
    command = [sys.executable, "-X", "importtime", *arguments, "--device=cpu"]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", check=True)
    return {line.split("|")[-1].strip() for line in process.stderr.splitlines()}


def test_scoring_a_model_needs_no_torch(tmp_path):
    (tmp_path / "test.tsv").write_text("I like tea.\t我喜欢茶。\n", "utf-8")
    imported = imports_of("-m", "nmt", "evaluate", "--test", tmp_path / "test.tsv")
    assert ("torch" in imported) != is_x86()


def test_one_sentence_imports_only_what_it_needs():
    imported = imports_of("translate.py", "I like tea.")
    assert "numba" in imported
    assert ("torch" in imported) != is_x86()
    assert not imported & {"scipy.linalg", "spacy", "jieba", "rich", "sacrebleu", "prompt_toolkit"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(capsys, command):
    assert run([command, "-h"]) == 0
    assert f"{command} [OPTIONS]" in capsys.readouterr().out


def test_version(capsys):
    assert run(["--version"]) == 0
    assert capsys.readouterr().out.startswith("nmt 0.")


@pytest.mark.parametrize("arguments", [["translat"], ["translate", "--bean", "3"]])
def test_a_mistyped_name_is_status_2(capsys, arguments):
    assert run(arguments) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert "No such" in err


def run_with(monkeypatch, action):
    monkeypatch.setattr("nmt.cli.translate.require_paths", lambda *paths: action())
    return run(["translate", "Hello."])


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        (UserError("bad \x1b[2Jname"), 2, "Error: bad \\x1b[2Jname\n"),
        (OSError(errno.ENOSPC, "No space left", "out.txt"), 2, "Error: out.txt: No space left.\n"),
        (BrokenPipeError(), 141, ""),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_endings(monkeypatch, capsys, fault, status, message):
    def fail():
        raise fault

    assert run_with(monkeypatch, fail) == status
    assert capsys.readouterr() == ("", message)


def test_the_programs_own_faults_keep_their_traceback(monkeypatch):
    with pytest.raises(ZeroDivisionError):
        run_with(monkeypatch, lambda: 1 / 0)


def test_the_librarys_notes_go_to_stderr(monkeypatch, capsys):
    def note():
        logging.getLogger("nmt").info("A note.")
        logging.getLogger("nmt.part").warning("Take care.")
        raise KeyboardInterrupt

    for _ in range(2):  # the second run must not print each note twice
        run_with(monkeypatch, note)
        assert capsys.readouterr() == ("", "A note.\nWarning: Take care.\n")


def test_printable_keeps_text_and_spells_out_controls():
    assert printable("你好\t[b]\x1b\x9b\r\n") == "你好\t[b]\\x1b\\x9b\\x0d\n"


def test_a_file_name_stays_readable_under_an_ascii_locale():
    assert printable("术语.tsv".encode().decode("ascii", "surrogateescape")) == "术语.tsv"
    assert printable("caf\udce9") == "caf\\xe9"


def test_the_standard_streams_are_utf8_and_may_be_closed(monkeypatch):
    typed, shown = io.BytesIO("café 你好".encode()), io.BytesIO()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(typed, "cp1252"))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(shown, "cp1252", newline="\r\n"))
    monkeypatch.setattr(sys, "stderr", None)
    use_utf8()
    tell("This is not for stdout.")
    print(sys.stdin.read(), flush=True)
    sys.stderr.close()
    assert shown.getvalue() == "café 你好\n".encode()
