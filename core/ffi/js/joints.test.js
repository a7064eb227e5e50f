import assert from "node:assert/strict";
import { test } from "node:test";

import { World } from "./bitfall.js";

const near = (value, wanted, within) =>
  assert.ok(Math.abs(value - wanted) <= within, `${value} is not near ${wanted}`);

function arena() {
  const limits = { bodies: 50, joints: 50, polygons: 1, events: 200 };
  const world = new World({ width: 200, height: 100, limits });
  world.addForce({ kind: "gravity" });
  world.addMaterial();
  return world;
}

const run = (world, ticks) => Array.from({ length: ticks }, () => world.step());

test("a polygon falls on a side", () => {
  const world = arena();
  const points = [0, 12, 0].map((x, at) => ({ x, y: at === 2 ? -9 : 0 }));
  const polygon = world.addPolygon(points);
  const id = world.spawnBody({ polygon, position: { x: 50, y: 90 }, angle: 0.2 });
  run(world, 200);
  near(world.body(id).position.y, 97, 0.05);
  assert.deepEqual(world.polygon(world.body(id).polygon)[0], { x: -4, y: -6 });
  assert.throws(() => world.addPolygon([...points, { x: 1, y: -1 }]), /concave/);
});

test("a motor turns a hinge to its limit, in radians", () => {
  const world = arena();
  const at = { x: 50, y: 50 };
  const a = world.spawnBody({ size: { x: 20, y: 2 }, position: at, rotates: true });
  const id = world.addJoint({ kind: "hinge", a, at, limits: { min: 0, max: 8 } });
  world.setMotor(id, { spin: 0.1, torque: 100 });
  run(world, 30);
  near(world.joint(id).angle, 3, 0.02);
  run(world, 100);
  near(world.joint(id).angle, 8, 0.02);
  assert.throws(() => world.addJoint({ kind: "weld", a, b: a }), /itself/);
});

test("a bridge is listed whole, and a rope that is too weak breaks", () => {
  const world = arena();
  world.addChain({
    from: { x: 20, y: 20 },
    to: { x: 180, y: 20 },
    links: 40,
    end: "world",
    sag: 9,
  });
  assert.equal(world.joints().length, 41);
  const a = world.spawnBody({ radius: 2, position: { x: 5, y: 50 } });
  const id = world.addJoint({ kind: "distance", a, to: { x: 5, y: 5 }, breakAt: 0.1 });
  world.step();
  assert.equal(world.events().find((event) => event.kind === "broke")?.joint, id);
});
