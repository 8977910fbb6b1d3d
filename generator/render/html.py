"""Markdown as HTML, for an LMS or a page."""

from collections.abc import Callable, Sequence
from html import escape

from generator.figure import Figure
from generator.render.markup import Node
from generator.render.writer import Writer


class HtmlWriter(Writer):
    """Maths is left as LaTeX, for MathJax. `address` gives a figure's URL, from its name and the figure."""

    suffix = "html"

    def __init__(self, address: Callable[[str, Figure], str]) -> None:
        super().__init__()
        self.address = address

    def plain(self, words: str) -> str:
        return escape(words, quote=False)

    def blocks(self, nodes: Sequence[Node]) -> str:
        return "".join(map(self.node, nodes))

    def paragraph(self, node: Node) -> str:
        return f"<p>{self.spans(node)}</p>"

    def emphasis(self, node: Node) -> str:
        return f"<em>{self.spans(node)}</em>"

    def strong(self, node: Node) -> str:
        return f"<strong>{self.spans(node)}</strong>"

    def code(self, node: Node) -> str:
        return f"<code>{escape(node.text)}</code>"

    def maths(self, node: Node) -> str:
        return rf"\({escape(node.text, quote=False)}\)"

    def display(self, node: Node) -> str:
        return rf"<p>\[{escape(' '.join(node.text.split()), quote=False)}\]</p>"

    def heading(self, node: Node) -> str:
        return f"<h{int(node.detail) + 1}>{self.spans(node)}</h{int(node.detail) + 1}>"

    def quote(self, node: Node) -> str:
        return f"<blockquote>{self.blocks(node.children)}</blockquote>"

    def list(self, node: Node) -> str:
        items = "".join(f"<li>{self.blocks(item.children)}</li>" for item in node.children)
        return f'<ol start="{node.detail}">{items}</ol>' if node.detail else f"<ul>{items}</ul>"

    def cell(self, tag: str, node: Node) -> str:
        return f'<{tag} style="padding:0.2em 0.7em;text-align:{node.detail or "left"}">{self.spans(node)}</{tag}>'

    def table(self, node: Node) -> str:
        rows = ["".join(self.cell("td" if i else "th", c) for c in row.children) for i, row in enumerate(node.children)]
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"

    def picture(self, node: Node) -> str:
        return f'<p><img src="{escape(self.address(node.detail, self.figure(node)))}" alt="{escape(node.text)}"></p>'
