"""One `explain()` result, cut into the pieces and rows that a page draws."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from scoring.lexicons.choices import AGGREGATION_NAMES
from wifaq.polarity.arithmetic import sign
from wifaq.polarity.explanation import Explanation, Match, Operator, Step, kind_name
from wifaq.polarity.lexicon import Entry
from wifaq.polarity.settings import Aggregation
from wifaq.text.tokens import WORD


class Piece(NamedTuple):
    text: str
    mark: str  # the class of an opinion word, "operator", or nothing
    unmatched: bool  # a word that played no part
    in_scope: bool


class ShownStep(NamedTuple):
    arithmetic: str
    kind: str
    operator: str


class Row(NamedTuple):
    text: str
    entry: Entry | None
    prior: str
    steps: list[ShownStep]
    score: str


class Reach(NamedTuple):
    text: str
    kind: str
    scope: str


class Shown(NamedTuple):
    pieces: list[Piece]
    rows: list[Row]
    operators: list[Reach]
    aggregation: str
    formula: str
    score: str


def figure(value: float) -> str:
    """With enough digits that a small score is never shown as 0."""
    return (f"{value:z.3f}".rstrip("0").rstrip(".") if abs(value) >= 0.001 else f"{value:z.1g}").replace("-", "−")


def signed(value: float) -> str:
    return f"+{figure(value)}" if value > 0 else figure(value)


def shown(explanation: Explanation) -> Shown:
    text, operators = explanation.text, explanation.operators
    rows = [
        Row(
            text[match.start : match.end],
            match.entry,
            signed(match.prior),
            [_step(step, text, operators) for step in match.steps],
            signed(match.score),
        )
        for match in explanation.expressions
    ]
    reaches = [Reach(text[o.start : o.end], kind_name(o.kind), text[o.scope_start : o.scope_end]) for o in operators]
    return Shown(
        _pieces(text, explanation.expressions, operators),
        rows,
        list(dict.fromkeys(reaches)),
        str(AGGREGATION_NAMES[explanation.aggregation]),
        _formula([match.score for match in explanation.expressions], explanation.aggregation),
        signed(explanation.score),
    )


def _pieces(text: str, matches: Sequence[Match], operators: Sequence[Operator]) -> list[Piece]:
    marks, scoped = [""] * len(text), [False] * len(text)
    for operator in operators:
        marks[operator.start : operator.end] = ["operator"] * (operator.end - operator.start)
        scoped[operator.scope_start : operator.scope_end] = [True] * (operator.scope_end - operator.scope_start)
    for match in matches:
        marks[match.start : match.end] = [match.entry.class_code if match.entry else "operator"] * len(
            text[match.start : match.end]
        )
    words = {word.span() for word in WORD.finditer(text) if not any(marks[slice(*word.span())])}
    changes = (at for at in range(1, len(text)) if (marks[at], scoped[at]) != (marks[at - 1], scoped[at - 1]))
    edges = sorted({0, len(text), *changes, *(edge for word in words for edge in word)})
    return [
        Piece(text[start:end], marks[start], (start, end) in words, scoped[start]) for start, end in pairwise(edges)
    ]


def _operand(value: float) -> str:
    return f"({figure(value)})" if value < 0 else figure(value)


def _added(value: float) -> str:
    return f"{'−' if value < 0 else '+'} {figure(abs(value))}"


def _step(step: Step, text: str, operators: Sequence[Operator]) -> ShownStep:
    change = f"× {_operand(step.amount)}" if step.operation == "×" else _added(step.amount)
    operator = None if step.operator is None else operators[step.operator]
    words = text[operator.start : operator.end] if operator else ""
    return ShownStep(f"{change} = {signed(step.result)}", kind_name(step.kind), words)


def _formula(scores: list[float], aggregation: Aggregation) -> str:
    """The sum that gives the text's score. Nothing where there is no sum to do."""
    if aggregation in ("harmonic", "geometric"):
        return _greater_side_formula(scores, aggregation)
    terms = [float(sign(score)) for score in scores] if aggregation in ("count", "product") else scores
    if len(terms) < 2:
        return ""
    if aggregation == "product":
        return " × ".join(map(_operand, terms))
    total = " ".join([figure(terms[0]), *map(_added, terms[1:])])
    return total if aggregation == "sum" else f"({total}) ÷ {len(terms)}"


def _greater_side_formula(scores: list[float], aggregation: Aggregation) -> str:
    side = sign(round(sum(scores), 9))
    sizes = [figure(abs(score)) for score in scores if side and sign(score) == side]
    if len(sizes) < 2:
        return ""
    minus = "−" if side < 0 else ""
    if aggregation == "harmonic":
        return f"{minus}{len(sizes)} ÷ ({' + '.join(f'1/{size}' for size in sizes)})"
    return f"{minus}({' × '.join(sizes)})^(1/{len(sizes)})"
