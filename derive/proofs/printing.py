"""SymPy expressions as a textbook prints them. SymPy's own printer sorts terms, so Gini's 1 would come last."""

from collections.abc import Sequence

import sympy as sp
from sympy.codegen.cfunctions import log2

from derive.proofs.algebra import Dot, Expr, Norm, Shown, Total


class Printer:
    """Terms and factors come in the order of the symbols in `order`. Constants come first, unless 1 is listed."""

    def __init__(self, order: Sequence[Expr]) -> None:
        self.ranks = {sp.sympify(symbol): rank for rank, symbol in enumerate(order)}

    def __call__(self, e: Expr) -> str:
        e = sp.sympify(e, strict=True)
        if isinstance(e, sp.Symbol | sp.MatrixSymbol):
            return str(e.name)
        if e.is_Add or isinstance(e, sp.MatAdd):
            return self.sum(e.args)
        if isinstance(e, sp.MatrixExpr):
            return self.matrix(e)
        if e.is_Mul or (e.is_Pow and e.exp.is_number and e.exp < 0):
            return self.product(sp.Mul.make_args(e))
        if e.is_Pow:
            return self.power(e.base, e.exp)
        return self.function(e)

    def ranked(self, e: Expr) -> list[int]:
        """The ranks of the symbols in an expression, each as often as it multiplies."""
        if e in self.ranks:
            return [self.ranks[e]]
        if e.is_Pow and e.exp.is_Integer:
            return self.ranked(e.base) * abs(int(e.exp))
        parts = e.args[:1] if isinstance(e, Total) else () if isinstance(e, sp.MatrixSymbol) else e.args
        return [rank for part in parts if not part.is_Number for rank in self.ranked(part)]

    def term_key(self, term: Expr) -> tuple[list[int], int, str]:
        ranks = self.ranked(sp.S.One if term.is_Number else term)
        return sorted(ranks, reverse=True), sp.count_ops(term), str(term)

    def sum(self, terms: Sequence[Expr]) -> str:
        printed = [self(term) for term in sorted(terms, key=self.term_key)]
        if len(printed) == 2 and printed[0].startswith("-") and not printed[1].startswith("-"):
            printed.reverse()
        return printed[0] + "".join(f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in printed[1:])

    def factor_key(self, factor: Expr) -> tuple[int, list[int], str]:
        """Numbers, letters, brackets, then whatever reaches to its right: logarithms and sums."""
        base = factor.base if factor.is_Pow else factor
        kinds = (base.is_Number, base.is_Symbol or base.is_NumberSymbol, not isinstance(base, sp.log | log2 | Total))
        return (*kinds, True).index(True) * 2 + base.is_Add, self.ranked(base), str(base)

    def product(self, factors: Sequence[Expr]) -> str:
        coefficient = sp.Mul(*(f for f in factors if f.is_Rational))
        factors = [f for f in factors if not f.is_Rational]
        for i, factor in enumerate(factors):
            # SymPy's -p(p - 1) is a textbook's p(1 - p).
            base, exponent = factor.as_base_exp()
            if coefficient < 0 and base.is_Add and exponent.is_odd and self.backwards(base):
                coefficient, factors[i] = -coefficient, sp.Pow(-base, exponent, evaluate=exponent == 1)
        below = [1 / f for f in factors if f.is_Pow and f.exp.is_number and f.exp < 0]
        above = [f for f in factors if not (f.is_Pow and f.exp.is_number and f.exp < 0)]
        sign = "-" if coefficient < 0 else ""
        if not below and coefficient.q == 1:
            return sign + self.juxtaposed([abs(coefficient), *above], bracketed=bool(sign))
        # A long factor stays on the line, after the fraction.
        after = [f for f in above if isinstance(f, Total | sp.log | log2 | sp.exp) and f.has(Total, sp.log, log2)]
        if not any(f.free_symbols - {s for s in f.free_symbols if s.is_integer} for f in below):
            after = [f for f in above if not f.is_Symbol]
        elif any(f.has(Total) for f in below):
            after = []
        top = self.juxtaposed([abs(coefficient.p), *(f for f in above if f not in after)])
        fraction = rf"{sign}\frac{{{top}}}{{{self.juxtaposed([coefficient.q, *below])}}}"
        return f"{fraction} {self.juxtaposed(after, bracketed=True)}" if after else fraction

    def backwards(self, total: Expr) -> bool:
        return bool(min(total.args, key=self.term_key).could_extract_minus_sign())

    def juxtaposed(self, factors: Sequence[Expr], bracketed: bool = False) -> str:
        ordered = sorted((sp.sympify(f) for f in factors if f != 1), key=self.factor_key)
        if len(ordered) == 1 and not bracketed:
            return self(ordered[0])
        return (
            " ".join(
                self.bracket(f) if f.is_Add or (isinstance(f, Total) and f is not ordered[-1]) else self(f)
                for f in ordered
            )
            or "1"
        )

    def bracket(self, e: Expr) -> str:
        text = self(e)
        return rf"\left({text}\right)" if r"\frac" in text or r"\sum" in text else f"({text})"

    def atom(self, e: Expr) -> str:
        """An expression that a superscript can follow."""
        simple = isinstance(e, sp.Symbol | sp.MatrixSymbol | Norm | Shown | sp.Abs) or (e.is_Integer and e >= 0)
        return self(e) if simple and "^" not in self(e).rpartition(")")[2].rpartition("rVert")[2] else self.bracket(e)

    def power(self, base: Expr, exponent: Expr) -> str:
        if exponent == sp.S.Half:
            return rf"\sqrt{{{self(base)}}}"
        power = self(exponent)
        return f"{self.atom(base)}^{power if len(power) == 1 else '{' + power + '}'}"

    def matrix(self, e: Expr) -> str:
        if isinstance(e, sp.Identity):
            return "I"
        if isinstance(e, sp.ZeroMatrix):
            return "0"
        if isinstance(e, sp.Transpose):
            return rf"{self.atom(e.arg)}^\top"
        if isinstance(e, sp.MatPow):
            return self.power(e.base, e.exp)
        scalar = sp.Mul(*(f for f in e.args if not f.is_Matrix))
        lead = {1: "", -1: "-"}.get(scalar, f"{self.bracket(scalar) if scalar.is_Add else self(scalar)} ")
        return lead + " ".join(self.bracket(f) if f.is_MatAdd else self(f) for f in e.args if f.is_Matrix)

    def function(self, e: Expr) -> str:
        if isinstance(e, Dot):
            return self(e.args[0])
        if isinstance(e, Norm):
            return rf"\lVert {self(e.args[0])} \rVert"
        if isinstance(e, sp.Abs):
            return rf"\lvert {self(e.args[0])} \rvert"
        if isinstance(e, Total):
            term, index, size = e.args
            body = self.bracket(term) if term.is_Add or self(term).startswith("-") else self(term)
            return rf"\sum_{{{index}=1}}^{{{self(size)}}} {body}"
        if isinstance(e, Shown):
            first, *rest = str(e.args[0]).split("#")
            parts = [self(part).replace(r"\frac", r"\tfrac") if part.is_Number else self(part) for part in e.args[1:]]
            return first + "".join(part + text for part, text in zip(parts, rest, strict=True))
        if isinstance(e, sp.exp):
            power = self(e.args[0])
            return rf"\exp\left({power}\right)" if r"\frac" in power else f"e^{{{power}}}"
        if isinstance(e, sp.log | log2):
            name, argument = r"\log_2" if isinstance(e, log2) else r"\ln", e.args[0]
            bare = (
                argument.is_Atom
                or (isinstance(argument, Shown) and self(argument).startswith(r"\sigma("))
                or (not argument.is_Add and self(argument).startswith(r"\frac"))
            )
            return f"{name} {self(argument)}" if bare else name + self.bracket(argument)
        if e.is_Rational and e.q != 1:
            return rf"{'-' if e < 0 else ''}\frac{{{abs(e.p)}}}{{{e.q}}}"
        return str(sp.latex(e))
