// Runs the engine's requests, one at a time.

import start, { request } from "./bindings.js";

/** How often a search looks whether it is still wanted, in milliseconds. */
const PATIENCE = 100;

/**
 * A busy worker hears no messages, and memory is shared only under special headers. So a request comes
 * with the address of a blob, which the page revokes to stop it.
 * @param {string} ticket
 */
function isValid(ticket) {
  try {
    const probe = new XMLHttpRequest();
    probe.open("GET", ticket, false);
    probe.send();
    return true;
  } catch {
    return false;
  }
}

self.onmessage = async ({ data: { module, route, bytes, maySearch, ticket } }) => {
  let isStopped = false;
  let nextLook = performance.now() + PATIENCE;
  const isWanted = () => {
    if (!isStopped && performance.now() > nextLook) {
      isStopped = !isValid(ticket);
      nextLook = performance.now() + PATIENCE;
    }
    return !isStopped;
  };
  /** @param {string} message */
  const show = (message) => postMessage({ message });
  try {
    await start({ module_or_path: module });
    postMessage({ isDone: request(route, new Uint8Array(bytes), maySearch, show, isWanted) });
  } catch (error) {
    // After a trap, the module's memory cannot be trusted.
    postMessage({ error, isBroken: error instanceof WebAssembly.RuntimeError });
  }
};
