// The floor plan of the replay and the console: its view, and the controls that move it.
// `floor_drawing.js` draws what is in the view.

const READABLE_SCALE = 0.9; // a plan that would be smaller than this follows the robot instead
const FOLLOWING_SCALE = 1.25;
const MOST_SCALE = 6;
const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
const DRAG = 4; // pixels that a pointer moves before a press is no longer a click
const MARGIN = 8;

/** Turns a floor, as the program sends it, into the tables that a plan is drawn from. */
function readFloor(floor) {
  const rooms = toMap(floor.plan.rooms);
  return {
    connections: floor.connections,
    rooms,
    shapes: floor.plan.shapes,
    routes: new Routes(rooms, floor.plan.shapes),
    backdrop: floor.backdrop,
    spots: toMap(floor.plan.assets),
    positioned: floor.plan.positioned,
    spellings: toMap(floor.spellings),
    roomOf: new Map(Object.entries(floor.assets).map(([id, [place]]) => [id, place])),
    doors: toMap(floor.doors),
    people: floor.people ?? [],
  };
}

/**
 * A floor plan that can be moved and zoomed by dragging, pinching, the wheel or the keys. It follows the
 * robot until it is dragged. If it has an `editor`, that is told of a click on a node, by `pick(id)`, and of
 * a drag of the chosen node, by `drop(id, shift)`.
 */
class FloorPlan {
  #floor;
  #moment;
  #following = true;
  #scale = null; // until the user zooms, it is chosen to suit
  #centre = [0, 0];
  #pointers = new Map();
  #editor;
  #pressed; // the node under the pointer when it went down, and where that was

