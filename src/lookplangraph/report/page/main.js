// Unpacks the report, and shows the page that the address names.

/** Decodes and decompresses the JSON that one of the page's script elements holds. */
async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

let replays;
/** The address of the page of all runs, with the pairs that were last chosen on it. */
let allRuns = "#runs";

/** An episode's timeline, or null if it has no trace. The replays are unpacked when first needed. */
async function timelineOf(episode) {
  return episode.replay == null
    ? null
    : new Timeline(await (replays ??= unpack("replays")), episode.replay);
}

async function replayView(episode, links) {
  const firstStep = Number.parseInt(address().step, 10) || 0;
  const view = episodeView(episode, await timelineOf(episode), links, firstStep);
  return { ...view, title: episode.instruction };
}

/** Makes the view that an address names: all the runs, one run, or one episode. */
async function viewFor(report, where) {
  const brand = h("span.brand", "lookplangraph");
  if (report.episode) return replayView(report.episode, { trail: [brand, h("span", "replay")] });

  const several = report.runs.length + report.pictures.length > 1;
  const trail = [brand, several && h("a", { href: allRuns }, "all runs")];
  const run = where.run ? report.runs.find(({ id }) => id === where.run) : !several && report.runs[0];
  if (!run) return where.run ? absentView(trail, "run", where.run, allRuns) : comparisonView(report, brand);
  if (where.episode == null) return { ...runView(run, trail, several && allRuns), title: run.name };

  const list = { run: run.id, filter: where.filter, cause: where.cause };
  const episode = run.episodes.find(({ id }) => id === where.episode);
  if (!episode) return absentView(trail, "episode", where.episode, link(list));
  const isListed = (each) =>
    where.within === "cause" ? each.failure === where.cause : matchesFilter(each, where.filter);
  const listed = run.episodes.filter((each) => each === episode || isListed(each));
  const beside = (offset) => {
    const other = listed[listed.indexOf(episode) + offset];
    return other && link({ ...list, within: where.within, episode: other.id });
  };
  trail.push(h("a", { href: link(list) }, run.name), h("span", episode.id));
  return replayView(episode, { trail, up: where.within === "runs" ? allRuns : link(list), before: beside(-1), after: beside(1) });
}

/** The page for a link to a run or an episode that this report does not have. */
function absentView(trail, kind, id, up) {
  const header = h("header", h("nav", trail), h("h1", `This report has no ${kind} ${id}`));
  return { element: h("div.page", header, h("a", { href: up }, "See what it has")) };
}

/** Puts the keyboard back on the link to the episode that was just left. */
function returnTo({ run, episode }) {
  const leadsThere = (a) => a.dataset.run === run && a.dataset.episode === episode && a.checkVisibility();
  const links = [...document.querySelectorAll("a[data-episode]")].filter(leadsThere);
  const inView = (a) => a.getBoundingClientRect().top >= 0 && a.getBoundingClientRect().bottom <= innerHeight;
  (links.find(inView) ?? links.at(-1))?.focus();
}

/** Shows the first view, and then follows the address and the keys. */
async function start() {
  const report = await unpack("index");
  const scrolled = new Map();
  const pageAt = ({ run, episode }) => JSON.stringify([run ?? onlyRun, episode]);
  const onlyRun = report.runs?.length === 1 && !report.pictures.length ? report.runs[0].id : null;
  let view;
  let shown = {};

  async function route() {
    const [hash, where] = [location.hash, address()];
    const next = await viewFor(report, where);
    if (hash !== location.hash) return;
    scrolled.set(pageAt(shown), scrollY);
    document.title = [next.title && clip(next.title, 80), "lookplangraph"].filter(Boolean).join(" · ");
    document.getElementById("app").replaceChildren(next.element);
    scrollTo(0, scrolled.get(pageAt(where)) ?? 0);
    next.shown?.();
    returnTo(shown);
    [view, shown] = [next, where];
  }

  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  addEventListener("keydown", (event) => {
    const typing = event.target.matches("[type=search], select");
    const shortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
    const action = !typing && !shortcut && view?.keys?.[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  await route();
}

start().catch((error) => {
  document
    .getElementById("app")
    .replaceChildren(h("p.page", `This report cannot be shown: ${error}`));
  throw error;
});
