"""The MODEL argument, and the files that models are written to."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lexiscope.commands.flags import positive
from lexiscope_engine.embedding import Embedding
from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats import is_project, vectors
from lexiscope_engine.formats.files.atomic import check_writable
from lexiscope_engine.formats.vectors import english, projector
from lexiscope_engine.progress import Progress

OUTPUTS = "a .lexi project, .bin (word2vec binary), .vec or .txt (word2vec text), or .tsv (Projector)"


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="MODEL", help="a vector file, a project, or “english” (built in)"
    )
    parser.add_argument(
        "--model", metavar="NAME", help="which of a project's models (default: the one on show)"
    )
    parser.add_argument("--first", type=positive, metavar="N", help="read only a vector file's first N words")


def read_model(arguments: Namespace, progress: Progress) -> Embedding:
    return open_model(arguments.path, progress, arguments.model, arguments.first)


def open_model(
    path: Path, progress: Progress, chosen: str | None = None, first: int | None = None
) -> Embedding:
    """Return the vectors in a file, the built-in ones, or a project's `chosen` model or the one on show."""
    if not is_project(path):
        built_in = str(path) == english.NAME and not path.is_file() and not vectors.holds_vectors(path)
        return vectors.read_vectors(english.NAME if built_in else path, first, progress)
    from lexiscope_engine.formats.project import read_project

    if first:
        raise LexiscopeError(
            "--first is for vector files. Convert the project to one, or leave the flag out."
        )
    project = read_project(path, progress)
    scene = project.state.get("scene")
    scene = scene if isinstance(scene, dict) else {}
    on_show = scene.get("model") if scene.get("loaded") else f"{scene.get('corpus')}/{scene.get('model')}"
    wanted = (chosen or str(on_show)).lower()
    if wanted == english.NAME and all(model.name.lower() != wanted for model in project.models):
        return english.english()  # A project refers to it, and does not store it.
    if not project.models:
        raise LexiscopeError(f"{path.name} holds no model. Train one first.")
    names = {
        model: f"{model.home.name}/{model.name}" if model.home else model.name for model in project.models
    }
    if chosen:
        found = [
            model for model, name in names.items() if chosen.lower() in (name.lower(), model.name.lower())
        ]
        if len(found) != 1:
            raise LexiscopeError(
                f"--model must name one of the models in {path.name}: {', '.join(names.values())}."
            )
    else:
        found = [model for model, name in names.items() if name == on_show] or [project.models[-1]]
        if len(names) > 1:
            progress.notice(f"Using {names[found[0]]}. Choose another of the project's models with --model.")
    if found[0].outdated:
        progress.notice(f"{found[0].name} was trained before its corpus was edited.")
    return found[0]


def check_output(path: Path) -> None:
    """Refuse, before any long work, a file that could not be written."""
    if not is_project(path) and path.suffix.lower() not in vectors.SUFFIXES:
        raise LexiscopeError(f"The extension of {path.name} names no format. Write {OUTPUTS}.")
    check_writable(path)
    if path.suffix.lower() in projector.SUFFIXES:
        projector.check_words_file(path)


def write_model(model: Embedding, path: Path, progress: Progress) -> None:
    if not is_project(path):
        vectors.write_vectors(model, path, progress)
        return
    from lexiscope_engine.formats.project import Project, write_project

    write_project(Project([model.corpus] if model.corpus else [], [model]), path, progress)
