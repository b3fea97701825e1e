// Talks to the program. Short requests leave a connection free for Stop, however many tabs are open.

const PATIENCE_MS = 5000;

/** The server answered, and said no. */
class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function call(method, path, body, headers = {}, patience = PATIENCE_MS) {
  const response = await fetch(`v1/${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...headers },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(patience),
  });
  const content = await response.json();
  if (!response.ok) throw new Refusal(response.status, content.error);
  return content;
}

/** What is being typed, kept through a reload. Its id makes sending it twice the same as once. */
const draft = {
  read: () => JSON.parse(sessionStorage.getItem("draft")),
  write(text) {
    const id = [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
    sessionStorage.setItem("draft", JSON.stringify({ id, text }));
  },
};
