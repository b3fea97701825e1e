// Draws the queue, the alarms, what is kept and the history. `act` and `find` are console.js's.

const TONES = { done: "good", answered: "good", noted: "", cancelled: "", unclear: "" };
const STATES = { asking: "asking a question", reading: "being read", held: "held", interrupted: "interrupted" };
const DOUBLE_TAP_MS = 700;
let lastTap = -Infinity;

const outcomeBadge = ({ outcome }) => h("span.verdict", { class: TONES[outcome] ?? "bad" }, words(outcome));
const replayLink = ({ id }) => h("a", { href: `v1/runs/${id}/replay`, target: "_blank" }, "Replay");
const resultOf = ({ answer, message }) => (answer && !message.includes(answer) ? `${answer} ${message}` : message);
/** The badge names the outcome, so the text beside it need not open with "Done:". */
const besideBadge = (ending) => resultOf(ending).replace(new RegExp(`^${ending.outcome}[:,.] ?`, "i"), "");
const titled = (id) => words(id).replace(/(^|\s)\p{L}/gu, (letter) => letter.toUpperCase());
const dated = (time) =>
  new Date(time).toLocaleString([], { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const askedBy = (run) => [run.from && titled(run.from), run.scheduled && "scheduled", run.urgent && "urgent"];
const line = (parts) => parts.flat().filter(Boolean).join(" · ");

/** The second tap of a double tap is dropped, since another row may have moved under the finger. */
function rowButton(text, label, method, path, body) {
  const onclick = (event) => {
    const isRepeat = event.timeStamp - lastTap < DOUBLE_TAP_MS;
    lastTap = event.timeStamp;
    if (!isRepeat) act(method, path, body);
  };
  return h("button", { type: "button", "aria-label": label, onclick }, text);
}

const undoButton = (run) => rowButton("Undo", `Undo: ${run.text}`, "POST", `runs/${run.id}/undo`, { from: speaker() });

function alarmLines(alarms) {
  return alarms.map(({ id, text }) =>
    h("li", h("span", text), rowButton("Acknowledge", `Acknowledge: ${text}`, "POST", `alarms/${id}/acknowledge`)),
  );
}

function queueLines(queue) {
  return queue.map((run, place) =>
    h(
      "li",
      h("div", h("b", run.text), h("p", h("small", line([STATES[run.state] ?? "waiting", askedBy(run), dated(run.began)])))),
      h(
        "div.buttons",
        (place > 0 || run.state !== "waiting") && rowButton("Do next", `Do next: ${run.text}`, "POST", `runs/${run.id}/first`),
        rowButton("Cancel", `Cancel: ${run.text}`, "POST", `runs/${run.id}/cancel`),
      ),
    ),
  );
}

/** What was removed stays in its row for a day, so that it can be restored. */
function keptLines(items, none) {
  if (!items.length) return h("li", h("small", none));
  return items.map(({ id, text, shown, removed }) =>
    h(
      "li",
      { class: removed && "removed" },
      h("span", shown),
      removed
        ? rowButton("Restore", `Restore: ${text}`, "POST", `kept/${id}/restore`)
        : rowButton("Remove", `Remove: ${text}`, "DELETE", `kept/${id}`),
    ),
  );
}

function historyLines(runs, undoable) {
  if (!runs.length) return h("li", h("small", "Nothing yet."));
  return runs.map((run) =>
    h(
      "li",
      h(
        "div",
        h("b", run.text),
        h("p", outcomeBadge(run.ending), " ", h("small", line([dated(run.began), askedBy(run)]))),
        h("p", h("small", besideBadge(run.ending))),
      ),
      h("div.buttons", run.replay && replayLink(run), run.id === undoable && undoButton(run)),
    ),
  );
}
