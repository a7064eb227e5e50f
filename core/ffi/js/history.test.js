import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection, encodeSteer, Player, Recorder, Snapshot, World } from "./bitfall.js";

const at = (x, y) => ({ x, y });

function small() {
  const limits = { particles: 400, bodies: 4, segments: 1, spriteBytes: 64 };
  return new World({ width: 64, height: 64, terrain: "blank", limits });
}

function run(world, ticks) {
  for (let tick = 0; tick < ticks; tick += 1) world.step();
}

function played(bytes) {
  const player = new Player(bytes);
  while (player.advance());
  return [player.world.tick, player.world.digest()];
}

test("a recording holds every kind of change", () => {
  const world = small();
  const recorder = new Recorder(world, { digestEvery: 1 });
  const bytes = Uint8Array.from({ length: 40 }, (_, index) => 255 - index);
  world.setForce(world.addForce({ kind: "air" }), { kind: "gravity" });
  world.removeForce(world.addForce({ kind: "air" }));
  world.setMaterial(world.addMaterial(), { bounce: 0 });
  const box = world.spawnBody({ size: at(4, 4), position: at(10, 60) });
  run(world, 90);
  assert.ok(world.body(box).resting);
  const sprite = world.spawnSprite({ position: at(20, 54) }, { bytes, width: 16, height: 20 });
  assert.deepEqual(played(recorder.bytes()), [90, world.digest()]);

  const link = new Connection(world);
  link.setBody(box);
  const disc = { center: at(40, 40), radius: 6 };
  for (const change of [
    () => link.receive(encodeSteer({ sequence: 1, vector: at(0, -1) })),
    () => world.setSprite(sprite, { bytes: bytes.reverse(), width: 16, height: 20 }),
    () => world.setEmitter(0, { rate: 1, spray: { origin: at(5, 5) } }),
    () => world.stopEmitter(0),
    () => world.spawn({ position: at(50, 3) }),
    () => world.spray({ size: at(64, 9) }, 30),
    () => world.burst({ center: at(30, 9), count: 9, speed: 2 }),
    () => world.clearParticles({ size: at(32, 64) }),
    () => world.fill(disc),
    () => world.carve({ ...disc, radius: 2 }),
    () => world.explode({ ...disc, debris: { speed: 1 } }),
    () => world.addSegment({ from: at(0, 30), to: at(20, 35) }),
    () => world.clearSegments(),
    () => world.setBody(box, { flags: 3 }),
    () => world.steer(box, at(1, 0)),
    () => world.setVelocity(box, at(0, -3)),
    () => world.impulse(box, at(1, 1)),
    () => world.teleport(box, at(55, 8)),
    () => world.shatter(sprite, { speed: 1 }),
    () => world.despawnBody(box),
    () => assert.throws(() => world.despawnBody(box), { code: "unknownId" }),
  ]) {
    change();
    run(world, 2);
  }
  assert.deepEqual(played(recorder.finish()), [132, world.digest()]);
  assert.throws(() => recorder.bytes(), { code: "staleHandle" });
});

test("a recording goes back and forth with snapshots, and two keep apart", () => {
  const [world, other] = [small(), small()];
  world.addMaterial();
  const early = new Snapshot(world);
  const [recorder, second] = [new Recorder(world), new Recorder(other)];
  const moments = [10, 75, 20].map((ticks) => {
    world.burst({ center: at(30, 30), count: 9, speed: 2 });
    run(world, ticks);
    other.step();
    return new Snapshot(world);
  });
  for (const index of [0, 2, 1]) {
    moments[index].restore();
    world.spawn({ position: at(index + 1, 3) });
    run(world, 7);
    assert.deepEqual(played(recorder.bytes()), [world.tick, world.digest()]);
  }
  assert.deepEqual(played(second.finish()), [3, other.digest()]);
  assert.throws(() => early.restore(), /before the recording/);
  assert.throws(() => world.restore(early.save()), /cannot hold a restore/);
  assert.throws(() => new Recorder(world), /already/);
  recorder.finish();
  early.restore();
  assert.equal(world.tick, 0);
});

test("a function is a force, as exact as a built-in one", () => {
  const [own, builtIn] = [small(), small()];
  const seen = [];
  own.addForce(({ position, velocity, mass, material, tick }) => {
    if (material === 1) seen.push([tick, position.y, velocity.x, mass]);
    return { y: 0.125 };
  });
  builtIn.addForce({ kind: "gravity", acceleration: at(0, 0.125), terminal: 100 });
  for (const world of [own, builtIn]) {
    world.spawnBody({ radius: 2, position: at(9, 9), material: world.addMaterial() });
    const material = world.addMaterial({ mass: 3 });
    world.spawn({ position: at(30, 2), velocity: at(0.5, 0), material });
    run(world, 10);
  }
  assert.deepEqual(seen.at(-1), [9, 2 + (0.125 * 9 * 10) / 2, 0.5, 3]);
  assert.deepEqual([own.particles(), own.bodies()], [builtIn.particles(), builtIn.bodies()]);

  const copy = World.restore(own.save());
  assert.throws(() => copy.step(), { code: "missingForce" });
  copy.userForces = own.userForces;
  for (const world of [own, copy]) world.step();
  assert.equal(copy.digest(), own.digest());
});

test("a force that fails is reported after a whole step", () => {
  const world = small();
  world.spawn({ position: at(3, 3), velocity: at(1, 0), material: world.addMaterial() });
  for (const [force, message] of [
    [() => ({ x: Number.NaN }), /finite/],
    [() => world.clearParticles({ size: at(64, 64) }), /middle of a step/],
    [() => world.free(), /middle of a step/],
  ]) {
    const [index, tick] = [world.addForce(force), world.tick];
    assert.throws(() => world.step(), message);
    assert.deepEqual([world.tick, ...world.positions()], [tick + 1, tick + 4, 3]);
    world.removeForce(index);
  }
});
