"""The app's one state. Gestures change it, and views follow it."""

import copy
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Flag, auto
from functools import partial
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from lexiscope_engine.analysis.maps.axes import preset_axes
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.formats.project.models import Training
from lexiscope_engine.formats.project.results import Result
from lexiscope_engine.formats.vectors.english import NAME, English, english
from lexiscope_engine.text.tokenised import TokenisedText
from lexiscope_engine.wording import unused_name

Json: TypeAlias = dict[str, Any]
_Key: TypeAlias = tuple[int, str, str]


class Topic(Flag):
    """What a change of the workspace touched."""

    LIBRARY = auto()
    """The lists of corpora, models and unfinished trainings."""
    CORPUS = auto()
    MODEL = auto()
    WORD = auto()
    VIEW = auto()
    """Which view is showing."""
    SETTINGS = auto()
    """The settings of some view."""
    COLLECTIONS = auto()
    """Word lists, axes or lessons."""
    SAVED = auto()
    """Whether there is unsaved work."""


EVERYTHING = ~Topic(0)
SENSES, NOTES = BY_CORPUS = "senses", "notes"
"""The collections that go by the name of a corpus, and then by word."""


class Edit(NamedTuple):
    title: str
    """Continues “Undo …”."""
    undo: Callable[[], object]
    redo: Callable[[], object]
    said: str = ""
    """What to tell the user, if the edit is not plain to see."""
    heavy: bool = False
    """Whether it keeps a corpus or model in memory."""


def section(view: str) -> str:
    """Return where a view keeps its settings. “change/ranking” and “change/story” share “change”."""
    return view.partition("/")[0]


def is_writing(value: object) -> bool:
    """Whether a setting is more than a few typed words, and so is work that must not be lost."""
    return isinstance(value, str) and len(re.split(r"[\s,;]+", value.strip(), maxsplit=5)) > 5


