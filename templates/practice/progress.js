// What the student has got right, by family. docs/practice.md describes the stored data.

const STORE = "chalkwork-progress";
const FORMAT = 1;
const DAY = 24 * 60 * 60 * 1000;
const GAPS = [0, 1, 3, 7, 16, 35]; // days until a family is due again, at each level

const progress = { families: {}, writable: true };

function notify(message) {
  document.getElementById("notice").textContent = message;
}

/** The families in stored text. Those that this page lacks are kept, since another page may have them. */
function parseProgress(text) {
  const stored = JSON.parse(text);
  if (stored.format > FORMAT) throw new RangeError("it comes from a later version of this page");
  const sound = (record) =>
    ["right", "wrong", "level", "due"].every((key) => Number.isFinite(record[key]) && record[key] >= 0);
  const table = stored.families?.constructor === Object;
  if (stored.format !== FORMAT || !table || !Object.values(stored.families).every(sound))
    throw new TypeError("it is damaged");
  return stored.families;
}

function progressText() {
  return JSON.stringify({ format: FORMAT, families: progress.families });
}

function loadProgress() {
  try {
    const text = localStorage.getItem(STORE);
    try {
      progress.families = text ? parseProgress(text) : {};
    } catch (error) {
      if (error instanceof RangeError) throw error;
      localStorage.setItem(`${STORE}-damaged`, text);
      notify("The saved progress could not be read, so it starts again. A copy is kept in this browser.");
    }
  } catch {
    progress.writable = false;
    notify("Progress cannot be saved here. Export it before you close the page.");
  }
}

function saveProgress() {
  try {
    if (progress.writable) localStorage.setItem(STORE, progressText());
  } catch {
    progress.writable = false;
    notify("Progress cannot be saved here. Export it before you close the page.");
  }
}

function record(family, right) {
  if (progress.writable) loadProgress(); // another tab may have added to it
  const old = progress.families[family] ?? { right: 0, wrong: 0, level: 0, due: 0 };
  const due = old.due <= Date.now();
  const level = right ? Math.min(old.level + due, GAPS.length - 1) : 0;
  progress.families[family] = {
    right: old.right + right,
    wrong: old.wrong + !right,
    level,
    due: right && !due ? old.due : Date.now() + GAPS[level] * DAY,
  };
  saveProgress();
}

/** How likely a family is to come next: more if it is weak or overdue. */
function urgency(family) {
  const seen = progress.families[family];
  if (!seen) return 3;
  const weakness = (seen.wrong + 1) / (seen.right + seen.wrong + 2);
  const overdue = seen.due <= Date.now() ? 2 + Math.min((Date.now() - seen.due) / DAY / 7, 2) : 0;
  return 0.2 + 6 * weakness ** 2 + overdue;
}
