"""The record of an exam, from which it is marked. docs/formats.md describes the file."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from derive import course
from derive.errors import InputError
from generator import answers, problem
from generator.exams import model
from generator.exams.codec import decode, encode, records_in
from generator.exams.follow import source_digest
from generator.exams.model import KeyedPaper, KeyedQuestion, Manifest, Paper, Slot

FORMAT = 1
NAME = "instructor/manifest.json"
_RECORDS = records_in(vars(model), vars(answers), vars(problem), vars(course))


def keyed(paper: Paper, slots: Sequence[Slot]) -> KeyedPaper:
    questions = []
    for number, (slot, asked) in enumerate(zip(slots, paper.problems, strict=True), 1):
        parts = {f"{number}{letter}": replace(part, prompt="", solution="") for letter, part in asked.lettered()}
        source = source_digest(asked.family) if asked.family else ""
        # Kept as text, so that the manifest opens even if the family's classes change.
        given = json.dumps(encode(asked.source))
        questions.append(KeyedQuestion(slot.id, asked.title, asked.family, source, given, parts))
    return KeyedPaper(paper.student, paper.stem, tuple(questions))


def dump(manifest: Manifest) -> bytes:
    """Each paper is encoded when its turn comes, since a large class would take much memory all at once."""
    exam = encode(replace(manifest, papers=()))
    exam["fields"]["papers"] = {"tuple": manifest.papers}
    return json.dumps({"format": FORMAT, "exam": exam}, ensure_ascii=False, default=encode).encode() + b"\n"


def load(folder: Path) -> Manifest:
    path = folder / NAME
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise InputError(f"{path} was made by a later Chalkwork; upgrade to read it")
        manifest = decode(data["exam"], _RECORDS)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; name the folder that `chalkwork exam` wrote") from None
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is damaged ({error}); restore it from a copy") from None
    if not isinstance(manifest, Manifest):
        raise InputError(f"{path} is not an exam's manifest")
    return manifest
