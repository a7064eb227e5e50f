// Runs in an empty project that has installed the package.

import { BitfallError, World } from "bitfall";
import * as client from "bitfall/client";

/** @type {import("bitfall").Input<import("bitfall/client").Vec2>} */
const size = { x: 0 };
try {
  new World({ width: size.x ?? 1, height: 8 });
  throw new Error("a world of no width was made");
} catch (error) {
  if (!(error instanceof BitfallError && error instanceof client.BitfallError)) throw error;
  console.log(error.code, error.message);
}

/** What is sent must type-check for a socket. @param {WebSocket} socket @param {import("bitfall").Session} session */
export function send(socket, session) {
  socket.send(client.encodeSteer({ sequence: 1 }));
  socket.send(session.send(0));
}
