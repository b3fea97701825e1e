// The believed graph, asset by asset, beside the true one.

const MARKS = { unseen: "?", confirmed: "✓", new: "+", retracted: "×", expected: "~" };
const ASSETS_SHOWN_WHOLE = 14;

/** Explains the marks that the graph's table uses. */
function legend({ truthKnown, imagined }) {
  const statuses = imagined ? ["unseen", "expected"] : ["unseen", "confirmed", "new", "retracted"];
  const kinds = statuses.map((status) =>
    h(`span.thing.${status}`, h("b", MARKS[status]), h("span.name", status)),
  );
  const differs = truthKnown && h("span.thing.true.differs", h("b", "≠"), "not believed");
  return h("p.legend", kinds, differs, h("span.thing.true.wanted", h("span.name", "goal")));
}

/** The table of what is at each asset. `shown` is the set of assets to list, or null for all. */
function graphTable(timeline, moment, step, shown) {
  const belief = sceneColumn(timeline, moment.belief, step.kind === "start" ? null : step.belief);
  const truth =
    timeline.truthKnown && sceneColumn(timeline, moment.truth, step.kind === "start" ? null : step.truth);
  const [here] = moment.belief.agent;
  const row = (label, pick, current) =>
    h(
      "tr",
      { class: current && "here" },
      h("th", { scope: "row" }, label),
      h(
        "td.believed",
        pick(belief).map((id) => chip(belief, id)),
      ),
      truth && h("td.truth", truthChips(truth, pick(truth), belief, pick(belief))),
    );
  const heading = (text) => h("tr.group", h("th", { colspan: truth ? 3 : 2 }, text));
  const rows = [row("hand", (scene) => (scene.held ? [scene.held] : []))];
  const carriers = [...new Set([belief, truth].flatMap((scene) => scene.carriers ?? []))];
  const roomOf = (id) => [belief, truth].map((scene) => scene.things?.get(id)?.parent).find((p) => timeline.rooms.has(p));
  const assetRow = (id) => row(assetLabel(timeline, id, belief, truth), (scene) => scene.carried(id), id === here);
  for (const room of timeline.rooms.keys()) {
    const assets = carriers.filter((id) => roomOf(id) === room && (!shown || shown.has(id)));
    if (assets.length) rows.push(heading(words(timeline.name(room))), assets.map(assetRow));
  }
  const doors = [...timeline.doors.keys()].filter((id) => !shown || shown.has(id));
  if (doors.length) rows.push(heading("doors"), doors.map(assetRow));
  if (belief.loose.length || truth.loose?.length)
    rows.push(
      heading("place unknown"),
      row("", (scene) => scene.loose),
    );
  const head = h("tr", h("th"), h("th", timeline.imagined ? "Expected" : "Believed"), truth && h("th", "True"));
  return h("table.graph", h("thead", head), h("tbody", rows));
}

/** Indexes the believed or the true scene for its column. `delta` is what the latest step changed. */
function sceneColumn(timeline, { things, agent: [, held] }, delta) {
  const children = new Map();
  const carriers = [...things.keys()].filter((id) => timeline.rooms.has(things.get(id).parent));
  for (const [id, thing] of things) {
    if (timeline.doors.has(id) || id === held || timeline.rooms.has(thing.parent)) continue;
    const parent = things.has(thing.parent) ? thing.parent : null;
    children.set(parent, [...(children.get(parent) ?? []), id]);
  }
  const carried = (id) => children.get(id) ?? [];
  return {
    things,
    held,
    carriers,
    carried,
    loose: carried(null),
    wanted: timeline.wanted,
    statusOf: (thing) => timeline.status(thing.status),
    changed: toMap(delta?.things),
  };
}

/** An asset's name and believed states, with a mark where the truth differs. */
function assetLabel(timeline, id, belief, truth) {
  const [believed, real] = [belief, truth].map((scene) => statesOf(scene.things?.get(id)));
  const wrong =
    truth &&
    (truth.things.has(id) ? real !== believed && `≠ ${real || "no state"}` : "≠ not there");
  return [
    h("span.name", { class: timeline.wanted.has(id) && "wanted" }, breakable(timeline.name(id))),
    h("small", believed),
    wrong && h("small.differs", wrong),
  ];
}

const statesOf = (thing) =>
  (thing?.states ?? []).map((state) => state.replace("turned_", "")).join(", ");

/**
 * The chips of some true objects, each marked if nothing believed matches it. The robot's ids need not be the
 * world's, so an object may be matched by its class.
 */
function truthChips(truth, ids, belief, believedIds) {
  const spare = believedIds.filter((id) => belief.things.get(id).status !== "retracted");
  const take = (fits) => {
    const index = spare.findIndex(fits);
    return index < 0 ? null : spare.splice(index, 1)[0];
  };
  const sameId = ids.map((id) => take((other) => other === id));
  return ids.map((id, n) => {
    const twin =
      sameId[n] ?? take((other) => belief.things.get(other).cls === truth.things.get(id).cls);
    const contents = truthChips(truth, truth.carried(id), belief, twin ? belief.carried(twin) : []);
    return chip(truth, id, { classes: ["true", !twin && "differs"], mark: !twin && "≠", contents });
  });
}

/** The small label that stands for one object, with its contents inside it. */
function chip(scene, id, asTrue) {
  const thing = scene.things.get(id);
  const status = scene.statusOf(thing);
  const { classes, mark, contents } = asTrue ?? {
    classes: [status],
    mark: MARKS[status],
    contents: scene.carried(id).map((child) => chip(scene, child)),
  };
  const title = [!asTrue && status, ...(thing.attributes ?? [])].filter(Boolean).join(", ");
  return h(
    "span.thing",
    {
      class: [...classes, scene.wanted.has(id) && "wanted", scene.changed.has(id) && "changed"],
      title,
    },
    mark && h("b", mark),
    thing.relation === "inside" && h("small", "in"),
    h("span.name", breakable(thing.name ?? id)),
    thing.states && h("small", statesOf(thing)),
    contents.length > 0 && h("span.contents", contents),
  );
}
