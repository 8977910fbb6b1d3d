"""Markdown for Jupyter's `_repr_markdown_`, which has no files to link to."""

from base64 import b64encode

from generator.document import Document
from generator.problem import Problem
from generator.render.markdown import MarkdownWriter
from generator.render.markup import Node
from generator.render.svg import svg


class NotebookWriter(MarkdownWriter):
    def address(self, node: Node) -> str:
        return "data:image/svg+xml;base64," + b64encode(svg(self.figure(node)).encode()).decode()


def problem_markdown(problem: Problem, solutions: bool = False) -> str:
    return NotebookWriter().fill("problem", problem=problem, number=None, solutions=solutions)


def document_markdown(document: Document) -> str:
    return NotebookWriter().document(document)
