// The page on which a person corrects the map. The program holds the corrections until they are saved.

const MOST_TILES = 400;
const CARRIERS = { asset: ["place"], object: ["asset", "object", "person"], person: ["place", "asset"] };
const find = (selector) => document.querySelector(selector);

let map, nodes, floor, chosen;
let version = 0; // so that a picture is fetched again once its id may mean another node
const plan = new FloorPlan({
  pick: choose,
  drop(id, [across, down]) {
    const { metre } = floor.shapes;
    edit({ do: "shift", id, by: [across / metre, -down / metre] });
  },
});

/** Every route answers with the whole map. Gives whether it went well. */
async function send(method, path, body) {
  try {
    map = await call(method, path, body, {}, 60_000);
    find("#fault").textContent = "";
  } catch (error) {
    const signIn = "Sign in on the console first, and then come back.";
    find("#fault").textContent = error.status === 401 ? signIn : error.message;
    if (map) drawPlan();
    return false;
  }
  nodes = new Map(map.nodes.map((node) => [node.id, node]));
  floor = readFloor(map.floor);
  version += 1;
  find("#file").textContent = map.file;
  find("#status").textContent = map.saved
    ? "Everything is saved. A robot takes up the saved map when its program next starts."
    : "There are unsaved corrections.";
  find("#undo").disabled = !map.can_undo;
  find("#save").disabled = find("#discard").disabled = map.saved;
  choose(chosen);
  return true;
}

const edit = (correction) => send("POST", "map/edits", correction);

function choose(id) {
  chosen = nodes.has(id) ? id : undefined;
  drawPlan();
  find("#chosen").replaceChildren(...(chosen ? details(nodes.get(chosen)) : [introduction()]));
  drawTiles();
}

function drawPlan() {
  plan.show(floor, { things: nodes, dots: toMap(map.dots), chosen, legs: [], looked: new Set() });
}

const introduction = () =>
  h("p.note", "Choose a room, a piece of furniture or a thing, on the plan or in the list. On a plan to scale, drag the chosen one to move it.");

const picture = ({ id, pictured }) =>
  pictured && h("img", { src: `v1/map/pictures/${encodeURIComponent(id)}?v=${version}`, alt: "", loading: "lazy" });

function roomOf(node) {
  return node && node.kind !== "place" ? roomOf(nodes.get(node.parent)) : node;
}

/** Each room, with its furniture and things. */
function drawTiles() {
  const wanted = find("#filter").value.trim().toLowerCase();
  const fits = (node) => words(`${node.name} ${node.cls}`).toLowerCase().includes(wanted);
  const byRoom = Map.groupBy(map.nodes.filter(fits).slice(0, MOST_TILES), roomOf);
  const tile = (node) =>
    h(
      "button.tile",
      { type: "button", class: node.kind, "aria-pressed": String(node.id === chosen), onclick: () => choose(node.id) },
      picture(node),
      words(node.name),
    );
  const groups = [...byRoom].flatMap(([room, members]) => [
    h("h3", room ? words(room.name) : "Doors, and what has no place"),
    h("div.tiles", members.map(tile)),
  ]);
  const more = map.nodes.filter(fits).length - MOST_TILES;
  find("#nodes").replaceChildren(...groups, more > 0 ? h("p.note", `${number(more)} more. Use Find.`) : "");
}

/** A form of labelled fields and one button. `act` is given the fields' values. */
function form(fields, button, act) {
  const controls = Object.values(fields);
  const onsubmit = (event) => {
    event.preventDefault();
    act(...controls.map((control) => control.value));
  };
  return h("form", { onsubmit }, Object.entries(fields).map(([text, control]) => h("label", text, control)), h("button", button));
}

function nodeList(kinds, except, selected) {
  const options = map.nodes
    .filter((node) => kinds.includes(node.kind) && node.id !== except)
    .map((node) => h("option", { value: node.id, selected: node.id === selected }, words(node.name)));
  return h("select", { required: true }, h("option", { value: "" }, "Choose…"), options);
}

function details(node) {
  const { id, kind } = node;
  const cls = h("input", { value: words(node.cls), required: true });
  const oninput = (event) => (cls.value = words(event.target.value).replace(/[\s\d]+$/, ""));
  const name = h("input", { value: node.name, required: true, maxlength: 200, oninput });
  const rename = async (text, newClass) => {
    const before = new Set(nodes.keys());
    if (await edit({ do: "rename", id, name: text, class: newClass })) choose([...nodes.keys()].find((each) => !before.has(each)) ?? id);
  };
  const relations = [["ontop", "on"], ["inside", "in"]].map(([value, text]) => h("option", { value, selected: value === node.relation }, text));
  const where = { "Where it is": nodeList(CARRIERS[kind] ?? [], id, node.parent), ...(kind === "object" && { How: h("select", relations) }) };
  const addition = { [kind === "place" ? "Furniture that is missing here" : "A thing that is missing here"]: h("input", { required: true }) };
  return [
    picture(node),
    h("h2", words(node.name), h("small", kind)),
    form({ Name: name, Class: cls }, "Rename", rename),
    CARRIERS[kind] && form(where, "Move", (to, relation) => edit({ do: "move", id, to, relation })),
    form({ "It is the same as": nodeList([kind], id) }, "Merge", async (to) => (await edit({ do: "merge", id, to })) && choose(to)),
    kind !== "door" && form(addition, "Add", (text) => edit({ do: "add", name: text, to: id })),
    h("button.danger", { type: "button", onclick: () => edit({ do: "delete", id }) }, "Delete"),
  ].filter(Boolean);
}

find("#floor").append(plan.element);
find("#filter").addEventListener("input", drawTiles);
find("#undo").addEventListener("click", () => send("POST", "map/undo"));
find("#save").addEventListener("click", () => send("POST", "map/save"));
find("#discard").addEventListener("click", () => confirm("Discard the unsaved corrections?") && send("POST", "map/discard"));
send("GET", "map");
