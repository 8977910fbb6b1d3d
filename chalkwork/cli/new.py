"""`chalkwork new`: files to start from."""

from pathlib import Path
from typing import Annotated

import typer

from derive.errors import InputError

app = typer.Typer(help="Write a file to start from.", no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def new() -> None:
    """Write a file to start from."""


@app.command()
def exam(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The blueprint is written to NAME.toml.")],
    force: Annotated[bool, typer.Option("--force", help="Replace a file with different content.")] = False,
) -> None:
    """Write an exam blueprint that shows every setting."""
    from generator.files import write_files
    from generator.templating import FOLDERS

    if Path(name).name.strip() in ("", ".."):
        raise InputError("give the exam a name, as in: chalkwork new exam midterm")
    path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
    starter = next(file for folder in FOLDERS if (file := folder / "starters" / "exam.toml").is_file())
    write_files({path.name: starter.read_bytes()}, path.parent, force)
    print(path)
