"""The many spellings of each sign, and the one that the parser knows."""

from string import ascii_letters, ascii_uppercase

from derive.notation import GREEK


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: usual for usual, spellings in table.items() for spelling in spellings.split()}


LETTERS = {*GREEK, r"\ell", r"\iota", r"\upsilon", r"\Upsilon", r"\varsigma"}

SPELLINGS = {character: command for command, character in GREEK.items()} | _spellings({
    "=": r"\eq ＝ ==",
    ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq ≔ ≜",
    "=:": r"\eqqcolon",
    r"\equiv": "≡",
    r"\approx": r"≈ \simeq \approxeq \cong ≃",
    r"\le": r"<= \leq \leqslant \leqq ≤ ⩽",
    r"\ge": r">= \geq \geqslant \geqq ≥ ⩾",
    "<": r"\lt",
    ">": r"\gt",
    r"\ne": r"\neq ≠",
    r"\gg": ">> ≫",
    r"\ll": "<< ≪",
    "d": r"\dd \dif \diff \odif",
    ":": r"\colon",
    ".": r"\.",
    r"\succeq": r"⪰ \succcurlyeq ≽",
    r"\preceq": r"⪯ \preccurlyeq",
    r"\succ": "≻",
    r"\propto": r"∝ \varpropto",
    r"\in": "∈",
    r"\sim": "∼",
    r"\to": r"\rightarrow \longrightarrow \mapsto → ->",
    r"\gets": r"\leftarrow \longleftarrow ←",
    r"\implies": r"\Rightarrow \Longrightarrow \therefore ⇒ ⟹ ∴ => \leftrightarrow \longleftrightarrow",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺ <=>",
    r"\perp": r"\bot ⊥ ⫫ \indep \Perp",
    "-": "− –",
    r"\cdot": r"· ⋅ ∙ \bullet \cdotp",
    r"\times": "×",
    "*": r"\ast \star ∗",
    "/": r"\div ÷",
    r"\odot": r"⊙ \circ ∘ .*",
    r"\dots": r"\ldots \cdots \dotsb \dotsc \dotsm \hdots ... .... ..... … ⋯",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\|": r"\Vert ‖ ∥ \parallel",
    "|": r"\vert \arrowvert",
    r"\mid": r"∣ \given \giv",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\langle": "⟨ 〈",
    r"\rangle": "⟩ 〉",
    r"\top": r"\intercal ⊤",
    "'": r"\prime ′ ’",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\partial": "∂",
    r"\nabla": r"∇ \grad \triangledown \bigtriangledown",
    r"\infty": r"∞ \infin",
    r"\sqrt": "√",
    r"\cap": r"∩ \wedge \land",
    r"\cup": r"∪ \vee \lor",
    r"\neg": r"¬ \lnot",
    r"\ell": "ℓ",
    r"\epsilon": r"\varepsilon \eps \veps ϵ",
    r"\phi": r"\varphi ϕ",
    r"\theta": r"\vartheta",
    r"\rho": r"\varrho",
    r"\hat": r"\widehat",
    r"\bar": r"\overline \Bar",
    r"\tilde": r"\widetilde",
    r"\mathbb{R}": r"ℝ \R \Reals \reals \real \RR",
    r"\mathbb{E}": r"𝔼 \E \EE \Expect",
    r"\Pr": r"\pr \prob \PP \P",
    r"\mathbb{V}": r"\V",
    r"\quad": r"\qquad \hfill",
    "\\\\": r"\newline \cr",
})  # fmt: skip

