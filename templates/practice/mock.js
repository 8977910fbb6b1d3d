// A timed mock exam, which ends with a score and a review.

const mock = { views: [], timer: 0 };

/** Problems that are marked automatically and fill the time. No family comes twice until all have come. */
function mockPaper(minutes) {
  const about = ([family, index]) => data.families[family].variants[index];
  const paper = [];
  const fits = (variant) => about(variant).marked && about(variant).minutes <= minutes && !paper.includes(variant);
  for (let pool = allowed().filter(fits); pool.length; pool = pool.filter(fits)) {
    const unused = pool.filter(([family]) => !paper.some(([used]) => used === family));
    paper.push(pick(unused.length ? unused : pool));
    minutes -= about(paper.at(-1)).minutes;
  }
  return paper;
}

function setMockRunning(running) {
  document.getElementById("mock-setup").hidden = running;
  document.getElementById("score").hidden = running;
  document.getElementById("clock").hidden = !running;
  document.getElementById("finish").hidden = !running;
  for (const view of mock.views) {
    view.behind.hidden = running || !view.behind.children.length;
    for (const part of view.parts) part.actions.hidden = true;
  }
}

async function startMock(event) {
  event.preventDefault();
  const minutes = document.getElementById("minutes").valueAsNumber;
  const paper = mockPaper(minutes);
  if (!paper.length) return notify("No problem of these topics fits in that time.");
  mock.views = await Promise.all(paper.map(([family, index], i) => problemView(family, index, `${i + 1}. `)));
  document.getElementById("paper").replaceChildren(...mock.views.map((view) => view.article));
  setMockRunning(true);
  mock.views[0].heading.focus();
  const end = Date.now() + minutes * 60 * 1000;
  const tick = () => {
    const seconds = Math.max(Math.ceil((end - Date.now()) / 1000), 0);
    document.getElementById("clock").textContent =
      `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
    if (!seconds) finishMock();
  };
  clearInterval(mock.timer);
  mock.timer = setInterval(tick, 1000);
  tick();
}

function finishMock() {
  clearInterval(mock.timer);
  let [score, total, unread] = [0, 0, 0];
  for (const view of mock.views.flatMap(({ parts }) => parts)) {
    const typed = [...view.form.querySelectorAll("input[type=text]")].some((input) => input.value.trim());
    const right = view.check();
    if (right === null)
      view.say("unread", typed ? "That could not be read, so it is left out of the score." : "Not answered.");
    const leftOut = right === null && typed;
    view.counted = true;
    view.reveal(true);
    for (const input of view.form.querySelectorAll("input")) input.disabled = true;
    score += right ? view.part.marks : 0;
    total += leftOut ? 0 : view.part.marks;
    unread += leftOut;
  }
  setMockRunning(false);
  const heading = document.getElementById("score");
  heading.textContent = `You scored ${score} out of ${total}${unread ? `, with ${unread} unread` : ""}`;
  heading.focus();
}
