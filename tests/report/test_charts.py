from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.report.charts import Series, line_chart

SVG = "{http://www.w3.org/2000/svg}"


def test_a_point_lies_at_the_ticks_of_its_values():
    series = Series("a", 0, [(0, 10), (1, 30)])
    chart = ElementTree.fromstring(line_chart([series], "x", "y", [["short"], ["long"]]))
    ticks = {text.text: text.attrib for text in chart.iter(f"{SVG}text")}
    places = [(dot.get("cx"), dot.get("cy")) for dot in chart.iter(f"{SVG}circle")]
    assert places == [(ticks[x]["x"], ticks[y]["y"]) for x, y in (("short", "10"), ("long", "30"))]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.text() | st.just("</text><script>\x00\udc80\uffff&" + "长" * 99),
    st.lists(st.tuples(st.integers(0, 10**7), st.floats(0, 100)), min_size=1, max_size=5),
)
def test_any_name_and_points_make_well_formed_svg_with_the_points_inside(name, points):
    chart = ElementTree.fromstring(line_chart([Series(name, 9, points)] * 2, "x", "y").encode())
    *_, width, height = map(float, chart.get("viewBox").split())
    dots = list(chart.iter(f"{SVG}circle"))
    assert len(dots) == 2 * len(points)
    assert all(0 < float(d.get("cx")) < width and 0 < float(d.get("cy")) < height for d in dots)


@pytest.mark.parametrize(("top", "last_tick"), [(100.00000000000004, "100"), (0, "1"), (7, "8")])
def test_the_axis_ends_at_a_round_number(top, last_tick):
    chart = ElementTree.fromstring(line_chart([Series("a", 0, [(1, top)])], "x", "y"))
    labels = [text.text for text in chart.iter(f"{SVG}text") if text.get("text-anchor") == "end"]
    assert labels[-1] == last_tick
