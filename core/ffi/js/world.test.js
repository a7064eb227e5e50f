import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Connection,
  encodeSteer,
  FRAME_VERSION,
  Playback,
  Snapshot,
  sparksFromEvent,
  TileMap,
  World,
} from "./bitfall.js";

import { core } from "./kernel.js";

const at = (x, y) => ({ x, y });

function small() {
  const limits = { particles: 400, bodies: 2, segments: 1, spriteBytes: 8 };
  const world = new World({ width: 64, height: 64, terrain: "blank", limits });
  world.addMaterial();
  return world;
}

test("what was read stays valid when memory grows", () => {
  const world = small();
  world.spawn({ position: at(1.5, 2), velocity: at(1, -0.25) });
  world.fill({ origin: at(0, 63), size: at(64, 1) });
  const [positions, terrain, saved] = [world.positions(), world.terrain(), world.save()];
  new World({ width: 8, height: 8, limits: { particles: 2_000_000 } }).free();
  assert.deepEqual([...positions], [1.5, 2]);
  assert.equal(terrain.bytes.at(-1), 255);
  assert.equal(World.restore(saved).digest(), world.digest());
  world.step();
  assert.deepEqual([...world.positions()], [2.5, 1.75]);
});

test("freed memory is used again, and a freed world says so", () => {
  const large = () => new World({ width: 8, height: 8, limits: { particles: 10_000 } });
  const world = large();
  const before = core.view.buffer.byteLength;
  world.free();
  for (let made = 0; made < 100; made += 1) large().free();
  assert.equal(core.view.buffer.byteLength, before);
  assert.throws(() => world.step(), { code: "staleHandle", message: /world was freed/ });
  assert.throws(() => new Connection(new Playback()), { code: "staleHandle" });
});

test("an undefined field has its default, and null clears an optional one", () => {
  const [plain, spelt] = [small(), small()];
  plain.addMaterial();
  spelt.addMaterial({ bounce: undefined });
  assert.equal(spelt.digest(), plain.digest());
  const id = plain.spawnBody({ size: at(2, 2), position: at(9, 9), mass: 3 });
  plain.setBody(id, { position: undefined, mass: null, radius: 4 });
  const { position, mass, shape } = plain.body(id);
  assert.deepEqual([position, mass, shape], [at(9, 9), undefined, "disc"]);
});

test("a snapshot takes its world back, and the same commands lead to the same bits", () => {
  const world = small();
  world.addForce({ kind: "gravity" });
  world.fill({ origin: at(0, 40), size: at(64, 24) });
  const id = world.spawnBody({ radius: 2, position: at(10, 10) });
  const [snapshot, saved, digest] = [new Snapshot(world), world.save(), world.digest()];
  const play = () => {
    world.explode({ center: at(10, 40), radius: 8, debris: { speed: 2 } });
    for (let tick = 0; tick < 30; tick += 1) world.step();
    return world.digest();
  };
  const first = play();
  assert.equal(world.isSolid(at(10, 42)), false);
  assert.deepEqual([snapshot.digest(), snapshot.save()], [digest, saved]);
  snapshot.restore();
  assert.deepEqual([world.isSolid(at(10, 42)), world.body(id).position], [true, at(10, 10)]);
  assert.equal(play(), first);
  snapshot.take();
  assert.equal(snapshot.digest(), first);
  world.free();
  assert.throws(() => snapshot.restore(), { code: "staleHandle" });
});

test("commands and queries reach the core", () => {
  const world = small();
  const id = world.spawnBody({ radius: 2, position: at(10, 10), mass: 4 });
  world.impulse(id, at(8, 0));
  world.setBody(id, { flags: 3 });
  world.step();
  assert.deepEqual([world.body(id).position, world.bodies()[0].flags], [at(12, 10), 3]);
  assert.deepEqual(world.bodiesIn({ center: at(12, 10), radius: 1 }), [id]);
  world.addSegment({ from: at(40, 0), to: at(40, 64) });
  assert.deepEqual(world.castRay(at(30, 5), at(50, 5))?.surface, { kind: "segment", id: 0 });
  assert.equal(world.castRay(at(30, 5), at(35, 5)), undefined);
  assert.deepEqual(world.segments()[0].to, at(40, 64));

  const mask = { width: 3, height: 2, bytes: Uint8Array.of(0b10100000, 0b11100000) };
  const sprite = world.spawnSprite({ position: at(20, 40) }, mask);
  assert.deepEqual(world.sprite(sprite), mask);
  world.shatter(sprite, {});
  assert.equal(world.particles().length, 5);
  assert.throws(() => world.body(sprite), { code: "unknownId", message: /bodies/ });
  assert.throws(() => world.addForce({ kind: "magnet" }), /one of air, gravity/);
  assert.throws(() => new World({ width: 0, height: 8 }), { code: "badSize" });
  const setup = (more) => () => new World({ width: 8, height: 8, ...more });
  assert.throws(setup({ limits: { materials: 500 } }), /at most 127 materials/);
  assert.throws(setup({ seed: -1 }), /seed must be a whole number/);
  assert.throws(() => world.setBody(id, { sensor: "no" }), /sensor must be true or false/);
});

