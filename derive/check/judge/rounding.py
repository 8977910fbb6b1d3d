"""Which numbers of an approximate link are rounded, and by how much they may be off."""

from gmpy2 import mpq

from derive.check.judge.links import Link, is_literal
from derive.check.meaning.readings import Reading
from derive.check.meaning.terms import Term

SURELY_ROUNDED = 3  # a number with this many decimals was probably rounded on the way
DOUBLE_DIGITS = 16  # a program prints this many digits of a float, or one more; the last two are often off


def _half_unit(digits: str) -> mpq:
    whole, point, decimals = digits.partition(".")
    zeros = len(whole) - len(whole.rstrip("0")) if not point and len(whole) > 2 else 0
    half = mpq(10**zeros, 2 * 10 ** len(decimals))
    is_pasted = point and DOUBLE_DIGITS <= len((whole + decimals).lstrip("0")) <= DOUBLE_DIGITS + 1
    return half * 100 if is_pasted else half


def _rounded_on(side: Term, digits: dict[int, str], least: int, worked_out: bool) -> list[tuple[Term, mpq]]:
    numbers = [(term, digits[id(term)]) for term in side.walk() if id(term) in digits]
    places = [len(text.partition(".")[2]) for _, text in numbers]
    least = min(least, max([1, *places])) if worked_out else least
    return [(term, _half_unit(text)) for (term, text), count in zip(numbers, places, strict=True) if count >= least]


def rounded(link: Link, reading: Reading) -> list[tuple[Term, mpq]]:
    """A result is good to its last digit. Short decimals in the working, such as 0.4, are exact."""
    digits = {id(term): text for term, text in reading.symbols.numbers}
    approximate = link.relation == r"\approx"
    right = _rounded_on(reading.right, digits, SURELY_ROUNDED, approximate or is_literal(link.right))
    if is_literal(link.right) and approximate:
        scientific = any(node.kind == "infix" for node in link.right.walk())
        right = _rounded_on(reading.right, digits, 0, worked_out=False)[: 1 if scientific else None]
    carried = (
        {digits[id(term)] for term in reading.left.walk() if id(term) in digits} if not is_literal(link.right) else ()
    )
    right = [(term, half) for term, half in right if digits[id(term)] not in carried]  # a factor that both sides have
    values = (node.text for d in reading.symbols.setting.definitions for node in d.body.walk() if node.kind == "number")
    from_earlier = (
        link.after_rounding or is_literal(link.left) or any(text[-2:-1] != "." for text in values if "." in text)
    )
    left = _rounded_on(reading.left, digits, SURELY_ROUNDED, from_earlier and approximate)
    results = [term for term in reading.left.walk() if digits.get(id(term)) in reading.symbols.context.rounded]
    return [*(dict(left) | {term: _half_unit(digits[id(term)]) for term in results}).items(), *right]
