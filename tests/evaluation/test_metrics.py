import json
import subprocess
import sys

import pytest

from nmt.errors import UserError
from nmt.evaluation.metrics import Scorer, bleu, score, tokeniser_for
from nmt.limits import MAX_TER_WORDS

CHINESE = (
    ["我今天坐火车去北京。", "", "他用iPhone15拍了照片，很好看！", "车站在哪里？ "],
    ["我今天乘火车去北京。", "你好。", "他用 iPhone15 拍的照片很好看！", "请问车站在哪里？"],
    ["今天我坐火车去北京。", "", "他拿iPhone15拍了照片，真好看！", "车站在哪儿？"],
)
GERMAN = (
    ["Ich fahre heute mit dem Zug nach Köln.", "Wo ist der Bahnhof, bitte?", "Es kostet 3,50 €."],
    ["Ich fahre heute mit der Bahn nach Köln.", "Wo ist der Bahnhof?", "Das kostet 3,50 €."],
    ["Heute fahre ich mit dem Zug nach Köln.", "Wo ist denn der Bahnhof?", "Es kostet 3,50 Euro."],
)


@pytest.mark.parametrize(
    ("language", "pair", "texts"), [("zh-CN", "en-zh", CHINESE), ("de", "en-de", GERMAN)]
)
def test_scores_and_signatures_equal_those_of_the_sacrebleu_command(
    tmp_path, language, pair, texts
):
    files = [tmp_path / name for name in ("hyp", "ref1", "ref2")]
    for file, lines in zip(files, texts, strict=True):
        file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    options = ["-i", files[0], "-l", pair, "-m", "bleu", "chrf", "ter", "-w", "8", "-f", "json"]
    options += ["--ter-normalized", "--ter-asian-support"] * (pair == "en-zh")
    command = [sys.executable, "-m", "sacrebleu", *files[1:], *options]
    their_bleu, their_chrf, their_ter = json.loads(subprocess.check_output(command))

    ours = score(texts[0], texts[1:], language)

    assert 20 < ours.bleu < 100
    assert ours.bleu == pytest.approx(their_bleu["score"], abs=1e-7)
    assert ours.chrf == pytest.approx(their_chrf["score"], abs=1e-7)
    assert ours.signature == their_bleu["signature"]
    assert ours.chrf_signature == their_chrf["signature"]
    ter = Scorer(texts[1:], language).ter_statistics(texts[0])
    assert 0 < ter.overall.score < 50
    assert ter.overall.score == pytest.approx(their_ter["score"], abs=1e-7)
    assert ter.signature == their_ter["signature"]


def test_a_line_too_long_for_ter_is_refused():
    with pytest.raises(UserError, match=r"Line 2 has .* leave out --ter"):
        Scorer([["好", "好" * (MAX_TER_WORDS + 1)]], "zh").ter_statistics(["好", "好"])


@pytest.mark.parametrize("language", ["zh", "zh-CN", "zh_TW", "ZH-Hant", "cmn", "yue"])
def test_every_code_for_chinese_takes_the_chinese_tokeniser(language):
    assert "tok:zh" in score(CHINESE[0], CHINESE[1:], language).signature


def test_other_languages_are_split_at_spaces_if_they_have_them():
    assert [tokeniser_for(code) for code in ("en", "ko", "ja", "th")] == [
        "13a",
        "13a",
        "char",
        "char",
    ]


def test_chinese_punctuation_counts():
    reference = ["你好，你今天去哪里？"]
    assert bleu(reference, [reference], "zh") == pytest.approx(100)
    assert bleu(["你好,你今天去哪里?"], [reference], "zh") < 70


def test_truncated_references_are_refused():
    with pytest.raises(UserError, match="4 translations for 3 references"):
        bleu(CHINESE[0], [CHINESE[1][:3]], "zh")
    with pytest.raises(UserError, match=r"\[4, 3\]"):
        Scorer([CHINESE[1], CHINESE[2][:3]], "zh")


def test_transposed_references_are_refused():
    with pytest.raises(UserError, match="4 translations for 1 references"):
        bleu(CHINESE[0], [[line] for line in CHINESE[1]], "zh")
    with pytest.raises(TypeError):
        bleu(CHINESE[0], CHINESE[1], "zh")


@pytest.mark.parametrize("references", [[], [[]]])
def test_an_empty_corpus_is_refused(references):
    with pytest.raises(UserError, match="no references"):
        bleu([], references, "zh")


def test_one_scorer_serves_several_systems():
    scorer = Scorer(CHINESE[1:], "zh")
    scores = [scorer.score(lines) for lines in (CHINESE[0], CHINESE[1], CHINESE[0])]
    assert scores[0] == scores[2] == score(CHINESE[0], CHINESE[1:], "zh")
    assert scores[1].bleu == pytest.approx(100)
