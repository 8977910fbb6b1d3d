"""Goes through the pieces of a file in order, and gives a step for each link."""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import takewhile

from derive.check import clauses
from derive.check.judge.judge import judge
from derive.check.judge.links import Link, is_name, is_operation
from derive.check.judge.memory import ORDERS, Memory
from derive.check.judge.trials import MIRRORED, RELATIONS
from derive.check.meaning import declarations
from derive.check.meaning.context import Context, Declaration, Place, cues
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.habits import letter
from derive.check.meaning.spreads import stated_spreads
from derive.check.meaning.usage import note_usage
from derive.check.notes.pieces import Piece
from derive.check.prose import Prose
from derive.check.random_variables import RandomVariables, conditional_independence
from derive.check.ranges import take_range
from derive.check.sides import Side, sides_of
from derive.check.syntax.chains import Chain, chains
from derive.check.syntax.cursor import Token
from derive.check.syntax.scripts import spelling
from derive.check.syntax.tokens import tokenise
from derive.check.syntax.tree import Node, number
from derive.check.verdicts import FAULTS, Finding, Step, Unchecked, failure
from derive.check.words import Words, is_foreign, last_sentence, plain_words

_COMMENT = re.compile(r"\s*(?:chalkwork:?\s*)?(?:(claim|assume|skip)\W*$|let\s+(.*:.*))", re.IGNORECASE | re.DOTALL)
_HAS_RELATION = re.compile(r"[=<>≈≤≥]|\\(?:approx|leq?|geq?|propto)\b")
_JUDGED = {*RELATIONS, *MIRRORED, ":=", "=:"}


@dataclass
class _Open:
    """The chain that a formula which starts with a relation goes on from."""

    head: Side
    last: Side
    latex: str
    rounded: bool


