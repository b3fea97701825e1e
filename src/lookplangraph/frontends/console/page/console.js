// Shows the program's state, which it asks for again and again, and sends what the operator does.

const POLL_MS = { busy: 250, idle: 1000 };
const STOP_TRIES = 5;
const OFFLINE = "No connection. The robot may still be moving, and Stop cannot reach it from here.";
const STOP_FAILED = "Stop did not get through. Use the robot's own stop button.";
const HISTORY_PAGE = 50; // as SHOWN_TURNS in state.py

const find = (selector) => document.querySelector(selector);
const plan = new FloorPlan();
const drawn = new Map(); // for each part of the page, the JSON of the data that it shows
let lastRequested = 0; // requests for the state are numbered, since replies may overtake one another
let lastShown = 0;
let busy = false;
let stopFailed = false;
let historyPages = 1;
const olderRuns = []; // the history beyond the first page, which the state does not include

/** Redraws a part only when its data has changed, so that focus and typing are left alone. */
function redraw(selector, data, draw = (text) => text) {
  const key = JSON.stringify(data);
  if (drawn.get(selector) === key) return;
  drawn.set(selector, key);
  find(selector).replaceChildren(...[draw(data)].flat(Infinity).filter(Boolean));
}

/** Draws the reply of GET /v1/state. */
function show(state) {
  busy = state.busy;
  stopFailed &&= busy && !state.stopping;
  const place = showFloor(state);
  showHeader(state, place);
  showRun(state);
  showLists(state);
  if (!draft.read()) type(state.run ? "" : state.suggestion);
  // A request whose reply was lost has arrived all the same.
  if ([state.run, ...state.queue, ...state.earlier].some((each) => each?.id === draft.read().id)) sent();
}

/** Draws the floor plan, and gives the name of the spot where the robot is. */
function showFloor(state) {
  const floor = readFloor(state.floor);
  const moment = {
    at: state.at,
    things: toMap(state.things),
    legs: state.legs.map((leg, n) => ({ ...leg, now: busy && n === state.legs.length - 1 })),
    looked: new Set(state.looked),
  };
  const key = JSON.stringify([state.floor, state.things, state.at, moment.legs, state.looked]);
  if (drawn.get("plan") !== key) plan.show(floor, moment);
  drawn.set("plan", key);
  find("#edit").hidden = !state.editable;
  redraw("#floor small", !floor.positioned && "not to scale");
  return words(nameOn(floor, moment, state.at));
}

function showHeader(state, place) {
  const isAlarmed = state.alarms.length > 0;
  const battery = state.battery !== null && `battery ${Math.round(100 * state.battery)}%`;
  redraw("#kind", line([state.simulated && "simulated", battery]));
  redraw("#status", statusOf(state, place));
  document.body.classList.toggle("busy", busy);
  document.body.classList.toggle("alarmed", isAlarmed);
  document.title = line([isAlarmed && "Alarm", state.question && "Question", "lookplangraph console"]);
}

/** Draws the run that is in focus, with the open questions and the reply to what was said meanwhile. */
function showRun({ run, questions, reply, picture }) {
  redraw("#question", questions, () => questions.map(questionCard));
  redraw("#reply", reply, () => reply && h("section.card", h("p.said", reply.text), h("p", resultOf(reply.ending))));
  redraw("#account", run && [run.id, run.state, run.understood, run.notes, run.ending, run.can_undo], () => run && account(run));
  redraw("#steps", run && !run.ending && [run.plan, run.done], (data) => data && steps(run));
  redraw("#log ol", run?.log ?? [], (log) => log.map(logLine));
  redraw("#picture", picture, pictureCard);
  find("#run").hidden = !run;
  find("#log").hidden = !run?.log.length;
  if (busy) keepInView(find("#steps [aria-current=step]"), find("#log li:last-child"));
}

