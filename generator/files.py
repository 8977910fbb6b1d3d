"""Writes a set of files so that nothing is lost and nothing is left half-written."""

import filecmp
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

from derive.errors import InputError

OUTPUT = Path("output")


def new_folder(name: str) -> Path:
    """A path under `output/` that is not yet in use."""
    candidates = (OUTPUT / (name if i == 1 else f"{name}-{i}") for i in count(1))
    return next(path for path in candidates if not path.exists())


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C back until the block ends."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    held = []
    before = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if held:
            signal.raise_signal(signal.SIGINT)


class Staging:
    """Every file is complete, on the same disk, before the first one is moved into place."""

    def __init__(self, folder: Path, force: bool = False) -> None:
        self.folder, self.force = folder, force
        self.staged: dict[str, Path] = {}
        self.numbers = count()

    def __enter__(self) -> Self:
        self.made = [path for path in (self.folder, *self.folder.parents) if not path.exists()]
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.scratch = Path(tempfile.mkdtemp(dir=self.folder, prefix=".unfinished-"))
        except OSError as error:
            raise self._fault(error) from None
        return self

    def _fault(self, error: OSError) -> InputError:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        return InputError(f"cannot write to {self.folder}: {'a file is in the way' if in_the_way else error.strerror}")

    @contextmanager
    def open(self, name: str, replace: bool = False) -> Iterator[BinaryIO]:
        """A file to stream into. `replace` lets it take the place of a different one, as `force` does for all."""
        path, target = self.scratch / str(next(self.numbers)), self.folder / name
        with path.open("wb") as file:
            yield file
        if target.is_dir():
            raise InputError(f"{target} is a folder, so no file can take its place")
        if target.exists() and filecmp.cmp(path, target, shallow=False):
            return
        if target.exists() and not (self.force or replace):
            raise InputError(f"{target} exists with different content; choose another folder, or use --force")
        self.staged[name] = path

    def add(self, files: Mapping[str, bytes], replace: bool = False, first: bool = False) -> None:
        for name, content in files.items():
            with self.open(name, replace) as file:
                file.write(content)
        if first:
            self.staged = {name: self.staged[name] for name in files if name in self.staged} | self.staged

    def read(self, name: str) -> bytes:
        return self.staged.get(name, self.folder / name).read_bytes()

    @_uninterrupted()
    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        try:
            if error is None:
                for parent in {(self.folder / name).parent for name in self.staged}:
                    parent.mkdir(parents=True, exist_ok=True)
                    if not os.access(parent, os.W_OK):
                        raise InputError(f"cannot write to {parent}: the folder is read-only")
                for name, path in self.staged.items():
                    path.replace(self.folder / name)
        except OSError as late:
            error = late
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
            for path in self.made:
                with suppress(OSError):
                    path.rmdir()  # only if it is still empty
        if isinstance(error, OSError):
            raise self._fault(error) from None


def write_files(files: Mapping[str, bytes], folder: Path, force: bool = False) -> list[Path]:
    with Staging(folder, force) as staging:
        staging.add(files)
    return [folder / name for name in files]
