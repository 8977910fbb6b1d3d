"""Functions and densities that have their usual meaning, unless the notes give them one."""

from collections.abc import Callable

from derive.check.meaning import calls, entropy, series
from derive.check.meaning import terms as t
from derive.check.meaning.gaps import no_definition, not_given
from derive.check.meaning.habits import letter
from derive.check.meaning.shapes import is_matrix
from derive.check.meaning.terms import Misfit, Term
from derive.check.syntax.tree import Node, free_names, without_bar
lazy from derive.check.meaning.elaborate import Elaborator

_1, _2, _PI = t.number(1), t.number(2), Term("constant", data="pi")


def exp(x: Term) -> Term:
    return t.apply("exp", x)


def _sigmoid(x: Term) -> Term:
    return t.power(t.add(_1, exp(t.negative(x))), -1)


def _cosh(x: Term) -> Term:
    return t.over(t.add(exp(x), exp(t.negative(x))), _2)


def _arcsin(x: Term) -> Term:
    return t.times(_2, t.apply("arctan", t.over(x, t.add(_1, t.power(t.minus(_1, t.power(x, 2)), "1/2")))))


COMPOSED: dict[str, Callable[[Term], Term]] = {
    "sqrt": lambda x: t.power(x, "1/2"),
    "sigmoid": _sigmoid,
    "logit": lambda p: t.apply("log", t.over(p, t.minus(_1, p))),
    "softplus": lambda x: t.apply("log", t.add(_1, exp(x))),
    "relu": lambda x: t.extreme("max", t.number(0), x),
    "tan": lambda x: t.over(t.apply("sin", x), t.apply("cos", x)),
    "cot": lambda x: t.over(t.apply("cos", x), t.apply("sin", x)),
    "sec": lambda x: t.power(t.apply("cos", x), -1),
    "arcsin": _arcsin,
    "arccos": lambda x: t.minus(t.over(_PI, _2), _arcsin(x)),
    "tanh": lambda x: t.minus(t.times(_2, _sigmoid(t.times(_2, x))), _1),
    "sinh": lambda x: t.over(t.minus(exp(x), exp(t.negative(x))), _2),
    "cosh": _cosh,
    "sech": lambda x: t.power(_cosh(x), -1),
    "artanh": lambda x: t.over(t.apply("log", t.over(t.add(_1, x), t.minus(_1, x))), _2),
}


def _normal_cdf(z: Term) -> Term:
    return t.over(t.add(_1, t.apply("erf", t.over(z, t.power(_2, "1/2")))), _2)


def _beta_function(a: Term, b: Term) -> Term:
    return t.over(t.times(t.apply("gamma", a), t.apply("gamma", b)), t.apply("gamma", t.add(a, b)))


def _trials(p: Term, successes: Term, failures: Term) -> Term:
    if p.op == "variable" and p.data.domain in ("real", "positive"):
        p.data.domain = "probability"
    return t.times(t.power(p, successes), t.power(t.minus(_1, p), failures))


def _bernoulli(x: Term, p: Term) -> Term:
    return _trials(p, x, t.minus(_1, x))


def _binomial(k: Term, n: Term, p: Term) -> Term:
    return t.times(choose(n, k), _trials(p, k, t.minus(n, k)))


def _beta(x: Term, a: Term, b: Term) -> Term:
    return t.over(_trials(x, t.minus(a, _1), t.minus(b, _1)), _beta_function(a, b))


def _poisson(k: Term, rate: Term) -> Term:
    return t.over(t.times(t.power(rate, k), exp(t.negative(rate))), t.apply("factorial", calls.counted(k)))


def choose(n: Term, k: Term) -> Term:
    top, first, second = (t.apply("factorial", x) for x in (calls.counted(n), calls.counted(k), t.minus(n, k)))
    return t.over(top, t.times(first, second))


