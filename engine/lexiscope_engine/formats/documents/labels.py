"""What metadata says as a whole: the language, and one spelling for each value of a field."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from lexiscope_engine.corpus import Document
from lexiscope_engine.progress import Progress
from lexiscope_engine.text.languages import LANGUAGES, likeliest_language
from lexiscope_engine.wording import quoted

_OTHER_CODES = {
    "ger": "de", "fre": "fr", "dut": "nl", "cze": "cs", "gre": "el", "rum": "ro", "slo": "sk", "wel": "cy",
    "ice": "is", "per": "fa", "alb": "sq", "arm": "hy", "geo": "ka", "mac": "mk", "may": "ms",
    "no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs",
}  # fmt: skip
"""Libraries' codes, which ICU does not know, and languages that share a list of lemmas."""
SURVEYED_DOCUMENTS, SURVEYED_CHARACTERS = 50, 20_000
"""So much is enough to tell a language by."""
_PATHS = ("file", "folder")
_MOST_GROUPS = 100
"""A field of more values, such as a headline, is not worth a notice."""


def language_of(openings: Sequence[tuple[Document, str]]) -> str | None:
    """Return the language that some documents declare or, failing that, the one that they seem to be in."""
    spaced = openings[:: len(openings) // SURVEYED_DOCUMENTS + 1]
    sample = " ".join(text[: SURVEYED_CHARACTERS // len(spaced)] for _, text in spaced)
    return _declared_language([document for document, _ in openings]) or likeliest_language(sample)


def _declared_language(documents: Sequence[Document]) -> str | None:
    """Return the language that over half of the documents declare, by its name or its code."""
    stated = Counter(each.metadata.get("language") or each.metadata.get("lang", "") for each in documents)
    named = Counter[str | None]()
    for language, count in stated.most_common(20):
        named[_language_called(language[:40])] += count
    return next((language for language, count in named.items() if count > len(documents) / 2), None)


def _language_called(name: str) -> str | None:
    if not name or name.capitalize() in LANGUAGES:
        return name.capitalize() or None
    from icu4py.locale import Locale

    code = re.split("[-_]", name.lower())[0]
    code = _OTHER_CODES.get(code) or (Locale(code).language if re.fullmatch("[a-z]{2,3}", code) else "")
    return next(
        (language for language, own in LANGUAGES.items() if own == _OTHER_CODES.get(code, code)), None
    )


def unify_labels(documents: Sequence[Document], progress: Progress) -> tuple[tuple[Document, ...], list[str]]:
    """Give values that differ only in case or spacing their commonest spelling. Also returns notices."""
    uses = Counter[tuple[str, str]]()
    for block in progress.blocks(len(documents), 2000):
        uses.update(item for document in documents[block] for item in document.metadata.items())
    usual: dict[tuple[str, str], str] = {}
    respelt: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for (field, value), _ in uses.most_common():
        spelling = usual.setdefault((field, " ".join(value.casefold().split())), value)
        if spelling != value and field not in _PATHS:
            respelt[field][value] = spelling
    if not respelt:
        return tuple(documents), []

    def unified(document: Document) -> Document:
        items = document.metadata.items()
        return replace(document, metadata={key: respelt.get(key, {}).get(each, each) for key, each in items})

    values = Counter(field for field, _ in usual)
    notices = [
        f"In “{field}”, other capitals or spacing were read as "
        f"{quoted(list(dict.fromkeys(spellings.values())), 3, 40)}."
        for field, spellings in respelt.items()
        if values[field] <= _MOST_GROUPS
    ]
    return tuple(map(unified, documents)), notices
