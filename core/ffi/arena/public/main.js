// The page: a socket, a client and a loop.

import { Client } from "bitfall";
import { Input } from "./input.js";
import { Picture } from "./picture.js";
import { level, move, ROOM } from "./shared.js";

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
/** @type {(id: string, value: unknown) => void} */
const show = (id, value) => element(id).replaceChildren(`${value}`);

const input = new Input(element("arena"));

/** @param {{players: number, note: string}} news */
function tell({ players, note }) {
  const [list, line] = [element("notes"), document.createElement("li")];
  // Names come from other players, so they are only ever text.
  line.textContent = note;
  list.replaceChildren(...[...list.children, line].slice(-5));
  show("players", players);
}

/** @param {string} name */
function play(name) {
  const url = new URL(`?name=${encodeURIComponent(name)}`, location.href.replace(/^http/, "ws"));
  const socket = new WebSocket(url);
  const client = new Client(level(), ROOM, { rules: move });
  const picture = new Picture(element("arena"), client);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") tell(JSON.parse(data));
    else client.receive(data, performance.now());
  };
  socket.onopen = animate;
  socket.onclose = ({ reason }) => {
    show("why", `The connection closed${reason ? `: ${reason}` : ""}.`);
    element("door").hidden = false;
  };

  function animate() {
    if (socket.readyState !== WebSocket.OPEN) return;
    const nowMs = performance.now();
    const message = client.update(nowMs, input.controls());
    if (message) socket.send(message);
    const view = client.view(nowMs);
    if (view && view.own >= 0) {
      const { bodies, own } = view;
      picture.draw(view, nowMs);
      show("seen", bodies.count);
      show("score", client.look(bodies.id[own])?.data[1] ?? 0);
      show("position", `${bodies.x[own].toFixed(0)}, ${bodies.y[own].toFixed(0)}`);
      show("corrections", client.corrections);
    }
    requestAnimationFrame(animate);
  }
}

element("door").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  element("door").hidden = true;
  play(element("name").value);
};
element("door").hidden = false;
element("name").focus();