# Shorthands that notes use with no definition in sight. A definition wins, since macros are expanded first.
_NAMES = {letter: letter for letter in ascii_letters} | {name[1:]: name for name in LETTERS}
BOLD_LETTERS = {
    f"\\{short}": SPELLINGS.get(letter, letter)
    for name, letter in _NAMES.items()
    for short in (
        *(prefix + name for prefix in ("v", "b", "bf", "bm", "bold", "rv", "vec", *["m"] * name[0].isupper())),
        *(name + suffix for suffix in ("bf", "vec", "mat", "v", *["s"] * (len(name) > 2))),
        *[name] * (name in (*"xywzAWX",)),
    )
    if short
    not in ("beta", "bf", "bm", "be", "ba", "bi", "bs", "vepsilon", "dv", "ev", "vv")  # these mean other things
}
SPELLINGS |= {
    f"\\{short}": rf"\mathcal{{{c}}}" for c in ascii_uppercase for short in (f"c{c}", f"cal{c}", f"mc{c}", f"{c}cal")
}
SPELLINGS |= _spellings({
    r"\alpha": r"\al", r"\beta": r"\be", r"\gamma": r"\ga \gam", r"\delta": r"\de", r"\epsilon": r"\ep",
    r"\theta": r"\th", r"\lambda": r"\la \lam", r"\sigma": r"\si \sig", r"\Sigma": r"\Sig", r"\omega": r"\om",
    "I": r"\eye", r"\mathbb{I}": r"\Ind \ind \indicator",
})  # fmt: skip
TRANSPOSES = {r"\T", r"\tp", r"\tran", r"\trans", r"\transp", r"\transpose"}
PHRASES = {r"\half": r"{ \frac 1 2 }", r"\inv": "^ { - 1 }"} | {
    f"\\{name}{accent}": f"\\{accent} {SPELLINGS.get(letter, letter)}"
    for name, letter in _NAMES.items()
    for accent in ("hat", "bar", "tilde")
    if name + accent != "hbar"
}
PHRASES |= {
    f"\\{short}": rf"\hat {c}" for name, c in _NAMES.items() if len(name) > 2 for short in (f"h{name}", f"{name}h")
}
# Commands whose braces stand for brackets: what opens, what closes, and how many arguments there may be.
BRACED = {
    **dict.fromkeys(TRANSPOSES, ("(", r") ^ \top", 1)),
    r"\Pr": (r"\Pr (", ")", 1),
    **dict.fromkeys((r"\mathbb{E}", r"\ev", r"\expval"), (r"\mathbb{E} [", "]", 1)),
    **dict.fromkeys((r"\var", r"\Var"), (r"\Var (", ")", 1)),
    **dict.fromkeys((r"\cov", r"\Cov"), (r"\Cov (", ")", 2)),
    **dict.fromkeys((r"\dotp", r"\inner", r"\iprod", r"\ip"), (r"\langle", r"\rangle", 2)),
}

# A function's name, whether it is typed as a command, in \operatorname, or bare.
FUNCTIONS = _spellings({
    "log": "log", "ln": "ln", "exp": "exp", "sin": "sin", "cos": "cos", "tan": "tan", "arctan": "arctan atan",
    "arcsin": "arcsin asin", "arccos": "arccos acos", "sec": "sec", "cot": "cot", "erf": "erf",
    "tanh": "tanh", "sinh": "sinh", "cosh": "cosh", "sech": "sech", "artanh": "artanh arctanh atanh",
    "sign": "sign sgn", "abs": "abs", "relu": "relu ReLU Relu RELU",
    "sigmoid": "sigmoid Sigmoid sigm expit logistic", "logit": "logit", "softplus": "softplus",
    "softmax": "softmax Softmax", "det": "det", "tr": "tr Tr trace Trace", "diag": "diag Diag",
    "Var": "Var var VAR Variance", "Cov": "Cov cov COV", "Pr": "Pr Prob",
    "max": "max sup", "min": "min inf", "arg": "arg", "argmax": "argmax", "argmin": "argmin", "lim": "lim",
})  # fmt: skip

# Runs of letters that are one name and not a product.
ACRONYMS = {"MSE", "RSS", "SSE", "SST", "SSR", "TSS", "ESS", "MAE", "RMSE", "NLL", "TP", "TN", "FP", "FN", "TPR", "FPR"}
ACRONYMS |= {"AUC", "ELBO", "BCE", "EPE", "MLE", "MAP", "OLS", "CE", "KL", "SSX", "SSY", "SXX", "SXY", "SYY"}
ACRONYMS |= {"err", "Err", "net", "out", "obj", "acc", "reg", "avg", "pdf", "cdf", "Bin", "SS", "act"}

