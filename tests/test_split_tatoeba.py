import hashlib

import pytest

from data import split_tatoeba as script
from nmt.errors import UserError

ALONE = [[f"I have {n} kites.", f"我有{n}只风筝。", f"credit {n}"] for n in range(8)]
# The first and last rows share nothing, but each shares a sentence with the middle one.
CHAIN = [["Sit down!", "请坐。", "a"], ["sit down", "坐下。", "b"], ["Be seated.", "坐下！", "c"]]


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "cmn.txt"
    text = "".join("\t".join(row) + "\n" for row in CHAIN[::2] + ALONE + CHAIN[1:2])
    path.write_text(text.replace("请", "請"), encoding="utf-8")
    return path


def test_lone_rows_are_held_out_in_hash_order_and_linked_rows_train(export, tmp_path, monkeypatch):
    monkeypatch.setattr(script, "HELD_OUT", 2)
    script.split_tatoeba(export, tmp_path / "out")
    train, dev, test = (
        [
            line.split("\t")
            for line in (tmp_path / f"out/{name}.tsv").read_text("utf-8").splitlines()
        ]
        for name in ("train", "dev", "test")
    )
    ordered = sorted(ALONE, key=lambda row: hashlib.sha256(row[0].encode()).hexdigest())
    assert (dev, test) == (ordered[:2], ordered[2:4])
    assert sorted(train) == sorted(CHAIN + ordered[6:])


def test_a_partial_export_is_refused(export, tmp_path):
    with pytest.raises(UserError, match="whole export"):
        script.split_tatoeba(export, tmp_path / "out")
