// Shows one problem, and takes the answers to it.

const data = JSON.parse(document.getElementById("data").textContent);
let formCount = 0;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function showDerivation(name) {
  document.getElementById("derivation-title").textContent = data.derivations[name].title;
  document.getElementById("derivation-text").innerHTML = await unpack(data.derivations[name].packed);
  document.getElementById("derivation").showModal();
}

function textBox(label) {
  return element("input", {
    type: "text",
    ariaLabel: label,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
}

function controls(part) {
  const name = `answer-${++formCount}`;
  if (part.options) {
    return part.options.map(({ value, text }) =>
      element(
        "label",
        { className: "option" },
        element("input", { type: part.input, name, value }),
        element("div", { innerHTML: text }),
      ),
    );
  }
  if (part.input === "written") return [element("textarea", { ariaLabel: "Your answer", rows: 3 })];
  if (part.input === "labels")
    return [
      Object.assign(textBox("Your answer, with commas between its items"), {
        placeholder: "a list with commas, or none",
      }),
    ];
  const boxes = part.ranges.map((_, i) => textBox(part.ranges.length > 1 ? `Entry ${i + 1}` : "Your answer"));
  const grid = element("div", { className: "entries" }, ...boxes);
  if (boxes.length > part.columns) grid.style.gridTemplateColumns = `repeat(${part.columns}, minmax(0, 7em))`;
  return [grid];
}

/** What has been entered; null if it cannot be read. */
function response(part, form) {
  const values = [...form.querySelectorAll(part.options ? "input:checked" : "input")].map((input) => input.value);
  if (part.input === "numbers") return readNumbers(values);
  const labels = part.options
    ? values
    : values[0]
        .replace(/[{}]/g, "")
        .split(/[,;]|\band\b/)
        .filter((label) => label.trim());
  if (!part.options && /^(none|∅|\{\s*\})$/i.test(values[0].trim())) return [];
  return labels.length ? labels : null;
}

class PartView {
  constructor(part, letter, family) {
    Object.assign(this, { part, family, shown: 0, counted: false });
    this.verdict = element("div", { className: "verdict", role: "status" });
    this.steps = element("div", { className: "steps", ariaLive: "polite" });
    this.hint = button(part.input === "written" ? "Show the marking scheme" : "Hint", () => this.reveal());
    const check = part.input === "written" ? "" : element("button", { className: "main" }, "Check");
    this.actions = element("p", { className: "actions" }, check, this.hint);
    const legend = element("legend", {}, `(${letter}) ${part.marks} mark${part.marks === 1 ? "" : "s"}`);
    const fields = element("fieldset", {}, legend, element("div", { innerHTML: part.prompt }), ...controls(part));
    this.form = element("form", { className: "part" }, fields, this.actions, this.verdict, this.steps);
    this.form.onsubmit = (event) => {
      event.preventDefault();
      if (!this.actions.hidden) this.check();
    };
  }

  say(kind, words, html = "") {
    this.verdict.className = `verdict ${kind}`;
    this.verdict.replaceChildren(element("strong", {}, words), element("div", { innerHTML: html }));
  }

  /** Only the first attempt counts, and not as right once the whole solution has been shown. */
  count(right) {
    if (!this.counted) record(this.family, right);
    this.counted = true;
  }

  /** True or false; null if the entry cannot be read, which is not counted. */
  check() {
    const given = response(this.part, this.form);
    if (!given) {
      const wanted =
        this.part.input === "numbers"
          ? "Type a decimal, a fraction or a percentage in each box."
          : "Give an answer first.";
      this.say("unread", `That could not be read. ${wanted}`);
      return null;
    }
    const { right, feedback } = mark(this.part, given);
    this.count(right);
    this.say(right ? "right" : "wrong", right ? "Right." : "Not quite.", feedback);
    if (right && this.shown < this.part.steps.length) this.hint.textContent = "Show the solution";
    return right;
  }

  reveal(all = this.part.input === "written" || this.verdict.classList.contains("right")) {
    const { steps, options = [] } = this.part;
    const upTo = all ? steps.length : Math.min(this.shown + 1, steps.length);
    for (; this.shown < upTo; this.shown++) this.steps.append(element("div", { innerHTML: steps[this.shown] }));
    if (this.part.input !== "written" && this.steps.querySelector("menclose")) this.count(false);
    if (this.shown < steps.length || this.hint.ariaDisabled) return;
    Object.assign(this.hint, { ariaDisabled: "true", textContent: "That is the whole solution" });
    if (this.part.input === "checkbox") {
      this.steps.append(...options.map((option) => element("div", { innerHTML: option.text + option.feedback })));
    }
    if (this.part.input === "written") {
      const self = (right) => () => {
        this.count(right);
        this.say(right ? "right" : "wrong", right ? "Marked right." : "Marked for more practice.");
      };
      this.steps.append(
        element(
          "p",
          { className: "actions" },
          button("I had it", self(true)),
          button("I missed something", self(false)),
        ),
      );
    }
  }
}

async function problemView(family, index, number = "") {
  const about = data.families[family];
  const problem = (await unpack(about.packed))[index];
  const parts = problem.parts.map((part, i) => new PartView(part, String.fromCharCode(97 + i), family));
  const links = about.derivations.map((name) => button(data.derivations[name].title, () => showDerivation(name)));
  const behind = element("p", { className: "behind", hidden: !links.length }, "Derivation: ", ...links);
  const heading = element("h2", { tabIndex: -1 }, `${number}${about.title}`);
  const level = element(
    "p",
    { className: "about" },
    `${data.topics[about.topic]} · ${about.variants[index].difficulty}`,
  );
  const statement = element("div", { innerHTML: problem.statement });
  const article = element("article", {}, heading, level, statement, ...parts.map((part) => part.form), behind);
  Object.assign(article.dataset, { family, index });
  return { article, heading, parts, behind };
}

/** The variants that the chosen topics and difficulty allow, as [family, index]. */
function allowed() {
  const topics = [...document.querySelectorAll("#topics input:checked")].map((input) => input.value);
  const difficulty = document.getElementById("difficulty").value;
  return Object.entries(data.families)
    .filter(([, about]) => !topics.length || topics.includes(about.topic))
    .flatMap(([family, about]) =>
      about.variants.flatMap((variant, i) => (!difficulty || variant.difficulty === difficulty ? [[family, i]] : [])),
    );
}

const seen = new Map(); // when each variant was last shown

/** The variant that has waited longest. */
function freshest(variants) {
  const age = (variant) => seen.get(variant.join()) ?? -Math.random();
  const [, chosen] = variants.map((variant) => [age(variant), variant]).sort(([a], [b]) => a - b)[0];
  seen.set(chosen.join(), performance.now());
  return chosen;
}

/** A family drawn by its urgency, and then one of its variants. */
function pick(variants) {
  const families = [...new Set(variants.map(([family]) => family))];
  let left = Math.random() * families.reduce((sum, family) => sum + urgency(family), 0);
  const chosen =
    families.find((family) => {
      left -= urgency(family);
      return left <= 0;
    }) ?? families[0];
  return freshest(variants.filter(([family]) => family === chosen));
}
