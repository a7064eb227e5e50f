// All of bitfall, started as it is imported.

import { init } from "./init.js";

export * from "./client.js";
export * from "./init.js";
export { init };

await init();
