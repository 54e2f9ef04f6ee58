"""A lesson as a project of its own, with no more of the library than its figures need.

What a figure needs is found by trial: its scene is played with less, and must look the same.
"""

import re
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple

from lexiscope.lessons.lesson import LESSONS_PAGE, Lesson, Scene, keep_lesson
from lexiscope.lessons.offscreen import Waiting, in_job, reporting, unseen_board
from lexiscope.lessons.web import at_rest
from lexiscope.state.jobs import Jobs
from lexiscope.state.workspace import Json, Workspace
from lexiscope.widgets.web.capture import capture
from lexiscope.widgets.web.pieces import Detail, Scatter, as_json
from lexiscope_engine.analysis.words.portable import abridged
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.documents.sample import CREDIT
from lexiscope_engine.formats.project import Project, fingerprint, write_project
from lexiscope_engine.methods import METHODS
from lexiscope_engine.progress import Progress
from lexiscope_engine.wording import listed, unused_name

COMMON_WORDS = 10_000
"""A model of over twice as many words is cut to these, and those that the lesson shows."""
_NOTHING: Json = {"corpus": None, "model": None, "loaded": False}
_WORD = re.compile(r'[^\s<>"“”,;:()\[\]]+')
_COMPARED = Detail(points=5000)
_LOOKING, _TRYING = 0.3, 0.5
"""Shares of the time."""


class _Packed(NamedTuple):
    scene: Scene
    corpora: list[Corpus]
    models: list[Embedding]


class _Seen(NamedTuple):
    figures: list[str]
    names: list[object]
    """Those of maps' regions. The texts help to choose them, but that is not worth a whole corpus."""


class _Lighter(NamedTuple):
    """A model without its texts, and also without its rare words. The two have one name."""

    bare: Embedding
    cut: Embedding


def lesson_alone(
    lesson: Lesson, workspace: Workspace, jobs: Jobs, path: Path
) -> Generator[float, None, list[str]]:
    """Write the project, and return notes of the texts that had to go with it and the words that did not."""
    replaced = fingerprint(path)  # A window may save there while the scenes are tried.
    scenes, collections = [scene.as_edited() for scene in lesson.scenes], workspace.state()["collections"]
    tried = [number for number, scene in enumerate(scenes) if scene.state and scene.supplies is None]
    seen: dict[int, _Seen] = {}
    for done, number in enumerate(tried):
        looking = _seen(_Packed(scenes[number], workspace.corpora, workspace.models), collections, jobs)
        seen[number] = yield from reporting(looking, _LOOKING * done / len(tried))

    packed = [_Packed(scene, [], _chosen(scene, workspace)) for scene in scenes]
    shown = [as_json(slide.state) for scene in scenes for slide in scene.slides()]
    shown += [text for each in seen.values() for text in each.figures]
    collections = _named_in("".join(shown), collections)
    chosen = list(dict.fromkeys(model for number in tried for model in packed[number].models))
    taken = [model.name for model in workspace.all_models if model.home is None]
    lighter = yield from in_job(partial(_lighten, chosen, taken, shown), jobs, _LOOKING, _LOOKING)
    renamed = []
    for done, number in enumerate(tried):
        for trial in _trials(scenes[number], workspace, lighter):
            packed[number], looking = trial, _seen(trial, collections, jobs)
            found = yield from reporting(looking, _LOOKING + _TRYING * done / len(tried))
            if found.figures == seen[number].figures:
                break
        if found.names != seen[number].names:
            renamed.append(number)

    packed = _without_copies(packed, scenes, lighter)
    corpora = list(dict.fromkeys(corpus for each in packed for corpus in each.corpora))
    models = list(dict.fromkeys(model for each in packed for model in each.models))
    alone, own = Workspace(), Lesson(lesson.title, tuple(each.scene for each in packed))
    alone.load(corpora, models, {"collections": collections})
    keep_lesson(alone, own)
    alone.show(LESSONS_PAGE, lesson=own.key, scene=0)
    write = partial(write_project, Project(corpora, models, alone.state()), path, expected=replaced)
    yield from in_job(write, jobs, _LOOKING + _TRYING)
    return [
        *_notes(packed, corpora, [each for each in lighter.values() if each.cut in models]),
        *(
            f"Without the texts, the map of “{scenes[number].title}” has other names for its regions."
            for number in renamed
            if packed[number].scene != scenes[number]
        ),
    ]


def _notes(packed: list[_Packed], corpora: list[Corpus], lightened: list[_Lighter]) -> Iterator[str]:
    for corpus in corpora:
        titles = [f"“{each.scene.title}”" for each in packed if corpus in each.corpora]
        yield f"It holds the texts of “{corpus.name}”, for {listed(titles)}."
    for bare, cut in lightened:
        if cut is not bare:
            kept = f"{len(cut):,} of the {len(bare):,} words of {cut.name}"
            yield f"It holds {kept}: the most frequent, and those on show."


def _named_in(shown: str, collections: Json) -> Json:
    """Return the user's word lists, axes and tests that a scene's settings or figures name."""
    return {
        kind: {
            name: item
            for name, item in items.items()
            if re.search(f'[":/>]({re.escape(as_json(name)[1:-1])}|{re.escape(escape(name))})["<]', shown)
        }
        for kind, items in collections.items()
        if kind != "lessons"
    }


