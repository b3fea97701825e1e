// A benchmark's pages: one run, and several compared.

const CAUSES = {
  understanding: "The instruction was misread.",
  search: "A needed object was not found.",
  seeing: "The camera missed or imagined something.",
  execution: "The plan was wrong, or the planner crashed.",
  limit: "The steps or the model's context ran out.",
};
const MOST_COLUMNS = 12;

const episodeLink = (run, episode, ...text) =>
  h(
    "a",
    {
      href: link({ run: run.index, episode: run.episodes.indexOf(episode) }),
      title: clip(episode.instruction, 300),
    },
    text,
  );
const failedBy = (run, cause) => run.episodes.filter((episode) => episode.failure === cause);

function method({ settings }) {
  const options = Object.entries(settings.options ?? {}).map(([name, value]) => `${name}=${value}`);
  const standIn = settings.model === "stand-in";
  return [
    settings.planner && `planner ${settings.planner}`,
    standIn ? "a scripted stand-in, not a model" : settings.model,
    settings.vision && `vision ${settings.vision}`,
    settings.gold_goals && "gold goals",
    ...options,
  ]
    .filter(Boolean)
    .join(" · ");
}

function taskSet({ settings }) {
  const sample = settings.sample && `sample of ${settings.sample}`;
  const seed = (sample || settings.stale) && `seed ${settings.seed}`;
  const parts = [
    settings.source,
    ...(settings.tags ?? []),
    settings.stale && "stale maps",
    sample,
    seed,
  ];
  return parts.filter(Boolean).join(" · ") || "Tasks";
}

const progress = (run) =>
  run.episodes.length < run.tasks
    ? `${number(run.episodes.length)} of ${number(run.tasks)}, unfinished`
    : number(run.tasks);

function runView(run, trail, up, cause) {
  const [heading, ...rows] = run.table;
  const parts =
    Object.keys(run.suites).length > 1 ? Object.entries(run.suites) : [[null, run.overall]];
  const series = parts.map(([suite, scores]) => ({
    ...scores,
    label: suite ?? run.name,
    episodes: run.episodes.filter((episode) => !suite || episode.tags.includes(suite)),
  }));
  const list = episodeList(run);
  const element = h(
    "div.page",
    h(
      "header",
      h("nav", trail),
      h("h1", run.name),
      h(
        "p.note",
        [taskSet(run), method(run), `episodes: ${progress(run)}`].filter(Boolean).join(" · "),
      ),
    ),
    h(
      "div.pair",
      h(
        "div.stack",
        card(
          "Scores",
          h("div.figures", table(heading, rows)),
          run.notes.map((note) => h("p.note", note)),
        ),
        card("Measures", h("div.figures", facts(Object.entries(run.measures)))),
      ),
      h(
        "div.stack",
        card("Success against tokens", successPlot(series)),
        card("Failures by cause", failures(run, cause)),
      ),
    ),
    list.element,
  );
  return { element, keys: { "/": list.search, Escape: up && (() => (location.hash = up)) } };
}

function failures(run, chosen) {
  const groups = Object.keys(CAUSES)
    .map((cause) => [cause, failedBy(run, cause)])
    .filter(([, all]) => all.length);
  if (!groups.length) return h("p.note", "No scored episode failed.");
  groups.sort((a, b) => b[1].length - a[1].length);
  return groups.map(([cause, episodes], n) =>
    h(
      "details.cause",
      { open: chosen ? cause === chosen : n === 0 },
      h(
        "summary",
        h("b", cause),
        h("meter", { value: episodes.length, max: groups[0][1].length }),
        h("b", episodes.length),
        h("span", CAUSES[cause]),
      ),
      h(
        "ul",
        episodes.map((episode) =>
          h("li", episodeLink(run, episode, episode.id), h("span", clip(episode.instruction, 120))),
        ),
      ),
    ),
  );
}

