// Several runs: those that share tasks stand together, and any two of them are compared.

const MOST_COLUMNS = 12;

/** The page of all the runs in a report. */
function comparisonView({ runs, pictures, pairs }, trail) {
  allRuns = location.hash || "#runs";
  const range = tokenRange(runs.map(seriesOf));
  const sections = sharingTasks(runs, pairs).map((group, n) => [
    h("h2.set", [...new Set(group.map(({ settings }) => settings.source || "Tasks"))].join(", ")),
    groupCards(group, pairs, range, `pair${n || ""}`),
  ]);
  const seen = pictures.map(({ name, table: [heading, ...rows], note }) =>
    card(name, h("div.figures", table(heading, rows)), h("p.note", note)),
  );
  const header = h("header", h("nav", trail), h("h1", count(runs.length + pictures.length, "run")));
  return { element: h("div.page", header, sections, seen.length > 0 && h("h2.set", "Reading pictures"), seen) };
}

/** A run in the form that the plot takes. */
const seriesOf = (run) => ({ ...run.overall, episodes: run.episodes, href: link({ run: run.id }) });

/** The runs in groups, so that any two with a task in common are in the same one. */
function sharingTasks(runs, pairs) {
  const groupOf = new Map(runs.map((run) => [run.id, [run.id]]));
  for (const pair of pairs) {
    const joined = [...new Set(pair.runs.flatMap((id) => groupOf.get(id)))];
    for (const id of joined) groupOf.set(id, joined);
  }
  return [...new Set(groupOf.values())].map((ids) => runs.filter((run) => ids.includes(run.id)));
}

/** The cards that compare one group of runs. `key` is where the address keeps its chosen pair. */
function groupCards(group, pairs, range, key) {
  const labels = shortNames(group.map((run) => run.name));
  const runs = group.map((run, n) => ({ ...run, label: labels[n] }));
  const series = runs.map((run) => ({ ...seriesOf(run), label: run.label }));
  const own = pairs.filter((pair) => runs.some((run) => run.id === pair.runs[0]));
  return [
    scoresCard(runs),
    settingsCard(runs),
    h("div.pair", card("Success against tokens", successPlot(series, range)), causesCard(runs)),
    own.length > 0 && pairCard(runs, own, key),
    runs.length > 2 && disagreementsCard(runs.slice(0, MOST_COLUMNS)),
  ];
}

/** A table of the main scores, with a row for each run. */
function scoresCard(runs) {
  const rows = runs.map((run) => [
    [h("a", { href: link({ run: run.id }) }, run.label), h("small", `${describeTasks(run)} · ${describeMethod(run)}`)],
    describeProgress(run),
    run.overall.texts.success,
    run.overall.texts.strict,
    run.overall.at_limit,
    run.overall.crashes,
    run.measures["Tokens per action"],
    run.measures["Tokens per task"],
  ]);
  const heading = ["run", "n", "success", "strict", "at limit", "crashes", "tokens per action", "tokens per task"];
  return card("Scores", h("div.figures", table(heading, rows)), h("p.note", runs[0].notes[0]));
}

/** A table of the settings in which the runs differ, any of which may explain their scores. */
function settingsCard(runs) {
  const all = new Set(runs.flatMap((run) => Object.keys(run.flat)));
  const names = [...all].filter((name) => new Set(runs.map((run) => run.flat[name] ?? "")).size > 1);
  const rows = runs.map((run) => [run.label, ...names.map((name) => run.flat[name] || "·")]);
  return names.length > 0 && card("Settings that differ", h("div.figures.settings", table(["run", ...names.map(words)], rows)));
}

/** A table of how many episodes of each run failed for each cause. */
function causesCard(runs) {
  const tally = (run, cause) => {
    const { length } = failedBy(run, cause);
    return length ? h("a", { href: link({ run: run.id, cause }) }, length) : "·";
  };
  const causes = Object.keys(CAUSES).filter((cause) => runs.some((run) => failedBy(run, cause).length));
  if (!causes.length) return card("Failures by cause", h("p.note", "No scored episode failed."));
  const rows = runs.map((run) => [run.label, ...causes.map((cause) => tally(run, cause))]);
  const note = h("p.note", "A number opens its episodes.");
  return card("Failures by cause", h("div.figures", table(["run", ...causes], rows)), note);
}

/** Two runs on the tasks that they share. The address keeps the choice. */
function pairCard(runs, pairs, key) {
  const runsOf = (pair) => pair.runs.map((id) => runs.find((run) => run.id === id));
  const keyOf = (pair) => JSON.stringify([...pair.runs].sort());
  const body = h("div.paired");
  const draw = (pair) => body.replaceChildren(...pairedResults(pair, runsOf(pair)));
  const chosen = pairs.find((pair) => keyOf(pair) === address()[key]) ?? pairs[0];
  const option = (pair) =>
    h("option", { selected: pair === chosen }, runsOf(pair).map((run) => run.label).join(" and "));
  const onchange = ({ target }) => {
    updateAddress({ [key]: keyOf(pairs[target.selectedIndex]) });
    allRuns = location.hash;
    draw(pairs[target.selectedIndex]);
  };
  const choice = pairs.length > 1 && h("select", { "aria-label": "The two runs", onchange }, pairs.map(option));
  draw(chosen);
  return card(["On the tasks that two runs share", choice], body);
}

/** The paired differences of two runs, and the tasks that only one of them solved. */
function pairedResults({ shared, settings, table: [heading, ...rows], only }, runs) {
  const [a, b] = runs.map((run) => run.label);
  const note = `A is ${a} and B is ${b}. They share ${count(shared, "task")}. Brackets are 95% intervals.`;
  const differences = settings.map((own, n) => own.length > 0 && h("p.note", `Only in ${"AB"[n]}: ${own.join(", ")}.`));
  const lists = runs.map((run, n) =>
    h("div.only", h("h2", `Only ${run.label} solved`, h("small", only[n].length)), verdictsTable(only[n], runs)),
  );
  return [h("div", h("div.figures", table(heading, rows)), h("p.note", note), differences), ...lists];
}

/** A table of the tasks that some runs solved and others failed. */
function disagreementsCard(runs) {
  const idsWith = (success) =>
    new Set(runs.flatMap((run) => run.episodes.filter((e) => e.success === success).map((e) => e.id)));
  const failed = idsWith(false);
  const ids = [...idsWith(true)].filter((id) => failed.has(id));
  return card(["Tasks where the runs differ", h("small", ids.length)], verdictsTable(ids, runs));
}

/** A row for each task, with a link to its episode in each run. */
function verdictsTable(ids, runs) {
  if (!ids.length) return h("p.note", "There are none.");
  const byId = runs.map((run) => new Map(run.episodes.map((episode) => [episode.id, episode])));
  const cell = (run, episode) => episode && episodeLink(run, episode, verdict(episode), { within: "runs" });
  const rows = ids.map((id) => [id, ...runs.map((run, n) => cell(run, byId[n].get(id)))]);
  return h("div.differences", table(["task", ...runs.map((run) => run.label)], rows));
}

/** Folder names, less the parts that all of them share. */
function shortNames(names) {
  const paths = names.map((name) => name.split("/"));
  const own = (part, n) => paths.some((path) => path[n] !== part);
  return paths.map((path) => path.filter(own).join("/") || path.at(-1));
}
