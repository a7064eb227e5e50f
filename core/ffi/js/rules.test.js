import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "./bitfall.js";

const at = (x, y) => ({ x, y });

test("a walker crosses a seam into a sensor, in a world that was restored", () => {
  const limits = { bodies: 2, walkers: 1, overlaps: 1 };
  const first = new World({
    width: 64,
    height: 32,
    limits,
    eachEdge: { left: "wrap", right: "wrap" },
  });
  first.addMaterial();
  first.addForce({ kind: "gravity" });
  first.reportContacts(false);
  const hero = first.spawnBody({ size: at(8, 8), position: at(50, 28), steer: at(1, 0) });
  const goal = first.spawnBody({
    size: at(8, 8),
    position: at(27, 28),
    sensor: true,
    kinematic: true,
  });
  first.setWalk(hero, { speed: 2 });
  const [world, events] = [World.restore(first.save()), []];
  for (let tick = 0; tick < 30; tick += 1) {
    world.step();
    events.push(...world.events().map((event) => [event.kind, event.body, event.surface.id]));
  }
  assert.deepEqual(events, [
    ["entered", hero, goal],
    ["exited", hero, goal],
  ]);
  assert.equal(world.walker(hero).ground.kind, "edge");
  assert.throws(
    () => new World({ width: 8, height: 8, eachEdge: { top: "wrap" } }),
    /opposite side/,
  );
});

test("capsules, stamps and circles are there for casts to meet", () => {
  const world = new World({ width: 16, height: 4, terrain: "blank", limits: { segments: 1 } });
  world.fill({ center: at(2, 1.5), to: at(10, 1.5), radius: 0.75 });
  world.stamp({ width: 3, height: 1, bytes: Uint8Array.of(0b10100000) }, at(4, 1), "free");
  assert.deepEqual([...world.terrain().bytes.slice(2, 4)], [0b01110101, 0b11100000]);
  assert.deepEqual(world.castShape({ size: at(2, 2) }, at(8, -9), at(8, 7)).position, at(8, 0));
  world.addCircle(at(8, 2), 20);
  const hit = world.castShape({ radius: 1 }, at(14, 2), at(99, 2));
  assert.deepEqual([hit.surface.kind, Math.round(hit.position.x)], ["segment", 27]);
});
