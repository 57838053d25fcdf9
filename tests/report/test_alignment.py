from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.report.alignment import alignment_svg
from nmt.translator import Alignment

ALIGNMENT = Alignment([" I", " <b>&", "饕餮"], ["我", "</s>"], [[0.9, 0.1, 0.0], [0.0, 0.0, 1.0]])


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_labels_are_text_and_cells_are_in_their_places():
    svg = alignment_svg(ALIGNMENT)
    assert texts(svg) == ["I", "<b>&", "饕餮", "我", "</s>"]
    cells = ElementTree.fromstring(svg).findall(".//{*}rect[@fill-opacity]")
    size = int(cells[0].get("width"))
    assert [
        (int(cell.get("y")) / size, int(cell.get("x")) / size, float(cell.get("fill-opacity")))
        for cell in cells
    ] == [(0, 0, 0.9), (0, 1, 0.1), (1, 2, 1.0)]


def test_sentences_go_one_under_another():
    one, two = (ElementTree.fromstring(alignment_svg(*[ALIGNMENT] * n)) for n in (1, 2))
    assert int(two.get("height")) == 2 * int(one.get("height"))
    assert two.findall("{*}g")[1].get("transform") == f"translate(0 {one.get('height')})"


@settings(derandomize=True, max_examples=60)
@given(st.text(st.characters() | st.sampled_from("<>&\"'\0\x1b\ud800\uffff"), max_size=60))
def test_any_label_gives_a_well_formed_picture_of_bounded_size(text):
    svg = alignment_svg(Alignment([text], [text], [[1.0]])).encode()
    assert len(texts(svg)) == 2
    assert int(ElementTree.fromstring(svg).get("width")) < 600
