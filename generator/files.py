"""Writes a set of files so that nothing is lost and nothing is left half-written."""

import tempfile
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from derive.errors import InputError

OUTPUT = Path("output")


def new_folder(name: str) -> Path:
    """A path under `output/` that is not yet in use."""
    candidates = (OUTPUT / (name if i == 1 else f"{name}-{i}") for i in count(1))
    return next(path for path in candidates if not path.exists())


def _changed(files: Mapping[str, bytes], folder: Path, force: bool) -> list[str]:
    """The names that need writing. Refuses before anything is touched."""
    changed = []
    for name, content in files.items():
        path = folder / name
        if path.is_dir():
            raise InputError(f"{path} is a folder, so no file can take its place")
        if not path.exists():
            changed.append(name)
        elif path.read_bytes() != content:
            if not force:
                raise InputError(f"{path} exists with different content; choose another folder, or use --force")
            changed.append(name)
    return changed


def _place(files: Mapping[str, bytes], folder: Path) -> None:
    """Every file is complete on the same disk before the first one is moved into place."""
    folders = {parent for name in files for parent in (folder / name).parents}
    new_folders = sorted(parent for parent in folders if not parent.exists())
    try:
        for parent in sorted(folders):
            parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".unfinished-") as staging:
            staged = {name: Path(staging, str(i)) for i, name in enumerate(files)}
            for name, path in staged.items():
                path.write_bytes(files[name])
            for name, path in staged.items():
                path.replace(folder / name)
    except BaseException:
        for parent in reversed(new_folders):
            with suppress(OSError):
                parent.rmdir()
        raise


def write_files(files: Mapping[str, bytes], folder: Path, force: bool = False) -> list[Path]:
    try:
        if changed := _changed(files, folder, force):
            _place({name: files[name] for name in changed}, folder)
    except FileExistsError as error:
        raise InputError(f"cannot write to {folder}: {error.filename} is a file, not a folder") from None
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    return [folder / name for name in files]
