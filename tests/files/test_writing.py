import errno
import os

import pytest

from nmt.errors import UserError
from nmt.files.atomic import PARTIAL_SUFFIX, atomic_writer, write_text
from nmt.files.folders import owned_folder, refuse_overwrite

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    return tmp_path / "a.txt"


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), UserError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_an_interrupted_write_leaves_the_old_file_alone(file, fault, raised):
    with pytest.raises(raised), atomic_writer(file) as stream:
        stream.write(b"half")
        raise fault
    assert file.read_text() == "old"
    assert list(file.parent.iterdir()) == [file]


@posix_only
def test_a_write_keeps_a_link_and_the_mode(file):
    file.chmod(0o600)
    link = file.with_name("link")
    link.symlink_to(file)
    write_text(link, "新")
    assert link.is_symlink()
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == ("新".encode(), 0o600)


def test_a_write_makes_its_folder_but_does_not_replace_one(tmp_path):
    write_text(tmp_path / "new/a.txt", "text")
    assert (tmp_path / "new/a.txt").read_text() == "text"
    with pytest.raises(UserError, match="is a folder"):
        write_text(tmp_path / "new", "text")


@posix_only
def test_an_input_is_not_overwritten_under_any_name(file):
    file.with_name("soft").symlink_to(file)
    file.with_name("hard").hardlink_to(file)
    for name in ("a.txt", "soft", "hard", "absent/../a.txt"):
        with pytest.raises(UserError, match="would overwrite"):
            refuse_overwrite(file.parent / name, [file])
    refuse_overwrite(file.with_name("b.txt"), [file])


@pytest.mark.parametrize("name", [".", "absent/.."])
def test_a_folder_with_other_files_is_refused_untouched(file, name):
    with pytest.raises(UserError, match=r"a\.txt"), owned_folder(file.parent / name, "run"):
        pass
    assert list(file.parent.iterdir()) == [file]


def test_an_owned_folder_reopens_for_its_own_kind_only(tmp_path):
    (tmp_path / ".DS_Store").touch()
    with owned_folder(tmp_path, "run"):
        write_text(tmp_path / "weights", "w")
    left_by_a_kill = tmp_path / f".weights.1{PARTIAL_SUFFIX}"
    left_by_a_kill.touch()
    with owned_folder(tmp_path, "run"):
        assert not left_by_a_kill.exists()
    with pytest.raises(UserError, match="a run folder"), owned_folder(tmp_path, "prepared data"):
        pass


def test_an_input_inside_an_owned_folder_is_refused(tmp_path):
    with owned_folder(tmp_path, "data"):
        write_text(tmp_path / "train.tsv", "pairs")
    inputs = [tmp_path / "train.tsv"]
    with pytest.raises(UserError, match="is inside"), owned_folder(tmp_path, "data", inputs):
        pass


def test_a_folder_has_one_user_at_a_time(tmp_path):
    second = owned_folder(tmp_path, "run")
    with owned_folder(tmp_path, "run"), pytest.raises(UserError, match="in use"), second:
        pass
