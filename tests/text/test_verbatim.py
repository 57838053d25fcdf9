import pytest

from nmt.text.verbatim import find_foreign, find_verbatim


def bracketed(text, spans):
    for span in reversed(spans):
        assert span.targets == (text[span.start : span.end],)
        text = f"{text[: span.start]}⟦{span.targets[0]}⟧{text[span.end :]}"
    return text


@pytest.mark.parametrize(
    "marked",
    [
        "Open ⟦https://example.com/a?b=1&c=2#top⟧, then ⟦www.example.org⟧.",
        "(See ⟦https://example.org/wiki/Go_(game)⟧) or <⟦ftp://example.org/a⟧>!",
        "Is it on ⟦example.com⟧? Or ⟦example.co.uk/shop⟧ or ⟦192.0.2.1:8080/admin⟧?",
        "Write to ⟦anna.li+news@mail.example.com⟧.",
        "Ask ⟦@anna_li⟧'s friend about ⟦#travel⟧ or ⟦@bo@example.social⟧.",
        "Copy ⟦C:\\Program Files\\App\\a.txt⟧ to ⟦~/notes/⟧, ⟦/usr/bin⟧ or ⟦docs/guide.md⟧.",
        "Send ⟦report.pdf⟧ and run ⟦`make test`⟧ with ⟦max_length⟧ for ⟦{name}⟧.",
        "Great⟦👍🏽⟧ ⟦👨‍👩‍👧⟧ ⟦🇨🇳⟧ ⟦❤️❤️⟧ ⟦1️⃣⟧ ⟦:)⟧",
        "The word ⟦</s>⟧ is text.",
        "请看⟦https://example.com/a⟧了解详情，或写信给⟦anna@example.com⟧。",
        "见 ⟦https://example.org/wiki/東京⟧ 一文",
        "Tea and/or coffee at 3.50, i.e. 1/2 price, for C# fans, we're #1 @ home, a < b.",
        "I saw it.It was km/h, don`t you think it`s odd?",
    ],
)
def test_verbatim_spans_are_the_bracketed_ones(marked):
    text = marked.replace("⟦", "").replace("⟧", "")
    assert bracketed(text, find_verbatim(text)) == marked


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("zh", "我穿着T恤用⟦Visual Studio⟧唱卡拉OK"),
        ("en", "⟦你好⟧ and ⟦привет⟧ mean hello in a café."),
    ],
)
def test_words_in_another_script_are_copied(language, marked):
    text = marked.replace("⟦", "").replace("⟧", "")
    assert bracketed(text, find_foreign(text, language)) == marked
