// Requests that never throw: status 0 means that no reply came.

const TIMEOUT = 15_000;
const KEEPALIVE_CHARS = 15_000; // browsers let 64 kB outlive a page

// Read each time, because signing in again in another tab replaces it.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";

export async function request(method, url, payload) {
  const body = payload && JSON.stringify(payload);
  const send = (keepalive) =>
    fetch(url, {
      method,
      body,
      keepalive,
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT),
    });
  try {
    const response = await send(method !== "GET" && (body ?? "").length < KEEPALIVE_CHARS);
    // A redirect leads to a sign-in page, ours or a proxy's, and is no success.
    if (response.type === "opaqueredirect") return { ok: false, status: 401, data: {} };
    const data = await response.json().catch(() => null);
    if (response.ok && !data) return { ok: false, status: 0, data: {} };
    return { ok: response.ok, status: response.status, data: data ?? {} };
  } catch {
    return { ok: false, status: 0, data: {} };
  }
}

export const signedOut = ({ status, data }) =>
  status === 401 || (status === 403 && data.code === "permission_denied");

export function explain(reply) {
  if (reply.status === 0) return "The server cannot be reached.";
  if (signedOut(reply)) return "Your sign-in has expired.";
  if (reply.status >= 500) return "The server had a fault.";
  return reply.data.detail ?? `The server refused it (${reply.status}).`;
}