@dataclass
class _Checker:
    file: str
    context: Context
    memory: Memory
    prose: Prose
    only_numbers: bool
    steps: list[Step] = field(default_factory=list)
    mark: str = ""
    words: Words = field(default_factory=Words)
    open: dict[str, _Open] = field(default_factory=dict)  # the latest inline one, display one, and of either kind

    def unread(self, piece: Piece, reason: str, hint: str = "") -> None:
        text = " ".join(piece.text.split())
        self.memory.unread.update(re.findall(r"\\[A-Za-z]+|[A-Za-z]", text))
        self.steps.append(
            Step(self.file, piece.line, piece.cell, text, "", "", Finding("unchecked", reason, hint=hint))
        )

    def comment(self, piece: Piece) -> None:
        if match := _COMMENT.match(piece.text):
            self.mark = match[1].lower() if match[1] else self.mark
            try:
                declarations.read_let(match[2] or "", self.context)
            except Unchecked as error:
                self.unread(piece, str(error), error.hint)

    def formula(self, piece: Piece, before: str, after: str, following: list[Piece]) -> None:
        mark, self.mark = "claim" if self.only_numbers else self.mark, ""
        if mark == "skip":
            return
        try:
            found = chains(tokenise(piece.text))
        except Unchecked as error:
            if _HAS_RELATION.search(piece.text):
                self.unread(piece, str(error), "skip")
            self.open = {}
            return
        self.prose.look_ahead(found, following if any(chain.relations for chain in found) else [])
        if clauses.ENDS_A_CASE.search(before):
            self.memory.end_cases()
        self.memory.asides.note_words(found, before, after, self.context)
        self.prose.random.note_conditions(found, before, after)
        self.prose.note_aim(found, before)
        self.prose.note_approach(found, before, following)
        arbitrary = self.prose.arbitrary
        self.prose.note_quantifier(found, before)
        arbitrary = arbitrary & self.prose.arbitrary if not re.match(r",? (such|with|if|when)", after) else set()
        breaks = [match.start() for match in re.finditer("\n", piece.text)]
        is_set_apart = piece.kind == "display" or _ends_paragraph(following)
        subjects: list[list[Token]] = []
        firsts: list[Side] = []
        for i, chain in enumerate(found):
            subjects = (
                [*subjects, chain.sides[0]] if chain.joint == "list" and not found[i - 1].relations else chain.sides[:1]
            )
            if i and clauses.WHERE.search(chain.before):
                self.context.ahead = []
            if self.only_numbers and sum(map(_is_numbers, chain.sides)) < 2:
                continue
            sides = sides_of(chain, self.context)
            firsts += sides[:1] if chain.sides[0] else []
            if chain.relations:
                lead = self.words.lead(chain.joint == "row" and not i, is_set_apart)
                # What is stated for any values of all its letters is a claim.
                general = chain.relations[0].text in (*ORDERS, "=") and _letters(chain) <= arbitrary and len(found) == 1
                others = " ".join(
                    piece.text[c.sides[0][0].start : c.sides[-1][-1].end]
                    for c in found[i + 1 : i + 2]
                    if c.sides[0] and c.sides[-1] and c.joint == "list"
                )
                remarks = f"{chain.remarks} {others} {re.split(r'[.;]', after)[0][:80]}"
                joint = chain.joint if i or chain.joint == "implies" else self.words.joint(piece)
                link = Link(
                    Node(""),
                    "",
                    Node(""),
                    mark=mark or "claim" * bool(general and arbitrary),
                    lead=f"{lead} {chain.before}".lower(),
                    sentence=last_sentence(self.words.sentence + self.words.latest).lower(),
                    remarks=remarks.lower(),
                    joint=joint,
                    is_equivalence=chain.is_equivalence and len(chain.relations) == 1,
                    is_set_apart=is_set_apart,
                    goes_on_to_solve=any(later.joint == "implies" for later in found[i + 1 : i + 2])
                    or _letters(chain) in ({letter} for letter in clauses.solved_letters([piece, *following])),
                )
                self.chain(piece, breaks, chain, sides, link, subjects)
        if piece.text.rstrip().endswith("."):
            self.prose.arbitrary = set()
        if any(chain.relations for chain in found):
            self.words.pass_link()
        else:
            self.words.latest += " x "
        if self.only_numbers:
            return
        if is_long := len(piece.text) >= 200:
            self.prose.note_unread(found, before, after)
        described = not is_long and self.prose.describe(found, firsts, before, after)
        if not described and len(found) == 1 and not found[0].relations and piece.kind == "display" and firsts:
            self.open = dict.fromkeys(("display", ""), _Open(firsts[0], firsts[0], piece.text, rounded=False))

    def chain(
        self, piece: Piece, breaks: list[int], chain: Chain, sides: list[Side], model: Link, subjects: list[list[Token]]
    ) -> None:
        texts = [" ".join(piece.text[side[0].start : side[-1].end].split()) if side else "" for side in chain.sides]
        relations = [relation.text for relation in chain.relations]
        head: Side | None = None
        rounded = False
        if not chain.sides[0] and not self.only_numbers:
            if word := self.words.subject(piece):
                sides[0], texts[0] = Node("symbol", rf"\text{{{word}}}"), rf"\text{{{word}}}"
            elif piece.kind == "inline" and relations[0] != "=" and _is_label(chain.sides[1]) and len(sides) == 2:
                return  # a label such as "$< 50$" goes on from nothing
            elif last := self.open.get(piece.kind) or self.open.get(""):
                head, sides[0], texts[0], rounded = last.head, last.last, last.latex, last.rounded
                model = replace(model, joint="" if self.words.are_silent else "loose")
        if head is None and isinstance(sides[0], Node) and relations[0] == "=" and not any(map(_is_zero, sides)):
            self.set_to_zero(sides[0])
            if isinstance(sides[1], Node):
                self.prose.note_solution(sides[0], sides[1], model.lead.strip())
        nodes = [side for side in sides if isinstance(side, Node)]
        self.prose.random.note_model(nodes)
        bounds = len(nodes) == len(sides) and take_range(nodes, relations, subjects[:-1], model, self.memory)
        for i, relation in enumerate(relations):
            left, right = sides[i : i + 2]
            if relation == r"\to" and self.prose.tending and isinstance(left, Node) and isinstance(right, Node):
                if limit := clauses.as_limit(left, right, self.prose.tending):
                    left, relation = limit, "="
            if relation == r"\perp" and (premise := conditional_independence(chain.sides[i : i + 2])):
                self.memory.suppose(premise)
            elif relation in (r"\in", r"\sim", r"\perp"):
                declarations.read_membership(
                    subjects if not i else chain.sides[:1], relation, chain.sides[i + 1], self.context
                )
                if relation == r"\in" and isinstance(left, Node) and left.kind == "symbol":
                    for bound in declarations.interval(left, chain.sides[i + 1], self.context):
                        self.memory.bound(*bound)
            elif relation == r"\gets" and isinstance(left, Node) and left.kind == "symbol":
                self.context.forget(left)
            elif relation in _JUDGED and (not self.only_numbers or all(map(_is_numbers, chain.sides[i : i + 2]))):
                if bounds:
                    finding = Finding("given", "declares a range")
                elif isinstance(left, Node) and isinstance(right, Node):
                    first = None if head is None else head if isinstance(head, Node) else left
                    beyond = sides[i + 2] if relations[i : i + 2] == ["=", "="] else None
                    link = replace(model, left=left, relation=relation, right=right, head=first, after_rounding=rounded)
                    finding = judge(replace(link, beyond=beyond if isinstance(beyond, Node) else None), self.memory)
                else:
                    finding = self.unreadable(chain, i, left, right, is_first=head is None)
                if finding.verdict == "given" and not i and len(nodes) == len(sides) == 2:
                    stated = replace(model, left=nodes[0], relation=relation, right=nodes[1])
                    self.memory.asides.note(stated)
                    if model.is_hypothesis:
                        self.memory.begin_case(Link(nodes[0], relation, nodes[1]))
                line = piece.line + bisect_left(breaks, chain.relations[i].start)
                self.steps.append(Step(self.file, line, piece.cell, texts[i], relations[i], texts[i + 1], finding))
            # The first side equals the later ones only up to an inequality.
            head = (head or sides[0]) if relation in ("=", ":=", r"\equiv", r"\approx", r"\propto") else right
            rounded = rounded or relation == r"\approx"
        self.prose.random.note_density(nodes if relations == ["="] else [])
        if relations[-1] in _JUDGED and (piece.kind == "display" or not bounds) and chain.joint != "list":
            self.open |= dict.fromkeys((piece.kind, ""), _Open(head or sides[0], sides[-1], texts[-1], rounded))

    def set_to_zero(self, solved: Node) -> None:
        """After "setting this to zero", the formula before is a premise. So is its derivative, if the words say so."""
        what, last = clauses.zeroed(self.words.sentence + self.words.latest), self.open.get("")
        if not (what and last and isinstance(last.head, Node) and isinstance(last.last, Node)):
            return
        if is_zero(last.last) or is_zero(last.head):
            return
        zero = last.last
        if what == "derivative" and not is_operation(last.head):
            variables = [n for n in zero.walk() if n.kind == "symbol" and n.text == letter(solved.text)]
            if solved.kind != "symbol" or not variables:
                return
            zero = Node("derivative", r"\nabla", (Node("group", "(", (zero,)), variables[0]._replace(args=solved.args)))
        self.memory.take(Link(zero, "=", number(0)))
        self.words.sentence = self.words.latest = ""

    def unreadable(self, chain: Chain, i: int, left: Side, right: Side, is_first: bool) -> Finding:
        relation = chain.relations[i].text
        if isinstance(left, Node) and left.kind == "symbol" and spelling(chain.sides[i + 1]) == r"\pm 1":
            declarations.declare(left, Declaration(self.context.place, domain="sign"), self.context)
            return Finding("given", "declares a range")
        self.prose.pass_over([chain])
        if is_first and isinstance(left, Node) and left.kind in ("symbol", "call") and relation in ("=", ":="):
            # Whatever it now stands for, an earlier definition no longer holds.
            self.context.forget(left)
            if is_name(left):
                return Finding("given", "a definition, which later steps cannot use: " + str(right))
        return Finding("unchecked", str(left if isinstance(left, Unchecked) else right), hint="skip")


