"""The metadata of a corpus's documents: its fields, their values, and which of them make groups."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from lexiscope_engine.corpus import Corpus, Document, field_names
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.text.spelling import normal_form

MOST_GROUPS = 1000
NAME, DATE, YEAR = "document", "date", "year"
"""The fields that every document has, beside its metadata. The last two mean the same."""

_LISTED = 12
_TIME_OF_DAY = re.compile(r"\d:\d\d:\d\d")
_IDENTIFIER = re.compile(
    r"(?:.*[\W_])?(?:id|ids|url|uri|link|isbn|doi|viaf|wikidata|file ?name)", re.IGNORECASE
)


def cell(document: Document, field: str) -> str:
    """Return a document's metadata or its `NAME`, or a blank if it has none."""
    return document.metadata.get(field, document.name if field == NAME else "")


def folded(text: str) -> str:
    """Return a field or value without its differences of case, spacing and encoding."""
    return " ".join(normal_form(text).casefold().split())


def field_named(corpus: Corpus, typed: str, *others: str) -> str:
    """Return a metadata field, or one of the `others`, as the corpus spells it."""
    fields = dict.fromkeys([*field_names(corpus.documents), *others])
    found = (
        typed if typed in fields else next((each for each in fields if folded(each) == folded(typed)), None)
    )
    if found is None:
        advice = f"Choose from {', '.join(fields)}." if fields else "Import a table with such a column."
        raise LexiscopeError(f"The documents of {corpus.name} have no “{typed}”. {advice}")
    return found


def values_named(corpus: Corpus, field: str, typed: Sequence[str], uses: Counter[str]) -> list[str]:
    """Return values as they are spelt in `uses`. A slip in “role!=chiar” must not pass unseen."""
    known = {folded(value): value for value in uses}
    if (whole := folded(", ".join(typed))) in known and len(typed) > 1:  # As in author=Eliot, George.
        return [known[whole]]
    for value in typed:
        if folded(value) not in known:
            choices = [f"“{each[:40]}”" for each, _ in uses.most_common(_LISTED) if each]
            raise LexiscopeError(
                f"No document of {corpus.name} has the {field} “{value}”. "
                f"Choose from {', '.join(choices)}{' and others' * (len(uses) > _LISTED)}."
            )
    return [value if value in uses else known[folded(value)] for value in typed]


def tallies(corpus: Corpus) -> dict[str, Counter[str]]:
    """Return, for each field, how many of the selected documents have each value. Blanks are left out."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in corpus.selected_documents:
        for field, value in document.metadata.items():
            if value:
                found[field][value] += 1
    return dict(found)


def groups(corpus: Corpus) -> dict[str, list[str]]:
    """Return the fields by which documents can be picked out, each with its values in alphabetical order."""
    return {
        field: sorted((value for value, _ in values.most_common(MOST_GROUPS)), key=str.casefold)
        for field, values in tallies(corpus).items()
        if len(values) <= MOST_GROUPS or values.total() >= 2 * len(values)
    }


def grouping_fields(corpus: Corpus) -> dict[str, list[str]]:
    """Return the fields that can slice a corpus, with their values, commonest first.

    Identifiers and time stamps cannot.
    """
    fields: dict[str, list[str]] = {}
    offered: dict[str, list[Counter[str]]] = {}
    for field, tally in tallies(corpus).items():
        # A sheet often repeats a field of the files under nearly its name: “author-gender”.
        namesakes = offered.setdefault(re.sub(r"[\W_]", "", field.casefold()), [])
        is_group = 1 < len(tally) <= max(tally.total() / 2, 4) and not _IDENTIFIER.fullmatch(field)
        if is_group and tally not in namesakes and not all(map(_TIME_OF_DAY.search, tally)):
            namesakes.append(tally)
            fields[field] = [value for value, _ in tally.most_common()]
    return fields
