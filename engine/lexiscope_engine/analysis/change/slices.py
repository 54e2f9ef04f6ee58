"""Cutting a corpus into periods or groups."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lexiscope_engine.compute.arrays import Bools, Floats, Ints, numbered
from lexiscope_engine.compute.memo import MEMO
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.editing import join
from lexiscope_engine.curation.fields import field_named, values_named
from lexiscope_engine.curation.periods import Ends, Period, check_count, periods_for, timeline
from lexiscope_engine.curation.witnesses import DOCUMENT, TEXT, Witnesses, usual_unit, witnesses
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.progress import SILENT, Progress
from lexiscope_engine.wording import counted, unused_name

FEWEST_WITNESSES = 5
"""A word is tested only if this many witnesses use it on each side of the comparison."""
THIN_TOKENS = 50_000
"""Below this, only a few hundred words have enough uses to be tested."""
PERIOD = "period"
"""The control that compares groups only within stretches of time."""
WHOLE = "all"
"""The name of the one slice of a corpus that is not cut."""
_PERIODS_HELD = 6


@dataclass(frozen=True, eq=False, repr=False)
class Slicing:
    """Which slice each document of a corpus is in."""

    corpus: Corpus
    names: tuple[str, ...]
    labels: Ints
    """The slice of each document, by document number; -1 for those in none."""
    periods: tuple[Period, ...] = ()
    """The dates of each slice, in order, if the slices are periods."""
    field: str = ""
    """The metadata field whose values the slices are, if they are."""
    unit: str = ""
    """What one witness is: “document”, “text” or a field. Empty leaves it to `usual_unit`."""
    control: str = ""
    """A field that is held constant, or “period”."""

    def __post_init__(self) -> None:
        if self.names != (WHOLE,) or self.field:
            check_count(len(self))

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Slicing of {self.corpus.name!r}: {', '.join(self.names)}>"

    @property
    def ordered(self) -> bool:
        return bool(self.periods)

    @cached_property
    def slices(self) -> tuple[Corpus, ...]:
        return tuple(
            self.corpus.select(np.flatnonzero(self.labels == n), name) for n, name in enumerate(self.names)
        )

    @cached_property
    def tokens(self) -> Ints:
        return np.bincount(self.labels + 1, self.corpus.document_sizes, len(self) + 1)[1:].astype(np.int64)

    @cached_property
    def documents(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=len(self) + 1)[1:]

    @cached_property
    def distances(self) -> Floats:
        """How far apart two slices are: the boundaries between two periods, or 1 for any two groups."""
        apart = np.abs(np.subtract.outer(np.arange(len(self)), np.arange(len(self))))
        return (apart if self.ordered else apart > 0).astype(np.float32)

    @cached_property
    def splits(self) -> Bools:
        """The ways to part the slices in two, a row each: at each boundary, or a group and the rest."""
        if self.ordered or len(self) == 2:
            return np.triu(np.ones((len(self) - 1, len(self)), bool), 1)
        return np.eye(len(self), dtype=bool)

    def split_name(self, split: int) -> str:
        first = int(self.splits[split].argmax())
        return f"from {self.periods[first].ends[0]}" if self.ordered else f"in {self.names[first]}"

    @property
    def weaknesses(self) -> list[str]:
        return list(map(weakness, self.tokens.tolist(), self.documents.tolist()))

    def name_of(self, side: Bools) -> str:
        """Return the name of some slices taken together: neighbouring periods, a group, or all but one."""
        first, last = np.flatnonzero(side)[[0, -1]]
        if self.ordered:
            return Period(self.periods[first].start, self.periods[last].stop).name
        return self.names[first] if first == last else f"all but {self.names[side.argmin()]}"

    @property
    def notices(self) -> list[str]:
        """What whoever chose these slices should know of them."""
        thin = [
            f"The slice {name} has {why}."
            for name, why in zip(self.names, self.weaknesses, strict=True)
            if why
        ]
        outside = int(np.count_nonzero(self.corpus.multiplicity) - self.documents.sum())
        return thin + [f"Not compared, as they fall in no slice: {counted(outside, 'document')}."] * bool(
            outside
        )

    def witnesses(self, progress: Progress = SILENT) -> Witnesses:
        """Return who or what each document speaks for. Tests and intervals count these, and not documents."""

        def find() -> Witnesses:
            compared = self.corpus.select(np.flatnonzero(self.labels >= 0))
            return witnesses(
                self.corpus, self.unit or usual_unit(compared, self.field, self.control), progress
            )

        return MEMO.get(self, witnesses, find, progress)

    @property
    def witness_count(self) -> int:
        return len(np.unique(self.witnesses().numbers[self.labels >= 0]))

    @property
    def about_witnesses(self) -> str:
        """Such as “43 presidents”, or “12 witnesses (by place)”."""
        found, documents = self.witnesses(), self.corpus.documents
        lacking = found.unit not in (DOCUMENT, TEXT) and not all(
            documents[number].metadata.get(found.unit) for number in np.flatnonzero(self.labels >= 0).tolist()
        )
        if lacking or found.noun[0] == "witness":
            return f"{counted(self.witness_count, 'witness', 'witnesses')} (by {found.unit})"
        return counted(self.witness_count, *found.noun)

    @cached_property
    def cells(self) -> Ints:
        """What is reshuffled: the documents of one witness in one slice and stratum share a number here."""
        keys = np.column_stack([self.strata, self.witnesses().numbers, self.labels])
        return np.unique(keys, axis=0, return_inverse=True)[1].ravel()

    @cached_property
    def strata(self) -> Ints:
        """Documents with one number here agree in what is held constant. Only they are compared."""
        corpus = self.corpus
        if self.control == PERIOD:
            strata = np.zeros(len(self.labels), np.int64)
            dates = timeline(corpus.select(np.flatnonzero(self.labels >= 0)))
            for number, period in enumerate(dates.cut("sizes", _PERIODS_HELD), 1):
                strata[dates.inside(period)] = number
            return strata
        if not self.control:
            return np.zeros(len(self.labels), np.int64)
        return numbered(document.metadata.get(self.control, "") for document in corpus.documents)

    def holding(self, unit: str = "", control: str = "") -> "Slicing":
        """Return the same slices with another unit, and with a field, or “period”, held constant."""
        if unit not in ("", DOCUMENT, TEXT):
            unit = field_named(self.corpus, unit)
        if control and (control != PERIOD or self.ordered):
            control = field_named(self.corpus, control)
        if self.field and self.field in (unit, control):
            raise LexiscopeError(
                f"“{self.field}” is what is compared, so it cannot also be the unit or be held constant. "
                "Choose another field."
            )
        if unit and unit == control:
            raise LexiscopeError(
                f"With “{unit}” held constant, it cannot also be the unit. Choose another unit."
            )
        held = replace(self, unit=unit, control=control)
        if control and not _mixed(held):
            raise LexiscopeError(
                f"No {control} occurs in two of the slices, so like cannot be compared with like. Hold "
                "another field constant, or none."
            )
        return held

    def shuffled(self, seed: int) -> "Slicing":
        """Deal the slices out at random. What one witness has in one slice stays together, in its stratum."""
        labels, used = self.labels.copy(), np.flatnonzero(self.labels >= 0)
        _, firsts, places = np.unique(self.cells[used], return_index=True, return_inverse=True)
        order = np.lexsort((np.random.default_rng(seed).random(len(firsts)), self.strata[used[firsts]]))
        labels[used] = self.labels[used[firsts[order]]][places]
        return replace(self, labels=labels)


def _mixed(slicing: Slicing) -> bool:
    """Say whether any stratum has documents in two slices."""
    pairs = np.unique(np.column_stack([slicing.strata, slicing.labels])[slicing.labels >= 0], axis=0)
    return len(np.unique(pairs[:, 0])) < len(pairs)


def weakness(tokens: int, documents: int) -> str:
    """Return why a slice is too thin to rely on, or nothing."""
    if not tokens:
        return "no text"
    if documents < FEWEST_WITNESSES:
        return f"only {counted(documents, 'document')}"
    return f"only {counted(tokens, 'token')}" if tokens < THIN_TOKENS else ""


def slice_corpus(
    corpus: Corpus,
    periods: str | int | Sequence[Ends | Period] = 2,
    *,
    by: str = "",
    values: Sequence[str] = (),
    unit: str = "",
    control: str = "",
) -> Slicing:
    """Cut a corpus into `periods` (see `periods_for`), or else `by` a field. Every front end calls this."""
    return (by_group(corpus, by, values) if by else by_years(corpus, periods)).holding(unit, control)


def unsliced(corpus: Corpus) -> Slicing:
    """Return a corpus as one slice, for questions that compare nothing."""
    return Slicing(corpus, (WHOLE,), np.where(corpus.multiplicity > 0, 0, -1))


def by_years(corpus: Corpus, periods: str | int | Sequence[Ends | Period]) -> Slicing:
    """Return one slice for each period, earliest first. A document not known to lie in one is in none."""
    periods, dates = periods_for(corpus, periods), timeline(corpus)
    if not dates.can_compare(periods):
        raise LexiscopeError(
            f"Fewer than two of the periods hold any text. Choose periods within {dates.extent.name}, and no "
            "more exact than the documents’ dates."
        )
    labels = np.full(len(corpus.documents), -1)
    for number, period in enumerate(periods):
        labels[dates.inside(period)] = number
    return Slicing(corpus, tuple(period.name for period in periods), labels, tuple(periods))


def by_group(corpus: Corpus, field: str, values: Sequence[str] = ()) -> Slicing:
    """Return one slice for each of the `values` of a metadata field, or for all, the commonest first."""
    field = field_named(corpus, field)
    uses = Counter(filter(None, (document.metadata.get(field) for document in corpus.selected_documents)))
    chosen = (
        values_named(corpus, field, values, uses) if values else [value for value, _ in uses.most_common()]
    )
    numbers = {name: number for number, name in enumerate(dict.fromkeys(chosen))}
    check_count(len(numbers))
    labels = np.array([numbers.get(document.metadata.get(field, ""), -1) for document in corpus.documents])
    return Slicing(corpus, tuple(numbers), np.where(corpus.multiplicity > 0, labels, -1), field=field)


def of_corpora(corpora: Sequence[Corpus], progress: Progress = SILENT) -> Slicing:
    """Return one slice for each corpus. Their words are counted by the first one's text options."""
    check_count(len(corpora))
    names: list[str] = []
    for corpus in corpora:  # 1850/letters and 1900/letters are both called “letters”.
        names.append(unused_name(corpus.name, names))
    labels = np.repeat(np.arange(len(corpora)), [len(each.distinct) for each in corpora])
    return Slicing(join(corpora, " and ".join(names), progress), tuple(names), labels)
