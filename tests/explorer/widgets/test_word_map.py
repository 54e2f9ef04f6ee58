from functools import partial
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from drawn import pixel_of
from lexiscope.widgets.export import save_figure
from lexiscope.widgets.word_map import Groups, Line, Mark, Ramp, WordMap

LEFT, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


@pytest.fixture
def plot(qtbot):
    plot = WordMap("Test", lasso=True)
    qtbot.addWidget(plot)
    plot.resize(640, 480)
    plot.show()
    qtbot.waitExposed(plot)
    return plot


def cloud(size):
    labels = [f"{'w' * (n % 9)}{n}" for n in range(size)]
    return np.random.default_rng(0).normal(size=(size, 2)), labels


def placed(plot):
    plot.grab()
    return {label.text: QRectF(*label.box) for label in plot.picture.placed}


def drag(plot, *path, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mousePress(plot.viewport(), LEFT, modifier, path[0])
    for place in path[1:]:
        QTest.qWait(12)  # pyqtgraph drops moves that come faster than 100 a second.
        QTest.mouseMove(plot.viewport(), place)
    QTest.mouseRelease(plot.viewport(), LEFT, modifier, path[-1])


@pytest.mark.parametrize("points", [9, 22])
@pytest.mark.parametrize("size", [60, 20_000])
def test_labels_never_overlap_or_leave_the_picture_at_any_zoom_or_font_size(plot, size, points):
    font = plot.font()
    font.setPointSize(points)
    plot.setFont(font)
    plot.set_points(*cloud(size), Groups(np.arange(size) % 2, ["Even", "Odd"]))
    plot.set_marks([Mark((0.001 * n, 0), f"mark {n}") for n in range(6)])
    for _ in range(4):
        boxes = placed(plot)
        assert {f"mark {n}" for n in range(6)} <= set(boxes)
        assert all(plot.picture.boundingRect().contains(box) for box in boxes.values())
        assert not any(
            a.intersects(b) for a, b in combinations([*boxes.values(), plot.picture.legend().box], 2)
        )
        plot.zoom(3, QPointF())


def test_earlier_points_win_and_zooming_in_reveals_more(plot):
    points, labels = cloud(5000)
    plot.set_points(points, labels)
    before, anchor = placed(plot), pixel_of(plot, 0)
    assert labels[0] in before
    turn = QPointF(anchor), QPointF(), QPoint(), QPoint(0, 960), Qt.MouseButton.NoButton, SHIFT
    QApplication.sendEvent(plot.viewport(), QWheelEvent(*turn, Qt.ScrollPhase.NoScrollPhase, False))
    assert len(set(placed(plot)) - set(before)) > 20
    assert (pixel_of(plot, 0) - anchor).manhattanLength() < 12
    QTest.keyClick(plot, Qt.Key.Key_Home)
    assert set(placed(plot)) == set(before)


def test_dragging_pans_without_clicking_and_labels_stay_put(plot, qtbot):
    plot.set_points(*cloud(3000))
    before, start = set(placed(plot)), pixel_of(plot, 0)
    with qtbot.assertNotEmitted(plot.point_clicked):
        drag(plot, start, start + QPoint(8, 0), start + QPoint(16, 0))
    assert pixel_of(plot, 0).x() > start.x() + 5
    assert len(before & set(placed(plot))) > 0.9 * len(before)


def test_dots_labels_and_marks_can_be_clicked_and_hover_text_stays_text(plot, qtbot):
    plot.set_points(CORNERS, ["<s>", "b", "", "d"], hover=lambda point: f"<b>{point}")
    plot.set_marks([Mark((0.5, 0.5), "middle", word="centre")])
    words, points = [], []
    plot.word_clicked.connect(words.append)
    plot.point_clicked.connect(points.append)
    on_label = plot.mapFromScene(plot.picture.mapToScene(placed(plot)["b"].center()))
    for place in (pixel_of(plot, 0), on_label, pixel_of(plot, 2), pixel_of(plot, (0.5, 0.5)), QPoint(2, 2)):
        QTest.mouseClick(plot.viewport(), LEFT, pos=place)
    assert (words, points) == (["<s>", "b", "centre"], [0, 1, 2])
    QTest.mouseMove(plot.viewport(), pixel_of(plot, 3))
    qtbot.waitUntil(lambda: "&lt;b&gt;3" in QToolTip.text())  # The system tells of the move in its own time.


def test_the_lasso_and_the_legend_select_points(plot):
    plot.set_points(CORNERS, colours=Groups([0, 1, 1, 0], ["Left", "Right"]))
    selections = []
    plot.selected.connect(lambda points: selections.append(points.tolist()))
    drag(plot, *map(partial(pixel_of, plot), [(-0.03, -0.03), (1.1, -0.03), (0.1, 0.8)]), modifier=SHIFT)
    last_row = plot.picture.legend().box.bottomLeft() + QPointF(20, -10)
    QTest.mouseClick(plot.viewport(), LEFT, pos=plot.mapFromScene(plot.picture.mapToScene(last_row)))
    assert selections == [[0, 1], [1, 2]]


def test_points_glide_to_new_places(plot, qtbot):
    plot.set_points(CORNERS)
    plot.move_points(CORNERS[::-1])
    assert plot.moving
    assert plot.picture.positions == pytest.approx(CORNERS)
    qtbot.waitUntil(lambda: not plot.moving)
    assert plot.picture.positions == pytest.approx(CORNERS[::-1])


def test_a_crowd_is_drawn_where_its_points_are_and_exports_as_shapes(plot, tmp_path):
    points = np.vstack([cloud(3000)[0], [(9, 9)]])
    plot.set_points(points, ["a & <b>"], Groups([0] * 3000 + [1], colours=["#0000ff", "#ff0000"]))
    plot.set_lines([Line([0, 1], arrow=True)])
    image, lone = plot.viewport().grab().toImage(), pixel_of(plot, 3000)
    around = [QColor(image.pixel(lone + QPoint(x, y))) for x in (-1, 0) for y in (-1, 0)]
    assert max(colour.red() - colour.blue() for colour in around) > 100
    save_figure(plot, tmp_path / "map.svg")
    tags = [(each.tag.split("}")[1], each.text) for each in ElementTree.parse(tmp_path / "map.svg").iter()]
    assert ("text", "a & <b>") in tags
    assert len(tags) > 3000
    assert "image" not in dict(tags)


@pytest.mark.parametrize("points", [[], [(1, 1)], [(0, 0), (0, 0)], [(0, 0), (0, 5)], [(np.nan, 0), (1, 1)]])
@pytest.mark.parametrize("titles", [("", ""), ("x", "y")])
def test_degenerate_pictures_still_show_every_label(plot, points, titles):
    plot.set_axis_titles(*titles)
    plot.set_points(np.array(points), "ab"[: len(points)], Ramp(np.ones(len(points)), "Flat", "1", "1"))
    assert len(placed(plot)) == len(points)
