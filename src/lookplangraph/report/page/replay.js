// An episode's page. Each view has an `element`, and may have handlers for `keys`.

/** The page of one episode: a header with its result, and under it the player. */
function episodeView(episode, timeline, { trail, before, after, up }, firstStep) {
  const body = timeline ? player(timeline, firstStep, hasFailed(episode)) : { element: actionList(episode) };
  const keys = { "[": goTo(before), "]": goTo(after), Escape: goTo(up), ...body.keys };
  const turn = (where, text) => where && h("a", { href: where }, text);
  const { usage } = episode;
  const used = [
    usage.lm_calls &&
      `${count(usage.lm_calls, "language call")}, ${count(tokensOf(episode), "token")}`,
    usage.vlm_calls && count(usage.vlm_calls, "vision call"),
    !timeline?.imagined && episode.travel && `${number(episode.travel)} m`,
    !episode.cached && `${episode.seconds.toFixed(episode.seconds < 1 ? 2 : 1)} s`,
  ];
  const { rows, columns } = readingFacts(episode);
  const header = h(
    "header",
    h("nav", trail, h("span.turn", turn(before, "‹ previous"), turn(after, "next ›"))),
    h(
      "div.title",
      h("h1", episode.instruction.trim() || episode.goal),
      timeline?.imagined ? h("span.verdict.planned", "plan only: nothing was done") : verdict(episode),
      h("small", used.filter(Boolean).join(" · ")),
    ),
    columns,
    facts([
      ...rows,
      timeline?.imagined ? ["Dry run", episode.message] : ["Outcome", outcomeOf(episode)],
      ["Rules", timeline?.rules.length > 0 && timeline.rules.map((rule) => h("span.rule", rule))],
      ["Answer", episode.answer && !episode.message.includes(episode.answer) && episode.answer],
      ["Cause", CAUSES[episode.failure]],
      ["Left changed", episode.stray?.join("; ")],
      ["Crash", episode.traceback && foldedText("traceback", episode.traceback, false)],
    ]),
  );
  return { element: h("div.episode", header, body.element), keys, shown: body.shown };
}

const hasFailed = ({ success, outcome }) =>
  success === false || (success == null && !["done", "answered", "noted"].includes(outcome));

const outcomeOf = ({ outcome, message }) =>
  outcome === "done" ? message || "done" : `${words(outcome)}: ${message}`;

/** Shows the words, the model's reply and the goal side by side. What name matching changed is marked. */
function readingFacts({ instruction, reply, goal, gold_goal }) {
  const goals = [
    ["Goal", goal ? h("code", withDifferencesMarked(goal, reply)) : reply && "none"],
    ["Scored against", gold_goal !== goal && gold_goal && h("code", gold_goal)],
  ].filter(([, content]) => content);
  if (!reply) return { rows: goals };
  const columns = [["Words", instruction], ["Model's reply", h("code", withDifferencesMarked(reply, goal))], ...goals];
  const column = ([name, content]) => h("div", h("dt", name), h("dd", content));
  return { rows: [], columns: h("dl.reading", columns.map(column)) };
}

/** A text, with a mark on each name in brackets that the other text lacks. */
function withDifferencesMarked(text, other) {
  if (!other) return text;
  const pieces = (whole) => whole.split(/([\p{L}\p{N}_]+)/u);
  const known = new Set(pieces(other));
  let depth = 0;
  return pieces(text).map((piece, n) => {
    depth += piece.split("(").length - piece.split(")").length;
    const isName = n % 2 === 1 && depth > 0;
    return isName && !known.has(piece) ? h("mark", piece) : piece;
  });
}

/** Stands in for the player when an episode has no trace. */
function actionList({ actions }) {
  const rows = actions.map((action, n) => [
    n + 1,
    h("code", `${action.do}(${action.args.join(", ")})`),
    [action.repair && "repair", !action.ok && `failed: ${action.message ?? ""}`]
      .filter(Boolean)
      .join(", "),
  ]);
  const note = h("p.note", "This episode has no readable trace, so only its actions are shown.");
  return h("div.page", card("Actions", note, table(["", "action", ""], rows)));
}

