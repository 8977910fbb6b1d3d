// Reads what a student types, and compares it with the ranges that Python worked out.

/** A decimal, a fraction or a percentage; null if it cannot be read. tests/typed_numbers.json has the cases. */
function readNumber(typed) {
  const text = typed
    .replace(/[−–]/g, "-")
    .replace(/^.*[=≈]/, "")
    .trim();
  if (text.length > 60) return null;
  const parts = text
    .replace(/%$/, "")
    .split("/")
    .map((part) => part.trim().replace(/^([+-]) /, "$1"));
  const plain = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?$/i;
  const ambiguous = /^[+-]?[1-9]\d{0,2},\d{3}$/; // 1,250 may be 1.25 or 1250
  if (parts.length > 2 || !parts.every((part) => plain.test(part) && !ambiguous.test(part))) return null;
  const [top, bottom = 1] = parts.map((part) => Number(part.replace(",", ".")));
  return bottom === 0 ? null : top / bottom / (text.endsWith("%") ? 100 : 1);
}

/** One number from each box. A whole vector may also be typed into the first. */
function readNumbers(texts) {
  const alone = texts.length > 1 && texts.slice(1).every((text) => !text.trim());
  const list = texts[0].replace(/[()[\]]/g, " ").trim();
  const splits = [/\s*;\s*/, /\s*[,;]\s+|\s+/, /\s*[,;]\s*/].map((separator) => list.split(separator));
  const numbers = ((alone && splits.find((items) => items.length === texts.length)) || texts).map(readNumber);
  return numbers.includes(null) ? null : numbers;
}

function sameLabels(some, others) {
  const plain = (label) =>
    label
      .replace("−", "-")
      .trim()
      .toLowerCase()
      .replace(/^\+(?=.)/, "");
  return [...new Set(some.map(plain))].sort().join() === others.map(plain).sort().join();
}

function matches(response, accepted) {
  if (accepted.labels) return sameLabels(response, accepted.labels);
  const slack = (x) => 1e-12 * Math.abs(x); // the ends of a range are exact, but these are floats
  return accepted.ranges.every(
    ([low, high], i) => low - slack(low) <= response[i] && response[i] <= high + slack(high),
  );
}

/** Whether a response is right, and the feedback on it if it is a known mistake. */
function mark(part, response) {
  const right = matches(response, part);
  const known = right ? null : part.mistakes.find((mistake) => matches(response, mistake));
  const chosen = part.input === "radio" ? part.options.find((option) => option.value === response[0]) : null;
  return { right, feedback: known?.feedback ?? chosen?.feedback ?? "" };
}
