"""Derivatives: which variable is meant, where the derivative is taken, and how it is laid out."""

from derive.check.meaning import terms as t
from derive.check.meaning.context import head_name
from derive.check.meaning.gaps import Gap, no_definition, unclear
from derive.check.meaning.habits import letter
from derive.check.meaning.shapes import as_column, is_column, is_matrix
from derive.check.meaning.terms import ONE, Dim, Misfit, Tensor, Term
from derive.check.syntax.scripts import HIDDEN
from derive.check.syntax.tree import DOTS, Node, bare, free_names, latex, symbol, without_bar
from derive.check.verdicts import Unchecked
lazy from derive.check.meaning.elaborate import Elaborator, is_zero

_USUAL_VARIABLES = (r"\theta", "w", r"\beta", "x", "z", "t")


def standing_for(name: str, value: Term) -> Term:
    """A variable that has this value, so that a derivative can be taken there."""
    return Term("named", (value,), value.shape, Tensor(name, tuple(dim for dim in value.shape if dim is not ONE)))


def _differentiate(e: Elaborator, body: Term, variable: Term, sign: str) -> Term:
    has_values = any(definition.is_value for definition in e.setting.definitions)
    if not any(inner.data is variable.data for inner in body.walk()) and (e.guessed or has_values):
        # It may well depend on the variable: as the notes say in words, or by a namesake that was given another shape.
        has_namesake = any(inner.op == "variable" and inner.data.name == variable.data.name for inner in body.walk())
        reason = f"it is not clear how the expression depends on {variable.data.name}"
        e.gaps.add(Gap("definition" if has_namesake and is_zero(e.sides[1]) else "dependence", reason))
    if body.is_scalar or variable.is_scalar:
        term = Term("derivative", (body, variable), variable.shape if body.is_scalar else body.shape)
        declared = e.context.declarations.get((variable.data.name, 0))
        strict = declared and declared.firm and "numerator" not in e.context.far_cues
        costs: dict[bool, float] = {False: 0} if strict else {False: 0, True: 0.5 if sign == r"\partial" else 2}
        return t.transpose(term) if is_column(variable) and e.choices.choose("gradients are rows", costs) else term
    if is_matrix(body) or is_matrix(variable):
        raise t.TooManyIndices("this derivative would have more than two axes")
    body = as_column(body)
    term = Term("derivative", (body, variable), (variable.shape[0], body.shape[0]))
    stated = {cue == "by outputs" for cue in e.context.near_cues & {"by outputs", "by inputs"}}
    layouts = dict.fromkeys(sorted(stated or {False, True}), 0.0)
    return t.transpose(term) if e.choices.choose("Jacobian", layouts) else term


def _implied_variable(e: Elaborator, body: Node) -> Node:
    """What a bare nabla or a prime differentiates by."""
    while body[:2] == ("postfix", "'") and not e.style.primes_transpose:
        body = bare(body.args[0])
    if body.kind == "call" and len(body.args) > 1:
        found = e.definition(body)
        head = found[0].head if found and found[0].head.kind == "call" else body
        arguments = [bare(without_bar(x)) for x in head.args[1:]]
        costs = {
            i: 0.25 * (letter(x.text).lower() not in _USUAL_VARIABLES[:3])
            for i, x in enumerate(arguments)
            if not i or letter(x.text).lower() in _USUAL_VARIABLES[:3]
        }
        return arguments[e.choices.choose(("gradient in", len(arguments), *costs), costs)]
    if body.text in ("log", "ln") and bare(body.args[0]).kind == "call" and len(bare(body.args[0]).args) == 2:
        return _implied_variable(e, bare(body.args[0]))
    names = free_names(body) - {"e"}
    if found := e.definition(body):
        if found[0].head.kind == "call" and len(found[0].head.args) == 2:
            return found[0].head.args[1]
        names |= free_names(found[0].body).union(*(free_names(d.body) for d in e.setting.definitions))
    usual = (e.context.variable, *_USUAL_VARIABLES)
    name = next((name for name in usual if name in names), min(names) if len(names) == 1 else "")
    if not name or name == body.text:
        raise Unchecked("the derivative does not name its variable")
    return next((node for node in e.nodes if node[:3] == ("symbol", name, ())), symbol(name))


