// The client, started as it is imported.

import { init } from "./client-init.js";

export * from "./client-init.js";

await init();