RELATIONS = {
    *r"= := =: \equiv \approx \le \ge < > \ne \succeq \preceq \succ \prec \propto".split(),
    *r"\in \sim \to \gets \perp \ll \gg \subset \subseteq \notin \gtrsim \lesssim".split(),
}
BRACKETS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor"}
BRACKETS |= {r"\lceil": r"\rceil", r"\begin": r"\end"}
CLOSERS = set(BRACKETS.values())
ACCENTS = {r"\hat", r"\bar", r"\tilde", r"\check", r"\dot", r"\ddot", r"\breve", r"\mathring", r"\acute", r"\grave"}

BOLD = {
    r"\mathbf",
    r"\boldsymbol",
    r"\bm",
    r"\bs",
    r"\vb",
    r"\mb",
    r"\vec",
    r"\vect",
    r"\pmb",
    r"\bold",
    r"\mat",
    r"\mathbfit",
    r"\symbf",
    r"\overrightarrow",
    r"\underline",
}
BOLD_SWITCHES = {r"\bf", r"\boldmath"}
ALPHABETS = _spellings({r"\mathbb": r"\mathbb \Bbb \mathds \mathbbm", r"\mathcal": r"\mathcal \mathscr \mathfrak \cal"})
SPELLINGS |= {r"\operatornamewithlimits": r"\operatorname", r"\exists": r"\forall"}
UPRIGHT = {r"\mathrm", r"\operatorname", r"\mathit", r"\mathsf", r"\mathtt", r"\rm", r"\sf"}
TEXT = {
    r"\text",
    r"\textrm",
    r"\textit",
    r"\textbf",
    r"\textsf",
    r"\texttt",
    r"\textnormal",
    r"\textup",
    r"\textsc",
    r"\mbox",
    r"\hbox",
    r"\emph",
}
_DERIVATIVE = (r"\frac { \partial", r"} { \partial", "}")
PHYSICS: dict[str, tuple[str, ...]] = {r"\norm": (r"\lVert", r"\rVert"), r"\abs": (r"\lvert", r"\rvert")}
PHYSICS |= dict.fromkeys((r"\pdv", r"\dv", r"\odv", r"\pderiv", r"\deriv"), _DERIVATIVE)
ASIDES = {r"\intertext", r"\shortintertext"}
# What changes only the look: alone, with an argument to drop, and with an argument to keep.
LOOKS = {
    *r"\, \; \: \! \> ~ \limits \nolimits \displaystyle \textstyle \scriptstyle \nonumber \notag \qedhere".split(),
    *r"\small \large \Large \LARGE \huge \Huge \normalsize \footnotesize \tiny \it \space \enspace \thinspace".split(),
    *r"\displaylimits \pause \null \centering".split(),
    *r"\hline \allowbreak \displaybreak \strut \checkmark \blacksquare \qed \square \Box \mathstrut \/".split(),
    *(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")),
    "\\ ",
    "\\\n",
}
DROPPED = {
    r"\label",
    r"\tag",
    r"\hspace",
    r"\vspace",
    r"\phantom",
    r"\hphantom",
    r"\vphantom",
    r"\color",
    r"\eqref",
    r"\ref",
    r"\footnote",
    r"\require",
}
WRAPPERS = {
    r"\boxed",
    r"\fbox",
    r"\cancel",
    r"\bcancel",
    r"\mathop",
    r"\mathrel",
    r"\mathbin",
    r"\mathord",
    r"\smash",
    r"\lefteqn",
    r"\substack",
}
WRAPPERS |= {r"\underbrace", r"\overbrace", r"\textcolor", r"\colorbox", r"\mathclap", r"\num", r"\ensuremath"}
# Beamer shows what follows these on some slides only. `\only` is not one, as it gives alternatives.
OVERLAYS = {r"\uncover", r"\visible", r"\onslide", r"\alert"}
