// A player with no page: the same client, over the same socket.

import { Client } from "bitfall";
import { WebSocket } from "ws";
import { FIRE, HULL, level, move, ROOM, SIDE } from "./public/shared.js";

/** Circles the middle, and now and then fires at a ship nearby. @param {string} url @param {string} name */
export function startBot(url, name, fires = true) {
  const socket = new WebSocket(`${url}?name=${encodeURIComponent(name)}`);
  const client = new Client(level(), ROOM, { rules: move });
  const [phase, orbit] = [7 * Math.random(), 60 + 160 * Math.random()];

  /** @param {number} nowMs */
  function think(nowMs) {
    const { bodies, own = -1 } = client.view(nowMs) ?? {};
    if (!bodies || own < 0) return {};
    const from = (/** @type {number} */ x, /** @type {number} */ y) => ({
      x: x - bodies.x[own],
      y: y - bodies.y[own],
    });
    const turn = phase + nowMs / (orbit * 12);
    const vector = from(SIDE / 2 + orbit * Math.cos(turn), SIDE / 2 + orbit * Math.sin(turn));
    for (
      let row = 0;
      fires && Math.sin(phase + nowMs / 500) > 0.9 && row < bodies.count;
      row += 1
    ) {
      const aim = from(bodies.x[row], bodies.y[row]);
      const isShip = row !== own && client.look(bodies.id[row])?.material === HULL;
      if (isShip && Math.hypot(aim.x, aim.y) < 160) return { vector, aim, buttons: FIRE };
    }
    return { vector };
  }

  const timer = setInterval(() => {
    if (socket.readyState !== WebSocket.OPEN) return;
    const message = client.update(performance.now(), think(performance.now()));
    if (message) socket.send(message);
  }, 33);
  socket.on("message", (bytes, isBinary) => {
    if (isBinary) client.receive(/** @type {Buffer} */ (bytes), performance.now());
  });
  socket.on("error", ({ message }) => console.error(`${name}: ${message}`));
  socket.on("close", () => clearInterval(timer));
  return { socket, client };
}
