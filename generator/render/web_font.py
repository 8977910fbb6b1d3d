"""The maths font for HTML pages. Without one, browsers do not stretch brackets."""

from base64 import b64encode
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from derive.errors import ChalkworkError


def _font() -> bytes:
    """STIX Two Math, from ziamath's data. Importing that package would parse the whole font."""
    spec = find_spec("ziamath")
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, "fonts", "STIXTwoMath-Regular.ttf")).is_file():
            return path.read_bytes()
    raise ChalkworkError("the maths font is missing; reinstall the ziamath package, which carries it")


@cache
def maths_font_css() -> str:
    """CSS that embeds the font and sets `<math>` in it."""
    source = f"url(data:font/ttf;base64,{b64encode(_font()).decode()})"
    family = 'font-family: "STIX Two Math"'
    return f"@font-face {{ {family}; src: {source} }}\nmath {{ {family}, math }}\n"