def _at_argument(e: Elaborator, call: Node, variables: list[Node], sign: str) -> Term | None:
    """`\\nabla_w L(\\hat w)` is the gradient of `L(w)`, taken at `\\hat w`."""
    found = e.definition(call) if call.kind == "call" else None
    if not found or variables[0] not in found[1]:
        return None
    place = found[1][variables[0]]
    is_iterate = place.kind == "symbol" and place.args and not variables[0].args and not e(place).is_scalar
    if free_names(variables[0]) & free_names(place) and not is_iterate:
        return None
    point = standing_for(variables[0].text, e(place))
    pairs = zip(found[0].head.args, call.args, strict=True)
    placed = call._replace(args=tuple(name if name == variables[0] else value for name, value in pairs))
    with e.binding({variables[0]._replace(bold=False): point}):
        term = e(placed)
    for _ in variables:
        term = _differentiate(e, term, point, sign)
    return term


def _is_taken_elsewhere(e: Elaborator, call: Node, variable: Node) -> bool:
    """`\\nabla_x f(x_t)` or `\\nabla_x f(Az)`, where f is not defined."""
    if call.kind != "call" or e.definition(call):
        return False
    point, *others = call.args[1:]
    if any(other.kind != "given" or letter(variable.text) in map(letter, free_names(other)) for other in others):
        return False
    if variable.args:  # an entry of the gradient at x^*
        return point.kind == "symbol" and not point.args and letter(point.text) == variable.text != point.text
    if point.kind != "symbol" and variable.kind == "symbol":
        return variable.text not in free_names(point) and not any(
            e.definition(n) for n in point.walk() if n.kind == "symbol"
        )
    return point.kind == variable.kind == "symbol" and letter(point.text) == variable.text and point[:3] != variable[:3]


def _over_parameters(e: Elaborator, call: Node, order: int) -> Term | None:
    """`\\nabla f(1, 2)` has an entry for each parameter of f, and the Hessian a row and a column."""
    found = e.definition(call) if call.kind == "call" and len(call.args) > 2 else None
    if not found or len(found[1]) != len(call.args) - 1 or any(arg.kind == "given" for arg in call.args):
        return None
    points = {name._replace(bold=False): standing_for(name.text, e(value)) for name, value in found[1].items()}
    if order > 2 or not all(point.is_scalar for point in points.values()):
        return None
    if not e.choices.choose("gradient in every parameter", {True: 0, False: 1}):
        return None
    with e.binding(points):
        value = e(found[0].head)
    if not value.is_scalar:
        raise Misfit("a gradient needs a scalar")
    partials = tuple(Term("derivative", (value, point)) for point in points.values())
    if order == 2:
        cells = tuple(Term("derivative", (partial, point)) for partial in partials for point in points.values())
        return Term("stack", cells, (e.dims.of(str(len(partials))), e.dims.of(str(len(partials)))))
    column = Term("stack", partials, (e.dims.of(str(len(partials))), ONE))
    return t.transpose(column) if e.choices.choose("gradients are rows", {False: 0, True: 2}) else column


def first_derivatives(node: Node) -> list[Node]:
    """Those that a second derivative could be taken of."""
    return [node._replace(args=(node.args[0], x.args[0] if x.text == r"\top" else x)) for x in node.args[1:3]]


def _of_stated(e: Elaborator, node: Node) -> Term | None:
    """The second derivative, where the notes state the first but never the function."""
    if len(node.args) != 3 or e.definition(bare(node.args[0])):
        return None
    for first, other in zip(first_derivatives(node), node.args[:0:-1], strict=True):
        if e.definition(first):
            return derivative(e, node._replace(args=(first, other)))
    return None


def _is_only_named(e: Elaborator, node: Node) -> bool:
    body = bare(node.args[0])
    return node.text == r"\nabla" and not (
        body.args or e.context.definitions.get(body.text) or body.text in _USUAL_VARIABLES
    )


def _named_gradient(e: Elaborator, node: Node) -> Term:
    """A `\\nabla f` of which nothing more is said is one more vector, and `\\nabla^2 f` one more matrix."""
    name, order = latex(node), len(node.args) - 1
    size = Dim() if e.style.linear else ONE
    axes = (size,) * order * e.style.linear
    tensor = e.tensors.setdefault((name, 0), Tensor(name, axes, structure="symmetric" if axes[1:] else ""))
    e.gaps.add(no_definition(bare(node.args[0]).text))
    rows, columns = (*tensor.axes, ONE, ONE)[:2]
    return Term("variable", (), (rows, columns), tensor)


