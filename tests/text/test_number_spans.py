from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.text.number_spans import number_writer
from nmt.text.quantities import quantity_reader


def filled(text, src, tgt):
    for span in reversed(number_writer(src, tgt).spans(text)):
        text = f"{text[: span.start]}[{span.targets[0]}]{text[span.end :]}"
    return text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("room 4172, agent 007, 1,000.50 or .5", "room [4172], agent [007], [1,000.50] or [.5]"),
        ("200 million, 1.5 Million, 3.2 billion", "[2亿], [150万], [32亿]"),
        ("2 trillion, 5 thousand, 3 hundred thousand", "[2万亿], [5000], [30万]"),
        ("a 200-million-year gap, 7 millionaires", "a [2亿]-year gap, [7] millionaires"),
        ("2-3 million, 2 to 3 million", "[200万-300万], [200万] to [300万]"),
        ("two or three million", "[200万] or [300万]"),
        ("from 500 to 3 million", "from [500] to [300万]"),
        ("in 2019 and 3 billion more", "in [2019] and [30亿] more"),
        (
            "$20, €3.50, £2bn, $5m, HK$8, ¥100",
            "[20美元], [3.50欧元], [20亿英镑], [500万美元], [HK$8], [¥100]",
        ),
        ("50%, 3.4 percent, ten per cent", "[50%], [3.4%], [10%]"),
        ("-5 or 10-20, mid-1990s, 5-year-old", "[-5] or [10-20], mid-[1990年代], [5]-year-old"),
        ("the 21st at 8:30 or 9am", "the [21] at [8:30] or [9]am"),
        ("at 7:30pm on 2020-01-05, 1/2", "at [7:30]pm on [2020-01-05], [1/2]"),
        (
            "COVID-19, SARS-CoV-2, H1N1, v1.2.3, 5G",
            "[COVID-19], [SARS-CoV-2], [H1N1], [v1.2.3], [5G]",
        ),
        ("call +1 (555) 010-0199 now", "call [+1 (555) 010-0199] now"),
        ("two hundred million, thirty-seven", "[2亿], [37]"),
        ("a hundred and five, half a million", "[105], [50万]"),
        ("one and a half million, two point five billion", "[150万], [25亿]"),
        ("between two hundred and three hundred", "between [200] and [300]"),
        ("in nineteen eighty-four, the twenty-first", "in [1984], the [21]"),
        ("no one has three or forty at seven thirty", None),
        ("hundreds of them, a few hundred thousand, several million", None),
        ("March 21st, 1985 or 3 Jan. 2020", "[1985年3月21日] or [2020年1月3日]"),
        ("the 4th of july, May of 1968, Dec. 25", "the [7月4日], [1968年5月], [12月25日]"),
        ("in May 2 million may 3, April 3-5", "in May [200万] may [3], April [3-5]"),
        ("a thirty-second advert", None),
    ],
)
def test_english_numbers_in_chinese(text, expected):
    assert filled(text, "en", "zh") == (expected or text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3.5万人，2亿元，200万", "[35,000]人，[200 million]元，[2 million]"),
        (
            "1亿2000万，3千万，1.2万亿，3万5",
            "[120 million]，[30 million]，[1.2 trillion]，[35,000]",
        ),
        (
            "两亿，三万五，三万零五，一百零八，十万",
            "[200 million]，[35,000]，[30,005]，[108]，[100,000]",
        ),
        ("三点五亿，200多万，3到5万", "[350 million]，[over 2 million]，[30,000]到[50,000]"),
        ("百分之五十，百分之3.5，20％", "[50%]，[3.5%]，[20%]"),
        ("一九八四年4月3日8：30", "[April 3, 1984][8:30]"),
        (
            "4月，2020年1月，十二月五号，五月，13月",
            "[April]，[January 2020]，[December 5]，五月，[13]月",
        ),
        ("第2名，第3章，21世纪，90年代，3个月", "第[2nd]名，第[3]章，[21st]世纪，[90s]，[3]个月"),
        ("3/10万", "[3/10]万"),
        ("3千米，5千克，2个百分点", "[3]千米，[5]千克，[2]个百分点"),
        ("千万别，万一，十分好，十几万，几百万，三四百，二十几，三点五十分，十万火急", None),
    ],
)
def test_chinese_numbers_in_english(text, expected):
    assert filled(text, "zh", "en") == (expected or text)


@pytest.mark.parametrize(
    ("text", "src", "tgt", "expected"),
    [
        ("1.000 oder 3,5 Millionen", "de", "en", "[1,000] oder [3.5] Millionen"),
        ("1,000.5 on the 3rd", "en", "de", "[1.000,5] on the [3.]"),
        ("3,5 Millionen", "de", "zh", "[350万]"),
        ("3.5万", "zh", "de", "[35.000]"),
        ("200 million", "en", "zh-TW", "[2億]"),
        ("200 million", "en", "ja", "[2億]"),
        ("3.5万", "ja", "en", "[35,000]"),
    ],
)
def test_other_languages_keep_the_value_too(text, src, tgt, expected):
    assert filled(text, src, tgt) == expected


SCALES = {
    "en": {"": 1, " thousand": 10**3, " million": 10**6, " billion": 10**9, " trillion": 10**12},
    "zh": {"": 1, "千": 10**3, "万": 10**4, "千万": 10**7, "亿": 10**8, "万亿": 10**12},
}


@pytest.mark.parametrize(("src", "tgt"), [("en", "zh"), ("zh", "en")])
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.data(), st.decimals("0.01", 9999, places=2))
def test_a_number_keeps_its_value(src, tgt, data, figures):
    word, scale = data.draw(st.sampled_from(sorted(SCALES[src].items())))
    [span] = number_writer(src, tgt).spans(f"{figures}{word}")
    [written] = quantity_reader(tgt, src).find(span.targets[0])
    assert written.values == (Decimal(figures) * scale,)


@pytest.mark.parametrize(("src", "tgt"), [("en", "zh"), ("zh", "en"), ("de", "zh")])
@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                *"0159.,-: $%e十百万亿两零多点月第",
                *(
                    " million",
                    " and",
                    " a",
                    " half",
                    " point",
                    " mıllıon",
                    " twenty",
                    " one",
                    "-first",
                    "百分之",
                    " May ",
                    "年",
                ),
            ]
        ),
        max_size=10,
    ).map("".join)
)
def test_every_figure_of_any_jumble_is_in_a_span(src, tgt, text):
    spans = number_writer(src, tgt).spans(text)
    covered = [at for span in spans for at in range(span.start, span.end)]
    assert covered == sorted(set(covered))
    assert all(at in covered for at, character in enumerate(text) if character.isdigit())
