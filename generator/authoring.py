"""Everything that a family's module needs, in one import."""

from derive.course import Course
from derive.numbers import Array, array
from generator.answers import Choice, Direction, Label, LabelSet, Matrix, Number, Option, Row, Vector, Written
from generator.family import Ask, Family, Question, QuestionType, Working
from generator.figure import Line, Node, Path, Plot, Point, Region, Tree
from generator.problem import Mistake
from generator.sampling import Stream, pleasant, require

__all__ = [
    "Array", "Ask", "Choice", "Course", "Direction", "Family", "Label", "LabelSet", "Line", "Matrix", "Mistake",
    "Node", "Number", "Option", "Path", "Plot", "Point", "Question", "QuestionType", "Region", "Row", "Stream", "Tree",
    "Vector", "Working", "Written", "array", "pleasant", "require",
]  # fmt: skip
