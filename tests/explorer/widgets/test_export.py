import re
from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtGui import QColor, QImage

from lexiscope.widgets.export import save_figure
from lexiscope.widgets.plate import Design, plate
from lexiscope.widgets.plot import Plot
from lexiscope.widgets.print_styles import told_apart
from lexiscope.widgets.rendering import figure_image
from lexiscope.widgets.theme import CATEGORIES, DARK, LIGHT, Paper, category, theme


def texts(path):
    return [each.text.strip() for each in ElementTree.parse(path).iter() if each.tag.endswith("}text")]


def test_the_dialog_saves_what_it_previews_at_the_size_asked_for_and_remembers_it(explored, tmp_path):
    ui = explored
    ui.open("analogy")
    ui.click("Export")
    dialog = ui.dialog
    ui.click("One column")
    ui.type(ui.find("Height", dialog), "6", enter=False)
    ui.type(ui.find("Title", dialog), "Arrows <b>", enter=False)
    ui.click("Greyscale")
    ui.until(lambda: not dialog.drawing)
    assert dialog.note.text().startswith("8.5 × 6.0 cm")
    previewed = dialog.preview.image
    ui.answering(lambda: ui.click("Save…"), tmp_path / "arrows.png")
    saved = QImage(str(tmp_path / "arrows.png"))
    assert saved.width() / saved.dotsPerMeterX() == pytest.approx(0.085, abs=3e-4)
    assert saved.height() / saved.dotsPerMeterY() == pytest.approx(0.06, abs=3e-4)
    assert saved.allGray()
    assert previewed.allGray()

    ui.click("Export")
    assert (ui.dialog.design.width, ui.dialog.design.grey, ui.dialog.design.title) == (8.5, True, "")
    ui.pick(ui.find("What", ui.dialog), "Answers")
    ui.until(lambda: not ui.dialog.drawing)
    assert ui.dialog.cells.item(0, 1).text() == ui.view.answers.rows[0][1]


@pytest.mark.parametrize("width", [8.5, 17])
def test_a_map_has_type_of_one_size_at_any_width_and_its_whole_legend(explored, tmp_path, width):
    view, path = explored.settle(), tmp_path / "map.svg"
    with plate(view.map, Design(width, title="A <map>", grey=True)) as printed:
        save_figure(printed, path)
    drawing = ElementTree.parse(path).getroot()
    assert float(drawing.get("width").removesuffix("mm")) == pytest.approx(10 * width, abs=0.3)
    points_a_unit = width / 2.54 * 72 / float(drawing.get("viewBox").split()[2])
    sizes = [float(each.get("font-size")) for each in drawing.iter() if each.tag.endswith("}text")]
    assert 7 < min(sizes) * points_a_unit < max(sizes) * points_a_unit < 9.5
    assert {"A <map>", *view.drawn.cluster_names} <= set(texts(path))
    assert all(
        QColor(each).saturation() == 0 for each in re.findall(r"#[0-9a-f]{6}", path.read_text("utf-8"))
    )
    with plate(view.map, Design(width, legend=False)) as printed:
        save_figure(printed, path)
    assert not set(view.drawn.cluster_names) & set(texts(path))


def test_a_zoomed_map_is_as_it_was_after_an_export_on_white(explored):
    figure = explored.settle().map
    figure.zoom(3)
    theme.apply(DARK)
    try:
        before = explored.settle().map.size(), figure.font(), figure.camera
        with plate(figure, Design(8.5)) as printed:
            image = figure_image(printed, 1)
        explored.settle()
    finally:
        theme.apply(LIGHT)
    assert np.median(np.frombuffer(image.constBits(), np.uint8)) == 255
    assert (figure.size(), figure.font()) == before[:2]
    assert figure.camera == pytest.approx(before[2])


def test_series_differ_in_more_than_colour_on_paper_only(qtbot):
    plot = Plot("Lines")
    qtbot.addWidget(plot)
    lines = [plot.plot([0, 1, 2], [n, 1, 0], pen=pg.mkPen(category(n))) for n in range(3)]
    dots = [pg.ScatterPlotItem([n], [n], brush=category(n)) for n in range(3)]
    with theme.on_paper(Paper(grey=True)), told_apart(lines + dots):
        assert len({tuple(line.opts["pen"].dashPattern()) for line in lines}) == 3
        assert len({each.opts["symbol"] for each in dots}) == 3
        assert min(np.diff(sorted(line.opts["pen"].color().lightness() for line in lines))) > 50
    assert [line.opts["pen"].color().name() for line in lines] == list(CATEGORIES[:3])
    assert {each.opts["symbol"] for each in dots} == {"o"}


def test_series_with_shapes_of_their_own_keep_them(qapp):
    dots = [
        pg.ScatterPlotItem([0], [0], brush=category(n), symbol=shape) for n, shape in ((5, "o"), (0, "s"))
    ]
    with told_apart(dots):
        assert [each.opts["symbol"] for each in dots] == ["o", "s"]


def test_a_table_too_wide_for_its_type_says_so(explored, small_svd):
    ui = explored
    ui.workspace.show("list", words=" ".join(small_svd.vocabulary.words[100:140]))
    ui.settle()
    ui.click("Export")
    ui.click("One column")
    ui.until(lambda: not ui.dialog.drawing)
    assert "the type comes to" in ui.dialog.warning.text()


def test_a_small_table_leaves_no_blank_beside_it(ui):
    ui.workspace.show("worksheet")
    ui.settle()
    with plate(ui.find("Results"), Design(width=30)) as printed:
        assert 5 < printed.centimetres.width() < 20
