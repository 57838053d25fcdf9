import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.errors import UserError
from nmt.files.archives import BLOCK_BYTES
from nmt.files.lines import read_lines, stream_lines
from nmt.limits import MAX_LINE_CHARACTERS

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
LINE = "Please close the window before you leave.\t走之前请把窗户关上。"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("lines") / "text.txt"

    def read(content, languages=("en", "zh"), encoding=None):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_lines(path, languages, encoding))

    return read


def piped(content):
    return list(stream_lines(io.BytesIO(content), "the pipe"))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("a\nb\n", ["a", "b"]),
        ("a\r\n\r\nb", ["a", "", "b"]),
        ("a\rb\r", ["a", "b"]),
        ("\ufeffa\n \n", ["a", " "]),
        ("a\u2028b\x85c\x0cd\re\nf\n", ["a\u2028b\x85c\x0cd\re", "f"]),
        ("", []),
    ],
)
def test_what_ends_a_line(read, text, lines):
    assert read(text) == piped(text.encode()) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("count", [1, BLOCK_BYTES // 50])
def test_encodings_are_detected_in_short_files_and_across_blocks(read, encoding, count):
    assert (
        read(
            f"{LINE}\r\n".encode(encoding)
            if count == 1
            else (f"{LINE}\r\n" * count).encode(encoding)
        )
        == [LINE] * count
    )


@pytest.mark.parametrize("text", ["怎样?", "ＷＨＥＲＥ？", "café", "😀😀", "# encoding: gbk 好"])
def test_short_utf8_is_never_taken_for_another_encoding(read, text):
    assert read(text + "\n") == [text]


def test_windows_1252(read):
    german = ["Die Tür ist grün.", "Wir mögen große Straßen."]
    assert read("\n".join(german).encode("cp1252"), ("de", "en")) == german
    english = ["We’re late, and they’ve gone.", "It’s fine: don’t worry, I’ll call."]
    assert read("\n".join(english).encode("cp1252")) == english


def test_the_encoding_is_chosen_where_ascii_ends(read):
    lines = ["plain"] * (BLOCK_BYTES // 5) + [LINE] * 3
    assert read("\n".join(lines).encode("gbk")) == lines


def test_an_encoding_can_be_named(read):
    big5 = "我們明天一起去圖書館看書。\n他說這個問題很難回答。".encode("big5")
    assert read(big5, encoding="big5")[1] == "他說這個問題很難回答。"
    with pytest.raises(UserError, match="--encoding"):
        read(big5)


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"ok\n\xff\n", "utf-8", "line 2: not utf-8"),
        (b"ok", "hex", "Unknown encoding"),
        ("two\nlines\n".encode("utf-16-le"), None, "utf-16-le"),
        (b"%PDF-1.7", None, "a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", None, "xlsx"),
        (gzip.compress(b"some text\n" * 50, mtime=0)[:-9], None, "damaged"),
        (gzip.compress(b"a" * 999 + b"\n", mtime=0) * 2 + b"junk", None, "damaged"),
    ],
)
def test_unreadable_content_is_refused_with_its_cause(read, content, encoding, message):
    with pytest.raises(UserError, match=message):
        read(content, encoding=encoding)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    for path, message in ((tmp_path / "none", "does not exist"), (tmp_path, "is a folder")):
        with pytest.raises(UserError, match=message):
            list(read_lines(path, ["en"]))


def test_the_line_limit_counts_characters(read):
    longest = "好" * MAX_LINE_CHARACTERS
    assert read(f"a\n{longest}\r\n") == piped(f"a\n{longest}\r\n".encode()) == ["a", longest]
    for reader in (read, piped):
        with pytest.raises(UserError, match="line 2: longer than the limit"):
            reader(f"a\n{longest}!\n".encode())


def test_a_gzip_bomb_is_refused(read):
    with pytest.raises(UserError, match="unpacks to over"):
        read(gzip.compress((b" " * 9999 + b"\n") * 2000, mtime=0))


def test_a_pipe_must_be_utf8():
    with pytest.raises(UserError, match="line 2: not UTF-8"):
        piped(b"ok\n" + LINE.encode("gbk"))


@seeded
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\r\n\0\ufeff"))),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_lines_come_back(read, lines, end, encoding):
    content = "".join(line + end for line in lines).encode(encoding)
    assert read(content) == read(gzip.compress(content, mtime=0)) == lines
