// The three views, and how the page starts.

const byId = (id) => document.getElementById(id);
let current = null;
let position = -1; // in the sheet, if the page is one

async function show(variant, focus = true) {
  current = variant;
  const view = await problemView(...variant, data.order ? `${position + 1}. ` : "");
  if (current !== variant) return;
  byId("current").replaceChildren(view.article);
  byId("another").hidden = !alike().length;
  if (focus) view.heading.focus();
}

function next(focus = true) {
  if (data.order) {
    position = (position + 1) % data.order.length;
    return show(data.order[position], focus);
  }
  const variants = allowed();
  if (!variants.length) return notify("No problem has those topics and that difficulty.");
  const others = variants.filter(([family]) => family !== current?.[0]);
  return show(pick(others.length ? others : variants), focus);
}

/** Other numbers for the same question, or failing that for the same family. */
function alike() {
  const [family, index] = current;
  const { variants } = data.families[family];
  const others = variants.map((_, i) => [family, i]).filter(([, i]) => i !== index);
  const same = others.filter(([, i]) => variants[i].type === variants[index].type);
  return same.length ? same : others;
}

function showProgress() {
  const rows = Object.entries(data.topics).map(([topic, name]) => {
    const records = Object.keys(data.families).flatMap(
      (id) => (data.families[id].topic === topic && progress.families[id]) || [],
    );
    const sum = (key) => records.reduce((total, seen) => total + seen[key], 0);
    const answers = sum("right") + sum("wrong");
    const cells = [
      answers,
      answers ? `${Math.round((100 * sum("right")) / answers)}%` : "–",
      records.filter((seen) => seen.due <= Date.now()).length,
    ];
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      ...cells.map((cell) => element("td", {}, String(cell))),
    );
  });
  byId("by-topic").replaceChildren(...rows);
}

function showView(name) {
  for (const tab of document.querySelectorAll("nav button")) {
    tab.ariaPressed = String(tab.dataset.view === name);
    byId(tab.dataset.view).hidden = tab.dataset.view !== name;
  }
  byId("filters").hidden = name === "progress" || Boolean(data.order);
  showProgress();
}

function replaceProgress(families, message) {
  progress.families = families;
  saveProgress();
  showProgress();
  notify(message);
}

async function importProgress({ target }) {
  try {
    // Of two records of a family, the fuller is kept, so an old file loses nothing.
    const merged = { ...progress.families };
    const answers = (seen) => (seen ? seen.right + seen.wrong : -1);
    for (const [family, seen] of Object.entries(parseProgress(await target.files[0].text()))) {
      if (answers(seen) >= answers(merged[family])) merged[family] = seen;
    }
    replaceProgress(merged, "Your progress was imported.");
  } catch {
    notify("That is not a progress file that this page can read. Nothing has changed.");
  }
  target.value = "";
}

function exportProgress() {
  const href = URL.createObjectURL(new Blob([progressText()], { type: "application/json" }));
  element("a", { href, download: "chalkwork-progress.json" }).click();
}

for (const [value, name] of Object.entries(data.topics)) {
  byId("topics").append(element("label", {}, element("input", { type: "checkbox", value }), ` ${name}`));
}
for (const tab of document.querySelectorAll("nav button")) tab.onclick = () => showView(tab.dataset.view);
byId("filters").onchange = () => next(false);
byId("next").onclick = () => next();
byId("another").onclick = () => show(freshest(alike()));
byId("mock-setup").onsubmit = startMock;
byId("finish").onclick = finishMock;
byId("export").onclick = exportProgress;
byId("import").onchange = importProgress;
byId("reset").onclick = () => confirm("Erase all your progress?") && replaceProgress({}, "Your progress was erased.");

loadProgress();
showView("practise");
next(false);
