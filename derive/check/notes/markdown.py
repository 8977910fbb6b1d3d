"""Reads Markdown, in the dialects that notes are written in."""

import re

from derive.check.notes.latex import take_definitions
from derive.check.notes.macros import COMMAND
from derive.check.notes.pieces import Kind, Piece
from derive.check.notes.scanner import BLANK_LINE, CLOSERS, IN_MATHS, Scanner
from derive.check.notes.sites import take_settings
from derive.check.notes.typography import is_prose, is_title, looks_like_maths, unescaped

_DOUBLED = {r"\\(": r"\\)", r"\\[": r"\\]"}
# MathJax takes these as formulas even with no delimiters around them.
_INNER = ("aligned", "alignedat", "gathered", "split", "cases", "array", "matrix", "pmatrix", "bmatrix", "vmatrix")

_EVENT = re.compile(
    r"\n|<!--|<(?:pre|code|style)\b|<script\b(?![^>\n]{0,80}math/tex)|\{%-? ?highlight\b|\{\{< include "
    rf"|\{{math\}}`|\$`|`+|\\\\[(\[]|{COMMAND}|\$\$?"
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'#-][^\n]*:|#).*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_MARGIN = re.compile(r"[ \t>]*+")
_ITEM = re.compile(r"(?:[-*+•]|\d{1,9}[.)])[ \t]++|(?=\|)")
_FENCE = re.compile(r"(`{3,}+(?=[^`\n]*+$)|~{3,}+|:{3,}+(?= ?\{math\}))[ \t]*+(.*)", re.MULTILINE)
_MATHS_FENCE = re.compile(r"math\b|\{math\}")
# Directives that hold Markdown, where other fences hold code.
_DIRECTIVE = re.compile(
    r"\{(?:prf:\w+|=(?:la)?tex|note|tip|hint|important|warning|caution|attention|seealso|admonition|dropdown|margin"
    r"|sidebar|toggle|card|tab-set|tab-item|exercise|solution|proof|theorem|lemma|definition|example)\b"
)
_OPTIONS = re.compile(r"^[ \t]*+:[\w-]+:.*", re.MULTILINE)
_ATX = re.compile(r"#{1,6}(?:[ \t]++|$)", re.MULTILINE)
_UNDERLINE = re.compile(r"\n {0,3}(?:={2,}+|-{2,}+)[ \t]*+$", re.MULTILINE)
_BLANK = re.compile(r"[ \t>]*+$", re.MULTILINE)
_COMMENT = re.compile(r"<!--((?s:.{0,2000}?))-->|(?<!\S)(?<!\d )%(.*)(?=\n)")
_QUARTO_INCLUDE = re.compile(r"[\"']?([^\s\"'>]{1,500})[\"']?[ \t]*>\}\}")


class MarkdownScanner(Scanner):
    in_maths = re.compile(rf"\\\\[()\[\]]|{IN_MATHS}")
    has_comments = False
    closers = CLOSERS | _DOUBLED | {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in _INNER}

    def scan(self) -> list[Piece]:
        self.fence_ends: set[int] = set()  # where the closing line of each directive starts
        if front := _FRONT_MATTER.match(self.text):
            take_settings(front[0], self.macros)
        at = self.skip(0, front.end()) if front else self._block(0)
        while token := _EVENT.search(self.text, at):
            at = self._block(token.end()) if token[0] == "\n" else self._inline(token)
        self.skip(len(self.text), len(self.text))
        return self.pieces

    def include(self, name: str, suffix: str) -> None:
        take_definitions(name, suffix, self.macros, self.includes)

    def _line_end(self, at: int) -> int:
        line = self.line(at)
        return self.line_starts[line] - 1 if line < len(self.line_starts) else len(self.text)

    def _margin(self, at: int) -> str:
        margin = _MARGIN.match(self.text, self.line_starts[self.line(at) - 1])
        return margin[0] if margin else ""

    def _is_blank(self, line: int) -> bool:
        return not 0 < line <= len(self.line_starts) or bool(_BLANK.match(self.text, self.line_starts[line - 1]))

    def _block(self, start: int) -> int:
        """Deal with whatever the start of a line announces."""
        at, end, line = start + len(self._margin(start)), self._line_end(start), self.line(start)
        if at == end or start in self.fence_ends:
            return self.add("break", "", start, end)
        if item := _ITEM.match(self.text, at):
            at = self.add("break", "", start, item.end())
        if fence := _FENCE.match(self.text, at):
            return self._fence(fence)
        if atx := _ATX.match(self.text, at):
            return self._heading(start, atx.end(), end, end)
        if not item and self._is_blank(line - 1):
            if (underline := _UNDERLINE.match(self.text, end)) and not self.text.startswith(("$$", "\\"), at):
                return self._heading(start, at, end, underline.end())
            if self._is_blank(line + 1) and is_title(self.text[at:end].strip()):
                return self._heading(start, at, end, end)
        return at

    def _heading(self, start: int, first: int, last: int, end: int) -> int:
        title = self.text[first:last]
        # A title with maths or a comment in it is read again, as prose.
        return self.add("heading", title.strip("# \t"), start, first if re.search(r"[$\\]|<!--", title) else end)

    def _fence(self, fence: re.Match[str]) -> int:
        marks, info = fence[1], fence[2]
        closer = self.find(rf"^[ \t>]*+{marks[0]}{{{min(len(marks), 16)},}}+[ \t]*+$", fence.end())
        if _DIRECTIVE.match(info):
            if closer:
                self.fence_ends.add(closer.start())
            return self.add("break", "", fence.start(), fence.end())
        maths = _MATHS_FENCE.match(info)
        if closer is None:
            problem = f"the fence {marks} is never closed, so the rest of the file was not read"
            return self.add("unread", fence[0], fence.start(), len(self.text), problem)
        if not maths:
            return self.add("break", "", fence.start(), closer.end())
        self.skip(fence.start(), closer.end())
        first = fence.start(2) + maths.end()
        self.formula("display", _OPTIONS.sub("", self.cleaned(first, closer.start(), marks)), first)
        return closer.end()

    def _inline(self, token: re.Match[str]) -> int:
        name, (start, end) = token[0], token.span()
        if name == "<!--":
            if closer := self.find("-->", end):
                return self.add("comment", self.text[end : closer.start()].strip(), start, closer.end())
            return end
        if name in ("$`", "{math}`"):
            closer = self.find(rf"`|{BLANK_LINE}", end)
            if not closer or closer[0] != "`" or not (name != "$`" or self.text.startswith("$", closer.end())):
                return end - 1
            after = self.skip(start, closer.end() + (name == "$`"))
            self.formula("inline", self.cleaned(end, closer.start(), name), end)
            return after
        if name[0] == "`":
            closer = self.find(rf"(?<!`){name}(?!`)|{BLANK_LINE}", end) if len(name) < 16 else None
            return self.skip(start, closer.end()) if closer and closer[0] == name else end
        if name.startswith("{{"):
            return self._quarto_include(start, end)
        if name[0] in "<{":
            closer = self.find(f"</{name[1:]}>" if name[0] == "<" else r"endhighlight ?-?%\}", end)
            if closer and name == "<script":
                take_settings(self.text[end : closer.start()], self.macros)
            return self.skip(start, closer.end()) if closer else end
        return self.command(token)

    def _quarto_include(self, start: int, end: int) -> int:
        if not (name := _QUARTO_INCLUDE.match(self.text, end)):
            return end
        for text in self.includes.texts(name[1], ""):
            MarkdownScanner(text, self.macros, self.includes).scan()
        return self.skip(start, name.end())

    def maths(self, token: re.Match[str], opener: str) -> int:
        start, end = token.span()
        span = self.closer(opener, end)
        if opener == "$" and span and not is_prose(self.text[end : span[0]], self.text[span[1] : span[1] + 1]):
            return self.closed(token, opener, *span)
        if opener == "$":
            # Money or a stray sign, unless a formula plainly starts here.
            rest = re.split(r"[$`\n]", self.text[end : end + 200], maxsplit=1)[0]
            return self.unclosed(token, opener) if looks_like_maths(rest) and not is_prose(rest, "") else end
        if opener in (r"\[", r"\\[", r"\(", r"\\(") and start > self.line_starts[self.line(start) - 1]:
            # These are also how Markdown escapes brackets, as in the citation \[1\].
            body = self.text[end : span[0] if span else min(self._line_end(end), end + 200)]
            if not looks_like_maths(body) and (span is None or opener.endswith("[")):
                return end
        return self.closed(token, opener, *span) if span else self.unclosed(token, opener)

    def kind(self, opener: str, start: int, end: int) -> Kind:
        """Kramdown writes inline maths with `$$` too, in the middle of a sentence."""
        if opener != "$$" or self.line(start) != self.line(end):
            return super().kind(opener, start, end)
        before = self.text[max(self.line_starts[self.line(start) - 1], start - 80) : start]
        after = self.text[end : min(self._line_end(end), end + 80)].partition("{#")[0].partition("<!--")[0]
        return "inline" if re.search(r"[^\W\d]", before.rpartition("-->")[2] + after) else "display"

    def cleaned(self, start: int, end: int, opener: str) -> str:
        def blanked(match: re.Match[str]) -> str:
            comment = (match[1] or match[2] or "").strip()
            self.pieces.append(Piece("comment", comment, self.line(start + match.start())))
            return "\n" * match[0].count("\n")

        text = _COMMENT.sub(blanked, self.text[start:end])
        if "\n" in text and (depth := self._margin(start).count(">")):
            text = re.sub(rf"\n(?:[ \t]*+>){{1,{depth}}}", "\n", text)
        return unescaped(text, doubled=opener in _DOUBLED)
