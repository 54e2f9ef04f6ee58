"""What the window asks about a word's senses, with the corrections that the workspace keeps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope.state.workspace import SENSES, Json, Workspace
from lexiscope.views.change.study import Study
from lexiscope_engine.analysis.change.corrections import Corrections
from lexiscope_engine.analysis.change.sense_shares import Share, sense_shares, slices_of
from lexiscope_engine.analysis.change.senses import WordSenses, find_senses, inherited
from lexiscope_engine.analysis.change.slices import Slicing
from lexiscope_engine.analysis.senses.encoders import DEFAULT_ENCODER
from lexiscope_engine.analysis.texts.passages import Passage
from lexiscope_engine.compute.arrays import Ints
from lexiscope_engine.curation.fields import grouping_fields
from lexiscope_engine.curation.selecting import Condition, subcorpus
from lexiscope_engine.progress import Progress

SETTINGS: Json = {"among": "", "encoded": False, "encoder": DEFAULT_ENCODER}
_MOST_VALUES = 12


class SensesBySlice(NamedTuple):
    found: WordSenses
    slicing: Slicing
    among: str
    """The condition that the counted documents meet, if any."""
    slices: Ints
    """The slice of each use, or -1 if it is not counted."""
    shares: list[Share]

    def members(self, sense: int, place: int | None = None) -> Ints:
        """Return the counted uses of a sense, in one slice or in all."""
        inside = self.slices >= 0 if place is None else self.slices == place
        return np.flatnonzero(inside & (self.found.labels == sense))

    def quotations(self, n: int, reach: int) -> list[list[Passage]]:
        """Return each sense's clearest sentences."""
        best = (self.found.typical(self.members(sense.number))[:n] for sense in self.found)
        return [[self.found.passage(use, reach) for use in uses] for uses in best]

    def of(self, sense: int) -> list[Share]:
        return [row for row in self.shares if row.sense == sense]


@dataclass(frozen=True)
class SenseQuery:
    study: Study
    word: str
    saved: Json
    """This word's corrections, by the name of the corpus on which they were made. Empty ones decline any."""
    encoder: str = ""
    among: str = ""

    @classmethod
    def of(cls, workspace: Workspace, study: Study, word: str, settings: Json | None = None) -> "SenseQuery":
        """Without the `settings` of One word's story, it is about all documents, and needs no encoder."""
        chosen = SETTINGS | (settings or {})
        encoder, among = chosen["encoder"] if chosen["encoded"] else "", chosen["among"]
        word = spelt(study, word)
        kept = workspace.collection(SENSES).items()
        return cls(study, word, {name: words[word] for name, words in kept if word in words}, encoder, among)

    def __call__(self, progress: Progress) -> SensesBySlice:
        slicing, saved = self.study.sliced, self.saved
        corpus = slicing.corpus
        if corpus.name in saved:
            corrections = Corrections.from_json(saved[corpus.name]) if saved[corpus.name] else None
        else:
            corrections = inherited(
                corpus, self.word, map(Corrections.from_json, filter(None, saved.values()))
            )
        found = find_senses(
            corpus,
            self.word,
            progress.part(0, 0.9),
            corrections=corrections,
            encoder=self.encoder,
            model=self.study.request.lender,
        )
        among = self.among if self.among and self.among in subgroups(self.study, progress) else ""
        part = subcorpus(corpus, among) if among else None
        slices = slices_of(found, slicing, part)
        return SensesBySlice(
            found, slicing, among, slices, sense_shares(found, slicing, progress.part(0.9, 1), part)
        )

    def correct(self, workspace: Workspace, corrections: Corrections | None) -> None:
        """Keep corrections, as a step that can be undone. None starts afresh."""
        name = self.study.sliced.corpus.name
        words = workspace.collection(SENSES).get(name, {})
        said = "" if corrections else f"Dropped your corrections of “{self.word}”"
        with workspace.undoable(f"the correction of “{self.word}”", said):
            workspace.keep(SENSES, name, words | {self.word: corrections.to_json() if corrections else {}})


def spelt(study: Study, word: str) -> str:
    """Return a word as the corpus spells it, so that “Want” and “want” share their notes and senses."""
    found = study.slicing.corpus.find(word) if study.slicing and word else None
    return word if found is None else study.sliced.corpus.vocabulary[found]


def subgroups(study: Study, progress: Progress) -> dict[str, str]:
    """Return the conditions to which shares can be limited, with their titles."""

    def offer() -> dict[str, str]:
        return {
            str(Condition(field, (value,))): f"{field}: {value}"
            for field, values in grouping_fields(study.sliced.corpus).items()
            if field != study.sliced.field and len(values) <= _MOST_VALUES
            for value in sorted(values)
        }

    return study.once("subgroups", offer, progress)
