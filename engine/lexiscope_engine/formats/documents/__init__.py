"""Users' documents: files, folders, zips and pasted text, read into a corpus."""

from lexiscope_engine.formats.documents.importing import SAMPLE, read_corpus
from lexiscope_engine.formats.documents.listing import SUFFIXES, Pasted, Source
from lexiscope_engine.formats.documents.metadata_sheet import attach_sheet
from lexiscope_engine.formats.documents.options import ImportOptions

__all__ = [
    "SAMPLE",
    "SUFFIXES",
    "ImportOptions",
    "Pasted",
    "Source",
    "attach_sheet",
    "read_corpus",
]
