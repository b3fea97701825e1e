// Unpacks the report, and shows the page that the address names.

async function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

let replays;

async function timelineOf(episode) {
  return episode.replay == null
    ? null
    : new Timeline(await (replays ??= unpack("replays")), episode.replay);
}

async function viewFor(report, address) {
  const brand = h("span.brand", "lookplangraph");
  const whole = (name) => (/^\d+$/.test(address.get(name)) ? Number(address.get(name)) : undefined);
  const replay = async (episode, links) => {
    const onStep = (step) => {
      address.set("step", step);
      history.replaceState(null, "", `#${address}`);
    };
    const view = episodeView(episode, await timelineOf(episode), links, whole("step") ?? 0, onStep);
    return { ...view, title: episode.instruction };
  };
  if (report.episode) return replay(report.episode, { trail: [brand, h("span", "replay")] });

  const several = report.runs.length + report.pictures.length > 1;
  const run = report.runs[several ? whole("run") : 0];
  if (!run) return comparisonView(report, brand);
  const trail = [brand, several && h("a", { href: "#runs" }, "all runs")];
  const index = whole("episode");
  const episode = run.episodes[index];
  if (!episode)
    return { ...runView(run, trail, several && "#runs", address.get("cause")), title: run.name };
  const up = link({ run: run.index });
  const beside = (n) => run.episodes[n] && link({ run: run.index, episode: n });
  trail.push(h("a", { href: up }, run.name), h("span", episode.id));
  return replay(episode, { trail, up, before: beside(index - 1), after: beside(index + 1) });
}

async function start() {
  const report = await unpack("index");
  report.runs?.forEach((run, index) => (run.index = index));
  const scrolled = new Map();
  let view, shownAt;

  async function route() {
    const hash = location.hash;
    const next = await viewFor(report, new URLSearchParams(hash.slice(1)));
    if (hash !== location.hash) return;
    scrolled.set(shownAt, scrollY);
    [view, shownAt] = [next, hash || link({ run: 0 })];
    document.title = [view.title && clip(view.title, 80), "lookplangraph"]
      .filter(Boolean)
      .join(" · ");
    document.getElementById("app").replaceChildren(view.element);
    view.shown?.();
    scrollTo(0, scrolled.get(shownAt) ?? 0);
  }

  addEventListener("hashchange", route);
  addEventListener("keydown", (event) => {
    const typing = event.target.type === "search";
    const shortcut =
      event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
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
