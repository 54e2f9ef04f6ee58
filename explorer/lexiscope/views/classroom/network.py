"""word2vec drawn as a network, at one step of its training."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from lexiscope.views.classroom.charts import sign_and_colour
from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.painting import write_at
from lexiscope.widgets.theme import theme, tint
from lexiscope.widgets.wording import signed
from lexiscope_engine.teaching.recording import Guess, Recording

Align = Qt.AlignmentFlag


class Network(Drawing):
    """A word goes in on the left and picks out its vector, which gives each word on the right a score."""

    def __init__(self) -> None:
        super().__init__("Network")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._step: tuple[Recording, int, Guess] | None = None

    def show_step(self, run: Recording, moment: int, guess: Guess) -> None:
        self._step = run, moment, guess
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(24, 12) * self.fontMetrics().height()

    def draw(self, painter: QPainter) -> None:
        if self._step is None:
            return
        run, moment, guess = self._step
        colours, metrics, words = theme.colours, self.fontMetrics(), run.words
        em, hidden = metrics.height(), run.hidden(moment, guess).tolist()
        chances = dict(zip(*run.probabilities(moment, guess), strict=True))
        label = min(max(map(metrics.horizontalAdvance, words)), 6 * em) + 0.3 * em
        top, line = 2.6 * em, (self.height() - 2.6 * em) / len(words)
        radius, bar = min(0.42 * line, 0.6 * em), max(0.17 * self.width(), 2 * em)
        left, right = label + 1.2 * radius, self.width() - label - bar - 2.2 * em
        inputs, outputs = (
            [QPointF(x, top + (n + 0.5) * line) for n in range(len(words))] for x in (left, right)
        )
        middle = [
            QPointF((left + right) / 2, (top + self.height()) / 2 + side * 1.6 * em) for side in (-1, 1)
        ]

        def write(text: str, x: float, y: float, colour: str, align: Align = Align.AlignHCenter) -> None:
            write_at(painter, QPointF(x, y), text, colour, align)

        def join(end: QPointF, colour: str, width: float) -> None:
            painter.setPen(QPen(QColor(colour), width))
            for unit in middle:
                painter.drawLine(end, unit)

        def node(at: QPointF, size: float, fill: str, edge: str) -> None:
            painter.setPen(QPen(QColor(edge), em / 14))
            painter.setBrush(QColor(fill))
            painter.drawEllipse(at, size, size)

        for end in inputs + outputs:
            join(end, colours.border, em / 20)
        for word in guess.source:
            join(inputs[word], colours.accent, em / 9)
        for word in chances:
            sign, colour = sign_and_colour(guess, word)
            join(outputs[word], colour, em / (9 if sign else 24))
        for at, value in zip(middle, hidden, strict=True):
            node(at, 1.2 * em, colours.selection, colours.accent)
            write(signed(f"{value:z.1f}"), at.x(), at.y(), colours.text)

        crowded = line < 0.9 * em
        for word, name in enumerate(
            metrics.elidedText(each, Qt.TextElideMode.ElideRight, round(label)) for each in words
        ):
            y, given = inputs[word].y(), word in guess.source
            node(inputs[word], radius, colours.accent if given else colours.background, colours.outline)
            if given or not crowded:
                write(
                    name, left - 1.5 * radius, y, colours.accent if given else colours.muted, Align.AlignRight
                )
            sign, colour = sign_and_colour(guess, word) if word in chances else ("", colours.outline)
            node(outputs[word], radius, colour if sign else colours.background, colours.outline)
            if sign or not crowded:
                write(
                    f"{name} {sign}",
                    right + 1.5 * radius,
                    y,
                    colours.text if sign else colours.muted,
                    Align.AlignLeft,
                )
            if word in chances:
                box = QRectF(self.width() - bar, y - radius, bar, 2 * radius)
                painter.fillRect(box, colours.panel)
                painter.fillRect(box.adjusted(0, 0, (chances[word] - 1) * bar, 0), tint(colour, 0.6))
                if not crowded:
                    write(f"{chances[word]:.2f}", box.right() - 0.2 * em, y, colours.text, Align.AlignRight)

        several, scores = len(guess.source) > 1, "softmax(u · v)" if guess.negatives is None else "σ(u · v)"
        for x, align, title, detail in (
            (0, Align.AlignLeft, "Input", "one-hot"),
            (middle[0].x(), Align.AlignHCenter, "Hidden", "mean v" if several else "v"),
            (self.width(), Align.AlignRight, "Output", scores),
        ):
            write(title, x, 0.6 * em, colours.text, align)
            write(detail, x, 1.6 * em, colours.muted, align)
