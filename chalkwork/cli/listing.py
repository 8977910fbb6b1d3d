import json
from typing import Annotated

from typer import Option

import chalkwork
from chalkwork.cli import options as o
from derive.errors import choose


def listing(
    format: Annotated[str, Option(metavar="FORMAT", help="text or json.")] = "text", families: o.FamilyFolders = None
) -> None:
    """List the problem families and the derivations."""
    as_json = choose("format", format, ("text", "json")) == "json"
    chalkwork.use_families(*families or ())
    catalogue = {"families": chalkwork.families(), "derivations": chalkwork.derivations()}
    if as_json:
        print(json.dumps(catalogue, indent=2))
        return
    for heading, entries in catalogue.items():
        print(f"{heading.capitalize()}:")
        for entry in entries:
            print(f"  {entry['topic']:<16}{entry['id']:<25}{entry['title']}")
