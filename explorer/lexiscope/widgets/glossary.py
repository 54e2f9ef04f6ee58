"""Terms that explain themselves. Their entries are read from the manual's glossary, and stand only there."""

import html
import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QAbstractButton, QComboBox, QHeaderView, QLabel, QTabBar, QWidget

from lexiscope.widgets.theme import theme
from lexiscope_resources import MANUAL


class Entry(NamedTuple):
    title: str
    text: str


@cache
def entries() -> dict[str, Entry]:
    """Return the entries by term, in lower case. A heading may list several terms, with commas."""
    found = re.findall(r"^## (.+)\n\n((?:.+\n)+)", (MANUAL / "glossary.md").read_text("utf-8"), re.MULTILINE)
    return {
        term.lower(): Entry(title, " ".join(text.split()))
        for title, text in found
        for term in title.split(", ")
    }


@cache
def _pattern() -> re.Pattern[str]:
    terms = "|".join(map(re.escape, sorted(entries(), key=len, reverse=True)))
    # What stands in quotation marks is a word of the corpus: the “witness” of a trial is not ours.
    return re.compile(rf"“[^“”]*”|(?<![\w/-])((?ai:{terms}))(?:e?s)?(?![\w-])")


def terms(text: str) -> dict[Entry, re.Match[str]]:
    """Return each entry that a text names, with its first mention."""
    found: dict[Entry, re.Match[str]] = {}
    for match in _pattern().finditer(text):
        if match[1]:
            found.setdefault(entries()[match[1].lower()], match)
    return found


def explained(text: str, help: str = "") -> str:
    """Return some help and then the entries of the terms in a text, for a tooltip."""
    return "\n\n".join([help, *(f"{entry.title}: {entry.text}" for entry in terms(text))]).strip()


def linked(text: str, colour: QColor) -> str | None:
    """Return plain text as HTML in which its terms are links, or None if it has no term."""
    parts, done = [], 0
    style = f"color:{colour.name()}; text-underline-style:dotted"
    for match in terms(text).values():
        link = f'<a href="{match[1].lower()}" style="{style}">{match[0]}</a>'
        parts += [html.escape(text[done : match.start()]), link]
        done = match.end()
    if not parts:
        return None
    return f"<span style='white-space:pre-wrap'>{''.join(parts)}{html.escape(text[done:])}</span>"


def explain_page(window: QWidget) -> None:
    """Show the entries of all the terms on show, which the keyboard could not otherwise reach."""
    shown = (text for each in window.findChildren(QWidget) if each.isVisible() for text in _wording(each))
    EntryCard(sorted(terms("\n".join(shown)), key=lambda entry: entry.title.lower()), window)


def _wording(widget: QWidget) -> Iterator[str]:
    yield widget.accessibleDescription()
    yield from getattr(widget, "axis_titles", ())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QComboBox):
        yield widget.currentText()
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, TermHeader):
        yield from map(widget.title, range(widget.count()))


class EntryCard(QLabel):
    """Shows entries below a point of the screen, or else over `parent`, until the next click or key."""

    def __init__(self, shown: Collection[Entry], parent: QWidget, at: QPoint | None = None) -> None:
        text = "".join(
            f"<p style='margin:4px 0'><b>{html.escape(title)}.</b> {html.escape(text)}</p>"
            for title, text in shown
        )
        super().__init__(text or "No term of the glossary is on show.", parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName("Glossary entry")
        self.setWordWrap(True)
        self.setFont(parent.font())
        colours, line = theme.colours, parent.fontMetrics().height()
        self.setStyleSheet(
            f"color: {colours.text}; background: {colours.panel}; border: 1px solid {colours.outline};"
            f"padding: {line // 2}px"
        )
        self.ensurePolished()
        width = (22 if at else 56) * line
        self.resize(width, self.heightForWidth(width))
        room = parent.screen().availableGeometry()
        at = at or parent.mapToGlobal(parent.rect().center() - self.rect().center())
        below = at.y() + line + self.height() <= room.bottom()
        left = max(room.left(), min(at.x() - line, room.right() - self.width()))
        self.move(left, at.y() + line if below else max(at.y() - line - self.height(), room.top()))
        self.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.close()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.close()


class TermHeader(QHeaderView):
    """Underlines the titles that name a term. A click sorts, so it is their tooltips that hold the entry."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)

    def title(self, section: int) -> str:
        return self.model().headerData(section, self.orientation()) or ""

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        painter.save()
        super().paintSection(painter, rect, section)
        painter.restore()
        if not theme.paper and terms(title := self.title(section)):
            alignment = self.model().headerData(
                section, self.orientation(), Qt.ItemDataRole.TextAlignmentRole
            )
            room = rect.adjusted(6, 0, -6, 0)  # The padding of a section, in the style sheet.
            text = self.fontMetrics().boundingRect(room, alignment, title) & room
            painter.setPen(QPen(QColor(theme.colours.muted), 1, Qt.PenStyle.DotLine))
            painter.drawLine(text.bottomLeft(), text.bottomRight())
