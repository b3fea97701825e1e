// The address after "#" says what is shown, so that a link, a reload and Back all find it again.

/** The fields of the page's address, such as `run`, `episode` and `step`. */
const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Makes a link from such fields, leaving out the empty ones. */
function link(where) {
  const given = Object.entries(where).filter(([, value]) => value != null && value !== "");
  return `#${new URLSearchParams(given)}`;
}

/** Adds to the address, without a new entry in the browser's history. */
const updateAddress = (changes) => history.replaceState(null, "", link({ ...address(), ...changes }));

/** Makes a key handler that follows a link, if there is one. */
const goTo = (href) => href && (() => (location.hash = href));
