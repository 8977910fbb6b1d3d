"""Givens and answers as JSON data from which they can be rebuilt exactly."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from derive.numbers import Inexact, is_exact


def encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Fraction):
        return {"exact" if is_exact(value) else "inexact": str(value)}
    if isinstance(value, np.ndarray):
        return {"array": encode(value.tolist()), "dtype": value.dtype.kind}
    if is_dataclass(value):
        return {
            "record": type(value).__name__,
            "fields": {f.name: encode(getattr(value, f.name)) for f in fields(value)},
        }
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {"record": type(value).__name__, "fields": {k: encode(v) for k, v in value._asdict().items()}}
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, Mapping):
        return {"pairs": [[encode(key), encode(item)] for key, item in value.items()]}
    return [encode(item) for item in value] if isinstance(value, list) else value


def decode(data: Any, records: Mapping[str, type]) -> Any:
    """`records` holds the only classes that the data may name, so reading a file never runs other code."""
    if isinstance(data, list):
        return [decode(item, records) for item in data]
    match data:
        case {"exact": text}:
            return Fraction(text)
        case {"inexact": text}:
            return Inexact(text)
        case {"array": entries, "dtype": kind}:
            return np.array(decode(entries, records), dtype=object if kind == "O" else None)
        case {"record": name, "fields": values}:
            return records[name](**{key: decode(value, records) for key, value in values.items()})
        case {"tuple": items}:
            return tuple(decode(items, records))
        case {"pairs": pairs}:
            return dict(decode(pairs, records))
    return data


def records_in(*namespaces: Mapping[str, Any]) -> dict[str, type]:
    classes = [value for namespace in namespaces for value in namespace.values() if isinstance(value, type)]
    return {kind.__name__: kind for kind in classes if is_dataclass(kind) or hasattr(kind, "_asdict")}
