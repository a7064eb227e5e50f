// The loop: steer, link, step, link, play back, draw.

import { encodeSteer, Outbox, Playback, sparksFromEvent, TileMap } from "../../js/client.js";
import { Input } from "./input.js";
import { Link } from "./link.js";
import { Picture } from "./picture.js";
import { ROOM, Server, SIDE } from "./server.js";

const TICK_MS = 1000 / 60;
const TICKS_A_FRAME = 3;
/** A tab that was hidden resumes, and does not catch up. */
const LONGEST_GAP_MS = 100;

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
/** @type {(id: string, text: string) => void} */
const show = (id, text) => element(id).replaceChildren(text);

const [server, up, down] = [new Server(), new Link(), new Link()];
const [playback, outbox, ground] = [new Playback(ROOM), new Outbox(), new TileMap(SIDE, SIDE)];
const picture = new Picture(element("arena"), element("names"), SIDE);
const truth = () => server.world.body(server.player).position;
// A steer has no room for a place, so blasts go straight to the server.
const input = new Input(element("arena"), SIDE, (place) =>
  server.blast(place ?? { x: truth().x, y: truth().y + 10 }),
);

let [ticks, clockMs, lastMs, sentBytes] = [0, 0, 0, 0];

function tick() {
  ticks += 1;
  const nowMs = ticks * TICK_MS;
  const line = { loss: element("loss").value / 100, latencyMs: Number(element("latency").value) };
  up.send(encodeSteer(outbox.next(input.vector(), playback.ack)), nowMs, line);
  up.deliver(nowMs, (bytes) => server.connection.receive(bytes));
  server.step();
  if (ticks % TICKS_A_FRAME === 0) {
    server.rename(element("name").value);
    const { bytes } = server.connection.send(nowMs, { labels: server.labels });
    sentBytes += bytes.length;
    down.send(bytes, nowMs, line);
  }
  down.deliver(nowMs, (bytes) => {
    const { tiles } = playback.receive(bytes, nowMs);
    ground.apply(tiles);
    if (tiles.length > 0) picture.setGround(ground.mask());
  });
  picture.stepSparks();
  if (ticks % 60 === 0) {
    show("rate", `${sentBytes} bytes/s`);
    sentBytes = 0;
  }
}

/** @param {number} nowMs */
function animate(nowMs) {
  clockMs += Math.min(nowMs - lastMs, LONGEST_GAP_MS);
  lastMs = nowMs;
  while ((ticks + 1) * TICK_MS <= clockMs) tick();

  show("loss-shown", `${element("loss").value}%`);
  show("latency-shown", `${element("latency").value} ms`);
  const view = playback.view(clockMs);
  show("state", view?.stalled === false ? "playing" : "waiting");
  if (view) {
    for (const sparks of view.events.map(sparksFromEvent)) if (sparks) picture.addSparks(sparks);
    const { x, y } = view.bodies[0].position;
    show("position", `${x.toFixed(0)}, ${y.toFixed(0)}`);
    show("behind", `${Math.round((clockMs - view.timeMs) / 10) * 10} ms`);
  }
  picture.draw(view?.bodies ?? [], element("truth").checked ? truth() : undefined, input.drag);
  requestAnimationFrame(animate);
}

requestAnimationFrame(animate);
