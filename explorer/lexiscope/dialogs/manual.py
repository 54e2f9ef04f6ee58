"""The manual, read from the copy that ships with the app."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QPainter, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Workspace
from lexiscope.widgets.basics import row
from lexiscope.widgets.choosers import side_list
from lexiscope.widgets.theme import theme
from lexiscope_resources import MANUAL

_PICTURE_WIDTH = 720


def _heading_with_anchor(match: re.Match[str]) -> str:
    anchor = re.sub(r"[^\w\- ]", "", re.sub("<.*?>", "", match[2])).lower().replace(" ", "-")
    return f'{match[1]}<a name="{anchor}"></a>{match[2]}{match[3]}'


def page_html(file: Path) -> str:
    """Return a page as HTML, with the anchors that GitHub gives its headings."""
    html = MarkdownIt("commonmark").enable("table").render(file.read_text("utf-8"))
    return re.sub(r"(<h\d>)(.*?)(</h\d>)", _heading_with_anchor, html)


def show_manual(workspace: Workspace, jobs: Jobs, parent: QWidget) -> None:
    """Open the manual beside the window, so that both can be used."""
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.raise_()


class Manual(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Lexiscope manual")
        index = (MANUAL / "README.md").read_text("utf-8")
        listed = re.findall(r"^## (.+)|^- \[(.+?)\]\((.+?\.md)\)", index, re.MULTILINE)
        self._files = [file for _, _, file in listed]
        self.contents = side_list("Contents", (title or part.upper() for part, title, _ in listed))
        for place, file in enumerate(self._files):
            if not file:
                self.contents.item(place).setFlags(Qt.ItemFlag.NoItemFlags)
        self.page = QTextBrowser(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(lambda index: self._show(MANUAL / self._files[index]))
        self.setLayout(row(self.contents, self.page, margin=14, gap=16))
        self.resize(self.contents.width() + _PICTURE_WIDTH + 80, 660)
        self.contents.setCurrentRow(1)

    def _follow(self, link: QUrl) -> None:
        if link.scheme():
            QDesktopServices.openUrl(link)
            return
        if link.path() in self._files:
            self.contents.setCurrentRow(self._files.index(link.path()))
        self.page.scrollToAnchor(link.fragment())

    def _show(self, file: Path) -> None:
        colours, document, html = theme.colours, self.page.document(), page_html(file)
        document.setDefaultStyleSheet(
            f"table {{ border-collapse: collapse }} th {{ text-align: left; background: {colours.panel} }}"
            f"td, th {{ border: 1px solid {colours.border}; padding: 4px 8px }} h2 {{ margin-top: 22px }}"
            f"pre {{ background: {colours.panel}; white-space: pre-wrap }} p, li {{ line-height: 115% }}"
        )
        self.page.clear()
        for source in re.findall(r'<img src="(.+?)"', html):
            # Scaled here, because the browser's own scaling is rough.
            ratio, picture = self.devicePixelRatioF(), QImage(str(MANUAL / source))
            picture = picture.scaledToWidth(
                round(min(picture.width(), _PICTURE_WIDTH) * ratio),
                Qt.TransformationMode.SmoothTransformation,
            )
            with QPainter(picture) as painter:  # A white picture would run into the page.
                painter.setPen(colours.outline)
                painter.drawRect(picture.rect().adjusted(0, 0, -1, -1))
            picture.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(source), picture)
        self.page.setHtml(html.replace("<p><img", "<p style='line-height:100%'><img"))
