// Draws the rooms, furniture, doors, people and robot of a floor plan.
// It works in screen pixels, so names keep their size. Those of furniture are left out where crowded.

const RECENT_LEGS = 4; // earlier stretches of the robot's path are drawn faintly
const NAME_SIZE = 12;
const NAME_SIZES = [12, 11, 10, 9, 8, 7]; // a room's name shrinks to fit, and is then cut short
const LINE_SPACING = 1.15;

const nameOn = (floor, moment, id) => floor.spellings.get(id) ?? moment.things.get(id)?.name ?? id;

/** Works out where the furniture, the people and the robot are at one moment, in the plan's own units. */
class Positions {
  constructor(floor, moment) {
    this.rooms = floor.rooms;
    this.routes = floor.routes;
    this.stands = toMap(floor.shapes?.stands);
    this.spots = new Map();
    this.roomOf = new Map();
    const strays = new Map();
    for (const [id, { parent }] of moment.things) {
      if (!floor.rooms.has(parent) || floor.people.includes(id)) continue;
      this.roomOf.set(id, parent);
      if (floor.roomOf.get(id) === parent) this.spots.set(id, floor.spots.get(id));
      else strays.set(parent, [...(strays.get(parent) ?? []), id]);
    }
    // Furniture that is not where the map has it stands along the left wall.
    for (const [room, ids] of strays) {
      ids.forEach((id, n) => this.spots.set(id, this.#inRoom(room, -0.85, 0.75 - (n % 5) * 0.3)));
      for (const id of ids) this.stands.delete(id);
    }
  }

  /** Where the robot stands at an asset, or in a room and clear of its furniture. */
  point(id) {
    return this.stands.get(id) ?? this.spots.get(id) ?? (this.rooms.has(id) ? this.#inRoom(id, 0.8, 0.72) : null);
  }

  /** Where a person stands. `number` keeps several people at one place apart. */
  personPoint(at, number) {
    const spot = this.spots.get(at);
    if (spot) return [spot[0] + 11 + 9 * number, spot[1] - 4];
    return this.rooms.has(at) ? this.#inRoom(at, 0.82 - (number % 6) * 0.28, -0.42) : null;
  }

  /** The middle of a way's first stretch, and the direction of travel there. */
  doorway(a, b) {
    const way = this.routes.way(a, b);
    const [[x1, y1], [x2, y2]] = [way[0], this.stands.size ? way.at(-1) : way[1]];
    const point = this.stands.size && way[2] ? way[1] : [(x1 + x2) / 2, (y1 + y2) / 2];
    return { point, degrees: (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI };
  }

  #inRoom(room, across, down) {
    const stand = this.stands.get(room); // an outline may be any shape, but has room around this
    const [x, y, width, height] = stand ? [...stand, 25, 25] : this.rooms.get(room);
    return [x + across * width, y + down * height];
  }
}

/** Makes one SVG drawing of the plan. Each name takes the first free space beside what it names. */
class FloorDrawing {
  #taken = [];

  constructor(floor, moment, layout, project, scale) {
    Object.assign(this, { floor, moment, layout, project, scale });
    this.room = layout.roomOf.get(moment.at) ?? moment.at;
    this.visited = new Set([this.room, ...moment.legs.flatMap((leg) => leg.via)]);
    this.side = Math.min(Math.max(8 * scale, 4), 13);
  }

  draw() {
    const { floor, moment, layout } = this;
    const rooms = [...floor.rooms.keys()];
    const roomNames = rooms.map((id) => this.#roomName(id));
    const furniture = [...layout.spots.keys()];
    const [people, things, here] = [this.#people(), moment.dots ?? new Map(), moment.at ?? moment.chosen];
    const area = (id) => polygonArea(floor.shapes?.footprints[id] ?? []);
    const largestFirst = furniture.toSorted((a, b) => area(b) - area(a));
    const assets = largestFirst.map((id) => this.#asset(id));
    const marks = [
      [...things].map(([id, point]) => this.#thing(id, point)),
      [...floor.doors].map(([id, between]) => this.#door(id, between)),
      people.map(([id, point]) => this.#person(id, point)),
      this.#robot(),
    ];
    const named = [
      ...furniture.filter((id) => id === here).map((id) => [id, layout.spots.get(id), "here"]),
      ...[...things].filter(([id]) => id === moment.chosen).map((entry) => [...entry, "here"]),
      ...people.map(([id, point]) => [id, point, "someone"]),
      ...furniture.filter((id) => id !== here).map((id) => [id, layout.spots.get(id)]),
      ...[...things].filter(([id]) => id !== here),
    ];
    return svg(
      "g",
      { class: floor.shapes && "to-scale" },
      this.#backdrop(),
      floor.connections.map((between) => this.#way(between)),
      rooms.map((id) => this.#roomBox(id)),
      assets,
      moment.legs.map((leg, n) => this.#leg(leg, n < moment.legs.length - RECENT_LEGS)),
      roomNames,
      marks,
      named.map((entry) => this.#caption(...entry)),
      this.#scaleBar(),
    );
  }

  #name(id) {
    return nameOn(this.floor, this.moment, id);
  }

  #corners(room) {
    const [x, y, width, height] = this.floor.rooms.get(room);
    return [...this.project([x - width, y - height]), ...this.project([x + width, y + height])];
  }

  #occupy(point, radius) {
    const [x, y] = this.project(point);
    this.#taken.push([x - radius, y - radius, x + radius, y + radius]);
    return [x, y];
  }

  #points(line) {
    return line.map(this.project).join(" ");
  }

  /** What makes a node's mark one that an editor can pick. */
  #pickable(id, ...classes) {
    return { "data-id": id, class: [...classes, id === this.moment.chosen && "chosen"] };
  }

  /** The occupancy map. Its `matrix` takes its pixels to the plan's units. */
  #backdrop() {
    if (!this.floor.backdrop) return null;
    const { href, width, height, matrix } = this.floor.backdrop;
    const transform = `translate(${this.project([0, 0])}) scale(${this.scale}) matrix(${matrix})`;
    return svg("image.backdrop", { href, width, height, transform });
  }

  #scaleBar() {
    if (!this.floor.shapes) return null;
    const pixels = this.floor.shapes.metre * this.scale;
    const metres = [0.5, 1, 2, 5, 10, 20].find((each) => each * pixels > 40) ?? 50;
    const bar = svg("path", { d: `M8 4v4h${metres * pixels}v-4` });
    return svg("g.scale-bar", bar, svg("text", { x: metres * pixels + 13, y: 11 }, `${metres} m`));
  }

  #way(between) {
    const points = this.#points(this.floor.routes.way(...between));
    return svg("polyline.way", { points, "stroke-width": Math.min(5 * this.scale, 10) });
  }

  #roomBox(id) {
    const marking = this.#pickable(id, this.visited.has(id) && "visited");
    const title = svg("title", this.#name(id));
    const outline = this.floor.shapes?.outlines[id];
    if (outline) return svg("polygon.room", { points: this.#points(outline), ...marking }, title);
    const [x, y, right, bottom] = this.#corners(id);
    const shape = { x, y, width: right - x, height: bottom - y, rx: Math.min(6 * this.scale, 9) };
    return svg("rect.room", { ...shape, ...marking }, title);
  }

  #roomName(id) {
    const [left, top, right, bottom] = this.#corners(id);
    const stand = this.floor.shapes?.stands[id];
    const inset = stand ? 0 : Math.min(5 * this.scale, 9);
    const space = [right - left - 2 * inset, bottom - top - inset];
    const { lines, size } = fittedName(words(this.#name(id)), ...space.map((side) => Math.max(side, stand ? 26 : 0)));
    const width = Math.max(0, ...lines.map((line) => textWidth(line, size)));
    const height = lines.length * size * LINE_SPACING;
    // The name of a box that is partly out of view slides along it, to stay in view.
    let x = Math.max(left + inset, Math.min(inset, right - inset - width));
    let first = Math.max(top, Math.min(0, bottom - inset - height)) + inset / 2;
    if (stand) [x, first] = this.project(stand).map((c, n) => c - [width, height + size / 2][n] / 2);
    const look = { "font-size": size, class: this.visited.has(id) && "visited" };
    return lines.map((text, n) => {
      const y = first + (n + 1) * size * LINE_SPACING;
      this.#taken.push([x, y - size, x + textWidth(text, size), y + 2]);
      return svg("text.room-name", { x, y, "data-room": id, ...look }, text);
    });
  }

  #leg(leg, old) {
    const { layout, floor } = this;
    const [from, to] = [layout.point(leg.from), layout.point(leg.to)];
    const known = leg.via.filter((id) => floor.rooms.has(id));
    const via = known.length ? known : [layout.roomOf.get(leg.to) ?? leg.to];
    const line = from && to ? floor.routes.through(from, via, to) : [];
    return svg("polyline.path", { points: this.#points(line), class: [leg.now && "now", old && "old"] });
  }

  #asset(id) {
    const { side, layout, floor } = this;
    const footprint = layout.stands.has(id) && floor.shapes.footprints[id];
    const [x, y] = footprint ? [] : this.#occupy(layout.spots.get(id), side / 2);
    const marking = this.#pickable(id, this.moment.looked.has(id) && "looked");
    const title = svg("title", this.#name(id));
    if (footprint) return svg("polygon.asset", { points: this.#points(footprint), ...marking }, title);
    const shape = { x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 4 };
    return svg("rect.asset", { ...shape, ...marking }, title);
  }

  #thing(id, point) {
    const [cx, cy] = this.#occupy(point, this.side / 2);
    return svg("circle.thing", { cx, cy, r: this.side / 2.4, ...this.#pickable(id) }, svg("title", this.#name(id)));
  }

  /** A bar across the way, which swings aside when the door is open. */
  #door(id, [a, b]) {
    const states = this.moment.things.get(id)?.states ?? [];
    const state = ["locked", "open"].find((each) => states.includes(each)) ?? "closed";
    const { point, degrees } = this.layout.doorway(a, b);
    const [x, y] = this.#occupy(point, this.side);
    const half = this.side * 1.1;
    const swing = state === "open" ? `rotate(-70 0 ${-half})` : "";
    const transform = `translate(${x} ${y}) rotate(${degrees}) ${swing}`;
    const title = svg("title", `${this.#name(id)}: ${state}`);
    return svg("line.door", { y1: -half, y2: half, transform, ...this.#pickable(id, state) }, title);
  }

  #people() {
    const counts = new Map();
    return this.floor.people.flatMap((id) => {
      const at = this.moment.things.get(id)?.parent;
      const point = this.layout.personPoint(at, counts.get(at) ?? 0);
      counts.set(at, (counts.get(at) ?? 0) + 1);
      return point ? [[id, point]] : [];
    });
  }

  #person(id, point) {
    const [x, y] = this.#occupy(point, this.side * 0.6);
    return svg(
      "g.person",
      { transform: `translate(${x} ${y}) scale(${this.side / 11})` },
      svg("circle", { cy: -4, r: 3.5 }),
      svg("path", { d: "M-6 7a6 6.5 0 0 1 12 0z" }),
      svg("title", this.#name(id)),
    );
  }

  #robot() {
    const point = this.layout.point(this.moment.at);
    if (!point) return null;
    const [cx, cy] = this.#occupy(point, 7);
    return [svg("circle.halo", { cx, cy, r: 14 }), svg("circle.robot", { cx, cy, r: 7 })];
  }

  #caption(id, point, kind) {
    if (this.scale < READABLE_SCALE && kind !== "here") return null;
    const name = clip(words(this.#name(id)), 28);
    const spaces = [[name], inTwoLines(name)].flatMap((lines) => this.#spacesFor(lines, point));
    const room = this.layout.roomOf.get(id);
    const walls = room && !this.floor.shapes && this.#corners(room);
    const free = spaces.filter(({ box }) => !this.#taken.some((other) => overlap(box, other)));
    const space = free.find(({ box }) => !walls || inside(box, walls)) ?? (kind && (free[0] ?? spaces[0]));
    if (!space) return null;
    const [left, top, right] = space.box;
    this.#taken.push(space.box);
    return space.lines.map((text, n) =>
      svg("text.asset-name", { x: (left + right) / 2, y: top + (n + 1) * NAME_SIZE - 2, class: kind }, text),
    );
  }

  /** Below a point, above it, and to either side. */
  #spacesFor(lines, point) {
    const [x, y] = this.project(point);
    const [width, height] = [Math.max(...lines.map((line) => textWidth(line))), lines.length * NAME_SIZE];
    const gap = this.side / 2 + 4;
    const corners = [
      [x - width / 2, y + gap],
      [x - width / 2, y - gap - height],
      [x + gap, y - height / 2],
      [x - gap - width, y - height / 2],
    ];
    return corners.map(([left, top]) => ({ lines, box: [left, top, left + width, top + height] }));
  }
}

/** Breaks a text at the space that leaves the shortest lines. */
function inTwoLines(text) {
  const parts = text.split(" ");
  const breaks = parts.slice(1).map((_, n) => [parts.slice(0, n + 1).join(" "), parts.slice(n + 1).join(" ")]);
  const longest = (lines) => Math.max(...lines.map((line) => line.length));
  return breaks.sort((a, b) => longest(a) - longest(b))[0] ?? [text];
}

const overlap = (a, b) => a[0] < b[2] + 2 && b[0] < a[2] + 2 && a[1] < b[3] && b[1] < a[3];
const inside = (a, b) => a[0] >= b[0] && a[1] >= b[1] && a[2] <= b[2] && a[3] <= b[3];

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `500 ${NAME_SIZE}px Inter, system-ui, sans-serif`;
const textWidth = (text, size = NAME_SIZE) => (ruler.measureText(text).width * size) / NAME_SIZE;
const polygonArea = (points) =>
  Math.abs(points.reduce((sum, [x, y], n) => sum + x * points.at(n - 1)[1] - y * points.at(n - 1)[0], 0)) / 2;

/** Fits a name into a space in the largest letters that it can. If none fit, its words are cut short. */
function fittedName(text, width, height) {
  const fits = (lines, size) =>
    lines.length * size * LINE_SPACING <= height && lines.every((line) => textWidth(line, size) <= width);
  for (const size of NAME_SIZES) {
    const lines = wrapped(text.split(" "), width, size);
    if (fits(lines, size)) return { lines, size };
  }
  const size = NAME_SIZES.at(-1);
  for (let most = Math.min(text.length, 30); most > 0; most--) {
    const parts = text.split(" ").map((word) => (/^\d+$/.test(word) || word.length <= most + 1 ? word : `${word.slice(0, most)}.`));
    const lines = wrapped(parts, width, size);
    if (fits(lines, size)) return { lines, size };
  }
  return { lines: [], size };
}

/** Joins whole words into lines of at most this width. */
function wrapped(parts, width, size) {
  const lines = [];
  for (const word of parts) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && textWidth(longer, size) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}
