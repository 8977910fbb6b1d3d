"""What the regularisation families have in common."""

from derive.course import Course
from generator.inputs import Own

SAMPLE_SIZE = "the number of examples, if the course uses the mean squared error"


def sample_size(own: Own, course: Course) -> int:
    """It matters only for a mean loss, and is required only then."""
    return own.integer("n", None if course.conventions.squared_loss == "mean" else "1", high=10**6)


def shown_size(course: Course, n: int) -> int:
    """A size that changes no answer must not make two variants look different."""
    return n if course.conventions.squared_loss == "mean" else 1
