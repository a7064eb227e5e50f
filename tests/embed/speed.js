// Prints what the boundary costs, as ratios of CPU time in one run: node speed.js SERVE FOLDER
// SERVE is the native program of benches/src/serve.rs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Client, Roster, Session, World } from "../../core/ffi/js/bitfall.js";

const [native, folder] = process.argv.slice(2);
const [WARM_UP, ROUNDS] = [30, 5];

/** The CPU seconds that some work takes. @param {() => void} work */
function timed(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

/** Each side's quickest round. They take turns. @param {(() => number)[]} sides */
function best(...sides) {
  const rounds = Array.from({ length: ROUNDS }, () => sides.map((side) => side()));
  return sides.map((_, side) => Math.min(...rounds.map((round) => round[side])));
}

/** @param {number} bodies */
function level(bodies) {
  const world = new World({ width: 2000, height: 2000, limits: { bodies } });
  world.addMaterial({ bounce: 1, friction: 0 });
  return world;
}

/** Discs all over, which keep moving and turning. @param {number} count */
function crowd(count) {
  const world = level(count);
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  for (let made = 0; made < count; made += 1) {
    const position = { x: 2000 * random(), y: 2000 * random() };
    const velocity = { x: 4 * random() - 2, y: 4 * random() - 2 };
    world.spawnBody({ radius: 4, position, velocity, spin: 0.1 * random() });
  }
  return world;
}

/** @param {Uint8Array} state @param {number} clients @param {number} ticks */
function serve(state, clients, ticks) {
  const world = World.restore(state);
  const roster = new Roster(world);
  const sessions = Array.from({ length: clients }, (_, body) => {
    const session = new Session(roster, { bodies: 256, particles: 0, events: 0 });
    roster.setLabel(body, { name: `player ${body}` });
    session.setBody(body);
    session.setInterest({ body, radius: 200 });
    return session;
  });
  const message = Uint8Array.of(0xb6, ...Array(9).fill(0));
  let [seconds, sent] = [0, 0];
  for (let tick = 1; tick <= WARM_UP + ticks; tick += 1) {
    world.step();
    new DataView(message.buffer).setUint32(1, tick, true);
    new DataView(message.buffer).setUint32(5, Math.max(tick - 2, 0), true);
    const spent = timed(() => {
      for (const session of sessions) {
        session.accept(message);
        session.take();
        sent += session.send(tick * 16).length;
      }
    });
    if (tick > WARM_UP) seconds += spent;
  }
  for (const handle of [...sessions, roster, world]) handle.free();
  return { seconds, sent };
}

function serving() {
  const [state, ticks, sent] = [crowd(2000).save(), 60, new Set()];
  writeFileSync(`${folder}/crowd.bfs`, state);
  const [many, few, inRust] = best(
    () => {
      const run = serve(state, 300, ticks);
      sent.add(run.sent);
      return run.seconds;
    },
    () => serve(state, 30, ticks).seconds,
    () => {
      const line = execFileSync(native, [`${folder}/crowd.bfs`, "300", `${ticks}`]);
      const [seconds, bytes] = `${line}`.split(" ").map(Number);
      sent.add(bytes);
      return seconds;
    },
  );
  assert.equal(sent.size, 1, "the two sides sent other bytes");
  console.log("serve-vs-native", (inRust / many).toFixed(2));
  console.log("serve-300-vs-30-clients", (many / few).toFixed(1));
  console.log("serve-300-clients-ms", ((1000 * many) / ticks).toFixed(2));
}

/** @typedef {NonNullable<ReturnType<Client["view"]>>["bodies"]} Columns */

/**
 * The same columns by hand, from two frames that are already decoded.
 * @param {Columns} older @param {Columns} newer @param {number} share @param {Columns} out
 */
function plainView(older, newer, share, out) {
  for (let row = 0, old = 0; row < newer.count; row += 1) {
    const id = newer.id[row];
    while (old < older.count - 1 && (older.id[old] & 0xffff) < (id & 0xffff)) old += 1;
    const from = older.id[old] === id ? older : newer;
    const at = from === older ? old : row;
    let turn = newer.angle[row] - from.angle[at];
    turn -= 2 * Math.PI * Math.round(turn / (2 * Math.PI));
    out.x[row] = from.x[at] + (newer.x[row] - from.x[at]) * share;
    out.y[row] = from.y[at] + (newer.y[row] - from.y[at]) * share;
    out.angle[row] = from.angle[at] + turn * share;
    out.id[row] = id;
    out.flags[row] = newer.flags[row];
    out.user[row] = newer.user[row];
  }
  out.count = newer.count;
}

function viewing() {
  const [world, room, views] = [crowd(300), { bodies: 300 }, 50_000];
  const session = new Session(new Roster(world), room, { budget: 20_000 });
  const client = new Client(level(300), room);
  /** @type {Columns[]} */
  const frames = [];
  for (let nowMs = 0; nowMs <= 1000; nowMs += 100) {
    for (let tick = 0; tick < 6; tick += 1) world.step();
    client.receive(session.send(nowMs), nowMs);
    frames.unshift(structuredClone(/** @type {Columns} */ (client.view(nowMs)?.bodies)));
  }
  // Half way between two frames.
  const view = client.view(1050);
  assert.deepEqual([view?.bodies.count, view?.stalled, view?.timeMs], [300, false, 850]);
  const [ours, plain] = best(
    () =>
      timed(() => {
        for (let made = 0; made < views; made += 1) client.view(1050);
      }),
    () =>
      timed(() => {
        for (let made = 0; made < views; made += 1)
          plainView(frames[1], frames[0], made / views, frames[2]);
      }),
  );
  console.log("view-vs-plain-js", (plain / ours).toFixed(2));
  console.log("view-300-bodies-us", ((1e6 * ours) / views).toFixed(1));
}

viewing();
serving();
