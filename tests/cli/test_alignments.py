import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from nmt import UserError
from nmt.cli import run
from nmt.cli.alignments import grid
from nmt.cli.directions import Directions
from nmt.cli.prompt import Prompt
from nmt.config.request import Request
from nmt.limits import MAX_DRAWN_SENTENCES
from nmt.translator import Alignment

pytestmark = pytest.mark.usefixtures("scratch_folder")

SENTENCE = "My dog likes water."
ALIGNMENT = Alignment(
    ["波士顿", " in", "\x1b[2J"], ["我", " Boston"], [[0.7, 0.29, 0.01], [0.0, 0.0, 1.0]]
)


def labels(path):
    return [each.text for each in ElementTree.parse(path).findall(".//{*}text")]


@pytest.fixture
def expected(translator):
    [translation] = translator.translate([SENTENCE], alignments=True)
    [alignment] = translation.alignments
    return translation.text, [unit.strip() for unit in alignment.source + alignment.target]


def test_wide_characters_line_up():
    assert [line.plain for line in grid(ALIGNMENT, 80)] == [
        "       波士顿  in [2J",
        "    我     70  29   .",
        "Boston      .   . 100",
        "",
    ]


def test_a_narrow_terminal_gets_blocks():
    lines = [line.plain for line in grid(ALIGNMENT, 19)]
    assert max(map(cell_len, lines)) < 19
    assert [line.split() for line in lines[4:7]] == [["[2J"], ["我", "."], ["Boston", "100"]]


def test_the_grid_goes_to_stderr_and_the_picture_to_its_file(tiny_model, expected, capsys):
    assert run(["translate", f"--model={tiny_model}", SENTENCE, "--alignments", "--svg=a.svg"]) == 0
    (out, err), (text, units) = capsys.readouterr(), expected
    assert out == f"{text}\n"
    assert set(units) <= set(err.split())
    assert labels("a.svg") == units


def test_a_picture_alone_changes_no_other_output(tiny_model, capsys):
    flags = ["--svg=a.svg", "--format=jsonl"]
    assert run(["translate", f"--model={tiny_model}", SENTENCE, *flags]) == 0
    out, err = capsys.readouterr()
    assert "alignments" not in json.loads(out)
    assert err == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SENTENCE, "--svg=corpus.tsv"], "must end in .svg"),
        (["--input=in.svg", "--svg=in.svg"], "would overwrite the input"),
        ([SENTENCE, "--output=a.svg", "--svg=./a.svg"], "both name"),
        (["42", "--svg=a.svg"], "nothing to draw"),
        (["Hi.\n" * (MAX_DRAWN_SENTENCES + 1), "--svg=a.svg"], "at most"),
    ],
)
def test_mistakes_write_no_picture(tiny_model, capsys, arguments, message):
    Path("in.svg").write_bytes(b"Hello.\n")
    assert run(["translate", f"--model={tiny_model}", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"in.svg": b"Hello.\n"}


def test_the_prompt_shows_and_draws_its_last_line(tiny_model, translator, expected, capsys):
    prompt, (text, units) = (
        Prompt(Directions([tiny_model], lambda _: translator), Request()),
        expected,
    )
    with pytest.raises(UserError, match="Translate a sentence first"):
        prompt.answer(":align")
    for entry in "Hello.", SENTENCE, ":align", ":align 'my picture.svg'":
        prompt.answer(entry)
    out, err = capsys.readouterr()
    assert out.splitlines()[1:] == [text]
    assert set(units) <= set(err.split())
    assert labels("my picture.svg") == units
    with pytest.raises(UserError, match="must end in"):
        prompt.answer(":align terms.tsv")