/** Draws the alarms, the queue, what is kept and the history. */
function showLists({ run, queue, kept, earlier, alarms, people, paused, ask_first }) {
  const waiting = queue.filter((each) => each.id !== run?.id);
  const recent = new Set([run, ...earlier].map((each) => each?.id));
  const history = [...earlier, ...olderRuns.filter((each) => !recent.has(each.id))];
  const undoable = [run, ...earlier].find((each) => each?.can_undo)?.id;
  redraw("#alarms", alarms, alarmLines);
  redraw("#queue", waiting, queueLines);
  redraw("#schedule", kept.schedule, (items) => keptLines(items, "Nothing yet. End a request with “at six”, or “every weekday at 8”."));
  redraw("#rules", kept.rule, (items) => keptLines(items, "None yet. Say “never turn on the stove”."));
  redraw("#taught", [...kept.word, ...kept.preference], (items) => keptLines(items, "Nothing yet. Say “mugs go in the cupboard”."));
  redraw("#earlier", [history, undoable], () => historyLines(history, undoable));
  redraw("#speaker", people, () => [["", "no one in particular"], ...people].map(speakerOption));
  const isHeld = waiting.some((each) => each.state === "held" || each.state === "interrupted");
  find("#held").hidden = !(isHeld || paused);
  find("#waiting").hidden = !(waiting.length || paused);
  find("#who").hidden = !people.length;
  find("#older").hidden = history.length + 1 < historyPages * HISTORY_PAGE; // The run in focus may be one of them.
  find("#ask-first").checked = ask_first;
}

const speaker = () => find("#speaker").value;
const speakerOption = ([id, name]) => h("option", { value: id, selected: id === localStorage.getItem("speaker") && "" }, name);

function chooseSpeaker(id) {
  find("#speaker").value = id;
  localStorage.setItem("speaker", id);
}

/** Scrolls each item's list, and never the page. */
function keepInView(...items) {
  for (const item of items.filter((each) => each && !each.parentElement.matches(":hover"))) {
    item.parentElement.scrollTop = item.offsetTop - item.parentElement.clientHeight / 2;
  }
}

/** The line under the title, which says what the robot is doing. */
function statusOf({ busy, stopping, paused, question, run, holding, alarms }, place) {
  const alarm = alarms.length ? "Alarm. " : "";
  if (stopping) return `${alarm}Stopping…`;
  if (question) return `${alarm}Waiting for your answer`;
  if (busy && run?.doing) return `${alarm}Now: ${run.doing}`;
  if (busy) return `${alarm}${run?.state === "reading" ? "Reading the request…" : "Getting ready…"}`;
  if (alarm) return "Alarm: someone must see to the robot";
  return `${paused ? "Stopped" : "Ready"}, at ${place}${holding ? `, holding ${holding}` : ""}`;
}

/** The card of one run: what was said, how it was read, and how it has ended. */
function account(run) {
  const { ending } = run;
  const question = ending?.question;
  const [understood] = run.understood;
  const reading = run.reading && !ending ? `I'll ${understood}.` : understood;
  const wrong = h("button", { type: "button", onclick: () => reject(run) }, "That's not it");
  const isTask = run.reading || !ending;
  return [
    h("p.said", run.text, " ", h("small", line(askedBy(run)))),
    reading && h("p.reading", { class: ending && "past" }, reading),
    isTask && h("div.choices", wrong, run.can_undo && undoButton(run)),
    facts([
      ...run.notes.map((note) => ["Note", note]),
      ["Outcome", ending && [outcomeBadge(ending), " ", run.replay && replayLink(run), h("p", besideBadge(ending))]],
      ["To settle", question && [question.text, ...question.options].join(" · ")],
    ]),
  ];
}

/** Drops a task that was misread, and starts the sentence that corrects it. */
async function reject(run) {
  const cancelling = act("POST", `runs/${run.id}/cancel`);
  type("No, I meant ");
  find("#text").focus();
  await cancelling;
}

function steps({ plan, done }) {
  const items = plan.map((text, n) =>
    h("li", { class: n < done && "taken", "aria-current": n === done && "step" }, text),
  );
  return plan.length > 0 && [h("h2", "Plan", h("small", "it changes with what is seen")), h("ol", items)];
}

const logLine = ({ kind, text }) => h("li", h("span.label", { class: kind }, kind), h("span", text));

