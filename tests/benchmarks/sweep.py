"""The long audit of every family: `python tests/benchmarks/sweep.py [SEEDS [FAMILY...]]`."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from derive.course import Conventions, Course
from generator import registry
from generator.audit import audit

COURSES = [Course(), Course(conventions=Conventions("distance", "mean", "free"))]
COURSES += [Course(conventions=Conventions(squared_loss="half-sum"))]
SEEDS = int(sys.argv[1]) if sys.argv[1:] else 1000


def sweep(id):
    report = audit(registry.family(id), range(SEEDS), COURSES, choice_every=5)
    guess, edge = report.edge
    lines = [
        f"{id}: {len(report.faults)} faults, {len(report.variants['medium'])} medium variants, {guess} {edge:+.0%}"
    ]
    faults = {fault.message[:25]: fault for fault in report.faults}.values()
    return len(report.faults), lines + [f"    {f.difficulty} {f.form} seed {f.seed}: {f.message}" for f in faults][:5]


if __name__ == "__main__":
    total = 0
    with ProcessPoolExecutor() as pool:
        for count, lines in pool.map(sweep, sys.argv[2:] or registry.families()):
            total += count
            print(*lines, sep="\n", flush=True)
    sys.exit(total > 0)
