"""Times every command and the Python API: `python tests/benchmarks/speed.py [--large]`.

A figure is the CPU time of the whole process and its children, in units U of `python -c "import sympy"`.
Each small job is the median of three runs on different seeds.
"""

import compileall
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TEN = "simple-regression,least-squares,ridge-1d,ridge,logistic-predict,knn-classify,bayes-posterior,svm-margin,impurity"
TEN += ",information-gain"
MANY = "empirical-risk,gradient-step,penalised-loss,lasso-threshold,logistic-predict,confusion-matrix,mlp-forward"
MANY += ",svm-soft-margin,naive-bayes-text,knn-regress"
NEW = "--seed {seed} --out out{run}"
JOBS = [
    ("One ten-problem sheet with solutions, PDF", f"sheet --format pdf {NEW}", 1.5),
    ("30 versions with solutions, PDF", f"exam exam.toml --versions 30 {NEW}", 6),
    ("Moodle bank, 10 families x 100 variants", f"bank --format moodle --family {TEN} --variants 100 {NEW}", 6),
    ("`--help`", "--help", 0.7),
    ("`list`", "list", 0.7),
    ("`derive --all`, with its checks", "derive --all", 40),
    *((f"Sheet, {name}", f"sheet --format {name} {NEW}", None) for name in ("tex", "md", "github", "html", "json")),
    ("Sheet of choices, PDF", f"sheet --form choice --format pdf {NEW}", None),
    *(
        (f"Bank, 10 x 100, {name}", f"bank --format {name} --family {TEN} --variants 100 {NEW}", None)
        for name in ("canvas", "jsonl")
    ),
    ("`solve ridge`, 1,000 rows", "solve ridge data.csv --set lambda=2", None),
    ("`check`, 200 steps", "check notes.md", None),
    ("`grade`, 30 students", "grade marked responses.csv --out out{run}", None),
    ("`audit ridge`", "audit ridge", None),
    ("`new exam`", "new exam e{run}", None),
    ("`practice`", f"practice {NEW}", None),
]
LARGE = [
    ("1,000 versions with solutions, PDF", f"exam exam.toml --versions 1000 {NEW}", None),
    ("Moodle bank, 100,000 problems", f"bank --format moodle --family {MANY} --variants 10000 {NEW}", None),
]


def measure(command):
    """CPU seconds, and the peak megabytes of the largest process."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {shlex.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def chalkwork(arguments):
    return measure([sys.executable, "-m", "chalkwork", *shlex.split(arguments)])


def prepare():
    questions = "".join(f'[[question]]\nfamily = "{family}"\n' for family in TEN.split(","))
    Path("exam.toml").write_text(f'title = "Exam"\n{questions}')
    Path("data.csv").write_text("a,b,y\n" + "".join(f"{i % 17},{i * i % 23 / 10},{i % 29 / 4}\n" for i in range(1000)))
    Path("notes.md").write_text("".join(f"$(x + {i})^2 = x^2 + {2 * i} x + {i * i}$\n\n" for i in range(200)))
    chalkwork("exam exam.toml --versions 30 --format md --out marked")
    header, *rows = Path("marked/instructor/keys.csv").read_text(encoding="utf-8-sig").replace("'", "").splitlines()
    Path("responses.csv").write_text("\n".join([f"id,{header}", *(f"s{i},{row}" for i, row in enumerate(rows))]))


def api(unit):
    """Once the imports and templates are loaded."""
    import chalkwork as cw

    def seconds(call):
        call(0)
        start = time.process_time()
        for seed in (1, 2, 3):
            call(seed)
        return (time.process_time() - start) / 3

    ten = TEN.split(",")
    for name, call in {
        "sheet(), as PDF": lambda seed: cw.sheet(family=ten, seed=seed).files("pdf"),
        "sheet(), as data": lambda seed: cw.sheet(family=ten, seed=seed).data(),
        "solve(), 1,000 rows": lambda seed: cw.solve("ridge", "data.csv", {"lambda": seed + 1}),
        "check(), 200 steps": lambda seed: cw.check("notes.md"),
    }.items():
        print(f"| Python `{name.replace(',', '`,', 1)} | {seconds(call) / unit:.2f} | | |")
    numeric = [family["id"] for family in cw.families() if not family["id"].endswith(("-claims", "-proofs"))]
    times = {id: seconds(lambda seed, id=id: cw.sheet(9, family=id, seed=seed)) / 9 for id in numeric}
    slowest = ", ".join(f"`{id}` {1000 * times[id]:.1f}" for id in sorted(times, key=times.get, reverse=True)[:5])
    print(f"\nMilliseconds for one problem: median {1000 * statistics.median(times.values()):.1f}; slowest {slowest}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode, and so must a checkout that is compared with it.
        for package in ("chalkwork", "derive", "generator"):
            compileall.compile_dir(Path(__file__).resolve().parents[2] / package, quiet=1)
        os.chdir(folder)
        prepare()
        unit = statistics.median(measure([sys.executable, "-c", "import sympy"])[0] for _ in range(5))
        print(f"U = {unit:.2f} s\n\n| Job | CPU time, in U | Target | Peak MB |\n|---|--:|--:|--:|")
        large = "--large" in sys.argv
        for number, (name, arguments, target) in enumerate(LARGE if large else JOBS):
            seeds = (1,) if large else (1, 2, 3)
            runs = [chalkwork(arguments.format(seed=seed, run=f"{number}-{seed}")) for seed in seeds]
            cpu, memory = statistics.median(run[0] for run in runs), max(run[1] for run in runs)
            print(f"| {name} | {cpu / unit:.1f} | {target or ''} | {memory} |", flush=True)
        if not large:
            api(unit)
