import pytest

from nmt.config.data import DataSettings
from nmt.corpus.filters import PairFilter, Verdict

LONG = "昨天下午我们全家一起去了城外的公园，在湖边走了很久，晚上才回到家里。"


@pytest.mark.parametrize(
    ("source", "target", "step"),
    [
        ("Hello.", " ", "empty"),
        ("Good luck!", "good luck", "copies"),
        ("Good luck!", "Viel Glück!", "script"),
        ("第一季 第二集", "片头", "script"),
        ("Удачи!", "祝你好运！", "script"),
        ("Yes.", LONG, "length_ratio"),
        ("We walked by the lake for a long time. " * 4, "是。", "length_ratio"),
    ],
)
def test_a_filter_drops_and_can_be_switched_off(source, target, step):
    assert PairFilter(DataSettings())(source, target).label == step
    assert PairFilter(DataSettings(clean={step: False}))(source, target).label != step


@pytest.mark.parametrize(
    ("languages", "source", "target"),
    [
        ("en zh", "Hi.", "你好，很高兴见到你。"),
        ("en zh", "Birds of a feather flock together.", "物以类聚。"),
        ("en zh", "Microsoft Visual Studio Code crashed.", "Microsoft Visual Studio Code崩了。"),
        ("en zh", "你好 means hello.", "“你好”是问候。"),
        ("en zh", "Model 29.", "M29。"),
        ("en zh", "1984.", "1984。"),
        ("en ja", "Thanks.", "ありがとう。"),
        ("en en", "No mistake here.", "No mistake here."),
        ("en sr", "Thanks.", "Хвала."),
    ],
)
def test_good_pairs_stay(languages, source, target):
    src, tgt = languages.split()
    assert PairFilter(DataSettings(src=src, tgt=tgt))(source, target) == Verdict.TRAIN
