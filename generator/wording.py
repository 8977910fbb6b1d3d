"""Fills in a family's template.

    The statement.
    <% part "slope" %>
    The prompt.
    <% solution %>
    The working, which ends in $\\beta_1 << key >>$.
    <% endpart %>

`key` is the boxed answer with its sign in front, and `box` is the box alone.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from jinja2 import Environment, nodes
from jinja2.ext import Extension
from jinja2.parser import Parser

from generator import latex, prose
from generator.answers import Answer, Written
from generator.figure import Figure
from generator.plots import point_names
from generator.templating import environment

# Each is both a filter and a function: `x|num` and `num(x)`.
HELPERS: list[Callable[..., Any]] = [
    latex.num, latex.frac, latex.eq, latex.rel, latex.factor, latex.negated, latex.squared, latex.total,
    latex.linear, latex.products, latex.squares, latex.point, latex.matrix, latex.text, latex.subscripted,
    prose.table, prose.data_table, prose.rows, prose.listed, prose.plain, prose.maths, prose.label,
    prose.percent, prose.pick, point_names,
]  # fmt: skip


@dataclass
class Wording:
    """Collects what one template says."""

    problem_id: str
    answers: Mapping[str, Answer]
    statement: str = ""
    prompts: dict[str, str] = field(default_factory=dict)
    solutions: dict[str, str] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)

    def record(self, section: str, part: str, caller: Callable[[str, str], str]) -> str:
        if part in self.answers:
            answer = self.answers[part]
            box = answer.value if isinstance(answer, Written) else rf"\boxed{{{answer.latex()}}}"
            getattr(self, section)[part] = _tidy(caller(f"{answer.relation} {box}", box))
        return ""

    def show(self, figure: Figure) -> str:
        name = f"{self.problem_id}-{len(self.figures) + 1}.svg"
        self.figures[name] = figure
        return f"\n![{prose.plain(figure.description)}]({name})\n"


class PartTag(Extension):
    """Turns `part ... solution ... endpart` into two calls of `Wording.record`."""

    tags = {"part"}  # noqa: RUF012 - Jinja declares this on instances

    def parse(self, parser: Parser) -> list[nodes.Node]:
        line = next(parser.stream).lineno
        part = parser.parse_expression()
        record = nodes.Getattr(nodes.Name("wording", "load"), "record", "load")
        return [
            nodes.CallBlock(
                nodes.Call(record, [nodes.Const(section), part], [], None, None),
                [nodes.Name("key", "param"), nodes.Name("box", "param")],
                [],
                parser.parse_statements((f"name:{end}",), drop_needle=True),
            ).set_lineno(line)
            for section, end in (("prompts", "solution"), ("solutions", "endpart"))
        ]


def _tidy(markdown: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", markdown).strip()


def _printed(value: Any) -> Any:
    """`<< x >>` on a number prints it as `num` does, so a raw Fraction or float never reaches the page."""
    return value if isinstance(value, str) else latex.num(value)


@cache
def _environment() -> Environment:
    jinja = environment([PartTag])
    helpers = {function.__name__: function for function in HELPERS}
    jinja.filters.update(helpers)
    jinja.globals.update(helpers, zip=zip)
    jinja.finalize = _printed
    return jinja


def word(template: str, problem_id: str, answers: Mapping[str, Answer], values: Mapping[str, Any]) -> Wording:
    wording = Wording(problem_id, answers)
    context = {**values, "wording": wording, "show": wording.show, "asked": answers.keys()}
    wording.statement = _tidy(_environment().get_template(template).render(context))
    for part in answers:
        if part not in wording.prompts:
            raise LookupError(f"{template} has no part {part!r}")
    return wording
