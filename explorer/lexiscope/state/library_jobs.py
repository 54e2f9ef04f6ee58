"""Jobs whose results join the library, which shows their progress, notices and errors."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module

from lexiscope.state.jobs import Job, Jobs, Stake
from lexiscope.state.workspace import Edit, Workspace
from lexiscope_engine.analysis.texts.frequency import opening_word
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.documents.sample import sample_corpus
from lexiscope_engine.formats.project.models import Training
from lexiscope_engine.progress import Progress
from lexiscope_engine.recipe import Recipe

FIRST_METHOD = "svd"
SAMPLE_WORD = "power"


def add_corpus(
    workspace: Workspace,
    jobs: Jobs,
    title: str,
    read: Callable[[Progress], Corpus],
    *,
    counts_as_work: bool = True,
) -> Job:
    """Read a corpus, then train a first model on it, so that there is soon something to look at.

    The sample can be had again at will, so it never `counts_as_work` that is unsaved.
    """

    def work(progress: Progress) -> Corpus:
        import_module(
            "lexiscope_engine.methods"
        )  # With SciPy it is slow, so neither launch nor `done` does it.
        return read(progress)

    def done(corpus: Corpus) -> None:
        with workspace.keeping_saved_state(not counts_as_work):
            corpus = workspace.add_corpus(corpus)
        if counts_as_work and workspace.word == SAMPLE_WORD:  # The user did not choose it.
            workspace.choose_word(opening_word(corpus.vocabulary))
        train(workspace, jobs, corpus, FIRST_METHOD, counts_as_work=counts_as_work)

    return jobs.submit(work, done, title=title, shelf="corpora", stake=_stake(counts_as_work))


def open_sample(workspace: Workspace, jobs: Jobs) -> Job:
    workspace.choose_word(workspace.word or SAMPLE_WORD)
    title = "State of the Union"
    return add_corpus(
        workspace, jobs, title, lambda progress: sample_corpus(progress=progress), counts_as_work=False
    )


def add_model(workspace: Workspace, jobs: Jobs, title: str, load: Callable[[Progress], Embedding]) -> Job:
    """Load or download vectors."""
    done = partial(_shelve, workspace, choose=True)
    return jobs.submit(lambda progress: warmed(load(progress)), done, title=title, shelf="models")


def train(
    workspace: Workspace,
    jobs: Jobs,
    corpus: Corpus,
    recipe: Recipe | str,
    *,
    name: str = "",
    choose: bool = True,
    counts_as_work: bool = True,
) -> Job:
    """Queue the training of a recipe, or of a method with the defaults for this corpus."""
    from lexiscope_engine.methods import METHODS

    if isinstance(recipe, str):
        training = Training(corpus, name or METHODS[recipe].title, recipe, {})
    else:
        training = Training(corpus, name or recipe.title, recipe.method, recipe.to_dict())
    return start(workspace, jobs, training, choose=choose, counts_as_work=counts_as_work)


def train_again(workspace: Workspace, jobs: Jobs, model: Embedding) -> None:
    """Train an out-of-date model's recipe on its corpus as it now is. The old vectors stay until then."""
    if model.recipe and model.home and not is_coming(workspace, model):
        train(workspace, jobs, model.home, model.recipe, name=model.name, choose=False)


def is_coming(workspace: Workspace, model: Embedding) -> bool:
    """Whether an out-of-date model is being trained again."""
    return any(renews(workspace, training, model) for training in workspace.trainings)


def start(
    workspace: Workspace, jobs: Jobs, training: Training, *, choose: bool = False, counts_as_work: bool = True
) -> Job:
    """Queue a training, under itself as the job's key. It stays in the workspace until it ends."""

    def work(progress: Progress) -> Embedding:
        from lexiscope_engine import methods

        # The corpus may have been edited while this waited its turn.
        model = methods.train(
            workspace.latest(training.corpus), training.method, progress, **training.settings
        )
        return warmed(replace(model, name=training.name))

    def done(model: Embedding) -> None:
        # A model that finishes while the user is at work on another corpus must not pull them away.
        here = workspace.latest(training.corpus) is workspace.corpus
        with workspace.keeping_saved_state(not counts_as_work):
            if old := next((each for each in workspace.models if renews(workspace, training, each)), None):
                _renew(workspace, old, model)
            else:
                _shelve(workspace, model, here and (choose or workspace.model is None))

    def ended(job: Job) -> None:
        if not (offered and job.state == "failed"):  # Another machine or version may manage it.
            with workspace.keeping_saved_state(not counts_as_work):
                forget(workspace, training)

    corpus, offered = workspace.latest(training.corpus), training in workspace.trainings
    job = jobs.submit(
        work,
        done,
        key=training,
        title=training.name,
        shelf="models",
        uses=corpus,
        queued=not is_first(workspace, training),
        stake=_stake(counts_as_work),
        ended=ended,
    )
    if job.active and not offered:
        with workspace.keeping_saved_state(not counts_as_work):
            workspace.set_trainings([*workspace.trainings, training])
    return job


def forget(workspace: Workspace, training: Training) -> None:
    if training in workspace.trainings:
        workspace.set_trainings([each for each in workspace.trainings if each is not training])


def is_first(workspace: Workspace, training: Training) -> bool:
    """The first model of a corpus is quick, and nothing can be seen without it, so it never waits."""
    plain = training.method == FIRST_METHOD and not training.settings
    return plain and not workspace.models_of(workspace.latest(training.corpus))


def warmed(model: Embedding) -> Embedding:
    """Build a model's look-up tables on the worker, so that the first click need not."""
    model.find("\0")
    _ = model.lengths
    return model


def _stake(counts_as_work: bool) -> Stake:
    return "project" if counts_as_work else "nothing"


def renews(workspace: Workspace, training: Training, model: Embedding) -> bool:
    """Whether a training is to take the place of an out-of-date model."""
    recipe = model.recipe and (model.recipe.method, model.recipe.to_dict())
    same = (model.name, recipe) == (training.name, (training.method, training.settings))
    return same and model.edited_corpus is workspace.latest(training.corpus)


def _renew(workspace: Workspace, old: Embedding, new: Embedding) -> None:
    def swap(going: Embedding, coming: Embedding) -> None:
        if (present := workspace.copy_of(going)) and present.home:
            workspace.replace_model(present, coming.under(present.home))

    swap(old, new)
    undo, redo = partial(swap, new, old), partial(swap, old, new)
    workspace.did.emit(Edit(f"training {old.name} again", undo, redo, f"Trained {old.name} again", True))


def _shelve(workspace: Workspace, model: Embedding, choose: bool) -> None:
    first = model.corpus is None or not workspace.models_of(workspace.latest(model.corpus))
    model = workspace.add_model(model, choose=choose)
    if choose and (not workspace.word or (first and model.find(workspace.word) is None)):
        workspace.choose_word(opening_word(model.vocabulary))
