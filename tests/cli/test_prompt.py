import sys
from pathlib import Path

import pytest
from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from nmt.cli import run
from nmt.cli.prompt import CommandCompleter

pytestmark = pytest.mark.usefixtures("scratch_folder")

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
PAUSE = "\0"
SENTENCE = "Where is the station?"


@pytest.fixture
def type_in(tiny_model, monkeypatch, capsys):
    """Opens the prompt, presses the keys, and returns what was printed.

    Each run of keys waits for a new prompt: typed ahead, Up would find no history loaded yet.
    """
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("nmt.cli.prompt.create_output", lambda _: DummyOutput())

    def type_in(keys, *arguments):
        runs = iter(keys.split(PAUSE))

        class Session(PromptSession):
            def prompt(self):
                keyboard.send_text(next(runs, CTRL_D))
                return super().prompt()

        monkeypatch.setattr("nmt.cli.prompt.PromptSession", Session)
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            assert run(["translate", "--model", str(tiny_model), *arguments]) == 0
        return capsys.readouterr()

    return type_in


def test_stdout_holds_only_the_translations(type_in, translator):
    out, err = type_in(f"{SENTENCE}\r \r:help\r")
    assert out == f"{translator.translate([SENTENCE])[0].text}\n"
    assert ":beam N" in err
    assert "beam 5, nbest 1, glossary off" in err


def test_history_recalls_a_line_to_try_with_another_beam(type_in, calls):
    type_in(f"{SENTENCE}\r{PAUSE}:beam 1\r{PAUSE}{UP}{UP}\r", "--beam", "3")
    assert [(call["lines"], call["beam"]) for call in calls] == [([SENTENCE], 3), ([SENTENCE], 1)]


def test_nbest_shows_ranks_and_scores(type_in, translator):
    rows = [line.split(maxsplit=2) for line in type_in(f":nbest 3\r{SENTENCE}\r").out.splitlines()]
    nbest = translator.translate([SENTENCE], nbest=3)[0].nbest
    assert [row[0] for row in rows] == ["1.", "2.", "3."]
    assert [row[1:] for row in rows] == [[f"{one.score:.3f}", one.text] for one in nbest]


def test_beam_and_nbest_follow_each_other(type_in):
    err = type_in(":nbest 8\r：beam ２\r/beam=4\r").err
    assert err.splitlines()[1:] == [
        "beam 8, nbest 8, glossary off",
        "beam 2, nbest 2, glossary off",
        "beam 4, nbest 2, glossary off",
    ]


def test_a_glossary_is_switched_on_and_off(type_in, calls):
    Path("my terms.tsv").write_bytes("station\t饕餮驿\n".encode())
    keys = f":glossary 'my terms.tsv'\r{SENTENCE}\r:mode hints\r:glossary off\r{SENTENCE}\r"
    first, second = type_in(keys).out.splitlines()
    assert "饕餮驿" in first
    assert "饕餮驿" not in second
    assert [call["glossary_mode"] for call in calls] == ["strict", "hints"]


def test_a_glossary_from_the_command_line(type_in):
    Path("terms.tsv").write_bytes("station\t饕餮驿\n".encode())
    assert "饕餮驿" in type_in(f"{SENTENCE}\r", "--glossary", "terms.tsv").out


def test_a_mistake_changes_nothing_and_the_prompt_goes_on(type_in, calls):
    mistakes = [":beam", ":beam 0", ":nbest 999", ":bean 3", ":glossary", ":glossary x", ":mode x"]
    err = type_in("\r".join([*mistakes, SENTENCE, ""])).err
    assert err.count("Error: ") == len(mistakes)
    assert [(call["beam"], call["nbest"], call["glossary"]) for call in calls] == [(5, 1, None)]


def test_pasted_lines_and_emoticons_are_text(type_in, calls):
    out = type_in("\x1b[200~Hello.\r\n\r\nThanks.\x1b[201~\r:) Hi\r").out
    assert [call["lines"] for call in calls] == [["Hello.", "", "Thanks."], [":) Hi"]]
    assert out.count("\n") == 4


@pytest.mark.parametrize("leave", [":quit\r", CTRL_C, CTRL_D])
def test_ways_to_leave(type_in, calls, leave):
    type_in(f"dropped{CTRL_C}Hello.\r{leave}Too late.\r")
    assert [call["lines"] for call in calls] == [["Hello."]]


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        (":gl", [":glossary"]),
        (":glossary my t", [":glossary my terms.tsv"]),
        (":mode h", [":mode hints"]),
        ("I am h", []),
    ],
)
def test_tab_completes_commands_and_their_arguments(typed, completed):
    Path("my terms.tsv").touch()
    found = CommandCompleter(["glossary", "mode"]).get_completions(Document(typed), CompleteEvent())
    assert [typed[: len(typed) + one.start_position] + one.text for one in found] == completed
