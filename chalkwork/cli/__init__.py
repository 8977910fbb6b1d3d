"""The command line. Each command imports what it needs only when it runs, so that `--help` is quick."""

import gc
import io
import os
import sys

import typer

from chalkwork.cli import bank, check, derive, exam, listing, new, practice, sheet, solve
from derive.errors import ChalkworkError, InputError

app = typer.Typer(
    help="Verified practice problems and derivations for supervised machine learning.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command()(sheet.sheet)
app.command()(practice.practice)
app.command("list")(listing.listing)
app.command(add_help_option=False)(solve.solve)
app.command()(derive.derive)
app.command()(check.check)
app.command()(exam.exam)
app.command()(exam.grade)
app.command()(bank.bank)
app.command()(bank.audit)
app.add_typer(new.app, name="new")


def main() -> None:
    # The matrices are tiny, and starting BLAS's threads would cost more than all the work on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # by default, Python spends a tenth of a run looking for cycles that are not there
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="chalkwork")
    except ChalkworkError as error:
        print(f"chalkwork: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
