"""LaTeX for an instructor to edit. The macros that it uses are in `layouts/preamble.tex.j2`."""

from collections.abc import Sequence
from textwrap import indent

from generator.render.escape import tex_text
from generator.render.markup import Node
from generator.render.paged import PagedWriter, arranged
from generator.render.tikz import tikz


class TexWriter(PagedWriter):
    suffix = "tex"

    def plain(self, words: str) -> str:
        return tex_text(words)

    def blocks(self, nodes: Sequence[Node]) -> str:
        # With no blank line before it, a display stays on the page of its lead-in.
        return "".join(self.node(node) + ("\n" if kept else "\n\n") for node, kept in arranged(nodes)).rstrip()

    def emphasis(self, node: Node) -> str:
        return rf"\emph{{{self.spans(node)}}}"

    def strong(self, node: Node) -> str:
        return rf"\textbf{{{self.spans(node)}}}"

    def code(self, node: Node) -> str:
        return rf"\texttt{{{tex_text(node.text)}}}"

    def maths(self, node: Node) -> str:
        return f"${node.text}$"

    def display(self, node: Node) -> str:
        return _command("display", node.text)

    def heading(self, node: Node) -> str:
        return rf"\{'section' if node.detail == '2' else 'subsection'}{{{self.spans(node)}}}"

    def quote(self, node: Node) -> str:
        return _environment("quote", self.blocks(node.children))

    def list(self, node: Node) -> str:
        items = "\n".join(rf"\item {self.blocks(item.children)}" for item in node.children)
        if not node.detail:
            return _environment("itemize", items)
        if node.detail != "1":
            items = rf"\startat{{{node.detail}}}" + "\n" + items
        return _environment("enumerate", items)

    def table(self, node: Node) -> str:
        return _command("centred", self._exhibit(node))

    picture = table

    def beside(self, node: Node) -> str:
        return _command("beside", *map(self._exhibit, node.children))

    def _exhibit(self, node: Node) -> str:
        return self._tabular(node) if node.kind == "table" else tikz(self.figure(node)).strip()

    def _tabular(self, node: Node) -> str:
        columns = "".join(cell.detail[:1] or "l" for cell in node.children[0].children)
        header, *rows = [" & ".join(map(self.spans, row.children)) + r" \\" for row in node.children]
        lines = [r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        return _environment("tabular", "\n".join(lines), f"{{{columns}}}")


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{indent(body, '  ')}\n\\end{{{name}}}"


def _command(name: str, *arguments: str) -> str:
    return f"\\{name}" + "".join(
        f"{{\n{indent(argument, '  ')}\n}}" if "\n" in argument else f"{{{argument}}}" for argument in arguments
    )
