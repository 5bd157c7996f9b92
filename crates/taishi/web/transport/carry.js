// The way to the engine when `taishi serve` has it. The static site has a file of this name that
// leads to a worker instead.

/**
 * @typedef {object} Errand
 * @property {(message: any) => void} receive Hears each message of the answer.
 * @property {AbortSignal} [signal] Stops the work.
 * @property {number} [patience] A server that has not finished after so many milliseconds counts as away.
 */

/** @param {{error: string}} fields */
const refusal = (fields) => Object.assign(new Error(fields.error), fields);

/**
 * Carries one request. It says why, by the key of a string, if the request is worth repeating.
 * @type {(route: string, body: object | undefined, errand: Errand) => Promise<"done" | "away" | "busy" | "broken">}
 */
export async function carry(route, body, { receive, signal, patience }) {
  const isFile = body instanceof Blob;
  const deadline = patience ? AbortSignal.timeout(patience) : undefined;
  /** @param {unknown} error */
  const ifLost = (error) => (error instanceof TypeError || deadline?.aborted ? null : Promise.reject(error));
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal: AbortSignal.any([signal ?? [], deadline ?? []].flat()),
  }).catch(ifLost);
  if (!response?.body) return "away";
  if (response.status === 429) return "busy";
  if (!response.ok) throw refusal(await response.json());

  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const part = await reader.read().catch(ifLost);
    if (!part) return "away";
    const lines = (part.value ?? "\n").split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const message of lines.filter(Boolean).map((line) => JSON.parse(line))) {
      if (message?.error) throw refusal(message);
      receive(message);
    }
    if (part.done) return "done";
  }
}