function episodeList(run) {
  const rows = run.episodes.map((episode) => [
    episodeLink(run, episode, episode.id),
    clip(episode.instruction, 160),
    verdict(episode),
    episode.steps,
    number(tokensOf(episode)),
  ]);
  const element = h(
    "div.episodes",
    table(["episode", "instruction", "result", "actions", "tokens"], rows),
  );
  const texts = run.episodes.map((e) =>
    [
      e.id,
      e.instruction,
      e.outcome,
      e.failure,
      e.success ? "success" : e.success === false && "failed",
      ...e.tags,
    ]
      .filter(Boolean)
      .join(" ")
      .toLowerCase(),
  );
  const filter = () => {
    const asked = (run.filter = input.value).toLowerCase().split(/\s+/);
    element
      .querySelectorAll("tbody tr")
      .forEach((row, n) => (row.hidden = !asked.every((word) => texts[n].includes(word))));
  };
  const input = h("input", {
    type: "search",
    value: run.filter,
    placeholder: "Filter by words, tag or cause (/)",
    "aria-label": "Filter",
    oninput: filter,
  });
  filter();
  return { element: card(["Episodes", input], element), search: () => input.focus() };
}

function comparisonView({ runs, pictures }, trail) {
  const sets = new Map();
  for (const run of runs) sets.set(taskSet(run), [...(sets.get(taskSet(run)) ?? []), run]);
  const sections = [...sets].map(([name, group]) => [h("h2.set", name), comparison(group)]);
  const seen = pictures.map(({ name, table: [heading, ...rows], note }) =>
    card(name, h("div.figures", table(heading, rows)), h("p.note", note)),
  );
  const header = h("header", h("nav", trail), h("h1", count(runs.length + pictures.length, "run")));
  return {
    element: h(
      "div.page",
      header,
      sections,
      seen.length > 0 && h("h2.set", "Reading pictures"),
      seen,
    ),
  };
}

/** Runs of the same tasks. */
function comparison(runs) {
  const labels = shortNames(runs.map((run) => run.name));
  const href = (run) => link({ run: run.index });
  const scores = runs.map((run, n) => [
    [h("a", { href: href(run) }, labels[n]), h("small", method(run))],
    progress(run),
    run.overall.texts.success,
    run.overall.texts.strict,
    run.measures["Tokens per action"],
    run.measures["Tokens per task"],
  ]);
  const tally = (run, cause) => {
    const { length } = failedBy(run, cause);
    return length ? h("a", { href: link({ run: run.index, cause }) }, length) : "·";
  };
  const causes = runs.map((run, n) => [
    labels[n],
    ...Object.keys(CAUSES).map((cause) => tally(run, cause)),
  ]);
  const series = runs.map((run, n) => ({
    ...run.overall,
    label: labels[n],
    episodes: run.episodes,
    href: href(run),
  }));
  return [
    card(
      "Scores",
      h(
        "div.figures",
        table(["run", "n", "success", "strict", "tokens per action", "tokens per task"], scores),
      ),
      h("p.note", runs[0].notes[0]),
    ),
    h(
      "div.pair",
      card("Success against tokens", successPlot(series)),
      card(
        "Failures by cause",
        h("div.figures", table(["run", ...Object.keys(CAUSES)], causes)),
        h("p.note", "A number opens its episodes."),
      ),
    ),
    runs.length > 1 && disagreements(runs.slice(0, MOST_COLUMNS), labels),
  ];
}

function disagreements(runs, labels) {
  const byId = runs.map((run) => new Map(run.episodes.map((episode) => [episode.id, episode])));
  const ids = [...new Set(byId.flatMap((episodes) => [...episodes.keys()]))].filter((id) => {
    const results = byId.map((episodes) => episodes.get(id)?.success);
    return results.includes(true) && results.includes(false);
  });
  const rows = ids.map((id) => [
    id,
    ...runs.map(
      (run, n) => byId[n].has(id) && episodeLink(run, byId[n].get(id), verdict(byId[n].get(id))),
    ),
  ]);
  const body = rows.length
    ? h("div.differences", table(["task", ...labels.slice(0, runs.length)], rows))
    : h("p.note", "There are none.");
  return card(["Tasks where the runs differ", h("small", rows.length)], body);
}

/** Folder names, less the parts that all of them share. */
function shortNames(names) {
  const paths = names.map((name) => name.split("/"));
  const own = (part, n) => paths.some((path) => path[n] !== part);
  return paths.map((path) => path.filter(own).join("/") || path.at(-1));
}
