import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QApplication

from drawn import centre_of
from lexiscope.widgets.export import save_figure
from lexiscope.widgets.formula import Formula, typeset
from lexiscope.widgets.heat_map import HeatMap
from lexiscope.widgets.heat_map.grid import Grid, GridLayout
from lexiscope.widgets.rendering import figure_image
from lexiscope.widgets.theme import DARK, HIGH_CONTRAST, LIGHT, theme

GRID = Grid(np.array([[1, 0.5], [3, -np.inf], [2, 4]]), ["<s>", "=sum", "c"], ["x", "a long name"], "PMI")


@pytest.fixture
def heat_map(qtbot):
    widget = HeatMap("Table", editable=True)
    qtbot.addWidget(widget)
    widget.set_grid(GRID)
    widget.resize(400, 240)
    widget.show()
    widget.activateWindow()
    qtbot.waitUntil(widget.isActiveWindow)
    return widget


def click(ui, heat_map, row, column):
    ui.click(heat_map.viewport(), centre_of(heat_map, row, column))


def record(signal):
    seen = []
    signal.connect(lambda *arguments: seen.append(arguments))
    return seen


def test_cells_keep_their_numbers_when_the_rows_are_sorted(ui, heat_map):
    chosen, words = record(heat_map.cell_chosen), record(heat_map.word_clicked)
    click(ui, heat_map, -1, 0)
    assert [row[0] for row in heat_map.table()[1]] == ["=sum", "c", "<s>"]
    click(ui, heat_map, 1, 0)
    for key in ("Down", "Right", "Right"):
        ui.press(heat_map, key)
    click(ui, heat_map, 0, -1)
    assert (chosen, words) == ([(1, 0), (2, 0), (2, 1)], [("<s>",)])
    click(ui, heat_map, -1, 0)
    assert [row[0] for row in heat_map.table()[1]] == GRID.rows


def test_typing_edits_a_cell_and_escape_takes_it_back(ui, heat_map):
    edits = record(heat_map.cell_edited)
    click(ui, heat_map, 2, 1)
    for keys in (["1", "2", "Return"], ["7", "Esc"], ["F2", "Return"], ["Del"], ["5", "Up"]):
        for key in keys:
            ui.press(heat_map.focusWidget(), key)
    assert edits == [(2, 1, "12"), (2, 1, ""), (2, 1, "5")]
    ui.press(heat_map, "9")
    click(ui, heat_map, 0, 0)
    assert edits[3:] == [(1, 1, "9")]


def test_copying_gives_a_table_that_a_spreadsheet_will_not_run(ui, heat_map):
    ui.press(heat_map, "Ctrl+C")
    assert QApplication.clipboard().text().splitlines()[1:3] == ["<s>\t1\t0.5", "'=sum\t3\t'-inf"]


def test_a_figure_holds_the_cells_that_are_scrolled_out_of_sight(ui, heat_map, tmp_path):
    words = [f"<w{n}>" for n in range(40)]
    heat_map.set_grid(Grid(np.eye(40), words, words))
    heat_map.select(39, 39)
    assert heat_map.viewport().rect().contains(centre_of(heat_map, 39, 39))
    save_figure(heat_map, tmp_path / "all.svg")
    drawing = (tmp_path / "all.svg").read_text("utf-8")
    assert [drawing.count(f"&lt;w{n}&gt;") for n in (0, 39)] == [2, 2]


def test_a_grid_that_fits_has_no_scroll_bars(ui, heat_map):
    for size in ((130, 100), (400, 240)):
        heat_map.resize(*size)
        ui.pause()
    assert heat_map.viewport().size() == heat_map.size()


def luminance(colour):
    channels = np.array(QColor(colour).getRgbF()[:3])
    return np.where(channels > 0.04045, ((channels + 0.055) / 1.055) ** 2.4, channels / 12.92) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("colours", [LIGHT, DARK, HIGH_CONTRAST])
def test_numbers_have_wcag_contrast_on_the_deepest_shades(qapp, monkeypatch, colours):
    monkeypatch.setattr(theme, "colours", colours)
    layout = GridLayout(GRID, QFont(), QSize(400, 240), False, False)
    for strength in (-1, 1):
        dark, light = sorted(luminance(each) + 0.05 for each in (colours.text, layout.shade(strength)))
        assert light / dark >= 4.5


def test_a_formula_wraps_and_grows_with_the_font(qtbot):
    formula = Formula()
    qtbot.addWidget(formula)
    formula.set_equations([typeset(r"P = \frac{1}{2}")] * 3)
    one_line = formula.heightForWidth(1000)
    assert formula.heightForWidth(formula.sizeHint().width()) > 3 * one_line
    font = formula.font()
    font.setPointSizeF(2 * font.pointSizeF())
    formula.setFont(font)
    assert formula.heightForWidth(1000) == pytest.approx(2 * one_line, rel=0.1)
    formula.resize(80, 60)
    image = figure_image(formula, 1)
    assert min(image.pixelColor(x, y).lightness() for x in range(80) for y in range(60)) < 160
