"""A paragraph for the methods section of a paper: what was read, what was trained, and whom to cite."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from importlib.metadata import version

import numpy as np

from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.repeats import duplicates
from lexiscope_engine.curation.selecting import about_conditions
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.paragraphs.references import with_references
from lexiscope_engine.recipe import Recipe
from lexiscope_engine.text.spelling import spelling_pairs
from lexiscope_engine.wording import counted, listed, quoted

_CAUSES = {
    "duplicate": ("exact duplicate", "exact duplicates"),
    "choice": ("document by choice", "documents by choice"),
    "unreadable": ("file or row with no readable text", "files or rows with no readable text"),
}
_EDITS_TOLD = 12
_POINTED = re.compile("[\u05d0-\u05ea\u0621-\u064a]")
"""The letters of Hebrew and Arabic."""
_OLD = re.compile("\u0364|ꝛ".encode())
"""A small e above, or round r. A printer who uses them does so on every page."""
_COSINE = "The similarity of two words is the cosine of their vectors."


def methods_paragraph(model: Embedding) -> str:
    """Return what a reader needs to make `model` again from the same texts, and the references."""
    return with_references(about_model(model))


def about_model(model: Embedding) -> str:
    shape = f"{counted(len(model), 'word')} in {counted(model.dimensions, 'dimension')}"
    if model.corpus is None or not (model.recipe or model.unknown_recipe):
        origin = model.source or model.name
        return f"We explored existing word vectors in {program()}: {shape}, from {origin}. {_COSINE}"
    did = "built" if model.recipe else "explored"
    return (
        f"{about_corpus(model.corpus)} We {did} word vectors in {program()}. {_about_training(model)} "
        f"The model has {shape}. {_COSINE}"
    )


def about_models(models: Mapping[str, Embedding]) -> str:
    """Describe several models by their labels, and each of their corpora once."""
    corpora = dict.fromkeys(model.corpus for model in models.values() if model.corpus is not None)
    each = (
        f"{label}: {_about_training(model)}"
        if model.recipe or model.unknown_recipe
        else f"{label} came from {model.source or 'a file'}."
        for label, model in models.items()
    )
    return " ".join(
        [
            *map(about_corpus, corpora),
            f"We compared {counted(len(models), 'model')} in {program()}.",
            *each,
            _COSINE,
        ]
    )


def _about_training(model: Embedding) -> str:
    if model.recipe:
        return about_recipe(model.recipe)
    saved = json.dumps(dict(model.unknown_recipe or {}), ensure_ascii=False)
    return f"Another version of the program trained the model, and saved its recipe as {saved}."


def program() -> str:
    return f"Lexiscope {version('lexiscope')}"


def about_corpus(corpus: Corpus) -> str:
    documents, years, dates = len(corpus.selection), corpus.years[corpus.dated].astype(int), ""
    if len(years):
        dates = f" from {years.min()}" + (f" to {years.max()}" if years.max() > years.min() else "")
        if len(years) < documents:
            dates = f" ({len(years):,}{dates}, and {documents - len(years):,} without a full year)"
    credit = f" [{corpus.credit}]" if corpus.credit else ""
    copies = len(duplicates(corpus))
    doubts = f" We kept {counted(copies, 'exact duplicate')}." if copies else ""
    causes = Counter(_CAUSES[each.cause] for each in corpus.skipped)
    if causes:
        doubts += f" We left out {listed([counted(count, *names) for names, count in causes.items()])}."
    if corpus.edits:
        further = len(corpus.edits[_EDITS_TOLD:])
        edits = [*corpus.edits[:_EDITS_TOLD], *[f"made {counted(further, 'further edit')}"] * bool(further)]
        doubts += f" We {listed(edits)}."
    if corpus.where:
        doubts += f" It is limited to the documents {about_conditions(corpus.where)}."
    distinct = counted(int(np.count_nonzero(corpus.counts)), "distinct word")
    return (
        f"The corpus, {corpus.name}{credit}, holds {counted(documents, 'document')}{dates}, with "
        f"{counted(corpus.size, 'token')} of {distinct}.{doubts} "
        f"{_about_words(corpus)}"
    )


def _about_words(corpus: Corpus) -> str:
    options, layers = corpus.options, corpus.text.layers
    lemmatiser = "LemmInflect" if options.language == "English" else "simplemma"
    lemmas = (
        f"the source’s own lemmas (or, where it gave none, those of {lemmatiser})"
        if "lemma" in layers
        else f"{options.language} lemmas with {lemmatiser}"
    )
    split = f"split the text into words at {'spaces' if options.already_split else 'Unicode word boundaries'}"
    spellings = [f"{old} = {new}" for old, new in spelling_pairs(options.spellings)]
    steps = {
        "lower-cased them": options.lower_case,
        "kept their case": not options.lower_case,
        "kept hashtags and @names apart from plain words": options.hashtags,
        "ignored vowel marks": options.plain_letters and any(map(_POINTED.search, corpus.vocabulary.words)),
        "modernised old letter shapes": options.plain_letters
        and bool(_OLD.search(corpus.text.data[: 1 << 22].tobytes())),
        f"respelt words by the table {quoted(spellings, 10)}": bool(spellings),
        "merged all numbers into one word": options.numbers == "merge",
        "removed numbers": options.numbers == "drop",
        f"removed {options.language} stop words": options.drop_stop_words,
        f"removed the words “{' '.join(options.leave_out.split())}”": bool(options.leave_out.strip()),
        f"reduced words to {lemmas}": options.lemmas,
        "counted each word apart by the source’s part of speech": options.parts_of_speech,
        f"joined phrases used at least {options.phrase_count} times with a normalised PMI of at least "
        f"{options.phrase_strength:g}": options.phrases,
    }
    taken = [
        f"kept any annotated source’s own words, or else {split}" if layers else split,
        *(step for step in steps if steps[step]),
    ]
    return f"We {listed(taken)}."


def setting_in_words(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def about_recipe(recipe: Recipe) -> str:
    parts = []
    for setting in recipe.describe():
        value, label = getattr(recipe, setting.name), setting.label
        label = label[0].lower() + label[1:] if label[1:].islower() else label
        parts.append(f"{label} = {setting_in_words(value)}")
    return f"The method was {recipe.title} [{recipe.citation}], with {listed(parts)}."