test("a connection brings terrain, names and sparks to a client", () => {
  const world = small();
  const [server, client, ground] = [new Connection(world), new Playback(), new TileMap(64, 64)];
  const id = world.spawnBody({ size: at(4, 4), position: at(10, 10) });
  world.fill({ origin: at(0, 40), size: at(64, 24) });
  server.announceBurst({ center: at(5, 6), count: 20, speed: 2 });
  ground.apply(
    client.receive(server.send(0, { labels: [{ body: id, name: "crate" }] }).bytes, 0).tiles,
  );
  assert.deepEqual(ground.mask(), world.terrain());
  const places = [at(5, 39.9), at(5, 40), at(63, 63), at(64, 50), at(-1, 50), at(5, 64), at(5, -1)];
  const solid = places.map(({ x, y }) => ground.isSolid(x, y));
  assert.deepEqual(solid, [false, true, true, false, false, false, false]);
  const view = client.view(0);
  assert.equal(view.bodies[0].name, "crate");
  assert.equal(sparksFromEvent(view.events[0]).count, 20);
  assert.equal(sparksFromEvent({ kind: 1 }), undefined);
  assert.equal(server.pendingTiles(), 8);
  server.accept(encodeSteer({ sequence: 1, ack: client.ack }));
  assert.equal(server.pendingTiles(), 0);
});

test("a connection can send velocities, hide a body and assume terrain", () => {
  const world = small();
  world.fill({ origin: at(0, 40), size: at(64, 24) });
  const settings = { velocities: true, frameVersion: FRAME_VERSION };
  const [server, client] = [new Connection(world, {}, settings), new Playback()];
  const [spy, ship] = [10, 30].map((x) => world.spawnBody({ size: at(4, 4), position: at(x, 9) }));
  world.setVelocity(ship, at(2, 0));
  server.setBody(ship);
  server.assumeTerrain(world.terrain());
  const ground = new TileMap(64, 64, world.terrain().bytes);
  world.carve({ center: at(8, 56), radius: 3 });
  server.announceShatter(spy, { speed: 1 });
  const { bytes } = server.send(0, { labels: [{ body: spy, hidden: true }] });
  assert.equal(bytes[0], 0xb4);
  const { tiles } = client.receive(bytes, 0);
  ground.apply(tiles);
  assert.deepEqual([tiles.length, ground.mask()], [1, world.terrain()]);
  const { bodies, events } = client.view(0);
  assert.deepEqual(
    bodies.map(({ id, velocity }) => [id, velocity]),
    [[ship, at(2, 0)]],
  );
  assert.equal(sparksFromEvent(events[0]).count, 16);
  assert.deepEqual(server.accept(encodeSteer({ sequence: 1, vector: at(1, 0) })).vector, at(1, 0));
  assert.deepEqual(world.body(ship).steer, at(0, 0));
});

test("an event with no tick is of now, and one bad label spoils no other", () => {
  const world = small();
  const ids = [9, 30].map((x) => world.spawnBody({ radius: 2, position: at(x, 9) }));
  for (let tick = 0; tick < 500; tick += 1) world.step();
  const [server, client] = [new Connection(world), new Playback()];
  server.announce({ kind: 7 });
  const labels = [
    { body: undefined, hidden: true },
    { body: ids[0], name: "a\0b" },
    { body: ids[1], name: `${"é".repeat(14)}😀` },
  ];
  client.receive(server.send(0, { labels }).bytes, 0);
  const { bodies, events } = client.view(0);
  assert.deepEqual([events[0].tick, ...bodies.map(({ name }) => name)], [500, "a", "é".repeat(14)]);
});

test("forces read back as they can be set, and sand needs kinds", () => {
  const world = new World({ width: 8, height: 8, terrain: "blank" });
  world.addForce({ kind: "gravity", terminal: 9 });
  world.addForce(() => ({ x: 1 }));
  const [[gravity, own, none], digest] = [world.forces(), world.digest()];
  assert.deepEqual([gravity.terminal, own.kind, none], [9, "user", undefined]);
  world.setForce(0, gravity);
  assert.equal(world.digest(), digest);
  assert.throws(() => world.fillWith({ radius: 2 }, "sand"), { code: "noKinds" });
});
