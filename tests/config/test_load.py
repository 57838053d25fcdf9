import os
import re
import subprocess
import sys

import pytest
import yaml

from nmt import UserError
from nmt.config.load import flatten, load_config
from nmt.config.schema import Config
from tests.runs import ROOT


def load(tmp_path, text, flags=None, assignments=(), encoding="utf-8"):
    path = tmp_path / "config.yaml"
    path.write_bytes(text.encode(encoding))
    return load_config(path, flags or {}, assignments)


def test_flags_replace_set_which_replaces_the_file(tmp_path):
    text = "train: {seed: 2, patience: 3, clip_norm: 4}"
    train = load(tmp_path, text, {"train.seed": 7}, ["train.seed=5", "train.patience=6"]).train
    assert (train.seed, train.patience, train.clip_norm) == (7, 6, 4)


def test_a_budget_flag_replaces_the_whole_budget(tmp_path):
    train = load(tmp_path, "train: {minutes: 2, epochs: 3}", {"train.steps": 9}).train
    assert (train.minutes, train.steps, train.epochs) == (None, 9, None)


def test_train_replaces_all_of_the_corpora(tmp_path):
    data = load(tmp_path, "data: {train: a, dev: b, test: c}", {"data.train": ["d"]}).data
    assert (data.train, data.dev, data.test) == (("d",), None, None)


def test_paths_are_relative_to_the_config(tmp_path):
    data = load(tmp_path, "data:\n  train: [a.tsv, 'b.en,b.zh']").data
    assert data.train == (str(tmp_path / "a.tsv"), f"{tmp_path / 'b.en'},{tmp_path / 'b.zh'}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_config_opens_as_notepad_saves_it(tmp_path, encoding):
    text = "# 我的设置\r\ndata:\r\n  train: 训练语料.tsv\r\n  src: no\r\n"
    text += "train:\r\n  learning_rate: 1e-3"
    config = load(tmp_path, text, encoding=encoding)
    assert config.data.train == (str(tmp_path / "训练语料.tsv"),)
    assert (config.data.src, config.train.learning_rate) == ("no", 0.001)


@pytest.mark.parametrize(
    ("text", "assignments", "message"),
    [
        ("model: {atention: none}", [], "model.atention in .*Did you mean model.attention"),
        ("", ["train.lr=1"], "train.lr on the command line"),
        ("", ["model.attention=luong"], "model.attention cannot be 'luong'"),
        ("", ["train.minutes=nan"], "train.minutes cannot be"),
        ("", ["model.hidden_size=33"], "model.hidden_size cannot be"),
        ("", ["train.seed"], "needs a value"),
        ("", ["data.train={a: b}"], "data.train"),
        ("data: {train: {a: b}}", [], "data.train"),
        ("data: {train: [[a], ~]}", [], "data.train"),
        ("- a list", [], "key: value"),
        ("a: [", [], "not valid YAML"),
        ("train: {seed: 1}\ntrain: {patience: 2}", [], "train twice"),
    ],
)
def test_mistakes_are_named(tmp_path, text, assignments, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, text, assignments=assignments)


@pytest.mark.parametrize("path", sorted((ROOT / "configs").rglob("*.yaml")), ids=lambda x: x.name)
def test_the_shipped_configs_load(path):
    assert load_config(path, {}, ()) != Config()


def test_the_manual_lists_every_setting_once_with_its_default():
    manual = (ROOT / "docs" / "configuration.md").read_text("utf-8")
    rows = re.findall(r"^\| (`[\w.]+`[^|]*) \| ([^|]+) \| .+ \|$", manual, re.MULTILINE)
    listed = [
        (key, None if default == "none" else yaml.safe_load(default.strip("`")))
        for keys, default in rows
        for key in re.findall(r"`([\w.]+)`", keys)
    ]
    defaults = flatten(Config().model_dump(mode="json"))
    assert sorted(key for key, _ in listed) == sorted(defaults)
    assert dict(listed) == {key: None if each == [] else each for key, each in defaults.items()}


def test_a_chinese_file_name_is_found_in_the_c_locale(tmp_path):
    (tmp_path / "语料.tsv").touch()
    (tmp_path / "config.yaml").write_text("data: {train: 语料.tsv}", "utf-8")
    program = (
        "from pathlib import Path; from nmt.config.load import load_config;"
        "open(load_config(Path('config.yaml'), {}, ()).data.train[0])"
    )
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=os.environ | locale, check=True
    )