  constructor(editor = null) {
    this.#editor = editor;
    this.drawing = svg("svg.floor", {
      role: "img",
      tabindex: 0,
      onkeydown: (event) => this.#press(event),
      onmousedown: (event) => event.preventDefault(), // a drag leaves the keys where they were
      onpointerdown: (event) => this.#grab(event),
      onpointermove: (event) => this.#drag(event),
      onpointerup: (event) => this.#release(event),
      onpointercancel: (event) => this.#pointers.delete(event.pointerId),
    });
    this.drawing.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    const button = (text, label, onclick) =>
      h("button", { type: "button", "aria-label": label, onclick }, text);
    this.followButton = button("Follow", "Follow the robot", () => this.follow());
    this.element = h(
      "div.plan",
      this.drawing,
      h(
        "div.plan-controls",
        button("+", "Zoom in", () => this.#zoom(ZOOM_STEP)),
        button("−", "Zoom out", () => this.#zoom(1 / ZOOM_STEP)),
        button("Whole", "Show the whole plan", () => this.whole()),
        !editor && this.followButton,
      ),
    );
    new ResizeObserver(() => this.#draw()).observe(this.drawing);
  }

  /** Draws a floor. `moment` has the robot's place `at`, its `legs`, the assets `looked` at, and `things`. */
  show(floor, moment) {
    [this.#floor, this.#moment] = [floor, moment];
    this.#draw();
  }

  /** Keeps the robot in view from now on. */
  follow() {
    [this.#following, this.#scale] = [true, null];
    this.#draw();
  }

  /** Shows the whole plan, and stops following the robot. */
  whole() {
    const [left, top, right, bottom] = this.#bounds();
    this.#centre = [(left + right) / 2, (top + bottom) / 2];
    [this.#following, this.#scale] = [false, this.#fittingScale()];
    this.#draw();
  }

  /** Switches between following the robot and showing the whole plan. */
  toggle() {
    if (this.#following) this.whole();
    else this.follow();
  }

  #size() {
    return [this.drawing.clientWidth, this.drawing.clientHeight];
  }

  #bounds() {
    const rooms = [...this.#floor.rooms.values()];
    const edge = (pick, axis, sign) =>
      pick(...rooms.map((room) => room[axis] + sign * (room[axis + 2] + MARGIN)));
    return [edge(Math.min, 0, -1), edge(Math.min, 1, -1), edge(Math.max, 0, 1), edge(Math.max, 1, 1)];
  }

  #fittingScale() {
    const [[left, top, right, bottom], [width, height]] = [this.#bounds(), this.#size()];
    return Math.min(width / (right - left), height / (bottom - top), MOST_SCALE);
  }

  #currentScale() {
    const fitting = this.#fittingScale();
    return this.#scale ?? (fitting >= READABLE_SCALE || this.#editor ? fitting : FOLLOWING_SCALE);
  }

  /** `offset` is the point that stays still, in pixels from the middle. */
  #zoom(factor, offset = null) {
    const before = this.#currentScale();
    this.#scale = Math.min(Math.max(before * factor, this.#fittingScale()), MOST_SCALE);
    if (offset) {
      this.#following = false;
      this.#centre = this.#centre.map((c, n) => c + offset[n] / before - offset[n] / this.#scale);
    }
    this.#draw();
  }

  #pan(pixels) {
    [this.#following, this.#scale] = [false, this.#currentScale()];
    this.#centre = this.#centre.map((c, n) => c - pixels[n] / this.#scale);
    this.#draw();
  }

  #offset(event) {
    const { left, top, width, height } = this.drawing.getBoundingClientRect();
    return [event.clientX - left - width / 2, event.clientY - top - height / 2];
  }

  #wheel(event) {
    event.preventDefault();
    this.#zoom(ZOOM_STEP ** Math.max(-1, Math.min(1, -event.deltaY / 100)), this.#offset(event));
  }

  #grab(event) {
    this.drawing.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#offset(event));
    this.#pressed = { id: event.target.closest("[data-id]")?.dataset.id, at: this.#offset(event) };
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || !this.#editor) return;
    const { id, at, carried } = this.#pressed;
    const to = this.#offset(event);
    if (distance(at, to) < DRAG) this.#editor.pick(id);
    else if (carried) this.#editor.drop(id, to.map((c, n) => (c - at[n]) / this.#currentScale()));
  }

  /** The chosen piece of furniture, or thing, follows the pointer. */
  #carry(to) {
    const { id, at } = this.#pressed;
    if (!this.#floor.shapes || id !== this.#moment.chosen || this.#floor.rooms.has(id)) return false;
    const mark = this.drawing.querySelector(".chosen:is(.asset, .thing)");
    mark?.setAttribute("transform", `translate(${to[0] - at[0]} ${to[1] - at[1]})`);
    return (this.#pressed.carried = Boolean(mark));
  }

  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = this.#offset(event);
    this.#pointers.set(event.pointerId, to);
    const other = [...this.#pointers.values()].find((point) => point !== to);
    if (other) this.#zoom(distance(to, other) / (distance(from, other) || 1), other);
    else if (!(this.#editor && this.#carry(to))) this.#pan([to[0] - from[0], to[1] - from[1]]);
  }

  #press(event) {
    const action = {
      ArrowLeft: () => this.#pan([PAN_STEP, 0]),
      ArrowRight: () => this.#pan([-PAN_STEP, 0]),
      ArrowUp: () => this.#pan([0, PAN_STEP]),
      ArrowDown: () => this.#pan([0, -PAN_STEP]),
      "+": () => this.#zoom(ZOOM_STEP),
      "=": () => this.#zoom(ZOOM_STEP),
      "-": () => this.#zoom(1 / ZOOM_STEP),
      0: () => this.whole(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  #draw() {
    const size = this.#size();
    if (!this.#floor || !size[0]) return;
    const [scale, bounds] = [this.#currentScale(), this.#bounds()];
    const layout = new Positions(this.#floor, this.#moment);
    const wanted = (this.#following && layout.point(this.#moment.at)) || this.#centre;
    this.#centre = wanted.map((c, n) => clampedCentre(c, bounds[n], bounds[n + 2], size[n] / 2 / scale));
    const project = (point) => point.map((c, n) => (c - this.#centre[n]) * scale + size[n] / 2);
    const { at } = this.#moment;
    const where = at ? ` The robot is at ${words(nameOn(this.#floor, this.#moment, at))}.` : "";
    this.drawing.setAttribute("aria-label", `Floor plan.${where}`);
    this.drawing.replaceChildren(new FloorDrawing(this.#floor, this.#moment, layout, project, scale).draw());
    this.followButton.setAttribute("aria-pressed", this.#following);
  }
}

/** Moves the view's centre along one axis, so that it shows as little as possible beyond the plan's edges. */
const clampedCentre = (centre, low, high, reach) =>
  high - low <= 2 * reach ? (low + high) / 2 : Math.min(Math.max(centre, low + reach), high - reach);