class Workspace(QObject):
    """Read the attributes freely; change them only through the methods, which send `changed`."""

    changed = Signal(object)
    """Carries a `Topic`."""
    requested = Signal(str)
    """A view asks for one of the window's actions by name."""

    did = Signal(object)
    """Carries an `Edit` that has been made."""

    def __init__(self) -> None:
        super().__init__()
        self.corpora: list[Corpus] = []
        self.models: list[Embedding] = []
        self.trainings: list[Training] = []
        """Running, queued, or left unfinished in the file. They are saved, so that no recipe is lost."""
        self.corpus: Corpus | None = None
        self.model: Embedding | None = None
        self.word = ""
        self.view = "map"
        self.modified = False
        self.revision = 0
        """Grows with each change worth saving."""
        self._settings: dict[str, Json] = {}
        self._collections: dict[str, Json] = {}
        self._results: WeakKeyDictionary[TokenisedText, dict[str, Result]] = WeakKeyDictionary()
        self._successors: WeakKeyDictionary[Corpus, Corpus] = WeakKeyDictionary()

    @property
    def all_models(self) -> list[Embedding]:
        """The user's models, and after them the one that comes with Lexiscope, which is never saved."""
        return [*self.models, self.model if isinstance(self.model, English) else english()]

    def add_corpus(self, corpus: Corpus) -> Corpus:
        """Add a corpus and choose it. What is kept, and returned, is a copy if the name was taken."""
        name = self.free_name(corpus, corpus.name)
        corpus = corpus if name == corpus.name else replace(corpus, name=name)
        self.set_library([*self.corpora, corpus], self.models, corpus)
        return corpus

    def add_model(self, model: Embedding, *, choose: bool = True) -> Embedding:
        """Add a model. What is kept, and returned, is a copy if the name was taken."""
        model = model.under(self.latest(model.home)) if model.home else model
        name = self.free_name(model, model.name)
        model = model if name == model.name else replace(model, name=name)
        self.set_library(self.corpora, [*self.models, model], model if choose else None)
        return model

    def free_name(self, item: Corpus | Embedding, name: str) -> str:
        """Return `name`, with a number after it if another on the same shelf has it."""
        if isinstance(item, Corpus):
            return unused_name(name, [other.name for other in self.corpora])
        return unused_name(
            name, [other.name for other in self.models_of(item.home)] + [NAME] * (not item.home)
        )

    def set_library(
        self, corpora: Sequence[Corpus], models: Sequence[Embedding], choice: Corpus | Embedding | None = None
    ) -> None:
        """Replace both lists. Without a `choice`, the chosen model and corpus stay if they can."""
        self.corpora, self.models = list(corpora), list(models)
        candidates = (choice, self.model, self.corpus, *self.corpora[-1:], *self.models[-1:])
        present = (*self.corpora, *self.models)
        kept = next((item for item in candidates if item in present or isinstance(item, English)), None)
        self._edited(Topic.LIBRARY | self._select(kept))

    def replace_model(self, old: Embedding, new: Embedding) -> None:
        """Put one model in the place of another, and choose it if that one was chosen."""
        models = [new if each is old else each for each in self.models]
        self.set_library(self.corpora, models, new if old is self.model else None)

    def set_trainings(self, trainings: Sequence[Training]) -> None:
        self.trainings = list(trainings)
        self._edited(Topic.LIBRARY)

    def exchange(self, versions: Mapping[Corpus, Corpus]) -> None:
        """Put new versions in place of some corpora. Their models stay, out of date if the words differ."""
        for old, new in versions.items():
            self._successors.pop(new, None)
            self._successors[old] = new
        models = {each: each.under(self.latest(each.home)) if each.home else each for each in self.models}
        before = self.corpus, self.model
        self.corpora, self.models = [*map(self.latest, self.corpora)], list(models.values())
        self.corpus = None if self.corpus is None else self.latest(self.corpus)
        self.model = None if self.model is None else models.get(self.model, self.model)
        self._edited(Topic.LIBRARY | self._differences(*before))

    def latest(self, corpus: Corpus) -> Corpus:
        """Return what a corpus has become through edits. This alone may be called from a worker."""
        while (successor := self._successors.get(corpus)) is not None:
            corpus = successor
        return corpus

    def results_of(self, corpus: Corpus) -> dict[str, Result]:
        """Return what is saved with a corpus's text so that it reopens at once. A worker may add to it."""
        return self._results.setdefault(corpus.text, {})

    def models_of(self, corpus: Corpus | None) -> list[Embedding]:
        """Return the models trained on a corpus or, for None, those loaded from files."""
        return [model for model in self.models if model.home is corpus]

    def copy_of(self, model: Embedding) -> Embedding | None:
        """Return a model as the library now has it. Renaming it, or editing its corpus, makes a copy."""
        home = model.home and self.latest(model.home)
        copies = [each for each in self.models_of(home) if each.matrix is model.matrix]
        return min(copies, key=lambda each: each.name != model.name, default=None)

    def label(self, model: Embedding) -> str:
        """Return a name that tells a model from every other in the workspace."""
        shared = any(other is not model and other.name == model.name for other in self.models)
        return f"{model.name} · {model.home.name}" if shared and model.home else model.name

    def choose(self, item: Corpus | Embedding) -> None:
        """Choose a model and with it its corpus, or a corpus and with it its newest model."""
        self._announce(self._select(self.latest(item) if isinstance(item, Corpus) else item))

    def choose_word(self, word: str) -> None:
        if word != self.word:
            self.word = word
            self._announce(Topic.WORD)

    def show(self, view: str, **settings: Any) -> None:
        """Bring a view to the front, with some of its settings changed."""
        self.configure(view, **settings)
        if view != self.view:
            self.view = view
            self._announce(Topic.VIEW)

    def request(self, action: str) -> None:
        self.requested.emit(action)

    def settings(self, view: str) -> Json:
        """Return those of a view's settings that were ever changed. Do not edit the result."""
        return self._settings.get(section(view), {})

    def configure(self, view: str, **settings: Any) -> None:
        """Change some of a view's settings. Values must be JSON: they go into projects and scenes."""
        merged = self.settings(view) | copy.deepcopy(settings)
        if merged != self.settings(view):
            self._settings[section(view)] = merged
            self._announce(Topic.SETTINGS)

    def collection(self, kind: str) -> Json:
        """Return the user's “word_lists”, “axes” or “lessons”, by name. Do not edit the result."""
        return self._collections.get(kind, {})

    @property
    def axes(self) -> Json:
        """The definitions of the preset axes and the user's own, by name."""
        return preset_axes() | self.collection("axes")

    def keep(self, kind: str, name: str, value: Any) -> None:
        """Put a JSON value into a collection or, given None, take it out."""
        items = self.collection(kind) | {name: copy.deepcopy(value)}
        self._collections[kind] = {key: item for key, item in items.items() if item is not None}
        self._edited(Topic.COLLECTIONS)

    def keep_undoably(self, kind: str, name: str, value: Any) -> None:
        """Like `keep`, but says so if that replaces or removes something, and offers to undo it."""
        said = f"{'Removed' if value is None else 'Replaced'} “{name}”" * (name in self.collection(kind))
        with self.undoable(f"the change to “{name}”", said):
            self.keep(kind, name, value)

    @contextmanager
    def undoable(self, title: str, said: str = "") -> Iterator[None]:
        """Count the changes to settings and collections in this block as work, which Undo takes back."""
        before = self._entries()
        yield
        after = self._entries()
        if keys := [key for key in before | after if before.get(key) != after.get(key)]:
            self.count_as_work()
            self.did.emit(
                Edit(title, partial(self._put, keys, before), partial(self._put, keys, after), said)
            )

    def _entries(self) -> dict[_Key, Any]:
        tables = enumerate((self._settings, self._collections))
        return {
            (n, part, name): table[part][name]
            for n, table in tables
            for part in table
            for name in table[part]
        }

    def _put(self, keys: list[_Key], entries: dict[_Key, Any]) -> None:
        for n, part, name in keys:
            table = (self._settings, self._collections)[n]
            table[part] = table.get(part, {}) | {name: entries.get((n, part, name))}
            if (n, part, name) not in entries:
                del table[part][name]
        self._edited(Topic.SETTINGS | Topic.COLLECTIONS)

    def scene(self) -> Json:
        """Return what is on show, as JSON that `restore` brings back."""
        return {
            "view": self.view,
            "settings": copy.deepcopy(self.settings(self.view)),
            "word": self.word,
            "corpus": self.corpus.name if self.corpus else None,
            "model": self.model.name if self.model else None,
            "loaded": self.model is not None and self.model.corpus is None,
        }

    def restore(self, scene: Json) -> bool:
        """Show a scene. Returns False if its corpus or model is gone, and the chosen one stands in."""
        corpus = next((corpus for corpus in self.corpora if corpus.name == scene.get("corpus")), None)
        shelf = (
            [each for each in self.all_models if not each.home]
            if scene.get("loaded")
            else self.models_of(corpus)
        )
        model = next((model for model in shelf if model.name == scene.get("model")), None)
        before = self.corpus, self.model
        for item in (corpus, model):
            if item is not None:
                self._select(item)
        topics = self._differences(*before) | Topic.VIEW | Topic.SETTINGS
        if (word := scene.get("word", self.word)) != self.word:
            self.word, topics = word, topics | Topic.WORD
        self.view = scene.get("view", self.view)
        self._settings[section(self.view)] = copy.deepcopy(scene.get("settings", {}))
        self._announce(topics)
        return (corpus is not None or not scene.get("corpus")) and (
            model is not None or not scene.get("model")
        )

    def amend_scenes(self, having: Json, change: Callable[[Json], Json]) -> None:
        """Change the saved scenes that have these values, wherever a collection holds them."""

        def amended(value: Any) -> Any:
            if isinstance(value, list):
                return [*map(amended, value)]
            if not isinstance(value, dict):
                return value
            if isinstance(value.get("settings"), dict) and having.items() <= value.items():
                return value | change(value)
            return {key: amended(each) for key, each in value.items()}

        if (collections := amended(self._collections)) != self._collections:
            self._collections = collections
            self._edited(Topic.COLLECTIONS)

    def carry_settings(self, old: str, new: str) -> None:
        """Let a renamed corpus keep what views have remembered under its name, in saved scenes too."""

        def carried(settings: Json) -> Json:
            tables = {name: each for name, each in settings.items() if isinstance(each, dict) and old in each}
            return settings | {name: table | {new: table[old]} for name, table in tables.items()}

        self._settings = {view: carried(settings) for view, settings in self._settings.items()}
        for kind in BY_CORPUS:
            if kept := self.collection(kind).get(old):
                self._collections[kind] = self.collection(kind) | {new: kept}
        self.amend_scenes(
            {"corpus": old}, lambda scene: {"corpus": new, "settings": carried(scene["settings"])}
        )

    def state(self) -> Json:
        """Return everything but the corpora and models, as JSON for the project file."""
        return copy.deepcopy(
            {"scene": self.scene(), "settings": self._settings, "collections": self._collections}
        )

    def load(
        self,
        corpora: Sequence[Corpus],
        models: Sequence[Embedding],
        state: Json,
        trainings: Sequence[Training] = (),
    ) -> None:
        """Replace the whole workspace, as when a project is opened."""
        with QSignalBlocker(self):
            self.word, self.view, self.model = "", "map", None
            self._settings = copy.deepcopy(state.get("settings", {}))
            self._collections = copy.deepcopy(state.get("collections", {}))
            self.trainings = list(trainings)
            self._successors.clear()
            self.set_library(corpora, models)
            if "scene" in state:
                self.restore(state["scene"])
            self.modified = False
        self._announce(EVERYTHING)

    def count_as_work(self) -> None:
        self._edited(Topic(0))

    def set_modified(self, modified: bool) -> None:
        self.modified = modified
        self._announce(Topic.SAVED)

    @contextmanager
    def keeping_saved_state(self, keep: bool = True) -> Iterator[None]:
        """Make changes that do not count as unsaved work."""
        modified = self.modified
        yield
        if keep:
            self.set_modified(modified)

    def _select(self, item: Corpus | Embedding | None) -> Topic:
        before = self.corpus, self.model
        if isinstance(item, Embedding):
            # Loaded vectors have no texts of their own, so the chosen corpus still supplies sentences.
            self.model = item
            candidates = (item.home, self.corpus, *self.corpora[-1:])
            self.corpus = next((corpus for corpus in candidates if corpus in self.corpora), None)
        else:
            models = self.models_of(item)
            self.corpus = item
            self.model = self.model if self.model in models else next(reversed(models), None)
        return self._differences(*before)

    def _differences(self, corpus: Corpus | None, model: Embedding | None) -> Topic:
        topics = Topic.CORPUS if corpus is not self.corpus else Topic(0)
        return topics | Topic.MODEL if model is not self.model else topics

    def _edited(self, topics: Topic) -> None:
        self.modified, self.revision = True, self.revision + 1
        self._announce(topics | Topic.SAVED)

    def _announce(self, topics: Topic) -> None:
        if topics:
            self.changed.emit(topics)
