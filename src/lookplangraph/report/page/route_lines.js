// Lines on the floor plan that keep to the rooms which a route passes through.

const BEYOND_A_CORNER = 3; // in the plan's units: how far a line keeps from a room that it passes
const DETOUR = 400; // how far from the straight line a way around other rooms is looked for

const distance = ([x1, y1], [x2, y2]) => Math.hypot(x1 - x2, y1 - y2);

/** The shortest line that bends only at `corners`: A* on the visibility graph, built as needed. */
function shortestLine(from, to, corners, isClear) {
  const open = new Map([[from, { length: 0, line: [from] }]]);
  const left = new Set([to, ...corners]);
  const estimate = (point) => open.get(point).length + distance(point, to);
  while (open.size) {
    const point = [...open.keys()].reduce((best, next) => (estimate(next) < estimate(best) ? next : best));
    const { length, line } = open.get(point);
    if (point === to) return line;
    open.delete(point);
    left.delete(point);
    for (const next of left) {
      const longer = length + distance(point, next);
      if (longer < (open.get(next)?.length ?? Infinity) && isClear(point, next)) {
        open.set(next, { length: longer, line: [...line, next] });
      }
    }
  }
  return [from, to];
}

/** Whether the line from `a` to `b` crosses a side of a polygon. */
function crosses(a, b, polygon) {
  const side = (p, q, r) => (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]) > 0;
  return polygon.some((p, n) => {
    const q = polygon.at(n - 1);
    return side(a, b, p) !== side(a, b, q) && side(p, q, a) !== side(p, q, b);
  });
}

/** Finds the lines along which routes are drawn on one floor. Each is worked out only once. */
class Routes {
  #known = new Map();

  constructor(rooms, shapes) {
    Object.assign(this, { rooms, shapes });
    for (const [a, b, points] of shapes?.gates ?? []) {
      this.#known.set(`${a} ${b}`, points).set(`${b} ${a}`, points.toReversed());
    }
  }

  /** From the wall of one room to the wall of another, around the rooms that lie between. */
  way(a, b) {
    if (b < a) return this.way(b, a).toReversed();
    return this.#once(`${a} ${b}`, () => (this.shapes ? [a, b].map((id) => this.shapes.stands[id]) : this.#around(a, b)));
  }

  /** From a point in the first of some rooms to a point in the last, through each in turn. */
  through(from, via, to) {
    const ways = via.slice(1).map((next, n) => this.way(via[n], next));
    const starts = [from, ...ways.map((way) => way.at(-1))];
    const ends = [...ways.map((way) => way[0]), to];
    return starts.flatMap((start, n) => [...this.#within(via[n], start, ends[n]), ...(ways[n] ?? []).slice(1, -1)]);
  }

  #once(key, work) {
    if (!this.#known.has(key)) this.#known.set(key, work());
    return this.#known.get(key);
  }

  #within(room, from, to) {
    const outline = this.shapes?.outlines[room];
    if (!outline) return [from, to];
    const isClear = (a, b) => !crosses(a, b, outline);
    return this.#once(`${room} ${from} ${to}`, () => shortestLine(from, to, this.shapes.corners[room], isClear));
  }

  #around(a, b) {
    const [from, to] = [a, b].map((id) => this.rooms.get(id).slice(0, 2));
    const isNear = (room) => distance(from, room) + distance(room, to) < distance(from, to) + DETOUR;
    const others = [...this.rooms].filter(([id, room]) => id !== a && id !== b && isNear(room));
    const walls = others.map(([, room]) => cornersOf(room, BEYOND_A_CORNER / 2));
    const corners = others.flatMap(([, room]) => cornersOf(room, BEYOND_A_CORNER));
    const line = shortestLine(from, to, corners, (p, q) => !walls.some((wall) => crosses(p, q, wall)));
    return [wallTowards(this.rooms.get(a), line[1]), ...line.slice(1, -1), wallTowards(this.rooms.get(b), line.at(-2))];
  }
}

/** The four corners of a room's box, moved outwards by a margin. */
function cornersOf([x, y, width, height], margin = 0) {
  const [across, down] = [width + margin, height + margin];
  return [[x - across, y - down], [x + across, y - down], [x + across, y + down], [x - across, y + down]];
}

/** Where the line from a room's centre to a point leaves the room. */
function wallTowards([x, y, width, height], [toX, toY]) {
  const share = Math.min(width / Math.abs(toX - x), height / Math.abs(toY - y));
  return [x + (toX - x) * share, y + (toY - y) * share];
}
