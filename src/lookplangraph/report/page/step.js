// One step: its line in the list, the camera's frames, and each prompt and reply.

const CHANGES = {
  confirmed: ["confirmed", "confirmed"],
  moved: ["confirmed", "moved here"],
  added: ["new", "new"],
  retracted: ["retracted", "not here"],
};
const LINES_SHOWN_OPEN = 60;

/** The word that says what kind of step this is, such as `did`, `look` or `refused`. */
function stepLabel(step, { imagined }) {
  if (imagined && !step.failure && ["acted", "repair"].includes(step.kind)) return "would";
  if (step.failure) return step.kind === "refused" ? "refused" : "failed";
  return step.look && step.kind === "acted" ? "look" : ({ acted: "did" }[step.kind] ?? step.kind);
}

const stepText = (step) => (step.kind === "start" ? "the map as given" : (step.text ?? ""));

/** A step's line in the list of steps. */
function stepLine(step, timeline) {
  const asked = step.calls?.filter((call) => !call.vision).length;
  const label = stepLabel(step, timeline);
  return [
    h("span.label", { class: `is-${label}` }, label),
    h("span.text", clip(stepText(step), 90), asked > 0 && h("small", count(asked, "prompt"))),
  ];
}

/** Explains a step: why it failed, or which of the planner's choices a repair serves. */
function stepNote(steps, index) {
  const step = steps[index];
  if (step.failure) return step.failure;
  if (step.kind === "chose") return "The planner's choice. Something else is needed first.";
  if (step.kind !== "repair") return "";
  const choice = steps
    .slice(0, index)
    .findLast((earlier) => ["chose", "acted"].includes(earlier.kind));
  return `Added to make ${choice?.text ?? "the next action"} possible.`;
}

/** The card for the latest look up to a step, with its pictures and what they changed. */
function lookCard(timeline, index) {
  const at = timeline.steps.findLastIndex((step, n) => n <= index && step.look);
  if (at < 0) return null;
  const { asset, pictures = [], read = [], boxes = [], changes, blind } = timeline.steps[at].look;
  const name = timeline.name(asset);
  const sightings = read.map(([cls, n, confidence]) =>
    h(
      "span.sighting",
      n > 1 && `${n} × `,
      words(cls),
      confidence < 1 && h("small", `${Math.round(100 * confidence)}%`),
    ),
  );
  const effects = Object.entries(changes ?? {}).map(([change, ids]) => {
    const [status, label] = timeline.imagined ? ["expected", "expected"] : CHANGES[change];
    return [
      label,
      ids.map((id) =>
        h(`span.thing.${status}`, h("b", MARKS[status]), h("span.name", timeline.name(id))),
      ),
    ];
  });
  const nothing = blind ? "nothing: there was no picture, or no usable reply" : "nothing";
  const reading =
    pictures.length || !effects.length ? [[timeline.imagined ? "expected" : "read", sightings.length ? sightings : nothing]] : [];
  const frames = pictures.map((picture, view) => {
    const own = boxes.filter((box) => (box.view ?? 0) === view);
    return boxedPicture(timeline.picture(picture), `The camera's view of ${name}`, own);
  });
  return card(
    [`${timeline.imagined ? "Planned look" : "Look"} at ${name}`, at < index && h("small", `step ${at}`)],
    h("div.look", frames.length > 0 && h("div.frames", frames), facts([...reading, ...effects])),
  );
}

/** The cards for the latest model calls up to a step. */
function callCards(timeline, index) {
  const at = timeline.steps.findLastIndex((step, n) => n <= index && step.calls);
  const earlier = at < index && `step ${at}`;
  return at >= 0 && h("div.calls.stack", timeline.steps[at].calls.map((call) => callCard(timeline, call, earlier)));
}

/** One model call: its reply, and under that the messages of its prompt. */
function callCard(timeline, call, when) {
  const [prompt, reply] = call.tokens;
  const remarks = [
    when,
    `${number(prompt)} + ${number(reply)} tokens`,
    call.cached && "cached",
    call.truncated && "cut short",
  ];
  const messages = call.messages.map(([role, spans], n) => {
    const text = timeline.text(spans);
    const last = n === call.messages.length - 1;
    return foldedText(role, text, last && !call.vision && text.split("\n").length <= LINES_SHOWN_OPEN);
  });
  const earlier = messages.length > 3 ? messages.splice(0, messages.length - 1) : [];
  return card(
    [
      call.vision ? "Vision model" : "Language model",
      h("small", remarks.filter(Boolean).join(" · ")),
    ],
    h("pre.reply", call.reply || "(an empty reply)"),
    earlier.length > 0 &&
      h("details", h("summary", h("b", count(earlier.length, "earlier message"))), earlier),
    messages,
    call.choices.length > 0 && foldedText("allowed replies", timeline.text(call.choices), false),
  );
}

/** A long text that is folded away behind its title and first words. */
function foldedText(title, text, open) {
  return h(
    "details",
    { open },
    h("summary", h("b", title), h("span", clip(text, 120))),
    h("pre", text),
  );
}
