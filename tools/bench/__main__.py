"""Runs benchmarks, and prints their tables as Markdown. docs/benchmarks.md gives the method."""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

from .harness.contestants import OURS, PEERS
from .harness.sets import SETS


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in modules if not module.ispkg and module.name != "__main__"]
    parser = argparse.ArgumentParser("python -m tools.bench", description=__doc__)
    known = f"of {', '.join(names)}; by default engines"
    parser.add_argument("benchmarks", nargs="*", metavar="NAME", help=known)
    choice = parser.add_argument_group("choices for the `engines` benchmark")
    choice.add_argument("--engines", nargs="+", choices=(*OURS, *PEERS), default=[])
    choice.add_argument("--sets", nargs="+", choices=SETS, default=[])
    choice.add_argument("--full", action="store_true", help="the peers read every image, not a subset")
    choices = vars(parser.parse_args())
    chosen = choices.pop("benchmarks") or ["engines"]
    if unknown := set(chosen) - set(names):
        parser.error(f"there is no benchmark named {', '.join(sorted(unknown))}")
    for name in chosen:
        benchmark = import_module(f".{name}", __package__)
        print(f"## {name.capitalize()}\n\n{benchmark.__doc__}\n", flush=True)
        benchmark.main(**choices if name == "engines" else {})


if __name__ == "__main__":
    main()
