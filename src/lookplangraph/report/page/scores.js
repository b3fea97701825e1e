// The page of one benchmark run.

const CAUSES = {
  understanding: "The instruction was misread.",
  naming: "The model's reply fits the task, but its names were matched to the wrong things, or to none.",
  search: "A needed object was not found.",
  seeing: "The camera missed or imagined something.",
  execution: "The plan was wrong, or the planner crashed.",
  limit: "The steps or the model's context ran out.",
};

/** A link to an episode. `list` is what its page needs to find the way back to the same list. */
function episodeLink(run, episode, text, list = {}) {
  const href = link({ run: run.id, ...list, episode: episode.id });
  const title = clip(episode.instruction, 300);
  return h("a", { href, title, "data-run": run.id, "data-episode": episode.id }, text);
}

/** Whether each word of a filter is in an episode's id, words, result or tags. */
function matchesFilter(episode, filter = "") {
  const { id, instruction, outcome, failure, mark, success, tags, traceback } = episode;
  const result = success ? "success" : success === false && "failed";
  const unwritten = [result, !tags.includes("stale") && "fresh", traceback && "crashed"];
  const text = [id, instruction, outcome, failure, mark, ...unwritten, ...tags].filter(Boolean).join(" ");
  return filter.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));
}

const failedBy = (run, cause) => run.episodes.filter((episode) => episode.failure === cause);

/** One line on a run's planner, models and options. */
function describeMethod({ settings }) {
  const options = Object.entries(settings.options ?? {}).map(([name, value]) => `${name}=${value}`);
  const standIn = settings.model === "stand-in";
  return [
    settings.planner && `planner ${settings.planner}`,
    standIn ? "a scripted stand-in, not a model" : settings.model,
    settings.vision && `vision ${settings.vision}`,
    settings.gold_goals && "gold goals",
    settings.max_steps && `at most ${number(settings.max_steps)} ${settings.steps ? "robot actions" : "decisions"}`,
    ...options,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** One line on which tasks a run was given. */
function describeTasks({ settings }) {
  const sample = settings.sample && `sample of ${settings.sample}`;
  const seed = (sample || settings.stale) && `seed ${settings.seed}`;
  const parts = [
    settings.source,
    ...(settings.tags ?? []),
    ...(settings.excluded_tags ?? []).map((tag) => `not ${tag}`),
    settings.base && `base ${settings.base}`,
    settings.stale && "stale maps",
    sample,
    seed,
  ];
  return parts.filter(Boolean).join(" · ") || "Tasks";
}

const describeProgress = (run) =>
  run.episodes.length < run.tasks
    ? `${number(run.episodes.length)} of ${number(run.tasks)}, unfinished`
    : number(run.tasks);

/** The page of one run: its scores, its plot, its failures and a list of its episodes. */
function runView(run, trail, up) {
  const [heading, ...rows] = run.table;
  const parts =
    Object.keys(run.suites).length > 1 ? Object.entries(run.suites) : [[null, run.overall]];
  const series = parts.map(([suite, scores]) => ({
    ...scores,
    label: suite ?? run.name,
    episodes: run.episodes.filter((episode) => !suite || episode.tags.includes(suite)),
  }));
  const inSuite = new Set(series.flatMap((each) => each.episodes));
  if (inSuite.size < run.episodes.length) series.push({ ...run.overall, label: "overall", episodes: run.episodes });
  const list = episodeList(run);
  const element = h(
    "div.page",
    h(
      "header",
      h("nav", trail),
      h("h1", run.name),
      h(
        "p.note",
        [describeTasks(run), describeMethod(run), `episodes: ${describeProgress(run)}`].filter(Boolean).join(" · "),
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
        card("Success against tokens", successPlot(series, tokenRange(series))),
        card("Failures by cause", failureList(run, address().cause)),
      ),
    ),
    list.element,
  );
  return { element, keys: { "/": list.search, Escape: goTo(up) } };
}

/** A run's failed episodes, grouped by cause with the commonest first. */
function failureList(run, chosen) {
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
        { onclick: () => updateAddress({ cause }) },
        h("b", cause),
        h("meter", { value: episodes.length, max: groups[0][1].length }),
        h("b", episodes.length),
        h("span", CAUSES[cause]),
      ),
      h(
        "ul",
        episodes.map((episode) =>
          h("li", episodeLink(run, episode, episode.id, { cause, within: "cause" }), h("span", clip(episode.instruction, 120))),
        ),
      ),
    ),
  );
}

/** The table of a run's episodes, with a box to filter it. */
function episodeList(run) {
  const [element, shown] = [h("div.episodes"), h("small", { "aria-live": "polite" })];
  const draw = (filter) => {
    const episodes = run.episodes.filter((episode) => matchesFilter(episode, filter));
    const rows = episodes.map((episode) => [
      episodeLink(run, episode, episode.id, { filter }),
      clip(episode.instruction, 160),
      verdict(episode),
      episode.steps,
      number(tokensOf(episode)),
    ]);
    element.replaceChildren(table(["episode", "instruction", "result", "actions", "tokens"], rows));
    shown.replaceChildren(filter ? `${number(rows.length)} of ${number(run.episodes.length)}` : "");
  };
  const input = h("input", {
    type: "search",
    value: address().filter,
    placeholder: "Filter by words, tag or cause (/)",
    "aria-label": "Filter",
    oninput: () => {
      updateAddress({ run: run.id, filter: input.value });
      draw(input.value);
    },
  });
  draw(input.value);
  return { element: card(["Episodes", shown, input], element), search: () => input.focus() };
}
