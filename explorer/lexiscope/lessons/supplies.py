"""The sample corpus and its models, made once for all the scenes that need them."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from lexiscope.state.library_jobs import warmed
from lexiscope_engine.compute.parallel import taking_turn
from lexiscope_engine.corpus import Corpus
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats.documents.sample import CREDIT, sample_corpus
from lexiscope_engine.methods import METHODS
from lexiscope_engine.progress import Progress
from lexiscope_engine.settings import Value
from lexiscope_engine.text.options import TextOptions

# Captions describe what these models show, so their settings do not follow the defaults.
_SHARED: dict[str, Value] = {"min_count": 5, "dimensions": 100, "exponent": 0.5, "seed": 1}
_PINNED: dict[str, dict[str, Value]] = {
    "svd": _SHARED | {"window": 5, "smoothing": 0.75, "shift": 1.0, "harmonic": False},
    "lsa": _SHARED | {"passage": 100, "tf": "log10(count + 1)"},
}

_turn = threading.Lock()
_corpora: list[Corpus] = []
_models: dict[str, Embedding] = {}


def supply(
    methods: Sequence[str], corpora: Sequence[Corpus], models: Sequence[Embedding], progress: Progress
) -> tuple[Corpus, list[Embedding]]:
    """Return the sample and a model of each method.

    The library's own `corpora` and `models` serve only if they were made with the same settings.
    """
    with taking_turn(_turn, progress):
        if not _corpora:
            found = next(filter(_is_sample, corpora), None)
            _corpora.append(found or sample_corpus(progress=progress.part(0, 0.1 if methods else 1)))
        sample, lacking = _corpora[0], [method for method in methods if method not in _models]
        for method, part in progress.part(0.1, 1).parts(lacking):
            if method not in METHODS:
                raise LexiscopeError(
                    f"This scene needs the method “{method}”, which this version does not have."
                )
            recipe = METHODS[method].suited_to(sample, **_PINNED.get(method, {}))
            ready = [each for each in models if each.corpus is sample and each.recipe == recipe]
            model = ready[0] if ready else recipe.train(sample, part)
            _models[method] = warmed(replace(model, name=METHODS[method].title))
        return sample, [_models[method] for method in methods]


def _is_sample(corpus: Corpus) -> bool:
    whole = (
        len(corpus.selection) == len(corpus.documents)
        and bool(corpus.multiplicity.all())
        and not corpus.skipped
    )
    return corpus.credit == CREDIT and corpus.options == TextOptions() and whole