# By name, and count of arguments. All of these are scalars.
_NAMED: dict[tuple[str, int], Callable[..., Term]] = {
    ("bern", 2): _bernoulli,
    ("bernoulli", 2): _bernoulli,
    ("bin", 3): _binomial,
    ("binomial", 3): _binomial,
    ("beta", 3): _beta,
    ("poisson", 2): _poisson,
    ("clip", 3): lambda x, low, high: t.extreme("min", t.extreme("max", x, low), high),
}
# A letter has such a meaning only where the words have this cue.
_LETTERS: dict[tuple[str, int], tuple[str, Callable[..., Term]]] = {
    (r"\Phi", 1): ("cumulative", _normal_cdf),
    (r"\mathcal{B}", 3): ("beta", _beta),
    ("B", 2): ("beta", _beta_function),
}


def _make_definite(spread: Term) -> None:
    """A covariance is positive definite, and so is a precision."""
    if spread.op == "variable" and is_matrix(spread) and not (spread.data.structure or spread.data.off_diagonal):
        spread.data.structure = "positive-definite"
    for part in spread.args if spread.op in ("inverse", "times", "add") else ():
        _make_definite(part)


def _gaussian(e: Elaborator, x: Term, mean: Term, spread: Term) -> Term:
    if mean.op != "number" or mean.data:
        e.dims.match(x, mean, "subtract")
    gap, two_pi = t.minus(x, mean), t.times(_2, _PI)
    if x.is_scalar != spread.is_scalar or not (x.is_scalar or is_matrix(spread)):
        raise Misfit("a Gaussian's covariance does not match its variable")
    if x.is_scalar:
        distance, volume = t.over(t.power(gap, 2), spread), t.times(two_pi, spread)
    else:
        shows_size = any(n.text in ("|", "det") or (n.kind == "power" and free_names(n.args[1])) for n in e.nodes)
        if not shows_size and any(n.text in (r"\pi", "exp", "e", "log", "ln") for n in e.nodes):
            e.gaps.add(not_given("the dimension of the Gaussian"))  # its constant may be written for a plane
        _make_definite(spread)
        inverse = e.matrix_power(spread, 1, inverse=True)
        distance = e.dims.multiply(e.dims.multiply(t.transpose(gap), inverse), gap)
        volume = t.times(t.power(two_pi, Term("size", data=x.shape[0])), calls.determinant(e, spread))
    return t.times(t.power(volume, "-1/2"), exp(t.times(t.number("-1/2"), distance)))


def _of_scalars(e: Elaborator, name: Node, count: int) -> Callable[..., Term] | None:
    if name.text == r"\Gamma" and count == 1:
        return lambda x: t.apply("gamma", x)
    if name.text.startswith(r"\text{"):
        return _NAMED.get((name.text[6:-1].lower(), count))
    cue, function = _LETTERS.get((name.text, count), ("", None))
    if cue not in e.context.far_cues:
        return None
    if cue not in e.context.near_cues:
        e.gaps.add(no_definition(name.text))
    return function


def usual(e: Elaborator, call: Node) -> Term | None:
    name, *arguments = call.args
    plain = [without_bar(argument) for argument in arguments]
    if letter(name.text) in ("N", r"\mathcal{N}") and len(plain) == 3:
        return _gaussian(e, *map(e, plain))
    if name.args or (e.context.definitions.get(name.text) and name.text != "H"):
        return None
    if name.text.lower() in (r"\text{logsumexp}", r"\text{lse}") and len(plain) == 1:
        return t.apply("log", t.total(exp(e.array(plain[0], "logsumexp"))))
    if name.text == r"\text{mean}" and plain[0].kind == "symbol" and (plain[0].text, 1) in e.uses and not plain[1:]:
        return series.mean(e, plain[0]._replace(args=()))
    if function := _of_scalars(e, name, len(plain)):
        terms = list(map(e, plain))
        return function(*terms) if all(term.is_scalar for term in terms) else None
    return entropy.usual(e, call)
