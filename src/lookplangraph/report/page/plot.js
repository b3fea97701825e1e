// Success against tokens. A series is `{label, success, tokens_per_task, episodes, href}`.

const PLOT = { widest: 580, height: 300, left: 46, right: 24, top: 18, bottom: 44 };
const PAGE_MARGINS = 60;
const COLOURS = 6;

/** The powers of ten between which some series lie. Plots that share it share their axis. */
function tokenRange(series) {
  const means = series.map((each) => each.tokens_per_task?.mean);
  const used = [...means, ...series.flatMap((each) => each.episodes.map(tokensOf))].filter(Boolean);
  if (!used.length) return null;
  const low = Math.floor(Math.log10(used.reduce((a, b) => Math.min(a, b))));
  const high = Math.ceil(Math.log10(used.reduce((a, b) => Math.max(a, b))));
  return [low, Math.max(high, low + 1)];
}

/** Plots each series' success against its tokens, on a log scale over `range`. */
function successPlot(allSeries, range) {
  const series = allSeries.filter((each) => each.success);
  if (!series.length)
    return h("p.note", "These tasks have no goals, so there is no success to plot.");
  const [low, high] = range ?? [2, 4];
  const width = Math.min(PLOT.widest, innerWidth - PAGE_MARGINS); // so that a phone does not shrink its text
  const [zero, first, end] = [PLOT.left + 20, PLOT.left + 64, width - PLOT.right];
  const x = (tokens) =>
    tokens ? first + ((Math.log10(tokens) - low) / (high - low)) * (end - first) : zero;
  const y = (share) => PLOT.top + (1 - share) * (PLOT.height - PLOT.top - PLOT.bottom);
  const powers = Array.from({ length: high - low + 1 }, (_, n) => 10 ** (low + n));
  const taken = [];
  const marks = series.map((each, n) => {
    const { mean, low, high } = each.success;
    const [cx, cy] = [x(each.tokens_per_task.mean), y(mean)];
    let shift = 0; // a point that would hide another stands beside it, on a line to its true place
    while (taken.some(([ox, oy]) => Math.hypot(ox - cx - shift, oy - cy) < 17)) shift += 18;
    taken.push([cx + shift, cy]);
    return svg(
      "a.point",
      { href: each.href, class: `colour-${n % COLOURS}` },
      svg(
        "title",
        `${each.label}: ${each.texts.success}, ${count(each.tokens_per_task.mean, "token")} a task`,
      ),
      svg("path.bar", { d: `M${cx},${y(low)}V${y(high)}M${cx},${cy}h${shift}` }),
      svg("circle", { cx: cx + shift, cy, r: 9 }),
      svg("text", { x: cx + shift, y: cy + 3.8 }, n + 1),
    );
  });
  const plot = svg(
    "svg.plot",
    {
      viewBox: `0 0 ${width} ${PLOT.height}`,
      role: "group",
      "aria-label": "Success against tokens",
    },
    [0, 0.25, 0.5, 0.75, 1].map((share) => [
      svg("line.grid", { x1: PLOT.left, x2: end, y1: y(share), y2: y(share) }),
      svg(
        "text.tick",
        { x: PLOT.left - 8, y: y(share) + 4, "text-anchor": "end" },
        `${100 * share}%`,
      ),
    ]),
    [0, ...powers].map((tokens) =>
      svg("text.tick", { x: x(tokens), y: y(0) + 18 }, tokens.toLocaleString("en", { notation: "compact" })),
    ),
    svg(
      "text.tick",
      { x: (PLOT.left + end) / 2, y: PLOT.height - 5 },
      "language-model tokens a task, on a log scale",
    ),
    series.map((each, n) =>
      svg("path.curve", {
        d: solvedWithin(each.episodes, x, y, end),
        class: `colour-${n % COLOURS}`,
      }),
    ),
    marks.reverse(),
  );
  const key = series.map((each, n) =>
    h("span", h("b", { class: `colour-${n % COLOURS}` }, n + 1), each.label),
  );
  const note =
    "A point is the success rate at the mean tokens, with its 95% interval. A line is the share of tasks solved within that many tokens.";
  return [plot, h("p.key", key), h("p.note", range ? note : "No language-model tokens were used.")];
}

/** The path of a step curve: the share of tasks that were solved within each number of tokens. */
function solvedWithin(episodes, x, y, end) {
  const scored = episodes.filter((episode) => episode.success != null);
  const costs = scored
    .filter((episode) => episode.success)
    .map(tokensOf)
    .sort((a, b) => a - b);
  const rises = costs.map(
    (tokens, n) => `H${x(tokens).toFixed(1)}V${y((n + 1) / scored.length).toFixed(1)}`,
  );
  return `M${x(costs[0] ?? 0)},${y(0)}${rises.join("")}H${end}`;
}