def _names(state: Json, model: Embedding) -> bool:
    home = model.home.name if model.home else None
    return state.get("model") == model.name and home == (None if state.get("loaded") else state.get("corpus"))


def _chosen(scene: Scene, workspace: Workspace) -> list[Embedding]:
    models = workspace.models if scene.supplies is None else workspace.models_of(None)
    return [model for model in models if any(_names(slide.state, model) for slide in scene.slides())]


def _lighten(
    models: list[Embedding], taken: list[str], shown: list[str], progress: Progress
) -> dict[Embedding, _Lighter]:
    words = {word for text in progress.each("Listing words", shown) for word in _WORD.findall(unescape(text))}
    lighter = {}
    for model in progress.each("Cutting models", models):
        bare = model
        if corpus := model.corpus:
            source = f"a model of “{corpus.name}”" + f" ({corpus.credit})" * bool(corpus.credit)
            taken = [*taken, name := unused_name(model.name, taken)]
            bare = Embedding(model.vocabulary, model.matrix, name, model.columns, source=source)
        large = len(model) > 2 * COMMON_WORDS
        lighter[model] = _Lighter(bare, abridged(bare, words, COMMON_WORDS) if large else bare)
    return lighter


def _trials(scene: Scene, workspace: Workspace, lighter: dict[Embedding, _Lighter]) -> Iterator[_Packed]:
    """Yield ways to pack a scene, the smallest first. The last is the one to fall back on."""
    chosen, named = _chosen(scene, workspace), [slide.state.get("corpus") for slide in scene.slides()]
    corpora = [corpus for corpus in workspace.corpora if corpus.name in named]
    sample = [corpus.credit for corpus in corpora] == [CREDIT]  # Every Lexiscope can make that again.

    def modelless(state: Json) -> Json:
        """Keep a model only if it is the one that comes with Lexiscope."""
        kept = state.get("loaded") and not any(_names(state, model) for model in chosen)
        return state if kept else state | {"model": None, "loaded": False}

    def loaded(state: Json) -> Json:
        name = next((lighter[model].bare.name for model in chosen if _names(state, model)), None)
        return state | {"model": name, "loaded": True} if name else modelless(state)

    def textless(change: Callable[[Json], Json], supplies: list[str] | None = None) -> Scene:
        def changed(state: Json) -> Json:
            state = change(state) | {"corpus": None}
            return {
                name: value for name, value in state.items() if value or not supplies or name not in _NOTHING
            }

        return replace(_restated(scene, changed), supplies=supplies)

    yield _Packed(textless(modelless), [], [])
    if sample:
        kinds = [type(model.recipe) for model in chosen]
        yield _Packed(textless(modelless, ["sample"]), [], [])
        for method in (name for name in ("svd", "lsa") if kinds == [METHODS[name]]):
            yield _Packed(textless(modelless, ["sample", method]), [], [])
    cut, bare = [lighter[model].cut for model in chosen], [lighter[model].bare for model in chosen]
    sizes = [] if not chosen else [bare] if cut == bare else [cut, bare]
    for supplies in [None, ["sample"]][: 1 + sample]:
        yield from (_Packed(textless(loaded, supplies), [], models) for models in sizes)
    if corpora:
        yield _Packed(_restated(scene, modelless), corpora, [])
    yield _Packed(scene, corpora, chosen)
    if corpora:
        yield _Packed(
            scene, corpora, [each for each in workspace.models if each in chosen or each.home in corpora]
        )
    yield _Packed(scene, corpora, [each for each in workspace.models if each.home in (None, *corpora)])


def _without_copies(
    packed: list[_Packed], scenes: Sequence[Scene], lighter: dict[Embedding, _Lighter]
) -> list[_Packed]:
    """Where one scene needs more of a model than another does, let both use the fuller one."""
    kept = {model for each in packed for model in each.models}
    fuller = {cut: bare for bare, cut in lighter.values() if bare in kept}
    whole = {each: model for model, both in lighter.items() for each in both if model in kept and model.home}
    return [
        _Packed(scene, [], [whole[model] for model in each.models])
        if each.models and whole.keys() >= set(each.models)
        else each._replace(models=[fuller.get(model, model) for model in each.models])
        for scene, each in zip(scenes, packed, strict=True)
    ]


def _restated(scene: Scene, change: Callable[[Json], Json]) -> Scene:
    for number, slide in enumerate(scene.slides()):
        scene = scene.showing(number, change(slide.state))
    return scene


def _seen(packed: _Packed, collections: Json, jobs: Jobs) -> Waiting[_Seen]:
    """Play a scene with just this library, and return all that it shows."""
    library, seen = Workspace(), _Seen([], [])
    library.load(packed.corpora, packed.models, {"collections": collections})
    with unseen_board(packed.scene, library, jobs) as board:
        for step in range(len(packed.scene.steps) + 1):
            yield from at_rest(board, step)
            seen.figures.append(board.stage.view.panel.message if board.stage.view else "")
            for piece in capture(board.stage):
                if isinstance(piece, Scatter) and piece.rest["regions"]:
                    seen.names.append([piece.rest.pop("regions"), piece.rest.pop("legend")])
                seen.figures.append(piece.html(_COMPARED) if isinstance(piece, Scatter) else str(piece))
    return seen
