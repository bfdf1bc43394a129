"""Measure Wifaq and its peers, one after another over HTTP on loopback, and print them side by side."""

import argparse
from pathlib import Path

from benchmarks.harness.output import begin
from benchmarks.peers.doccano import Doccano
from benchmarks.peers.installing import install
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.measuring import Figures, Sizes, measure
from benchmarks.peers.potato import Potato
from benchmarks.peers.table import print_comparison
from benchmarks.peers.tool import Tool
from benchmarks.peers.wifaq_tool import Wifaq

TOOLS: dict[str, type[Tool]] = {tool.name: tool for tool in (LabelStudio, Doccano, Potato, Wifaq)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("venvs", type=Path, help="the folder in which the tools are, or will be, installed")
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    for name, default in Sizes()._asdict().items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=default, help=f"{default:,} by default")
    arguments = parser.parse_args()
    sizes = Sizes(*(getattr(arguments, name) for name in Sizes._fields))
    venvs = {name: arguments.venvs.resolve() / name for name in arguments.tools}
    for name, venv in venvs.items():
        install(TOOLS[name], venv)
    begin()
    print(sizes)
    results: dict[str, Figures] = {}
    try:
        for name, venv in venvs.items():
            results[name] = measure(TOOLS[name], venv, sizes)
    finally:
        print_comparison(results)  # a tool that fails does not cost the others' figures


if __name__ == "__main__":
    main()
