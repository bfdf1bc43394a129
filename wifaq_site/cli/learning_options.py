"""The classifiers' settings as options. The library checks their values, so that each list of choices lives once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

_VALUES: dict[str, tuple[type, str, str]] = {
    "folds": (int, "N", "From 2 to 20; 5 by default."),
    "seed": (int, "N", "Decides the folds; 0 by default."),
    "analyzer": (str, "NAME", "simplemma, or alkhalil where it is installed."),
    "form": (str, "FORM", "What an SVM counts: root (the default), lemma or surface."),
    "ngrams": (int, "N", "presence, tf and tfidf also take runs of up to 3 terms."),
    "scaling": (str, "NAME", "unit (the default), feature or none."),
    "kernel": (str, "NAME", "linear (the default), rbf or poly."),
    "c": (float, "NUMBER", "The SVM's C; 1 by default."),
    "preset": (str, "NAME", "The lexicon classifier's rules: default or paper."),
    "negation_effect": (str, "NAME", "reversal, shift or angular."),
    "window": (int, "N", "How many words a negator reaches, from 1 to 5."),
    "shift": (float, "NUMBER", "How far negation shifts a score."),
    "intensifier_effect": (str, "NAME", "add, multiply, angle or none."),
    "aggregation": (str, "NAME", "mean, sum, count, product, harmonic or geometric."),
}
_SWITCHES = {
    "remove_stop_words": ("--remove-stop-words/--keep-stop-words", "They are removed by default."),
    "prune_singletons": ("--prune-singletons/--keep-singletons", "Terms that occur once are dropped by default."),
    "centred": ("--centred/--not-centred", "A variant of SKCM that is not the paper's."),
}


def learning_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command receives the settings that were given as one argument, `choices`."""

    @click.option("--rule", "on", multiple=True, metavar="RULE", help="Switch a rule of the lexicon classifier on.")
    @click.option("--no-rule", "off", multiple=True, metavar="RULE", help="Switch one off, such as contrast.")
    @wraps(command)
    def with_options(*, on: tuple[str, ...], off: tuple[str, ...], **arguments: Any) -> None:
        choices = {name: value for name in (*_VALUES, *_SWITCHES) if (value := arguments.pop(name)) is not None}
        if on or off:
            choices["rules"] = dict.fromkeys(on, True) | dict.fromkeys(off, False)
        command(choices=choices, **arguments)

    for name, (flags, explanation) in reversed(_SWITCHES.items()):
        with_options = click.option(flags, name, default=None, help=explanation)(with_options)
    for name, (kind, metavar, explanation) in reversed(_VALUES.items()):
        flag = f"--{name.replace('_', '-')}"
        with_options = click.option(flag, name, type=kind, metavar=metavar, help=explanation)(with_options)
    return with_options
