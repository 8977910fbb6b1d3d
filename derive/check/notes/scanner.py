"""What reading Markdown and LaTeX have in common: delimiters, macros, and the making of pieces."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right

from derive.check.notes.definitions import DEFINER, Definitions, without_definitions
from derive.check.notes.macros import COMMAND, MacroError, Macros, edge, expand
from derive.check.notes.pieces import Kind, Piece
from derive.check.notes.sources import Includes

_OUTER = "equation|align|gather|multline|eqnarray|flalign|alignat|displaymath|IEEEeqnarray|dmath|math"
CLOSERS = {
    "$": "$",
    "$$": "$$",
    r"\(": r"\)",
    r"\[": r"\]",
    **{rf"\begin{{{name}{star}}}": rf"\end{{{name}{star}}}" for name in _OUTER.split("|") for star in ("", "*")},
}
INLINE = {"$", r"\(", r"\\(", r"\begin{math}"}
BLANK_LINE = r"\n[ \t>]*+(?=\n)"
# Its dollars do not close the formula around it.
_TEXT_WITH_MATHS = r"\\(?:text[a-z]{0,6}|[mh]box)\{[^{}\n$]{0,200}+(?:\$[^$\n]{1,200}+\$[^{}\n$]{0,200}+){1,8}\}"
IN_MATHS = rf"{_TEXT_WITH_MATHS}|{COMMAND}|\$\$?|{BLANK_LINE}"

_BEGIN = re.compile(rf"\s*+\\begin[ \t]*\{{((?:{_OUTER})\*?)\}}")
_SETTINGS = {
    "alignat": re.compile(r"\s*+(?:\{\s*\d+\s*\}|\d)"),
    "IEEEeqnarray": re.compile(r"\s*+(?:\[[^\]]*\])?\s*+\{[^{}]*\}"),
    "dmath": re.compile(r"\[[^\]]*\]"),
}
_PARAGRAPH_END = re.compile(BLANK_LINE)
_NEW_PROSE = re.compile(r"\n[ \t>]*+\n[ \t>]*+(?:#|```|\\(?:sub)*section|[A-Z][a-z]{2}|[A-Za-z]{2,20} [a-z]{2})")
_LINE_END = re.compile(r"[ \t.,]*+(?:\{#.*|\(.*)?$", re.MULTILINE)
_INCLUDE = re.compile(
    r"\\(input|include|usepackage|RequirePackage|documentclass)(?![A-Za-z])\s*+(?:\[[^\]]{0,500}\])?\s*+"
    r"(?:\{([^{}]{1,500})\}|([\w./-]{1,500}))"
)
_SUFFIXES = {"input": ".tex", "include": ".tex", "documentclass": ".cls"}


def breaks_of(text: str) -> str:
    return "\n" * text.count("\n")


def _unwrapped(formula: str) -> str:
    """The body of an outer environment, if that is all the formula is."""
    begin = _BEGIN.match(formula)
    if not begin:
        return formula
    body, end, after = formula[begin.end() :].partition(rf"\end{{{begin[1]}}}")
    if not end or after.strip():
        return formula
    pattern = _SETTINGS.get(begin[1].rstrip("*"))
    settings = match[0] if pattern and (match := pattern.match(body)) else ""
    return breaks_of(begin[0] + settings) + body[len(settings) :]


class Scanner(ABC):
    """One pass over a text. Whatever lies between two pieces and is not skipped becomes prose."""

    in_maths: re.Pattern[str]  # the tokens that matter in the search for a closing delimiter
    has_comments: bool  # whether `%` starts one
    closers = CLOSERS

    def __init__(self, text: str, macros: Macros, includes: Includes) -> None:
        self.text, self.macros, self.includes = text, macros, includes
        self.definitions = Definitions(text, macros, self.has_comments)
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.pieces: list[Piece] = []
        self.done = 0  # all before this is in a piece or was skipped
        self._found: dict[str, re.Match[str] | None] = {}

    @abstractmethod
    def scan(self) -> list[Piece]: ...

    @abstractmethod
    def include(self, name: str, suffix: str) -> None:
        """Take in the definitions of another file."""

    @abstractmethod
    def cleaned(self, start: int, end: int, opener: str) -> str:
        """The text of a formula, without what belongs to the file's format. Its comments become pieces."""

    def line(self, at: int) -> int:
        return bisect_right(self.line_starts, at)

    def find(self, pattern: str, start: int) -> re.Match[str] | None:
        """The next match. It is remembered, so that many openers with no closer cost one search in all."""
        match = self._found.get(pattern)
        if pattern not in self._found or (match and match.start() < start):
            match = self._found[pattern] = re.compile(pattern, re.MULTILINE).search(self.text, start)
        return match

    def skip(self, start: int, end: int) -> int:
        prose = self.text[self.done : start]
        if prose.strip():
            first = self.done + len(prose) - len(prose.lstrip())
            self.pieces.append(Piece("prose", prose, self.line(first)))
        self.done = end
        return end

    def add(self, kind: Kind, text: str, start: int, end: int, problem: str = "") -> int:
        self.skip(start, end)
        if kind != "break" or (self.pieces and self.pieces[-1].kind not in ("break", "heading")):
            self.pieces.append(Piece(kind, text, self.line(start), problem=problem))
        return end

    def formula(self, kind: Kind, source: str, at: int, wrapped: bool = False) -> None:
        """Add the formula that starts at `at`. If `wrapped`, its delimiters appear only once it is expanded."""
        try:
            text = expand(without_definitions(source, self.macros), self.macros)
        except MacroError as error:
            self.pieces.append(Piece("unread", source.strip(), self.line(at), problem=str(error)))
            return
        if wrapped:
            text = re.sub(r"\A(\s*)(?:\$\$?|\\[(\[])|(?:\$\$?|\\[)\]])(?=\s*\Z)", r"\1", text)
        text = _unwrapped(text)
        if body := text.strip():
            leading = text.count("\n", 0, len(text) - len(text.lstrip()))
            # A closing `\ ` must keep its space.
            self.pieces.append(Piece(kind, body + " " * body.endswith("\\"), self.line(at) + leading))

    def command(self, token: re.Match[str]) -> int:
        """Deal with a delimiter, a definition or an inclusion, and return where to go on."""
        start, end = token.span()
        if definer := DEFINER.match(self.text, start):
            after = self.definitions.define(definer)
            return end if after is None else self.skip(start, after)
        if include := _INCLUDE.match(self.text, start):
            for name in (include[2] or include[3]).split(","):
                self.include(name.strip(), _SUFFIXES.get(include[1], ".sty"))
            return self.skip(start, include.end())
        name = token[0].replace(" ", "")
        opener = edge(name, self.macros, 0)
        macro = self.macros.get(name)
        whole = macro and macro.arity and opener in CLOSERS and edge(name, self.macros, -1) == CLOSERS[opener]
        if macro and (whole or name == r"\ensuremath") and (after := self.definitions.call_end(macro, end)):
            self.skip(start, after)
            kind: Kind = "display" if whole and opener not in INLINE else "inline"
            self.formula(kind, self.cleaned(start, after, opener), start, wrapped=True)
            return after
        if opener not in self.closers or (macro and opener in ("$", r"\(") and len(macro.body) > 1):
            return end
        if macro and len(macro.body) > 2 and edge(name, self.macros, -1) == CLOSERS.get(opener):
            self.skip(start, end)
            self.formula("display", name, start, wrapped=True)
            return end
        return self.maths(token, opener)

    def closer(self, opener: str, start: int) -> tuple[int, int] | None:
        """The search ends at the next such opener, so no stretch of text is searched again and again."""
        closer = self.closers[opener]
        for token in self.in_maths.finditer(self.text, start):
            name = token[0].replace(" ", "")
            if opener == "$" and name == "$$":
                return token.start(), token.start() + 1
            if closer in (name, edge(name, self.macros, -1)):
                return None if opener == "$$" and self._opens_another(start, token) else token.span()
            if edge(name, self.macros, 0) == opener or (name[0] == "\n" and opener in INLINE):
                break
        return None

    def _opens_another(self, start: int, dollars: re.Match[str]) -> bool:
        """Taking the next formula's `$$` for a closer would turn the rest of the file inside out."""
        if not _PARAGRAPH_END.search(self.text, start, dollars.start()):
            return False
        return bool(_NEW_PROSE.search(self.text, start, dollars.start())) or not _LINE_END.match(
            self.text, dollars.end()
        )

    def maths(self, token: re.Match[str], opener: str) -> int:
        span = self.closer(opener, token.end())
        return self.unclosed(token, opener) if span is None else self.closed(token, opener, *span)

    def kind(self, opener: str, start: int, end: int) -> Kind:
        return "inline" if opener in INLINE else "display"

    def closed(self, token: re.Match[str], opener: str, stop: int, end: int) -> int:
        self.skip(token.start(), end)
        # Environments and macros go through expansion with the body, since they may bring some of it.
        first = token.end() if token[0] == opener and not opener.startswith(r"\begin") else token.start()
        closing = self.text[stop:end]
        last = end if closing in self.macros or closing.startswith(r"\end") else stop
        source = self.cleaned(first, last, opener)
        self.formula(self.kind(opener, token.start(), end), source, first, first == token.start() or last == end)
        return end

    def unclosed(self, token: re.Match[str], opener: str) -> int:
        stop = self.find(rf"{BLANK_LINE}|{re.escape(opener)}" + (r"|\n" if opener in INLINE else ""), token.end())
        end = stop.start() if stop else len(self.text)
        problem = f"{token[0]} is never closed by {self.closers[opener]}"
        return self.add("unread", self.text[token.end() : end].strip(), token.start(), end, problem)