def _as_called(e: Elaborator, variable: Node) -> Node:
    """A derivative by f, beside `f(x)`, is one by that value."""
    calls = {node for node in e.nodes if node.kind == "call" and node.args[0] == variable}
    return calls.pop() if len(calls) == 1 and variable.text in "fFgh" else variable


def _as_iterate(body: Node, variable: Node) -> Node:
    """A derivative by w, of an expression that has only `w_t`, is taken at that iterate."""
    namesakes = {node for node in body.walk() if node[:2] == variable[:2] == ("symbol", variable.text)}
    is_iterate = [node.args for node in namesakes] == [(symbol("t"),)] and "t" in free_names(body)
    return namesakes.pop() if is_iterate and not variable.args else variable


def derivative(e: Elaborator, node: Node) -> Term:
    if stated := e.expanded(node) or _of_stated(e, node):
        return stated
    body = bare(node.args[0])
    if (
        (declared := e.context.declarations.get((body.text, 0)))
        and declared.role == "sigmoid"
        and body.kind == "symbol"
    ):
        body = Node("call", "", (body, node.args[1]))
    if {x.kind for x in node.args[1:]} == {"dots"} and (gradient := _over_parameters(e, body, len(node.args) - 1)):
        return gradient
    if {x.kind for x in node.args[1:]} == {"dots"} and body.kind == "symbol" and _is_only_named(e, node):
        return _named_gradient(e, node)
    variables = [_implied_variable(e, body) if x.kind == "dots" else _as_called(e, bare(x)) for x in node.args[1:]]
    if term := _at_argument(e, body, variables, node.text):
        return term
    if _is_taken_elsewhere(e, body, variables[0]):
        point = body.args[1]
        variables = [point._replace(args=point.args + x.args) if x.text == variables[0].text else x for x in variables]
    *inner, variable = [_as_iterate(body, x) for x in variables[::-1]]
    inside = Node("derivative", node.text, (body, *inner[::-1])) if inner else body
    if variable.text == r"\top":
        term = derivative(e, Node("derivative", node.text, (inside, bare(variable.args[0]))))
        return t.transpose(term)
    return _with_respect_to(e, inside, variable, node.text)


def _with_respect_to(e: Elaborator, body: Node, variable: Node, sign: str) -> Term:
    if any(HIDDEN in name and letter(name) == letter(head_name(variable)) for name, _ in e.uses):
        raise Unchecked(f"cannot tell which terms have {latex(variable)} in them")
    whole = variable._replace(args=())
    if variable.kind == "symbol" and variable.args and not e.definition(variable) and e.definition(whole):
        if not e(whole).is_scalar and e(body).is_scalar:  # an entry of a vector that is defined as a whole
            return e.part(_with_respect_to(e, body, whole, r"\nabla"), list(map(e.position, variable.args)))
    x = e(variable)
    if variable.kind == "power" and x.op == "power" and x.args[0].op == "variable":  # d/d\sigma^2, by the chain rule
        return t.over(_differentiate(e, e(body), x.args[0], sign), Term("derivative", (x, x.args[0])))
    if x.op == "entry" and x.args[0].op == "named":
        return e.part(
            _differentiate(e, e(body), x.args[0], sign), [i for i in x.args[1:] if i.op != "number"] or [x.args[1]]
        )
    is_alias = x.op == "variable" and x.data.name != variable.text and e.definition(variable)  # as after Y = X
    if x.op in ("variable", "named") and not is_alias:
        return _unless_unknown(e, body, e(body), x, sign)
    if variable.kind == "symbol" and variable.args and (e.definition(variable) or variable.text in e.dependents):
        # Each p_i is a variable of its own, wherever the expression sums over them.
        tensor = Tensor(variable.text, tuple(Dim() for _ in variable.args) + tuple(d for d in x.shape if d is not ONE))
        e.varied[variable.text] = tensor
        try:
            if (x := e(variable)).op not in ("variable", "named"):  # an entry of a matrix that is defined as a whole
                raise Unchecked(f"cannot differentiate by {latex(variable)}")
            return _unless_unknown(e, body, e(body), x, sign)
        finally:
            del e.varied[variable.text]
    point = standing_for(latex(variable), x)
    bound = {variable._replace(bold=False): point}
    if x.op == "inverse" and (matrix := bare(variable.args[0])).kind == "symbol":  # the matrix varies with its inverse
        bound = {matrix._replace(bold=False): standing_for(matrix.text, Term("inverse", (point,), x.shape))}
    with e.binding(bound):
        term = e(body)
    if variable.kind != "symbol" and x.op != "inverse":
        e.gaps.add(unclear(f"how the expression depends on {latex(variable)}"))
    return _unless_unknown(e, body, term, point, sign)


