"""Leaves documents out of a corpus."""

from collections.abc import Sequence

from lexiscope.state.jobs import Jobs
from lexiscope.state.library_edits import edit, renumbered
from lexiscope.state.workspace import Workspace
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.editing import leave_out
from lexiscope_engine.curation.fields import NAME
from lexiscope_engine.curation.selecting import Condition, subcorpus
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import counted


def which_documents(corpus: Corpus, numbers: Sequence[int]) -> str:
    """Return one document's name, or how many there are."""
    return counted(len(numbers), "document") if numbers[1:] else corpus.documents[numbers[0]].name


def leave(workspace: Workspace, jobs: Jobs, corpus: Corpus, numbers: Sequence[int]) -> None:
    if not numbers:
        return

    def change(now: Corpus, progress: Progress) -> Corpus:
        if not (found := renumbered(corpus, now, numbers)):
            return now
        others = Condition(NAME, tuple(now.documents[new].name for new in found.values()), negated=True)
        # A subcorpus takes one more condition, and so copies no text, unless others share a name.
        if now.where and int((~others.holds(now)).sum()) == len(found):
            return subcorpus(now, others, name=now.name)
        return leave_out(now, found.values(), progress)

    edit(workspace, jobs, corpus, change, f"Left out {which_documents(corpus, numbers)}")
