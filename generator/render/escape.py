"""Plain text made safe for pdflatex (T1 encoding), using no command from outside the LaTeX kernel."""

import re
import unicodedata
from functools import cache

_TEXT = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # A bare bracket would open or close an optional argument, as after \\ or inside \item[...].
    "[": "{[}",
    "]": "{]}",
    "\N{NO-BREAK SPACE}": "~",
    "\N{NARROW NO-BREAK SPACE}": r"\,",
    "\N{THIN SPACE}": r"\,",
    "\N{HYPHEN}": "-",
}

_GREEK = """
    α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ϑ vartheta ι iota κ kappa
    λ lambda μ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega
    Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega
"""
_SYMBOLS = """
    ≤ leq ≥ geq ≈ approx ≠ neq ≡ equiv ∼ sim ≃ simeq ∝ propto ≪ ll ≫ gg ⪰ succeq ⪯ preceq ≻ succ ≺ prec
    × times · cdot ⋅ cdot ± pm ∓ mp ÷ div ∗ ast ∘ circ ⊙ odot ⊗ otimes ⊕ oplus ⊤ top ⊥ perp ‖ Vert ∣ vert
    → rightarrow ← leftarrow ↔ leftrightarrow ↑ uparrow ↓ downarrow ↦ mapsto ⇒ Rightarrow ⇐ Leftarrow
    ⇔ Leftrightarrow ∈ in ∉ notin ⊂ subset ⊆ subseteq ∪ cup ∩ cap ∅ emptyset ∀ forall ∃ exists ∧ wedge
    ∨ vee ∞ infty ∂ partial ∇ nabla ∆ Delta ∑ sum ∏ prod ∫ int √ surd ✓ surd ✗ times ℓ ell ⋯ cdots
    ⟨ langle ⟩ rangle ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ∥ parallel ★ star ⋆ star △ bigtriangleup
"""
_WORDS = (_GREEK + _SYMBOLS).split()
_MATHS = {
    **{char: "\\" + name for char, name in zip(_WORDS[::2], _WORDS[1::2], strict=True)},
    **{char: rf"\mathrm{{{twin}}}" for char, twin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)},
    "−": "-",
    "⁄": "/",
    "′": "{}'",
    "″": "{}''",
    "ℝ": r"\mathbf{R}",
}

# What pdflatex reads as it stands: ASCII, most of Latin-1 and Latin Extended-A, and some punctuation.
_NATIVE = re.compile(r"(?![ĦħĸĿŀŉŦŧſ])[\n -~¡-žȘ-ț–—‘’‚“”„†‡•…‰‹›€™]")
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c", "`'^~=u.\"rv", strict=True))
_SCRIPTS = {"<sub>": r"\textsubscript", "<super>": r"\textsuperscript"}
_CLUSTER = re.compile(r".[\u0300-\u036f]*", re.DOTALL)
_LIGATURE = re.compile(r"(?<=[-–])(?=-)|(?<=,)(?=,)|(?<=['’])(?=['’])|(?<=[!?‘])(?=‘)")
_BLANK_LINES = re.compile(r"\n\s*\n")  # a paragraph break is an error inside most commands
_CODE = re.compile(r"\{\[\}U\+((?:10|[0-9A-F])?[0-9A-F]{4})\{\]\}")
_LEADING_STAR = re.compile(r"^(\s*)\*")


def tex_text(text: str) -> str:
    """LaTeX that prints the text. A character that the fonts lack shows as its code, such as [U+4E2D]."""
    escaped = "".join(map(_cluster, _CLUSTER.findall(unicodedata.normalize("NFC", text))))
    return _LEADING_STAR.sub(r"\1{*}", _LIGATURE.sub("{}", _BLANK_LINES.sub("\n", escaped)))


def unshown(tex: str) -> list[str]:
    """The characters that `tex_text` had to write as codes."""
    return list(dict.fromkeys(chr(int(code, 16)) for code in _CODE.findall(tex)))


@cache
def _cluster(cluster: str) -> str:
    """A character with any combining accents, as in x̄ or β̂."""
    tex = _character(cluster[0])
    for mark in cluster[1:]:
        if mark == "\u0302" and cluster[0] in _MATHS:
            tex = rf"\ensuremath{{\hat{{{tex}}}}}"
        elif mark in _ACCENTS:
            tex = rf"\{_ACCENTS[mark]}{{{tex}}}"
        else:
            tex += _code(mark)
    return tex


def _character(char: str) -> str:
    if char in _TEXT:
        return _TEXT[char]
    if char in _MATHS:
        return rf"\ensuremath{{{_MATHS[char]}}}"
    if char.isspace() and char != "\n":
        return " "
    if unicodedata.category(char) in ("Cc", "Cf"):
        return char if char == "\n" else ""
    plain = unicodedata.normalize("NFKD", char)
    if script := _SCRIPTS.get(unicodedata.decomposition(char).partition(" ")[0]):
        return f"{script}{{{tex_text(plain)}}}"
    if _NATIVE.match(char):
        return char
    if plain == char or not all(c.isascii() or c in _MATHS or c in _ACCENTS for c in plain):
        return _code(char)
    return "".join(map(_cluster, _CLUSTER.findall(plain)))


def _code(char: str) -> str:
    return f"{{[}}U+{ord(char):04X}{{]}}"