function questionCard(question) {
  const choice = (text, reply) =>
    h("button", { type: "button", onclick: () => act("POST", "answer", { id: question.id, reply }) }, text);
  const isYesOrNo = question.confirmation || question.options.includes("no");
  const section = h(
    "section.card.question",
    h("p", h("small", question.about)),
    h("p.said", question.text),
    h(
      "div.choices",
      question.options.map((option) => choice(option, option)),
      !isYesOrNo && choice(question.free ? "I don't know" : "no preference", null),
    ),
    question.free && h("p.note", "Or type where it is in the box above."),
  );
  requestAnimationFrame(() => section.scrollIntoView({ block: "nearest" }));
  return section;
}

function pictureCard(picture) {
  if (!picture) return null;
  const alt = `The camera's view of ${picture.of}`;
  const image = boxedPicture(`v1/picture?${picture.id}`, alt, picture.boxes);
  return card(["Latest picture", h("small", picture.of)], image);
}

/** Fetches and draws the state. A reply that is older than what is shown is dropped. */
async function refresh() {
  const number = ++lastRequested;
  let state, trouble;
  try {
    state = await call("GET", "state");
  } catch (error) {
    trouble = error;
  }
  if (number < lastShown) return;
  lastShown = number;
  const locked = trouble?.status === 401;
  if (state || locked) [find("#sign-in").hidden, find("main").hidden] = [!locked, locked];
  if (state) show(state);
  else redraw("#status", locked ? "Not signed in" : "Reconnecting…");
  if (stopFailed) redraw("#alarm", STOP_FAILED);
  else redraw("#alarm", trouble && !locked ? OFFLINE : "");
}

/** Does what the operator asked, and shows any trouble in the form. Nothing is sent again unasked. */
async function attempt(form, work) {
  const fault = form.querySelector(".fault");
  try {
    await work();
    fault.replaceChildren();
  } catch (error) {
    fault.replaceChildren(error instanceof Refusal ? error.message : "No reply came. Try again.");
    fault.scrollIntoView({ block: "nearest" });
  }
  await refresh();
}

/** One call for a button. Any trouble is shown under the box. */
const act = (method, path, body) => attempt(find("#request"), () => call(method, path, body));

function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, work);
  });
}

function type(text) {
  find("#text").value = text;
  draft.write(text);
}

/** Empties the box, once its request has arrived. */
function sent() {
  type("");
  find("#urgent").checked = false;
  find("#request .fault").replaceChildren();
}

/** Sends Stop, and tries again if that fails. Unlike any other call, it is safe to repeat. */
async function stop() {
  redraw("#status", "Stopping…");
  for (let tries = 0; tries < STOP_TRIES; tries++) {
    stopFailed = await call("POST", "stop").then(() => false, () => true);
    if (!stopFailed) break;
    redraw("#alarm", STOP_FAILED);
    await new Promise((resume) => setTimeout(resume, POLL_MS.busy));
  }
  await refresh();
}

async function poll() {
  try {
    await refresh();
  } finally {
    setTimeout(poll, busy ? POLL_MS.busy : POLL_MS.idle);
  }
}

find("#floor").append(plan.element);
find("#stop").addEventListener("click", stop);
addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && stop());
addEventListener("visibilitychange", refresh);
find("#text").value = draft.read()?.text ?? "";
find("#text").addEventListener("input", (event) => draft.write(event.target.value));
onSubmit(find("#request"), async () => {
  const request = draft.read();
  const { id } = await call("POST", "runs", { ...request, from: speaker(), urgent: find("#urgent").checked });
  if (draft.read().id === request.id) sent();
  if (id !== request.id) return;
  const introduced = (await call("GET", `runs/${id}`)).from; // "This is Tom" chooses Tom.
  if (introduced) chooseSpeaker(introduced);
});
find("#speaker").addEventListener("change", () => chooseSpeaker(speaker()));
find("#carry-on").addEventListener("click", () => act("POST", "carry-on"));
find("#ask-first").addEventListener("change", (event) => act("POST", "settings", { ask_first: event.target.checked }));
find("#older").addEventListener("click", () =>
  attempt(find("#request"), async () => {
    olderRuns.push(...(await call("GET", `history?skip=${historyPages * HISTORY_PAGE}`)).runs);
    historyPages += 1;
  }),
);
onSubmit(find("#sign-in"), () =>
  call("POST", "session", {}, { Authorization: `Bearer ${find("#token").value.trim()}` }),
);
poll();
