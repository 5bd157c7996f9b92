// The way to the engine on the static site: a worker, in place of the server.

import { Taishi } from "../engine/taishi.js";
import { words } from "../i18n/text.js";
import { mention, stand } from "../views/notice.js";

const taishi = new Taishi();
// The page takes this away when it has started.
stand("loading", { words: "loading" });

/** @type {typeof import("../../../taishi/web/transport/carry.js").carry} */
export async function carry(route, body, { receive, signal }) {
  try {
    await taishi.request(/** @type {any} */ (route), body, { signal, onMessage: receive });
    return "done";
  } catch (error) {
    if (/** @type {{code?: string}} */ (error).code === "not-loaded") return "broken";
    throw error;
  }
}

/** @param {ServiceWorkerRegistration} registration */
function offerUpdates(registration) {
  const act = () => registration.waiting?.postMessage("take over");
  const look = () => {
    if (registration.waiting && registration.active)
      stand("update", { words: "newVersion", remedy: { label: "reload", act } });
    registration.installing?.addEventListener("statechange", look, { once: true });
  };
  registration.addEventListener("updatefound", look);
  look();
}

// Without HTTPS a browser has no service workers, and the page then needs its host. So it does if storage is blocked.
async function keepOffline() {
  const { serviceWorker } = navigator;
  let controller = serviceWorker.controller;
  // A tab of the old version must not go on with the new one's files.
  serviceWorker.oncontrollerchange = () => {
    if (controller) location.reload();
    else mention(words("readyOffline"));
    controller = serviceWorker.controller;
  };
  offerUpdates(await serviceWorker.register("offline.js"));
}
keepOffline().catch(() => {});
