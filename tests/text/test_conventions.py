import json
from dataclasses import replace

import pytest

from nmt.text.conventions import Conventions, is_question, learn_conventions
from nmt.text.document import encode_line
from tests.documents import ids_of, pipeline

CORPUS = 3 * [
    "We saw Ann in New York.",
    "Then I bought a new TV, a new hat and a new bag.",
    "Have you seen it?",
    "Have they left?",
    "Have a nice day.",
    "It isn't here.",
]


def test_conventions_come_from_the_corpus():
    learnt = learn_conventions(CORPUS)
    names = {"ann": "Ann", "york": "York", "new york": "New York", "i": "I", "tv": "TV"}
    assert (learnt.case, learnt.stops, learnt.casings) == ("sentence", ".?", names)
    assert is_question("have we met", learnt.question_cues)
    assert not is_question("have a seat", learnt.question_cues)
    assert Conventions(**json.loads(json.dumps(learnt._asdict()))) == learnt


def test_a_corpus_without_capitals_or_stops_gets_none():
    learnt = learn_conventions(text.lower()[:-1] for text in CORPUS)
    small = replace(pipeline(), conventions=learnt)
    [segment] = encode_line(small, "We saw Ann")
    assert small.source.decode(segment.ids) == "we saw ann"


def test_stored_conventions_stay_small():
    letters = str.maketrans("0123456789", "abcdefghij")
    learnt = learn_conventions(f"We met Q{n}.".translate(letters) for n in range(10_000))
    assert len(json.dumps(learnt._asdict())) < 50_000


@pytest.mark.parametrize(
    ("typed", "ordinary"),
    [
        ("WHERE IS THE STATION?", "Where is the station?"),
        ("where is the station", "Where is the station?"),
        ("Where Is The Station?", "Where is the station?"),
        ("Ｗｈｅｒｅ　ｉｓ　ｔｈｅ　ｓｔａｔｉｏｎ？", "Where is the station?"),
        ("I don’t know.", "I don't know."),
        ("I DON'T KNOW. I'M NEW HERE", "I don't know. I'm new here."),
        ("i think i like china. it's big", "I think I like China. It's big."),
        ("this is VERY good", "This is very good."),
        ("OPEN https://example.com/a NOW", "Open https://example.com/a now."),
        ("IT COSTS 5 MILLION.", "It costs 5 million."),
    ],
)
def test_typed_text_has_the_ids_of_ordinary_text(typed, ordinary):
    assert ids_of(typed) == ids_of(ordinary)


@pytest.mark.parametrize("text", ["The US left the WHO.", "iPhones are dear.", "NASA."])
def test_capitals_that_mean_something_stay(text):
    [ids] = ids_of(text)
    assert pipeline().source.decode(ids) == text


def test_a_chinese_question_gets_its_mark():
    assert ids_of("你是学生吗", "zh", "en") == ids_of("你是学生吗？", "zh", "en")
