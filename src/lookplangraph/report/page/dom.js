// Builds the page from elements and text nodes. No string is ever read as markup.

/**
 * Makes an element, as in `h("p.note", {title: "t"}, "text", child)`. Children that are false, null or "" are
 * left out.
 */
function h(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  return fill(document.createElement(tag), classes, rest);
}

/** Makes an SVG element, in the same way as `h`. */
function svg(spec, ...rest) {
  const [tag, ...classes] = spec.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/** Gives an element its classes, and the attributes, listeners and children in `rest`. */
function fill(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") classes.push(...[value].flat().filter(Boolean));
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  if (classes.length) element.classList.add(...classes);
  for (const child of rest.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const card = (title, ...body) => h("section.card", h("h2", title), body);
const number = (value) => Math.round(value).toLocaleString("en");
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const words = (id) => id.replaceAll("_", " ");
/** An id that a line may break after an underscore, and not inside a word. */
const breakable = (id) => id.split(/(?<=_)(?=\D)/).flatMap((part, n) => (n ? [h("wbr"), part] : part));
const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const toMap = (object) => new Map(Object.entries(object ?? {}));
const tokensOf = ({ usage }) => (usage.prompt_tokens ?? 0) + (usage.completion_tokens ?? 0);

/** A table that scrolls sideways when it is too wide. */
function table(heading, rows) {
  const head = h(
    "tr",
    heading.map((cell) => h("th", cell)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((cell) => h("td", cell)),
    ),
  );
  return h("div.scroll", h("table", h("thead", head), h("tbody", body)));
}

/** A box that begins higher or further right than this has its label moved, to stay in the picture. */
const LABEL_ROOM = { top: 0.1, left: 0.65 };

/** A picture with a labelled frame on each box, whose `edges` are shares of the picture. */
function boxedPicture(src, alt, boxes) {
  const frames = boxes.map(({ cls, confidence, edges: [left, top, right, bottom] }) => {
    const label = h("span", `${words(cls)} ${Math.round(100 * confidence)}%`);
    const frame = h("div.box", { class: [top < LABEL_ROOM.top && "high", left > LABEL_ROOM.left && "late"] }, label);
    frame.style.inset = [top, 1 - right, 1 - bottom, left].map((x) => `${100 * x}%`).join(" ");
    return frame;
  });
  const picture = h("div.boxed", h("img", { src, alt }), frames);
  new ResizeObserver(() => separateLabels(picture)).observe(picture);
  return picture;
}

/** Moves each label that would hide another up or down, by the fewest lines that free it. */
function separateLabels(picture) {
  const frame = picture.getBoundingClientRect();
  const placed = [];
  for (const label of picture.querySelectorAll(".box > span")) {
    label.style.translate = "";
    const { left, right, top, height } = label.getBoundingClientRect();
    const covers = (other, y) => left < other.right && other.left < right && Math.abs(y - other.y) < height;
    const isFree = (y) => y >= frame.top && y + height <= frame.bottom && !placed.some((other) => covers(other, y));
    const tries = Array.from({ length: placed.length + 2 }, (_, n) => [top + n * height, top - n * height]);
    const y = tries.flat().find(isFree) ?? top;
    label.style.translate = `0 ${y - top}px`;
    placed.push({ left, right, y });
  }
}

/** A list of names with their values. Those with no value are left out. */
function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return h(
    "dl",
    given.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

/** The validator's verdict, or the agent's claim where there is none. */
function verdict({ success, strict, mark, failure, outcome, traceback }) {
  if (traceback) return h("span.verdict.bad", "✗ crashed");
  if (success) return h("span.verdict.good", strict === false ? "✓ success, not strict" : "✓ success");
  if (success === false) return h("span.verdict.bad", `✗ ${failure ?? "failed"}`);
  if (mark) return mark === "right" ? h("span.verdict.good", "✓ right") : h("span.verdict.bad", `✗ ${mark}`);
  return h("span.verdict", words(outcome));
}
