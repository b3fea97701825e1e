// The floor plan, with the robot and the path that it has taken.

const ROOMS_WITHOUT_ZOOM = 6;
const LABELLED_ASSETS = 6;
const RECENT_LEGS = 4;

function floorPlan(line, moment, zoomed) {
  const here = moment.belief.agent[0];
  const point = (id) => line.spots.get(id) ?? standingPoint(line.rooms.get(id), crowd.has(id));
  const room = line.roomOf.get(here) ?? here;
  const box = zoomed ? around(line.rooms.get(room)) : bounds([...line.rooms.values()]);
  const unit = Math.max(box[2] / 620, box[3] / 330); // about one pixel on the screen
  const visited = new Set([room, ...moment.legs.flatMap((leg) => leg.via)]);
  const crowd = new Map();
  for (const place of line.roomOf.values()) crowd.set(place, (crowd.get(place) ?? 0) + 1);
  const roomy = unit < 1;
  const labelled = (id) => roomy && crowd.get(line.roomOf.get(id)) <= LABELLED_ASSETS;
  const [x, y] = point(here);
  return svg(
    "svg.floor",
    {
      viewBox: box.join(" "),
      role: "img",
      "aria-label": `Floor plan. The robot is at ${line.name(here)}.`,
    },
    line.connections.map(([a, b]) => {
      const [[x1, y1], [x2, y2]] = [line.rooms.get(a), line.rooms.get(b)];
      return svg("line.way", { x1, y1, x2, y2, "stroke-width": (roomy ? 12 : 2) * unit });
    }),
    [...line.rooms].map(([id, shape]) => roomBox(shape, line.name(id), visited.has(id), unit)),
    moment.legs.map((leg, n) => {
      const doors = leg.via
        .slice(1)
        .map((next, i) => between(line.rooms.get(leg.via[i]), line.rooms.get(next)));
      const through = doors.flatMap((door, i) => (i ? [point(leg.via[i]), door] : [door]));
      const points = [point(leg.from), ...through, point(leg.to)].join(" ");
      return svg("polyline.path", {
        points,
        class: [leg.now && "now", n < moment.legs.length - RECENT_LEGS && "old"],
      });
    }),
    [...line.rooms].map(([id, shape]) => roomLabel(shape, line.name(id), visited.has(id), unit)),
    [...line.spots].map(([id, [x, y]]) => {
      const side = (labelled(id) ? 11 : roomy ? 7 : 4.5) * unit;
      const shape = { x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 4 };
      return [
        svg(
          "rect.asset",
          { ...shape, class: moment.looked.has(id) && "looked" },
          svg("title", line.name(id)),
        ),
        labelled(id) &&
          id !== here &&
          caption(x, y + 19 * unit, clip(words(line.name(id)), 13), unit),
      ];
    }),
    svg("circle.halo", { cx: x, cy: y, r: 14 * unit }),
    svg("circle.robot", { cx: x, cy: y, r: 7 * unit }),
    line.spots.has(here) &&
      caption(x, y + 22 * unit, clip(words(line.name(here)), 24), unit, "here"),
  );
}

/** In a room but at no asset, the robot stands clear of the furniture. */
const standingPoint = ([x, y, width, height], furnished) =>
  furnished ? [x + width * 0.8, y + height * 0.72] : [x, y + height * 0.2];
const between = ([x1, y1], [x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];
const around = ([x, y]) => [x - 235, y - 150, 470, 300];

function bounds(rooms) {
  const edge = (pick, axis, sign) =>
    pick(...rooms.map((room) => room[axis] + sign * (room[axis + 2] + 8)));
  const [left, top] = [edge(Math.min, 0, -1), edge(Math.min, 1, -1)];
  return [left, top, edge(Math.max, 0, 1) - left, edge(Math.max, 1, 1) - top];
}

function roomBox([x, y, width, height], name, visited, unit) {
  const shape = { x: x - width, y: y - height, width: 2 * width, height: 2 * height };
  return svg(
    "rect.room",
    { ...shape, rx: Math.min(8 * unit, 9), class: visited && "visited" },
    svg("title", name),
  );
}

function roomLabel([x, y, width, height], name, visited, unit) {
  const size = (unit < 1 ? 12.5 : 9) * unit;
  const lines = wrap(words(name), Math.max(4, Math.floor((2 * width) / size / 0.54)));
  const [left, top] = [
    x - width + size * (unit < 1 ? 0.8 : 0.3),
    y - height + size * (unit < 1 ? 1.6 : 1.2),
  ];
  return lines.map((text, n) =>
    svg(
      "text.room-name",
      { x: left, y: top + n * size * 1.05, "font-size": size, class: visited && "visited" },
      text,
    ),
  );
}

/** At most two lines. */
function wrap(text, most) {
  const cut = text.length > most ? text.lastIndexOf(" ", most) : -1;
  return (cut > 0 ? [text.slice(0, cut), text.slice(cut + 1)] : [text]).map((part) =>
    clip(part, most),
  );
}

function caption(x, y, text, unit, kind) {
  return svg(
    "text.asset-name",
    { x, y, "font-size": 11 * unit, "stroke-width": 3 * unit, class: kind },
    text,
  );
}
