"""A picture that a lesson holds, so that it travels with the project."""

import base64
from pathlib import Path

from PySide6.QtCore import QByteArray, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from lexiscope.widgets.drawing import Drawing
from lexiscope.widgets.rendering import encoded
from lexiscope_engine.errors import LexiscopeError

PICTURE_FILES = "Pictures (*.png *.jpg *.jpeg *.gif *.webp *.svg *.bmp *.tif *.tiff)"
MAX_PICTURE_BYTES = 40 << 20
"""For all the pictures of a project, as base 64. A project file holds 64 MB of settings and lessons."""
_LARGEST = QSize(1920, 1200)
_SMALL_ENOUGH = 500_000
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


def read_picture(path: Path) -> str:
    """Return a picture as `Scene.picture` holds it: upright, on white, and no larger than a screen."""
    reader = QImageReader(str(path))
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    size = reader.size()
    if bytes(reader.format().data()).startswith(b"svg") or size.boundedTo(_LARGEST) != size:
        reader.setScaledSize(size.scaled(_LARGEST, _KEEP_SHAPE).expandedTo(QSize(1, 1)))
    if (found := reader.read()).isNull():
        raise LexiscopeError(f"{path.name} is not a picture that can be read. Save it as PNG or JPEG.")
    image = QImage(found.size(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.drawImage(image.rect(), found)
    exact = encoded(image, "png")
    return base64.b64encode(
        exact if len(exact) < _SMALL_ENOUGH else min(exact, encoded(image, "jpeg", 88), key=len)
    ).decode()


def decoded(picture: str) -> QImage:
    if (image := QImage.fromData(QByteArray.fromBase64(picture.encode("ascii", "ignore")))).isNull():
        raise LexiscopeError("This scene’s picture is damaged. Choose it again under Edit.")
    return image


class Picture(Drawing):
    def __init__(self, image: QImage) -> None:
        super().__init__("Picture")
        self.image = image

    def draw(self, painter: QPainter) -> None:
        box = QRectF(self.rect().topLeft(), QSizeF(self.image.size().scaled(self.size(), _KEEP_SHAPE)))
        box.moveCenter(QRectF(self.rect()).center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, self.image)
