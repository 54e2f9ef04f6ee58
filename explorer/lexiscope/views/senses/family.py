"""One sense of a word among its relations in WordNet."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.painting import fill_rounded, paint_line, write_at
from lexiscope.widgets.theme import category, theme, tint
from lexiscope_engine.analysis.words.wordnet import Sense, lemmas, sense_count
from lexiscope_engine.formats.vectors.english import english

_ABOVE, _ACROSS, _BESIDE = 3, 3, 3
_SIDES = (
    ("part", "part of", category(4)),
    ("opposite", "opposite", category(3)),
    ("synonym", "synonym", category(0)),
)


class Family(Drawing):
    """Broader terms stand above the word and narrower ones below, with its parts and opposites beside it."""

    def __init__(self) -> None:
        super().__init__("Relations")
        self._sense: Sense | None = None
        self.boxes: list[tuple[QRectF, str]] = []

    def show_sense(self, sense: Sense, definition: str) -> None:
        self._sense, self._definition = sense, definition
        self._related = {relation: _telling(words) for relation, words in sense.related.items()}
        self.setAccessibleDescription(" → ".join([sense.lemma.word, *sense.ancestors]))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 100)

    def draw(self, painter: QPainter) -> None:
        if (sense := self._sense) is None:
            return
        colours, metrics, related, self.boxes = theme.colours, self.fontMetrics(), self._related, []
        em, width = metrics.height(), self.width()
        above = sense.ancestors[: min(_ABOVE, max(int(self.height() / em / 2.6) - 3, 1))]
        below = [word for word in related.get("narrower", related.get("similar", [])) if word not in above]
        floor = self.height() - 2.2 * em
        step = min((floor - 1.6 * em) / (len(above) + 1.3), 4.5 * em)
        centre = QPointF(width / 2, (floor + step * (len(above) - 1.3 * bool(below))) / 2)
        links: list[tuple[QPointF, QPointF, str, str]] = []
        nodes = [(centre, sense.lemma.word, colours.accent)]

        for level, word in enumerate(above, 1):
            nodes.append((centre - QPointF(0, level * step), word, category(2)))
            links.append((nodes[-2][0], nodes[-1][0], category(2), "is a"))
        for place, word in enumerate(shown := below[:_ACROSS]):
            at = QPointF(width * (place + 0.5) / len(shown), centre.y() + 1.3 * step)
            nodes.append((at, word, category(2)))
            links.append(
                (at, centre, category(2), ("is a" if "narrower" in related else "like") * (place == 0))
            )
        sides = [side for side in _SIDES if side[0] in related][:2]
        for x, (relation, caption, colour) in zip((0.86, 0.14), sides, strict=False):
            for place, word in enumerate(related.get(relation, [])[: _BESIDE if above else 1]):
                nodes.append(
                    (at := QPointF(x * width, centre.y() - place * min(0.6 * step, 2 * em)), word, colour)
                )
                links.append((at, centre, colour, caption * (place == 0)))

        texts = [
            metrics.elidedText(word.replace("_", " "), Qt.TextElideMode.ElideRight, width // 4)
            for _, word, _ in nodes
        ]
        boxes = {}
        for (at, word, _), text in zip(nodes, texts, strict=True):
            box = boxes[at.toTuple()] = QRectF(0, 0, metrics.horizontalAdvance(text) + 0.8 * em, 1.3 * em)
            box.moveCenter(at)
            self.boxes.append((box, word))
        for start, end, colour, caption in links:
            ends = [_edge(boxes[start.toTuple()], end), _edge(boxes[end.toTuple()], start)]
            paint_line(painter, ends, QPen(QColor(colour), em / 12), 0.45 * em, 0)
            level = start.y() == end.y()
            side = QPointF(0, 0.6 * em) if level else QPointF(-1.3 * em, -0.3 * em * (start.x() != end.x()))
            write_at(painter, (ends[0] + ends[1]) / 2 + side, caption, colours.muted)
        for (at, _, colour), text in zip(nodes, texts, strict=True):
            fill_rounded(
                painter, boxes[at.toTuple()], colour if at is centre else tint(colour, 0.16), 0.3 * em
            )
            write_at(painter, at, text, colours.on_accent if at is centre else colours.text)
        painter.setPen(colours.muted)
        said = metrics.elidedText(
            f"{sense.lemma.word}: {self._definition}", Qt.TextElideMode.ElideRight, round(1.7 * width)
        )
        painter.drawText(
            QRectF(0, floor, width, 2.2 * em), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, said
        )

    def word_at(self, point: QPointF) -> str:
        return next((word for box, word in self.boxes[1:] if box.contains(point)), "")


def _telling(words: list[str]) -> list[str]:
    """Put first the everyday words that have few other senses, and so are understood on their own."""
    everyday = [word for word in words if word in english().vocabulary][:12]
    return sorted(everyday, key=lambda word: sense_count(lemmas(word))) + [
        word for word in words if word not in everyday
    ]


def _edge(box: QRectF, towards: QPointF) -> QPointF:
    """Return where a line from the middle of a box leaves it."""
    way = towards - box.center()
    return box.center() + way / max(
        abs(way.x()) / (box.width() / 2 + 3), abs(way.y()) / (box.height() / 2 + 3), 1
    )
