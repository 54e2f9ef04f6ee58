"""Changes to the library that can be undone."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from lexiscope.state import library_jobs
from lexiscope.state.jobs import Job, Jobs
from lexiscope.state.workspace import Edit, Json, Workspace
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.curation.selecting import follow
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.project.models import Training
from lexiscope_engine.progress import Progress

CorpusChange: TypeAlias = Callable[[Corpus, Progress], Corpus]


class _Removal:
    """Takes out a model, or a corpus with its models and trainings."""

    def __init__(self, workspace: Workspace, jobs: Jobs, item: Corpus | Embedding) -> None:
        self._workspace, self._jobs, self._item = workspace, jobs, item
        self._models: list[Embedding] = []
        self._trainings: list[Training] = []
        self._running: list[object] = []

    def do(self) -> None:
        workspace, jobs, item = self._workspace, self._jobs, self._item
        gone = workspace.latest(item) if isinstance(item, Corpus) else workspace.copy_of(item) or item
        self._trainings = [each for each in workspace.trainings if workspace.latest(each.corpus) is gone]
        self._running = [job.key for job in jobs.active if job.key in self._trainings]
        for job in [job for job in jobs.active if job.uses is gone]:
            jobs.cancel(job)
        for training in self._trainings:
            library_jobs.forget(workspace, training)
        self._models = [model for model in workspace.models if gone in (model, model.home)]
        workspace.set_library(
            [corpus for corpus in workspace.corpora if corpus is not gone],
            [model for model in workspace.models if model not in self._models],
        )

    def undo(self) -> None:
        workspace = self._workspace
        if isinstance(self._item, Corpus):
            corpus = workspace.latest(self._item)
            # If another took its name meanwhile, it comes back as a renamed copy.
            if (kept := workspace.add_corpus(corpus)) is not corpus:
                workspace.exchange({corpus: kept})
        for model in self._models:
            workspace.add_model(model)
        workspace.set_trainings([*workspace.trainings, *self._trainings])
        for training in self._trainings:
            if training in self._running:
                library_jobs.start(workspace, self._jobs, training)


def remove(workspace: Workspace, jobs: Jobs, item: Corpus | Embedding) -> None:
    removal = _Removal(workspace, jobs, item)
    removal.do()
    workspace.did.emit(Edit(f"removing {item.name}", removal.undo, removal.do, f"Removed {item.name}", True))


def discard(workspace: Workspace, training: Training) -> None:
    """Give up a training that was left unfinished."""

    def undo() -> None:
        workspace.set_trainings([*workspace.trainings, training])

    redo = partial(library_jobs.forget, workspace, training)
    redo()
    workspace.did.emit(Edit(f"discarding {training.name}", undo, redo, f"Discarded {training.name}"))


def rename(workspace: Workspace, jobs: Jobs, item: Corpus | Embedding, name: str) -> None:
    if name and name != item.name:
        name = workspace.free_name(item, name)
        undo, redo = (partial(_set_name, workspace, jobs, item, each) for each in (item.name, name))
        redo()
        workspace.did.emit(Edit(f"renaming {item.name}", undo, redo))


def _set_name(workspace: Workspace, jobs: Jobs, item: Corpus | Embedding, name: str) -> None:
    """Scenes find a corpus or model by its name, so they must follow."""
    if isinstance(item, Corpus):
        corpus = workspace.latest(item)
        workspace.carry_settings(corpus.name, name)
        _exchange(workspace, jobs, {corpus: replace(corpus, name=name)})
    elif model := workspace.copy_of(item):
        shelf: Json = {"loaded": False, "corpus": model.home.name} if model.home else {"loaded": True}
        workspace.amend_scenes(shelf | {"model": model.name}, lambda scene: {"model": name})
        workspace.replace_model(model, replace(model, name=name))


def edit(workspace: Workspace, jobs: Jobs, corpus: Corpus, change: CorpusChange, said: str) -> Job:
    """Change a corpus on a worker. Edits take turns, each on the result of the one before.

    Its models are kept, its trainings go on, and its subcorpora follow.
    """
    library = list(workspace.corpora)

    def work(progress: Progress) -> tuple[list[Corpus], dict[Corpus, Corpus]]:
        old, present = workspace.latest(corpus), [*map(workspace.latest, library)]
        new, family = change(old, progress), _family(old, present)
        return family, {} if new is old else _carried(old, new, family)

    def done(result: tuple[list[Corpus], dict[Corpus, Corpus]]) -> None:
        (family, versions), old = result, workspace.latest(corpus)
        if family != _family(old, workspace.corpora):  # Something came between, such as an Undo.
            edit(workspace, jobs, old, change, said)
        elif versions:
            back = {new: old for old, new in versions.items()}
            undo, redo = (partial(_exchange, workspace, jobs, each) for each in (back, versions))
            redo()
            heavy = versions[old].text is not old.text
            workspace.did.emit(Edit(f"the change to {old.name}", undo, redo, said, heavy))

    corpus = workspace.latest(corpus)
    before = [job for job in jobs.active if isinstance(job.uses, Corpus) and job.shelf == "corpora"]
    after = before[-1] if before else None
    return jobs.submit(work, done, title=f"Editing {corpus.name}", shelf="corpora", uses=corpus, after=after)


def _family(corpus: Corpus, library: Sequence[Corpus]) -> list[Corpus]:
    """Return a corpus, and after it the others that are selections of the same documents."""
    return [corpus, *(each for each in library if each.documents is corpus.documents and each is not corpus)]


def _carried(old: Corpus, new: Corpus, family: Sequence[Corpus]) -> dict[Corpus, Corpus]:
    """Return the new version of each corpus that an edit touches. A correction holds for the whole family."""
    parent, versions = next((each for each in family if not each.where), None), {old: new}
    corrected = new.text is old.text and new.documents is not old.documents
    if parent is None or not (parent is old or corrected):
        return versions
    edited = versions.setdefault(parent, replace(parent, documents=new.documents, edits=new.edits))
    followed = {each: follow(each, edited) for each in family if each.where}
    # A subcorpus that would be left empty stays as it was.
    return versions | {each: part for each, part in followed.items() if part is not None}


def add_subcorpus(workspace: Workspace, jobs: Jobs, part: Corpus) -> None:
    part = workspace.add_corpus(part)
    library_jobs.train(workspace, jobs, part, library_jobs.FIRST_METHOD)
    removal = _Removal(workspace, jobs, part)
    workspace.did.emit(Edit(f"making {part.name}", removal.do, removal.undo))


def renumbered(then: Corpus, now: Corpus, numbers: Iterable[int]) -> dict[int, int]:
    """Return the numbers that some documents have in a later version of their corpus, if it has them."""
    if now.text is then.text:
        return {number: number for number in numbers if now.multiplicity[number]}
    same = {id(now.documents[number]): number for number in now.selection.tolist()}
    names = Counter(document.name for document in then.documents)
    named = {now.documents[number].name: number for number in same.values()}
    found = {
        number: same.get(id(each), named.get(each.name) if names[each.name] == 1 else None)
        for number in numbers
        for each in [then.documents[number]]
    }
    return {old: new for old, new in found.items() if new is not None}


def _exchange(workspace: Workspace, jobs: Jobs, versions: Mapping[Corpus, Corpus]) -> None:
    present = {workspace.latest(old): new for old, new in versions.items()}
    present = {old: new for old, new in present.items() if old is not new}
    for job in jobs.active:
        job.uses = present.get(job.uses, job.uses) if isinstance(job.uses, Corpus) else job.uses
    workspace.exchange(present)
