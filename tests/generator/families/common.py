"""Data and a solver that the tests of several topics use."""

import random
from typing import Any

import numpy as np

from derive.course import Course
from generator.audit import problem_faults
from generator.own_numbers import solve_own
from generator.spreadsheet import parse_grid
from generator.table import table

# Mitchell, Machine Learning (1997), chapters 3 and 6.
TENNIS = """Outlook,Temperature,Humidity,Wind,Play Sunny,Hot,High,Weak,No Sunny,Hot,High,Strong,No
Overcast,Hot,High,Weak,Yes Rain,Mild,High,Weak,Yes Rain,Cool,Normal,Weak,Yes Rain,Cool,Normal,Strong,No
Overcast,Cool,Normal,Strong,Yes Sunny,Mild,High,Weak,No Sunny,Cool,Normal,Weak,Yes Rain,Mild,Normal,Weak,Yes
Sunny,Mild,Normal,Strong,Yes Overcast,Mild,High,Strong,Yes Overcast,Hot,Normal,Weak,Yes Rain,Mild,High,Strong,No"""


def keys(module, text="", **settings):
    data = table(parse_grid("t.csv", text.replace(" ", "\n"))) if text else None
    problem = solve_own(module.FAMILY, settings, data, Course())
    assert not list(problem_faults(problem))
    return {part.id: part.answer.value for part in problem.parts}


def large(values):
    rng = random.Random(1)
    X = np.array([[rng.randrange(values) for _ in range(3)] for _ in range(1000)])
    y = np.array([int(row[1] + rng.randrange(values) > values) for row in X])
    return X, y, "a,b,c,y " + " ".join(",".join(map(str, row)) for row in np.column_stack([X, y]))


def cloud(n: int) -> list[list[Any]]:
    rng = random.Random(0)
    return [[*(round(rng.gauss(i % 2, 1), 5) for _ in range(4)), i % 2] for i in range(n)]
