"""CoNLL-U, the format of Universal Dependencies, and CoNLL-U Plus."""

import re
from collections.abc import Iterator
from functools import partial

from lexiscope_engine.formats.documents.readers.columns import names_a_date
from lexiscope_engine.formats.documents.readers.parts import OpenFile, Text
from lexiscope_engine.formats.documents.readers.tokens import Gatherer, picker, remembered
from lexiscope_engine.formats.files.decoding import UnreadableError
from lexiscope_engine.text.annotated import Token, given

_CONLLU_WORD = re.compile(r"^\d+\t(?:[^\t\r\n]*\t){8}[^\t\r\n]*\r?$", re.MULTILINE)
_COMMENT = re.compile(r"#\s*(?:meta::)?([\w .]+?)\s*(?:=\s*(.*))?")
_READ = "ID", "FORM", "LEMMA", "UPOS", "XPOS", "MISC"


def is_conllu(opening: str) -> bool:
    return "\t" in opening and len(_CONLLU_WORD.findall(opening)) > 0.8 * len(
        re.findall(r"(?m)^[^#\s]", opening)
    )


def read(file: OpenFile) -> Iterator[Text]:
    """Read the syntactic words: the French “du” is “de” and “le”, as in the treebank's own counts."""
    columns = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
    gathered = Gatherer(partial(_conllu_sentence, columns))
    for number, line in enumerate(file.lines(), 1):
        if not line.strip():
            gathered.end_passage()
        elif line[0] != "#":
            if line.count("\t") < len(columns) - 1:
                raise UnreadableError(
                    file.name, f"lacks some of CoNLL-U’s columns on line {number}. Mend it."
                )
            gathered.lines.append(line)
        elif not line.startswith(("# text =", "# sent_id =")) and (comment := _COMMENT.fullmatch(line[:500])):
            field, value = comment[1], comment[2] or ""
            if field == "global.columns":
                columns[:] = value.split()
            elif field in ("newdoc", "newdoc id"):
                yield from gathered.end_document()
                gathered.metadata = {"id": value}
            elif "meta::" in line or field in ("author", "title", "genre") or names_a_date(field):
                gathered.metadata.setdefault(field, value)
    yield from gathered.end_document()


def _conllu_sentence(columns: list[str], passage: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    pick, padding = picker(*(columns.index(name) if name in columns else None for name in _READ))
    last = ""  # The last word of a token of several words.
    for line in passage.split("\n"):
        place, form, lemma, upos, xpos, misc = pick(line.split("\t") + padding)
        if "-" in place:
            joint, joint_misc, first, last = form, misc, len(tokens), place.partition("-")[2]
        elif "." not in place:
            ends_joint = last and place == last
            space_after = "SpaceAfter=No" not in (joint_misc if ends_joint else misc)
            tokens.append(_token(form, lemma, upos, xpos, space_after))
            if ends_joint and "".join(each.form for each in tokens[first:]) == joint:
                tokens[first:-1] = [each.joined() for each in tokens[first:-1]]
    yield tokens


@remembered
def _token(form: str, lemma: str, upos: str, xpos: str, space_after: bool) -> Token:
    return Token(form, given(lemma), given(upos) or given(xpos), space_after)
