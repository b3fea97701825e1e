// Rebuilds each moment of an episode from its first scene and its steps' changes.

const spanned = (pieces, spans) => spans.flatMap(([start, end]) => pieces.slice(start, end));

/** One episode's replay, from which the scenes at any step can be rebuilt. */
class Timeline {
  constructor(shared, index) {
    const replay = JSON.parse(shared.replays[index]);
    const floor = JSON.parse(shared.floors[replay.floor]);
    this.steps = replay.steps;
    this.truthKnown = Boolean(replay.truth_known);
    this.imagined = Boolean(replay.imagined);
    this.rules = replay.rules ?? [];
    this.wanted = new Set(replay.wanted);
    Object.assign(this, readFloor(floor));
    this.start = new Map(spanned(shared.things, replay.scene).map((line) => JSON.parse(line)));
    this.text = (spans) => spanned(shared.text, spans).join("");
    this.picture = (n) => `data:image/webp;base64,${shared.pictures[replay.pictures[n]]}`;
  }

  /** A thing's status to show. A dry run confirms nothing, so what its looks would show is only expected. */
  status(status = "unseen") {
    return this.imagined && status !== "unseen" ? "expected" : status;
  }

  /** A node's name as the map spells it. */
  name(id) {
    return this.spellings.get(id) ?? this.start.get(id)?.name ?? id;
  }

  /** The believed and the true scene after a step, with where the robot has been and looked. */
  at(index) {
    const belief = { things: new Map(this.start), agent: this.steps[0].belief.agent };
    const truth = { things: new Map(this.start), agent: belief.agent };
    const moment = { belief, truth, legs: [], looked: new Set() };
    for (const [n, step] of this.steps.slice(0, index + 1).entries()) {
      const from = belief.agent[0];
      applyDelta(belief, step.belief);
      applyDelta(truth, step.truth);
      const to = belief.agent[0];
      if (to !== from) moment.legs.push({ from, to, via: step.via ?? [], now: n === index });
      if (step.look) moment.looked.add(step.look.asset);
    }
    return moment;
  }

  /** The assets that the episode visits or changes, or at which its goal has something. */
  involved() {
    const end = this.at(this.steps.length - 1);
    const scenes = [this.at(0), end].flatMap(({ belief, truth }) => [belief, truth]);
    const changed = this.steps.slice(1).flatMap((step) => Object.keys(step.belief?.things ?? {}));
    const ids = [...this.wanted, ...changed, ...end.looked, ...end.legs.map((leg) => leg.to)];
    return new Set(scenes.flatMap((scene) => ids.map((id) => this.assetOf(scene, id))));
  }

  /** The asset that carries an object, however deeply it is nested. */
  assetOf(scene, id) {
    const passed = new Set();
    while (scene.things.has(scene.things.get(id)?.parent) && !passed.has(id)) {
      passed.add(id);
      id = scene.things.get(id)?.parent;
    }
    return id;
  }
}

/** Changes a scene by one step's additions, moves and removals. */
function applyDelta(scene, delta) {
  for (const [id, thing] of toMap(delta?.things)) {
    if (thing) scene.things.set(id, thing);
    else scene.things.delete(id);
  }
  scene.agent = delta?.agent ?? scene.agent;
}
