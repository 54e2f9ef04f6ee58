"""Refusing an output that would take the place of the user's work."""

from argparse import ArgumentParser
from pathlib import Path

from lexiscope_engine.errors import LexiscopeError
from lexiscope_engine.formats import is_project
from lexiscope_engine.formats.files.paths import real_path


def add_force(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace a project even if it holds other work")


def check_replaceable(output: Path, force: bool, *inputs: str | Path) -> None:
    """Refuse to write over or among the `inputs` or, without `force`, over a project that holds other work.

    Call it before long work, and again after: a window may have saved there meanwhile.
    """
    for source in [Path(each) for each in inputs if each and Path(each).exists()]:
        if output.exists() and output.samefile(source):
            raise LexiscopeError(f"{output.name} is also the input. Choose another name for the output.")
        if source.is_dir() and any(
            folder.exists() and folder.samefile(source) for folder in real_path(output).parents
        ):
            from lexiscope_engine.formats.documents.listing import SUFFIXES, suffix_of

            if suffix_of(output.name) in SUFFIXES:
                raise LexiscopeError(
                    f"{output.name} is in the folder of texts, where it is or would become a document. "
                    f"Write it outside {real_path(source).name}."
                )
    if is_project(output) and not force and output.is_file() and output.stat().st_size:
        from lexiscope_engine.formats.project import is_plain

        try:
            if is_plain(output):
                return
            cause = "holds other work"
        except LexiscopeError:
            cause = "may hold other work, which this version cannot read"
        raise LexiscopeError(f"{output.name} {cause}. Choose another name, or add --force to replace it.")
