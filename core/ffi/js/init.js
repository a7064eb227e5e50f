// All of bitfall, to be started by `init`: the client's arithmetic, and the world.

import { init as initClient } from "./client-init.js";
import { core, sources as later } from "./kernel.js";
import { checkFields } from "./library.js";

/** @import {Source} from "./client-init.js" */

export * from "./client-init.js";
export * from "./history.js";
export * from "./online.js";
export * from "./scene.js";
export * from "./server.js";
export * from "./session.js";
export * from "./world.js";

/** The version of the simulation rules. Peers that roll back must have the same. @type {number} */
export let RULES;

/**
 * Loads the wasm, by default from beside this script. Await it before any other use. Once it has
 * succeeded, it does nothing.
 * @param {{client?: Source, kernel?: Source, scene?: Source}} [sources] Of `client.wasm`,
 * `kernel.wasm`, and `scene.wasm`, which only a `Scene` fetches.
 */
export async function init(sources = {}) {
  if (sources?.constructor !== Object) throw new TypeError("init takes { client, kernel }");
  checkFields(sources, { client: 0, kernel: 0, scene: 0 }, "sources");
  const { client, kernel = new URL("./kernel.wasm", import.meta.url) } = sources;
  later.scene = sources.scene ?? later.scene;
  await Promise.all([initClient(client), core.launch(kernel)]);
  RULES = core.call("version").rules;
}
