// All of bitfall: the client's arithmetic, and the world.

export * from "./client.js";
export * from "./history.js";
export * from "./server.js";
export * from "./world.js";
