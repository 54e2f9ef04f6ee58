import re
from urllib.parse import urlsplit

from PySide6.QtCore import QUrl

from lexiscope.dialogs.manual import page_html
from lexiscope_resources import MANUAL

FOR_DEVELOPERS = {
    f"{name}.md"
    for name in ("accuracy", "architecture", "building", "built-in-lessons", "performance", "projects")
}
PAGES = [*MANUAL.glob("*.md"), *MANUAL.parent.glob("*.md")]


def targets(page):
    links = map(urlsplit, re.findall(r'(?:href|src)="(.+?)"', page_html(page)))
    return [(page.parent / (link.path or page.name), link.fragment) for link in links if not link.scheme]


def test_every_link_and_picture_resolves():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in targets(page)
        if not target.exists() or (anchor and f'<a name="{anchor}">' not in page_html(target))
    ]
    assert broken == []


def test_every_picture_is_used():
    used = {target.resolve() for page in PAGES for target, _ in targets(page)}
    assert [each.name for each in (MANUAL / "images").iterdir() if each.resolve() not in used] == []


def test_no_page_of_help_links_to_a_file_that_help_cannot_show():
    shown = {page for page in MANUAL.glob("*.md") if page.name not in FOR_DEVELOPERS}
    linked = {target for page in shown for target, _ in targets(page) if target.suffix != ".png"}
    assert linked - shown == set()


def test_help_opens_every_page_but_the_developers(ui):
    ui.press(ui.window, "F1")
    manual = ui.dialog
    titles = set()
    for _ in range(manual.contents.count()):
        titles.add(manual.page.toPlainText().splitlines()[0].strip())
        ui.press(manual.contents, "Down")
    pages = [page for page in MANUAL.glob("*.md") if page.name not in {"README.md", *FOR_DEVELOPERS}]
    assert titles == {page.read_text("utf-8").splitlines()[0].removeprefix("# ") for page in pages}
    manual.page.anchorClicked.emit(QUrl("glossary.md#witness"))
    assert manual.contents.currentItem().text() == "Glossary"
    assert manual.page.verticalScrollBar().value() > 0
