from xml.etree import ElementTree

import pytest

from wifaq.reporting.charts import Bar, Series, bar_chart, line_chart
from wifaq.reporting.heat_map import heat_map

NAME = '"<style>&'


def elements(figure, tag):
    return ElementTree.fromstring(figure.svg).findall(f".//{{*}}{tag}")


@pytest.mark.parametrize(
    "figure",
    [
        heat_map("f", NAME, [[0]], [NAME], ["\0"], row_title=NAME, column_title=NAME),
        heat_map("f", NAME, [[1]], [NAME], [NAME], row_title="", column_title="", link=lambda row, column: NAME),
        heat_map("f", NAME, [], [], [], row_title="", column_title=""),
        bar_chart("f", NAME, [Bar(NAME, None), Bar("\x1b", float("nan"))], format="count"),
        bar_chart("f", NAME, []),
        line_chart("f", NAME, [NAME], [Series(NAME, [float("nan")])]),
        line_chart("f", NAME, [], []),
    ],
)
def test_any_figure_is_titled_well_formed_and_free_of_styles(figure):
    root = ElementTree.fromstring(figure.svg)
    assert (root[0].text, root.get("fill")) == (NAME, "currentColor")
    assert not [node for node in root.iter() if node.tag.endswith("style") or "style" in node.attrib]
    assert "nan" not in figure.svg


def test_a_heat_map_has_totals_and_arabic_runs_right_to_left():
    figure = heat_map("f", "", [[1, 2], [30, 1000]], ["جيد!", "b"], ["c", "d"], row_title="A", column_title="B")
    texts = {node.text: node for node in elements(figure, "text")}
    assert {"3", "1,030", "31", "1,002", "1,033"} <= set(texts)
    assert (texts["جيد!"].get("direction"), texts["جيد!"].get("text-anchor")) == ("rtl", "start")
    assert (texts["b"].get("direction"), texts["b"].get("text-anchor")) == (None, "end")


def test_bars_are_in_proportion_on_either_side_of_zero():
    figure = bar_chart("f", "", [Bar("a", 0.8, (0.7, 0.9)), Bar("b", -0.2)])
    (up_x, up), (down_x, down) = ((float(r.get("x")), float(r.get("width"))) for r in elements(figure, "rect"))
    assert (up, up_x) == pytest.approx((4 * down, down_x + down), abs=0.05)
    assert len(elements(figure, "path")) == 1


def test_a_line_breaks_at_an_undefined_value():
    figure = line_chart("f", "", list("12345"), [Series("kappa", [0.1, 0.2, None, 0.4, 0.5])])
    _legend, *runs = elements(figure, "path")[0].get("d").split("M")[1:]
    assert [len(run.split()) for run in runs] == [2, 2]