def _ends_paragraph(following: list[Piece]) -> bool:
    rest = takewhile(lambda piece: piece.kind not in ("break", "heading"), following)
    return all(piece.kind == "prose" and not re.search(r"\w", piece.text) for piece in rest)


def _is_zero(side: Side) -> bool:
    return isinstance(side, Node) and is_zero(side)


def _letters(chain: Chain) -> set[str]:
    return {token.text for side in chain.sides for token in side if token.kind == "letter"} - {"e"}


def _is_label(side: list[Token]) -> bool:
    return len(side) == 1 or _is_numbers(side)


def _is_numbers(side: list[Token]) -> bool:
    named = [i for i, token in enumerate(side) if token.kind in ("letter", "text") and token.text not in ("e", r"\pi")]
    sigmoids = all(side[i].text == r"\sigma" and [t.text for t in side[i + 1 : i + 2]] == ["("] for i in named)
    indexed = any(token.text == "_" and side[i - 1].kind == "letter" for i, token in enumerate(side))
    return sigmoids and not indexed and any(token.kind == "number" for token in side)


def check_pieces(pieces: list[Piece], file: str, only_numbers: bool = False) -> list[Step]:
    """With `only_numbers`, each link between numbers is a claim, and the other links are passed over."""
    passages: dict[int, set[str]] = defaultdict(set)
    texts: dict[int, list[str]] = defaultdict(list)
    count = 0
    for piece in pieces:
        count += piece.kind == "heading"
        texts[count].append(plain_words(piece.text) if piece.kind == "prose" else f"${piece.text}$")
        passages[count] |= (
            cues(plain_words(piece.text)) if piece.kind in ("heading", "prose") or r"\text" in piece.text else set()
        )
    maths = " ".join(piece.text for piece in pieces if piece.kind in ("inline", "display"))
    context = Context(near_cues=passages[0], far_cues=set().union(*passages.values()))
    context.spreads = stated_spreads("".join(texts[0]))
    note_usage(maths, context)
    context.is_foreign = is_foreign(" ".join(piece.text for piece in pieces if piece.kind == "prose"))
    memory = Memory(context)
    checker = _Checker(file, context, memory, Prose(memory, RandomVariables(memory)), only_numbers)

    def prose(i: int) -> str:
        return plain_words(pieces[i].text) if 0 <= i < len(pieces) and pieces[i].kind == "prose" else ""

    for i, piece in enumerate(pieces):
        if piece.kind == "heading":
            context.place = Place(context.place.passage + 1, context.place.paragraph + 3)
            context.near_cues = passages[context.place.passage]
            context.spreads = stated_spreads("".join(texts[context.place.passage]))
            checker.memory.new_passage()
            checker.open = {}
            checker.words.add(" heading. \n")
        elif piece.kind == "break":
            context.place = replace(context.place, paragraph=context.place.paragraph + 1)
            checker.words.latest += "\n"
            checker.prose.new_paragraph()
        elif piece.kind == "prose":
            if pieces[i - 1].kind == "break" and clauses.starts_afresh(piece.text):
                memory.asides.close()
            checker.words.add(plain_words(piece.text) + "\n" * piece.text.endswith("\n"))
        elif piece.kind == "comment":
            checker.comment(piece)
        elif piece.kind == "unread":
            if checker.mark != "skip":
                checker.unread(piece, piece.problem, "skip")
            checker.mark, checker.open = "", {}
        else:
            try:
                before = prose(i - 2 if pieces[i - 1].kind == "comment" else i - 1)
                checker.formula(piece, before, prose(i + 1), pieces[i + 1 : i + 25])
            except FAULTS as error:  # one odd formula must not cost the report on all the others
                checker.unread(piece, failure(error), "skip")
                checker.open = {}
    return checker.steps
