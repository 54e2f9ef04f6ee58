"""`lexiscope train SOURCE --method M -o FILE`"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from lexiscope.commands.flags import add_settings, add_threads, flag, given
from lexiscope.commands.models import OUTPUTS, check_output, write_model
from lexiscope.commands.overwriting import add_force, check_replaceable
from lexiscope.commands.sources import add_source, inputs_of, read_source
from lexiscope_engine.methods import METHODS
from lexiscope_engine.progress import Progress
from lexiscope_engine.settings import Setting


def add_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--method", choices=METHODS, required=True, metavar="M", help=", ".join(METHODS))
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=OUTPUTS)
    parser.add_argument(
        "--textbook", action="store_true", help="take settings that are left out from the published method"
    )
    add_force(parser)
    add_threads(parser)
    add_settings(parser, "recipe (what is left out is set to suit the corpus)", _all_settings())


def run(arguments: Namespace, progress: Progress) -> None:
    method, output, chosen = METHODS[arguments.method], arguments.output, given(arguments, _all_settings())
    settings = given(arguments, method.describe())
    method.from_dict(settings)  # A bad value is refused before the corpus is read.
    check_output(output)
    inputs = inputs_of(arguments)
    check_replaceable(output, arguments.force, *inputs)
    corpus = read_source(arguments, progress.part(0, 0.1))
    recipe = method.suited_to(corpus, arguments.textbook, **settings)
    if cost := recipe.cost(corpus):
        progress.notice(cost)
    model = recipe.train(corpus, progress.part(0.1, 0.97))
    check_replaceable(output, arguments.force, *inputs)
    write_model(model, output, progress.part(0.97, 1))
    if unused := [flag(name) for name in chosen if name not in settings]:
        progress.notice(f"{method.title} has no use for {', '.join(unused)}.")
    used = ", ".join(f"{name}={value}" for name, value in recipe.to_dict().items())
    progress.notice(f"Wrote {len(model):,} words of {model.dimensions:,} dimensions to {output} ({used}).")


def _all_settings() -> list[Setting]:
    """Return each setting of any method once, with the methods that take it."""
    settings: dict[str, Setting] = {}
    users: dict[str, list[str]] = {}
    for name, method in METHODS.items():
        for setting in method.describe():
            settings.setdefault(setting.name, setting)
            users.setdefault(setting.name, []).append(name)
    return [replace(each, help=f"{each.help} [{', '.join(users[each.name])}]") for each in settings.values()]
