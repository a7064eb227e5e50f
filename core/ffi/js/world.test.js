import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection, Playback, sparksOf, TileMap, World } from "./bitfall.js";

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
  const world = small();
  const { address } = world;
  world.free();
  assert.equal(small().address, address);
  assert.throws(() => world.step(), { code: "staleHandle" });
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

  const mask = { width: 3, height: 2, bytes: Uint8Array.of(0b10100000, 0b11100000) };
  const sprite = world.spawnSprite({ position: at(20, 40) }, mask);
  assert.deepEqual(world.sprite(sprite), mask);
  world.shatter(sprite, {});
  assert.equal(world.particles().length, 5);
  assert.throws(() => world.body(sprite), { code: "unknownId", message: /bodies/ });
  assert.throws(() => world.addForce({ kind: "magnet" }), /one of air, gravity/);
  assert.throws(() => new World({ width: 0, height: 8 }), { code: "badSize" });
});

test("a connection brings terrain, names and sparks to a client", () => {
  const world = small();
  const [server, client, ground] = [new Connection(world), new Playback(), new TileMap(64, 64)];
  const id = world.spawnBody({ size: at(4, 4), position: at(10, 10) });
  world.fill({ origin: at(0, 40), size: at(64, 24) });
  server.announceBurst({ center: at(5, 6), count: 20, speed: 2 });
  ground.apply(client.receive(server.send(0, new Map([[id, "crate"]])).bytes, 0).frame.tiles);
  assert.deepEqual(ground.mask(), world.terrain());
  const view = client.view(0);
  assert.equal(view.bodies[0].name, "crate");
  assert.equal(sparksOf(view.events[0]).count, 20);
  assert.equal(sparksOf({ kind: 1 }), undefined);
});