def _note_left_out(e: Elaborator, name: str, variable: str) -> None:
    known = [d for d in e.context.definitions.get(name, ()) if variable in free_names(d.body)]
    left_out = [d for d in known if d not in e.setting.definitions]
    reason = f"it is not clear how {name} depends on {variable}"
    vanishes = name not in free_names(e.sides[1])  # or else it is plainly being held constant
    if left_out and left_out == known and letter(name) in (r"\mu", r"\sigma") and variable == "x":
        e.gaps.add(Gap("statistic", reason))  # a batch's mean and variance vary with each input
    elif vanishes and left_out == known and not all(map(e.context.is_carried_over, left_out)):
        e.gaps.add(Gap("definition", reason))
    elif left_out or any(not d.head.args or free_names(d.body) & {index.text for index in d.head.args} for d in known):
        e.gaps.add(Gap("convention", reason))


def _unless_unknown(e: Elaborator, body: Node, term: Term, variable: Term, sign: str) -> Term:
    """Notes that a letter in the body may depend on the variable, by a definition that is not written out."""
    if term.op == "variable" and term.data is not variable.data:
        raise Unchecked(f"cannot tell how {latex(body)} depends on {variable.data.name}")
    for inner in term.walk():
        if inner.op == "variable" and inner.data is not variable.data:
            _note_left_out(e, inner.data.name, variable.data.name)
    return _differentiate(e, term, variable, sign)


def evaluated(e: Elaborator, node: Node) -> Term:
    """`f |_{x = 0}`."""
    body, place = node.args
    if place.text != "=" or place.args[0].kind != "symbol":
        raise Unchecked(f"cannot read the evaluation at {latex(place)}")
    with e.binding({place.args[0]._replace(bold=False): standing_for(place.args[0].text, e(place.args[1]))}):
        return e(body)


def primed_call(e: Elaborator, node: Node) -> Term:
    """`f'(u)` is the derivative of f, taken at u."""
    name, order = node.args[0], 0
    while name.kind == "postfix" and not (order and e.definition(node._replace(args=(name, *node.args[1:])))):
        name, order = name.args[0], order + 1  # down to the function, or to a derivative that the notes state
    if len(node.args) == 3 and name.kind == "symbol" and letter(name.text) in ("k", "K"):  # another kernel
        return e(node._replace(args=(name._replace(text=name.text + "^{'}" * order), *node.args[1:])))
    if len(node.args) == 3 and name.kind == "symbol" and node.args[1].text == "y":  # a loss, by the prediction
        point = standing_for(latex(node.args[2]), e(node.args[2]))
        with e.binding({symbol("x'"): point}):
            term = e(node._replace(args=(name, node.args[1], symbol("x'"))))
        for _ in range(order):
            term = _differentiate(e, term, point, r"\nabla")
        return term
    if len(node.args) != 2 or name.kind not in ("symbol", "function", "postfix"):
        raise Unchecked(f"cannot read {latex(node)}")
    value, stand_in = e(node.args[1]), symbol("x'")
    row, column = t.Index("i", value.shape[0]), t.Index("j", value.shape[1])
    point = standing_for(latex(node.args[1]), t.entry(value, row, column))
    with e.binding({stand_in: point}):
        term = e(Node("call", "", (name, stand_in)) if name.kind != "function" else name._replace(args=(stand_in,)))
    for _ in range(order):
        term = Term("derivative", (term, point), term.shape)
    if value.is_scalar:
        return term
    if not term.is_scalar:
        raise Misfit("a prime needs a function of a scalar")
    e.choices.penalty += 1  # an activation's derivative goes entry by entry
    return t.build(term, row, column)


def primed(e: Elaborator, node: Node) -> Term:
    """A prime may transpose, differentiate, or make a new name."""
    inner = bare(node.args[0])
    transposing = e.style.primes_transpose
    if e.choices.choose(("prime", inner.kind == "symbol"), {transposing: 0, not transposing: 3}):
        return t.transpose(e.array(inner, "the transpose"))
    found = e.definition(inner)
    if inner.kind == "symbol" and (not found or found[0].is_value):
        return e(inner._replace(text=inner.text + "^{'}"))
    return derivative(e, Node("derivative", r"\partial", (inner, DOTS)))
