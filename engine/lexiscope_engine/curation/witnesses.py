"""Which documents are independent evidence. Those that are not make up one witness."""

import re
from dataclasses import dataclass

import numpy as np

from lexiscope_engine.compute.arrays import Ints, numbered
from lexiscope_engine.corpus import Corpus, field_names
from lexiscope_engine.curation.fields import field_named
from lexiscope_engine.curation.repeats import near_duplicates
from lexiscope_engine.progress import SILENT, Progress

DOCUMENT = "document"
"""The unit that makes every document a witness of its own."""
TEXT = "text"
"""The unit that joins the pieces of one text, and near-duplicates, whoever wrote them."""
FEWEST_AUTHORS = 10
"""With fewer, as in one writer's works, the question is about those people, and their texts are the units."""
_AUTHOR = re.compile(
    r"(?:(?:first|main|screen) ?)?(authors?|speakers?|writers?|creator|president|byline|poet|artist|sender|"
    r"from|who|user|aut(?:ora?|eur|ore)|verfasser|redner|sprecher|oradora?|locuteur)(?: ?(?:name|id))?"
)


@dataclass(frozen=True, eq=False)
class Witnesses:
    unit: str
    """`DOCUMENT`, `TEXT` or a metadata field."""
    numbers: Ints
    """The witness of each document, by document number."""
    names: tuple[str, ...]

    @property
    def noun(self) -> tuple[str, str]:
        """What to call one and several of them."""
        plain = self.unit in (DOCUMENT, TEXT) or (self.unit.isalpha() and self.unit.endswith(("r", "t")))
        return (self.unit.lower(), f"{self.unit.lower()}s") if plain else ("witness", "witnesses")


def names_an_author(field: str) -> bool:
    return bool(_AUTHOR.fullmatch(re.sub(r"[\W_]+", " ", field.lower())))


def usual_unit(corpus: Corpus, *taken: str) -> str:
    """Return the field that names authors or speakers, unless it is among those `taken`, or else `TEXT`."""
    documents = corpus.selected_documents
    fields = [field for field in field_names(corpus.documents) if names_an_author(field)]
    authors = {field: len({each.metadata.get(field) for each in documents} - {None, ""}) for field in fields}
    # Of a speaker and the author of the minutes, the speaker has the more names.
    field = max(authors, key=authors.__getitem__, default=None)
    return field if field and not set(taken) & set(fields) and authors[field] >= FEWEST_AUTHORS else TEXT


def witnesses(corpus: Corpus, unit: str, progress: Progress = SILENT) -> Witnesses:
    """Join the documents that share a value of the field `unit`, or were cut from one text, or are copies.

    A copy goes to the witness of its original. It does not join their authors, or quotations would join all.
    """
    if unit == DOCUMENT:
        return Witnesses(
            unit, np.arange(len(corpus.documents)), tuple(each.name for each in corpus.documents)
        )
    unit = unit if unit == TEXT else field_named(corpus, unit)
    keys = [
        (document.metadata.get(unit, ""), "", -1)
        if document.metadata.get(unit)
        else ("", document.origin, -1 if document.origin else number)
        for number, document in enumerate(corpus.documents)
    ]
    for copy, original in near_duplicates(corpus, progress).items():
        keys[copy] = keys[original]
    names = (
        value or origin or corpus.documents[number].name for value, origin, number in dict.fromkeys(keys)
    )
    return Witnesses(unit, numbered(keys), tuple(names))