/** The player, which steps through an episode with its floor plan, looks, prompts and scene graph. */
function player(timeline, firstStep, failed) {
  const { steps } = timeline;
  const last = steps.length - 1;
  const involved = timeline.roomOf.size > ASSETS_SHOWN_WHOLE ? timeline.involved() : null;
  const state = { index: 0, all: false };
  const items = steps.map((step, n) => h("li", { onclick: () => show(n) }, stepLine(step, timeline)));
  const slider = h("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Step",
    oninput: () => show(slider.valueAsNumber),
  });
  const [now, position] = [h("div.now", { "aria-live": "polite" }), h("small")];
  const [plan, detail, graph] = [new FloorPlan(), h("div.detail"), h("div")];
  const toggle = (name) => () => {
    state[name] = !state[name];
    switches[name]?.setAttribute("aria-pressed", state[name]);
    show(state.index);
  };
  const button = (name, text) =>
    h("button", { "aria-pressed": "false", onclick: toggle(name) }, text);
  const switches = {
    all: involved && button("all", `All ${timeline.roomOf.size} assets (a)`),
  };

  function show(wanted) {
    const index = (state.index = Math.max(0, Math.min(last, wanted)));
    const [step, moment] = [steps[index], timeline.at(index)];
    items.forEach((item, n) => item.setAttribute("aria-current", n === index && "step"));
    slider.value = index;
    position.replaceChildren(`${index} of ${last}`);
    const label = stepLabel(step, timeline);
    now.replaceChildren(
      h("span.label", { class: `is-${label}` }, label),
      h("b", stepText(step)),
      h("span", stepNote(steps, index)),
    );
    plan.show(timeline, { ...moment, at: moment.belief.agent[0], things: moment.belief.things });
    detail.replaceChildren(...[lookCard(timeline, index), callCards(timeline, index)].filter(Boolean));
    graph.replaceChildren(graphTable(timeline, moment, step, state.all ? null : involved));
    reveal(items[index]);
    reveal(graph.querySelector(".here"));
    if (index > 0 && (step.look || step.calls)) detail.scrollIntoView({ block: "nearest" });
    updateAddress({ step: index });
  }

  const jump = (fits) => () => {
    const next = steps.findIndex((step, n) => n > state.index && fits(step));
    const found = next < 0 ? steps.findIndex(fits) : next;
    if (found >= 0) show(found);
  };
  const [forward, back] = [() => show(state.index + 1), () => show(state.index - 1)];
  const keys = {
    ArrowRight: forward,
    j: forward,
    ArrowLeft: back,
    k: back,
    Home: () => show(0),
    End: () => show(last),
    l: jump((step) => step.look),
    r: jump((step) => step.kind === "repair"),
    p: jump((step) => step.calls),
    f: jump((step) => step.failure || step.look?.changes?.retracted || (failed && step.kind === "end")),
    a: toggle("all"),
    z: () => plan.toggle(),
  };
  const help = [
    ["← →", "step"],
    ["l", "look"],
    ["r", "repair"],
    ["p", "prompt"],
    ["f", "failure"],
    ["z", "whole plan"],
  ];
  const arrow = (text, label, onclick) => h("button", { "aria-label": label, onclick }, text);
  const hasDetail = steps.some((step) => step.calls || step.look?.pictures);
  const element = h(
    "main.player",
    { class: hasDetail && "detailed" },
    h(
      "section.card.stepper",
      h("div.slide", arrow("‹", "Previous step", back), slider, arrow("›", "Next step", forward), position),
      now,
    ),
    detail,
    h("section.card.where", h("h2", "Floor plan", !timeline.positioned && h("small", "not to scale")), plan.element),
    h(
      "section.card.steps",
      h("h2", "Steps"),
      h("ol.pane", items),
      h("p.keys", help.map(([key, does]) => h("span", h("kbd", key), does))),
    ),
    h("section.card.memory", h("h2", "Scene graph", switches.all), h("div.pane", graph), legend(timeline)),
  );
  return { element, keys, shown: () => show(firstStep) };
}

/** Scrolls an element's pane, and never the page, so that the element is in view. */
function reveal(element) {
  const pane = element?.closest(".pane");
  if (!pane) return;
  const [inner, outer] = [element, pane].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top + 32 || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
