"""What the two printed formats share: which blocks stay together, and a printer's quotation marks."""

import re
from collections.abc import Iterator, Sequence

from generator.render.markup import Node
from generator.render.writer import Writer

MOST_ROWS = 24  # of a table in one piece
INTRODUCED = ("display", "table", "picture", "beside", "list")


class PagedWriter(Writer):
    def text(self, node: Node) -> str:
        return self.plain(curled(node.text))

    def name(self, words: str) -> str:
        """The title of a problem."""
        return self.title(curled(words))


def curled(words: str) -> str:
    words = re.sub(r'(?<![^\s(])"(?=\w)|(?<=[\s(])"$', "“", words).replace('"', "”")
    return re.sub(r"(?<=[\s(])'(?=\w)", "‘", words).replace("'", "’")


def arranged(nodes: Sequence[Node]) -> list[tuple[Node, bool]]:
    """The blocks as they are printed, each with whether it must share a page with the next."""
    blocks: list[Node] = []
    for node in nodes:
        if node.kind == "picture" and blocks and blocks[-1].kind in ("table", "picture"):
            blocks.append(Node("beside", (blocks.pop(), node)))
        else:
            blocks += _pieces(node) if node.kind == "table" else [node]
    return [(block, _kept(block, blocks[i + 1 :])) for i, block in enumerate(blocks)]


def _kept(block: Node, rest: Sequence[Node]) -> bool:
    if block.kind == "heading":
        return True
    if block.kind == "paragraph":
        return bool(rest) and rest[0].kind in INTRODUCED
    # A closing remark should not start a page alone.
    return block.kind == "display" and len(rest) == 1 and rest[0].kind == "paragraph"


def _pieces(table: Node) -> Iterator[Node]:
    """A long table in even pieces that each fit a page, with the header repeated."""
    header, *rows = table.children
    count = max(1, -(-len(rows) // MOST_ROWS))
    for i in range(count):
        yield Node("table", (header, *rows[i * len(rows) // count : (i + 1) * len(rows) // count]))
