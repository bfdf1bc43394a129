// Calls to the REST API with the page's session.

const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
const PATIENCE_MS = 40_000; // longer than the server waits for its database

/** Resolves to {status, data}; status 0 means that the server could not be reached. */
export async function call(url, { method = "GET", body, user } = {}) {
  const headers = { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  if (user) headers["X-Wifaq-User"] = user;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(url, { method, headers, signal, body: body && JSON.stringify(body) });
    return { status: response.status, data: await response.json() };
  } catch {
    return { status: 0, data: {} };
  }
}
