"""Expands the author's macros in a formula."""

import re
from collections import Counter
from typing import NamedTuple

# Expansion may write this many tokens, and ten more for each character of the formula.
MAX_TOKENS = 5_000

COMMAND = r"\\(?:begin|end)[ \t]*\{[A-Za-z*]{1,64}\}|\\[A-Za-z@]{1,64}|\\."
_TOKEN = re.compile(rf"{COMMAND}|#[1-9]|(?s:.)")
_COMMAND = re.compile(COMMAND)
# A macro that is the bare argument of one of these counts as one group, as in `\hat\vx` or `\frac1\half`.
_ARITY = {
    **{f"\\{name}": 2 for name in ("frac", "dfrac", "tfrac", "binom")},
    **{f"\\{name}": 1 for name in ("hat", "widehat", "bar", "overline", "tilde", "vec", "dot", "mathbf", "boldsymbol")},
}

Token = tuple[str, int]  # with the number of line breaks before it


class MacroError(Exception):
    """A formula cannot be expanded. The message names the macro or the limit."""


class Macro(NamedTuple):
    body: tuple[str, ...]
    arity: int = 0
    default: tuple[str, ...] | None = None  # of the first argument, which is then optional
    starred: bool = False  # may be followed by a star
    final: bool = False  # `\let` copied a built-in command, which no later definition changes
    problem: str = ""


Macros = dict[str, Macro]


def built_in() -> Macros:
    return {r"\ensuremath": Macro(("#1",), 1), r"\xspace": Macro(())}


def tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text))


def edge(token: str, macros: Macros, side: int) -> str:
    """The first (side 0) or last (side -1) token of what `token` stands for."""
    for _ in range(8):
        macro = macros.get(token)
        if macro is None or not macro.body:
            break
        ends = macro.body[:2] if side == 0 else macro.body[-2:]
        token = "$$" if ends == ("$", "$") else macro.body[side]
        if macro.final:
            break
    return token


def expand(formula: str, macros: Macros) -> str:
    """Each token of the formula stays on its line."""
    if macros.keys().isdisjoint(_COMMAND.findall(formula)):
        return formula
    pending, line = [], 0
    for text in tokens(formula):
        pending.append((text, line))
        line += text == "\n"
    pending.reverse()
    return _joined(_expanded(pending, macros, MAX_TOKENS + 10 * len(formula)), line)


def _expanded(pending: list[Token], macros: Macros, limit: int) -> list[Token]:
    """`pending` is a stack, with the next token on top."""
    done: list[Token] = []
    owed: Counter[int] = Counter()  # the arguments that a built-in command still awaits, by depth of braces
    depth = spent = 0
    while pending:
        name, line = pending.pop()
        macro = macros.get(name)
        if macro and not macro.final:
            arguments = _arguments(name, macro, pending, line)
            spent += 1 + sum(len(arguments.get(text, " ")) for text in macro.body)
            if spent > limit:
                raise MacroError(f"the macro {name} calls itself, or expands past the limit of {limit:,} tokens")
            body = [token for text in macro.body for token in arguments.get(text, [(text, line)])]
            pending += reversed([("{", line), *body, ("}", line)] if owed[depth] else body)
            continue
        name = macro.body[0] if macro else name
        done.append((name, line))
        if not name.isspace():
            owed[depth] = _ARITY.get(name, max(owed[depth] - 1, 0))
            depth += (name == "{") - (name == "}")
    return done


def _arguments(name: str, macro: Macro, pending: list[Token], line: int) -> dict[str, list[Token]]:
    if macro.problem:
        raise MacroError(f"the macro {name} {macro.problem}")
    if macro.starred and _next(pending) == "*":
        pending.pop()
    arguments = []
    if macro.default is not None:
        given = _next(pending) == "["
        arguments.append(_group(name, pending, "]") if given else [(text, line) for text in macro.default])
    while len(arguments) < macro.arity:
        if _next(pending) in ("", "}"):
            raise MacroError(f"the macro {name} lacks an argument")
        arguments.append(_group(name, pending, "}") if _next(pending) == "{" else [pending.pop()])
    return {f"#{number}": argument for number, argument in enumerate(arguments, 1)}


def _next(pending: list[Token]) -> str:
    while pending and pending[-1][0].isspace():
        pending.pop()
    return pending[-1][0] if pending else ""


def _group(name: str, pending: list[Token], closer: str) -> list[Token]:
    pending.pop()
    inside: list[Token] = []
    depth = 0
    while pending:
        text, _ = token = pending.pop()
        if text == closer and depth == 0:
            return inside
        depth += (text == "{") - (text == "}")
        inside.append(token)
    raise MacroError(f"an argument of the macro {name} is never closed")


def _joined(done: list[Token], breaks: int) -> str:
    """Arguments may have been repeated or dropped, so line breaks are written afresh."""
    parts, reached = [""], 0
    for text, line in done:
        if line > reached:
            parts.append("\n" * (line - reached))
            reached = line
        if text[0].isalpha() and parts[-1].startswith("\\") and parts[-1][-1].isalpha():
            parts.append(" ")
        parts.append(" " if text == "\n" else text)
    return "".join(parts).replace(" \n", "\n") + "\n" * (breaks - reached)
