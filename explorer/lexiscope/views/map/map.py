"""The map of a model's words."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, TypeAlias
from weakref import ref

from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut

from lexiscope.state.workspace import Json, Topic
from lexiscope.views.base import View
from lexiscope.views.map.overlay import COLOURS, Choices, Overlay, about_overlay, cluster_colours, overlay
from lexiscope.views.map.scope import Scope, ScopeControl, describe
from lexiscope.views.map.selection import SelectionPanel
from lexiscope.widgets.basics import Label, button, choice, fill, icon_button, plain_tip, row
from lexiscope.widgets.job_panel import NO_RESULT
from lexiscope.widgets.word_map import WordMap
from lexiscope.widgets.wording import short
from lexiscope_engine.analysis.maps.word_map import WordLayout, map_words
from lexiscope_engine.analysis.projection import LAYOUTS
from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.paragraphs.maps import about_layout, about_names
from lexiscope_engine.paragraphs.models import about_model
from lexiscope_engine.progress import Progress

_Request: TypeAlias = tuple[Scope, str]

_LAYOUT_HELP = (
    "t-SNE and UMAP keep neighbours together. PCA keeps the two widest directions, and little else."
)
_CAPTION_HELP = (
    "A flat picture cannot hold every distance. The figure is the share of each word’s nearest neighbours by "
    "cosine, among the words drawn, that are also its nearest here. Long distances mean little."
)


def _lay_out(model: Embedding, request: _Request, progress: Progress) -> WordLayout:
    scope, method = request
    return MEMO.get(model, request, lambda: map_words(model, scope.words(model), method, progress), progress)


class MapView(View):
    """Laying out is slow and is remembered. The overlay is quick, and is redone at every change."""

    follows = Topic.MODEL | Topic.WORD | Topic.COLLECTIONS
    defaults: ClassVar[Json] = {
        "scope": "top:2000",
        "words": "",
        "layout": "tsne",
        "colour": "cluster",
        "selected": [],
        "camera": None,
    }

    def build(self) -> None:
        self.scope = ScopeControl(self)
        self.control("Layout", "layout", choice(LAYOUTS), _LAYOUT_HELP)
        self._colour = self.control("Colour", "colour", choice(COLOURS))
        self.map = WordMap("Map of words", lasso=True)
        self.map.word_clicked.connect(self.workspace.choose_word)
        self.map.selected.connect(self._select)
        self.map.moved.connect(self._remember_camera)
        QShortcut(Qt.Key.Key_Escape, self.map, self._escape, context=Qt.ShortcutContext.WidgetShortcut)
        self._lasso = self.controls.add("", icon_button("lasso", "Lasso words (or drag with Shift held)"))
        self._lasso.setCheckable(True)
        self._lasso.toggled.connect(self.map.set_lassoing)
        self.controls.add("", icon_button("fit-to-screen-outline", "Show the whole map", self.map.show_all))
        self._clear = self.controls.add(
            "", button("Clear the word", self._clear_word, "link"), "Or press Esc."
        )
        self.selection = SelectionPanel(self)
        self.caption = Label(role="muted", wrap=True)
        self.caption.setToolTip(plain_tip(_CAPTION_HELP))
        self.body.addLayout(row(self.map, self.selection, stretch=self.map), 1)
        self.body.addWidget(self.caption)

        self.drawn: WordLayout | None = None
        self._asked: tuple[ref[Embedding], _Request] | None = None
        self._camera: Json | None = None
        self._word = ""

    @property
    def busy(self) -> bool:
        return super().busy or self.map.moving or self._overlaying

    def refresh(self) -> None:
        colours = COLOURS | {f"axis:{name}": short(name, 14) for name in self.workspace.axes}
        fill(self._colour, colours, self.settings["colour"])
        self._clear.setEnabled(bool(self.workspace.word))
        model, request = self.model, (self.scope.refresh(), self.settings["layout"])
        asked, self._asked = self._asked, (ref(model), request)
        if (layout := MEMO.find(model, request)) is not None:
            self.panel.stop()
            self._draw(layout, finished=True)
        elif self.panel.busy and asked == self._asked:
            self._overlay()
        else:
            self.drawn = None
            self.run(partial(_lay_out, model, request), partial(self._draw, finished=True), self._draw)

    def methods(self) -> Callable[[Progress], str]:
        model, layout, choices = self.model, self.drawn, self._choices()
        if layout is None:
            raise LexiscopeError(NO_RESULT)
        how = about_layout(layout.projection, self.scope.refresh().about(layout.chosen))
        how = f"{how} {about_names(model, layout)}".rstrip()
        return lambda progress: f"{about_model(model)} {how} {about_overlay(model, layout, choices)}".rstrip()

    @property
    def _overlaying(self) -> bool:
        return any(job.key is self for job in self.jobs.active)

    def _draw(self, layout: WordLayout, finished: bool = False) -> None:
        if layout is not self.drawn:
            words, points = layout.chosen.words, layout.projection.points
            if self.drawn is None or self.drawn.chosen is not layout.chosen:
                colours = cluster_colours(layout) if self._colour.currentData() == "cluster" else None
                alike = self.map.picture.labels == words
                self.map.set_points(points, words, colours, hover=self._describe, animate=alike)
                self.map.fit()
                self._camera = None
            else:
                self.map.move_points(points)
            self.drawn = layout
            self.map.set_regions(layout.regions)
        # Snapshots may come faster than overlays, and must not cancel every one.
        if finished or not self._overlaying:
            self._overlay()

    def _overlay(self) -> None:
        if (layout := self.drawn) is None or (model := self._model_asked()) is None:
            return
        choices = self._choices()
        self.jobs.submit(
            lambda progress: overlay(model, layout, choices),
            lambda result: self._show_overlay(layout, result),
            failed=self._drop_overlay,
            key=self,
            owner=self,
        )

    def _choices(self) -> Choices:
        colour, lists = self._colour.currentData(), self.workspace.collection("word_lists")
        listed = bool(self._asked and self._asked[1][0].listed)
        return Choices(
            self.workspace.word, colour, lists, self.workspace.axes, self.settings["selected"], listed
        )

    def _show_overlay(self, layout: WordLayout, result: Overlay) -> None:
        if self.drawn is None or self.drawn.chosen is not layout.chosen:
            return
        self.selection.set_words(result.selected)
        self.caption.setText(result.caption)
        self.map.set_colours(result.colours)
        self.map.set_marks(result.marks)
        self.map.set_lines(result.lines)
        self.map.set_selection([layout.chosen.index[word] for word in result.selected] or None)
        if (camera := self.settings["camera"]) != self._camera:
            self._camera = camera
            self.map.set_camera(camera["at"] if camera and camera["of"] == self._signature() else None)
        elif self._word != self.workspace.word and result.marks:
            self.map.bring_into_view(result.marks[0].at)
        self._word = self.workspace.word

    def _drop_overlay(self, error: LexiscopeError) -> None:
        """The lines on show belong to an earlier word, and would pass for this one's."""
        self.map.set_marks([])
        self.map.set_lines([])
        self.caption.setText(str(error))

    def _model_asked(self) -> Embedding | None:
        return self._asked[0]() if self._asked else None

    def _describe(self, point: int) -> str:
        model, word = self._model_asked(), self.map.picture.labels[point]
        return describe(model, word) if model and self.drawn else word

    def _signature(self) -> list[object]:
        """Tell one picture from another, since a zoom means nothing on a different one."""
        model, words = self._model_asked(), self.map.picture.labels
        return [model and model.name, self.settings["layout"], len(words), *words[:2]]

    def _remember_camera(self) -> None:
        self._camera = {"at": self.map.camera, "of": self._signature()} if self.map.camera else None
        self.configure(camera=self._camera)

    def _escape(self) -> None:
        """Drop the selection or, if there is none, the chosen word."""
        if self.settings["selected"] or self._lasso.isChecked():
            self._select(None)
        else:
            self._clear_word()

    def _clear_word(self) -> None:
        self.workspace.choose_word("")

    def _select(self, points: Ints | None) -> None:
        self._lasso.setChecked(False)
        self.configure(
            selected=[] if points is None else [self.map.picture.labels[point] for point in points]
        )
