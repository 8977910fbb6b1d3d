"""The order in which a link is decided. docs/check.md sets it out for users."""

from dataclasses import dataclass, field, replace

from derive.check.judge import findings, support
from derive.check.judge.doubts import doubt, imbalance, undefined
from derive.check.judge.links import Link, defines, is_literal, is_name, is_numeric, is_operation, unknowns
from derive.check.judge.repairs import repair
from derive.check.judge.trials import Trial, all_declared, try_link
from derive.check.meaning.chance import is_probability
from derive.check.meaning.context import Context, Definition, head_name
from derive.check.meaning.elaborate import is_zero
from derive.check.meaning.habits import letter
from derive.check.meaning.readings import Equation
from derive.check.syntax.tree import Node
from derive.check.verdicts import Finding

_GOOD = ("holds", "conditional")
_TELLING = {"fails": 3, "ambiguous": 2, "misfit": 1, "undecided": 0}


def given(reason: str, link: Link) -> Finding:
    return Finding("given", reason, link.latex)


@dataclass
class Judge:
    context: Context
    premises: list[Equation] = field(default_factory=list)  # of this passage, latest last
    assumed: list[Equation] = field(default_factory=list)  # by a comment, so they outlast the passage
    latest: Equation | None = None  # the equation just before this link, if it was a premise or followed from one
    bounded: set[str] = field(default_factory=set)  # symbols in this passage's inequality constraints

    def new_passage(self) -> None:
        self.premises, self.latest, self.bounded = self.assumed[-support.MOST_PREMISES :], None, set()

    def define(self, head: Node, body: Node, solved: bool = False) -> None:
        if not (head.kind == "symbol" and head.text in "ijk" and not head.args):
            self.context.define(Definition(head, body, self.context.place, is_numeric(body), solved))

    def take(self, link: Link, solved: bool = False) -> None:
        """Let later links use this one."""
        if link.relation not in ("=", ":=", "=:", r"\equiv") and not (
            link.relation == r"\approx" and is_numeric(link.right)
        ):
            self.bounded |= unknowns(link.left) | unknowns(link.right)
        elif defines(link.left, link.right) and link.relation != "=:" and not (link.is_later and is_name(link.right)):
            self.define(link.left, link.right, solved)
        elif (
            defines(link.right, link.left)
            and (link.is_later or link.relation == "=:" or link.right.kind == "symbol")
            and not solved
            and self.is_new(link.right, link)
        ):
            self.define(link.right, link.left)
        elif not is_name(link.left) or link.mark:
            self.premises = [*self.premises[-20:], (link.left, link.right)]
            self.assumed += [(link.left, link.right)] * (link.mark == "assume")
        if link.relation == "=":
            self.latest = (link.left, link.right) if not is_numeric(link.right) or not is_name(link.left) else None

    def is_new(self, node: Node, link: Link) -> bool:
        known = head_name(node) in self.context.definitions
        return not known and (link.is_later or link.relation == "=:" or (node.text, 0) not in self.context.declarations)

    def by_definitions(self, link: Link) -> Trial:
        """The first trial that confirms the link; otherwise the most telling one."""
        trials = []
        for held in support.by_definitions(link, self.context):
            trials.append(try_link(link, held, self.context))
            if trials[-1].status in _GOOD:
                return trials[-1]
        # A trial that leaves a defined name unexplained tells nothing.
        return trials[-1] if len(trials) == 1 else max(trials[:0:-1], key=lambda trial: _TELLING[trial.status])

    def by_premises(self, link: Link) -> Trial | None:
        """A trial that confirms the link; otherwise the one under the latest premise."""
        first = None
        for renamed, held in support.by_premises(link, self.premises, self.context):
            trial = try_link(renamed, held, self.context, quick=not link.mark)
            if trial.status in _GOOD and not link.mark:
                trial = try_link(renamed, held, self.context)
            if trial.status in _GOOD:
                return trial
            first = trial if first is None or first.support.premises == held.premises else first
        return first

    def by_excuses(self, failed: Trial) -> Trial | None:
        """A trial that confirms the link under an assumption that the notes make only in words."""
        cued = [name for name in findings.EXCUSES if name in self.context.far_cues]
        if failed.reading is None or (
            all_declared(failed.link, self.context, firmly=True) and "independent" not in self.context.near_cues
        ):
            return None
        random = any(tensor.group for tensor in failed.reading.symbols.tensors.values())
        singles = [{name} for name in cued if name not in ("independent", "noise")]
        for excuses in [*singles, *([{"independent"}, {"noise"}, {"independent", "noise"}] if random else [])]:
            held = replace(failed.support, excuses=frozenset(excuses))
            if (
                excuses & self.context.far_cues
                and try_link(failed.link, held, self.context, quick=True).status == "holds"
            ) and (trial := try_link(failed.link, held, self.context)).status == "holds":
                return trial
        return None

    def is_plain_definition(self, link: Link) -> bool:
        """A first link that names something about which nothing is known."""
        if link.mark == "claim" or link.is_later or not defines(link.left, link.right):
            return False
        name = head_name(link.left)
        if link.left.kind == "call" and (name == r"\sigma" or is_probability(name) or "{N}" in name or name == "N"):
            return False
        premised = {letter(n) for premise in self.premises for n in support.names(premise)}
        premised |= {
            letter(n)
            for p in self.premises
            for d in support.by_definitions(Link(p[0], "=", p[1]), self.context)[-1].definitions
            for n in support.names([d.body])
        }
        declared = self.context.declarations.get((name, len(link.left.args)))
        used = any(
            name in support.names([d.body])
            for other in unknowns(link.right)
            for d in self.context.definitions.get(other, ())
        )
        return not (
            name in self.context.definitions or letter(name) in premised or used or (declared and declared.role)
        )

    def judge(self, link: Link) -> Finding:
        if link.mark == "assume" or link.relation in (":=", "=:") or self.is_plain_definition(link):
            self.take(link)
            return given("a premise, by its comment" if link.mark else "a definition or a value", link)
        plain = self.by_definitions(link)
        premised = None if plain.status in _GOOD or self.is_arithmetic(link) else self.by_premises(link)
        best = premised if premised and premised.status in _GOOD else plain
        if best.status in _GOOD:
            self.after_confirming(link, best)
            return findings.confirmed(best)
        if excused := self.by_excuses(plain):
            if excused.support.excuses <= self.context.near_cues:
                return findings.confirmed(excused)
            reason = "holds if " + " and ".join(findings.EXCUSES[name] for name in sorted(excused.support.excuses))
            return findings.finding("unchecked", reason, excused, hint=findings.let(excused))
        finding = self.not_an_identity(link, plain, premised)
        if finding.verdict == "given" or (
            not link.is_later and finding.verdict != "refuted" and not is_operation(link.left)
        ):
            self.take(link, solved=bool(premised) and link.sounds_inferred)
        elif link.relation == "=" and link.left.kind == "derivative" and undefined(plain) and not link.is_later:
            self.define(link.left, link.right)  # later steps go on from what is written
        elif link.relation == "=" and link.head and defines(link.head, link.right):
            self.define(link.head, link.right)
        elif finding.verdict == "refuted" and premised and not link.is_later:
            self.premises = []
            self.take(link, solved=True)
        return finding

    def after_confirming(self, link: Link, trial: Trial) -> None:
        if link.relation != "=":
            return
        if trial.support.premises and not link.is_later:
            self.take(replace(link, mark=""), solved=True)
        elif (
            not link.is_later
            and link.left.kind == "call"
            and head_name(link.left) == r"\sigma"
            and defines(link.left, link.right)
        ):
            self.context.near_cues.add("sigmoid")

    def is_arithmetic(self, link: Link) -> bool:
        return is_numeric(link.left) and is_numeric(link.right)

    def refute(self, trial: Trial, sure: bool) -> Finding:
        """`sure`: the link is certainly meant as an identity, or as following from its premise."""
        if trial.status == "fails" and trial.support.premises:
            trial = try_link(trial.link, trial.support, self.context)  # it was only screened
        link = trial.link
        if trial.status not in ("fails", "misfit"):
            return findings.undecided(trial)
        if trial.outcome and trial.outcome.exact:
            return self.wrong_number(trial)
        if missing := undefined(trial):
            return findings.finding("unchecked", missing, trial, hint="assume")
        mended = repair(trial, self.context)
        declared = all_declared(link, self.context)
        why = "" if link.mark == "claim" and declared else doubt(trial, declared or link.mark == "claim")
        if link.relation not in ("=", r"\propto") and unknowns(link.left) & self.bounded and link.mark != "claim":
            why, mended = "it may rest on an earlier inequality", None
        if mended or (sure and not why):
            return findings.refuted(trial, mended)
        if trial.status == "misfit":
            return findings.undecided(trial)
        return findings.finding("unchecked", f"not an identity; {why or 'a condition?'}", trial, hint="assume")

    def wrong_number(self, trial: Trial) -> Finding:
        link = trial.link
        has_decimals = any(
            "." in node.text for side in (link.left, link.right) for node in side.walk() if node.kind == "number"
        )
        if link.relation == "=" and has_decimals:
            approximate = replace(link, relation=r"\approx")
            if try_link(approximate, trial.support, self.context).status == "holds":
                if link.mark == "claim":
                    return findings.refuted(trial, approximate)
                return findings.finding("conditional", "holds only after rounding", trial, approximate)
        return findings.refuted(trial, repair(trial, self.context) if not is_literal(link.right) else None)

    def not_an_identity(self, link: Link, plain: Trial, premised: Trial | None) -> Finding:
        """Is it a claim that fails, or was it never a claim?"""
        closed = bool(plain.outcome and plain.outcome.exact)
        follows = premised if premised and premised.support.premises == (self.latest,) and not link.is_later else None
        follows = follows if follows and not imbalance(follows)[0] else None
        if link.mark == "claim":
            return self.refute(follows or plain, sure=True)
        if self.is_arithmetic(link) and not (
            is_literal(link.left) and is_literal(link.right) and link.sounds_conditional
        ):
            return self.refute(plain, sure=True)
        if follows and link.sounds_inferred and follows.status == "fails" and link.relation == "=":
            finding = self.refute(follows, sure=link.joint == "implies" and len(self.premises) == 1)
            if finding.verdict == "refuted":
                return finding
        named = defines(link.left, link.right) or (defines(link.right, link.left) and not is_operation(link.left))
        if link.left.kind == "symbol" and not named and not link.is_later and link.relation == "=":
            return given("an update, or a condition on the symbol", link)
        if (
            closed
            and not (named and is_literal(link.right))
            and not is_zero(link.right)
            and link.relation in ("=", r"\approx")
        ) and (not is_name(link.left) or link.left.kind == "call"):
            return self.refute(plain, sure=True)
        if named:
            return self.naming(link, plain)
        if is_zero(link.right) or (is_zero(link.left) and not link.is_later):
            return given("set to zero" if link.relation == "=" else "a condition", link)
        new, lost = imbalance(plain)
        rewrites = not new and not lost and plain.status != "undecided" and unknowns(link.left) & unknowns(link.right)
        if link.is_later and not (is_numeric(link.right) and unknowns(link.left)):
            return self.refute(plain, sure=link.relation == "=")
        if (
            is_numeric(link.right)
            and unknowns(link.left)
            and not (is_operation(link.left) and all_declared(link, self.context, True))
        ):
            return given("ties symbols to a value", link)
        if is_operation(link.left) and link.relation == "=":
            return (
                self.refute(plain, sure=True) if not (link.sounds_conditional and new) else given("a condition", link)
            )
        solved = any(name.startswith(r"\hat") or "*" in name for name in unknowns(link.left) | unknowns(link.right))
        if link.sounds_conditional or (solved and not rewrites):
            if rewrites and link.relation == "=" and len(unknowns(link.left)) > 1:
                finding = self.refute(plain, sure=False)
                if finding.verdict == "refuted":
                    return finding
            return given("a condition", link)
        if plain.status == "undecided":
            return findings.undecided(plain)
        declared = all_declared(link, self.context, firmly=True)
        return self.refute(plain, sure=bool(rewrites) and (link.relation == "=" or declared) and not premised)

    def naming(self, link: Link, plain: Trial) -> Finding:
        """A name on one side. It is defined anew, unless it has just been defined and is now rewritten."""
        new, lost = imbalance(plain)
        same = plain.status == "fails" and not new and not lost and not is_numeric(link.right) and link.relation == "="
        recent = [
            d
            for d in plain.support.definitions
            if d.head == link.left and d.place.passage == self.context.place.passage
        ]
        built_in = link.left.kind == "call" and not plain.support.definitions and head_name(link.left) != r"\sigma"
        if same and ((recent and link.sounds_inferred) or built_in) and (mended := repair(plain, self.context)):
            if not (recent and is_rescaling(link, mended)):
                return findings.refuted(plain, mended)
        if same and built_in and not link.sounds_conditional:
            return self.refute(plain, sure=True)
        return given("a definition or a value", link)


def is_rescaling(link: Link, mended: Link) -> bool:
    """Whether a repair only scales a whole side, as authors do on purpose with a loss."""

    def core(node: Node) -> list[Node]:
        factors = node.args if node.kind == "row" else (node.args[0] if node.kind == "neg" else node,)
        return [factor for factor in factors if unknowns(factor) - {*"nNm"}]

    return core(link.right) == core(mended.right)
