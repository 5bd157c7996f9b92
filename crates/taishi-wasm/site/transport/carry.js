// The way to the engine on the static site: a worker, in place of the server.

import { Taishi } from "../engine/taishi.js";

const taishi = new Taishi();
// Without HTTPS a browser has no service workers, and the page then needs its host.
navigator.serviceWorker?.register("offline.js");

/** @type {typeof import("../../../taishi/web/transport/carry.js").carry} */
export async function carry(route, body, receive, signal) {
  await taishi.request(/** @type {any} */ (route), body, { signal, onMessage: receive });
  return "done";
}
