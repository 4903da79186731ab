/** The HTTP client. URLs are relative, so they carry the page's token. */

export class ApiError extends Error {
  /** @param {number} status The HTTP status, or 0 if the server did not respond. */
  constructor(status, body = {}) {
    const fallbackMessage = status
      ? `The editor could not do that (error ${status}).`
      : "The editor is not answering.";
    super(body.problem?.message ?? fallbackMessage);
    this.status = status;
    this.problem = body.problem ?? { message: this.message, keys: [] };
    this.state = body.state;
  }

  /** A server that restarted on the same port rejects the old token with 403. */
  get isDisconnected() {
    return this.status === 0 || this.status === 403;
  }

  get isStale() {
    return this.status === 409;
  }
}

async function sendRequest(path, query, options, bodyType = "json") {
  const url = query ? `api/${path}?${new URLSearchParams(query)}` : `api/${path}`;
  let response;
  try {
    response = await fetch(url, options);
    if (response.ok) return response.status === 204 ? null : await response[bodyType]();
  } catch {
    throw new ApiError(0);
  }
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

export const getJson = (path, query, signal) => sendRequest(path, query, { signal });

export const getBlob = (path, query, signal) => sendRequest(path, query, { signal }, "blob");

export const postJson = (path, body = {}) =>
  sendRequest(path, null, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });

export const uploadFile = (file, query) =>
  sendRequest("upload", { ...query, name: file.name }, { method: "POST", body: file });
