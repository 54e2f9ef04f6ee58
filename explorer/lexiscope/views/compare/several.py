"""The part of the Models page that chooses which to compare, and trains a full set."""

from contextlib import suppress
from functools import partial
from typing import ClassVar

from lexiscope.state import library_jobs
from lexiscope.state.workspace import Json
from lexiscope.views.base import View
from lexiscope.widgets.basics import Label, button, row, wrap
from lexiscope.widgets.choosers import MenuButton
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.vectors.english import English
from lexiscope_engine.methods import METHODS
from lexiscope_engine.progress import Progress


class SeveralModelsView(View):
    """It compares the chosen corpus's models and any loaded ones. “hidden” and “added” list exceptions."""

    defaults: ClassVar[Json] = {"hidden": [], "added": []}

    def build(self) -> None:
        self._chooser = self.controls.add(
            "", MenuButton("Models", self._list_models), "Choose the models to compare."
        )
        about = "Train each method that this corpus lacks, with the settings that suit its size."
        self._train = self.controls.add("", button("Train all methods", self._train_all), about)
        self._cost = Label(role="muted", wrap=True)
        answers = button("Train this too", self._accept), button("Not now", self._dismiss)
        self._notice = wrap(row(self._cost, *answers, stretch=self._cost))
        self.body.addWidget(self._notice)
        self._notice.hide()
        self._held: tuple[Corpus, list[str]] | None = None
        self.jobs.changed.connect(self._offer_training)

    def chosen_models(self) -> dict[str, Embedding]:
        """Return the models to compare, by label, and bring the controls up to date."""
        everything = {self.workspace.label(model): model for model in self.workspace.all_models}
        chosen = {label: model for label, model in everything.items() if self._is_chosen(model)}
        self._chooser.setText(f"Models: {len(chosen)} of {len(everything)}")
        self._offer_training()
        if not chosen:
            raise LexiscopeError("Every model is left out. Tick some in the list of models.")
        return chosen

    def _is_chosen(self, model: Embedding) -> bool:
        label = self.workspace.label(model)
        return (
            label not in self.settings["hidden"] if self._is_usual(model) else label in self.settings["added"]
        )

    def _is_usual(self, model: Embedding) -> bool:
        """Say whether a model is compared unless the user leaves it out."""
        if isinstance(model, English):
            corpus, others = self.workspace.corpus, self.workspace.models_of(None)
            lone = corpus is not None and len(self.workspace.models_of(corpus)) == 1 and not others
            # One model alone has nothing to be compared with.
            return model is self.workspace.model or bool(
                corpus and lone and corpus.options.language == "English"
            )
        return model.home in (self.workspace.corpus, None)

    def _list_models(self) -> None:
        for model in self.workspace.all_models:
            self._chooser.add_tick(
                self.workspace.label(model), self._is_chosen(model), partial(self._toggle, model)
            )

    def _toggle(self, model: Embedding) -> None:
        setting = "hidden" if self._is_usual(model) else "added"
        self.configure(**{setting: sorted(set(self.settings[setting]) ^ {self.workspace.label(model)})})

    def _untrained(self, corpus: Corpus) -> list[str]:
        done = {model.recipe.method for model in self.workspace.models_of(corpus) if model.recipe}
        coming = {
            each.method for each in self.workspace.trainings if self.workspace.latest(each.corpus) is corpus
        }
        return [name for name in METHODS if name not in done | coming]

    def _offer_training(self) -> None:
        corpus = self.workspace.corpus
        self._train.setEnabled(corpus is not None and bool(self._untrained(corpus)))

    def _train_all(self) -> None:
        corpus, methods = self.corpus, self._untrained(self.corpus)

        def work(progress: Progress) -> dict[str, str]:
            costs = {}
            for method in progress.each("Planning", methods):
                # A method that cannot run is started all the same, and its card in the library says why.
                with suppress(LexiscopeError):
                    costs[method] = METHODS[method].suited_to(corpus).cost(corpus)
            return {method: cost for method, cost in costs.items() if cost}

        def start(costs: dict[str, str]) -> None:
            self._start(corpus, [method for method in methods if method not in costs])
            self._held = (corpus, list(costs)) if costs else None
            self._cost.setText("\n".join(f"{METHODS[name].title}: {cost}" for name, cost in costs.items()))
            self._notice.setVisible(bool(costs))

        self.jobs.submit(
            work, start, failed=self.panel.show_error, key=(self, "train"), owner=self, uses=corpus
        )

    def _start(self, corpus: Corpus, methods: list[str]) -> None:
        for method in self._untrained(corpus):
            if method in methods and corpus in self.workspace.corpora:
                library_jobs.train(self.workspace, self.jobs, corpus, method, choose=False)

    def _accept(self) -> None:
        """A method with a cost to declare waits until the user has seen it."""
        if self._held:
            self._start(*self._held)
        self._dismiss()

    def _dismiss(self) -> None:
        self._held = None
        self._notice.hide()
