import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, Playback, Roster, Session, World } from "./bitfall.js";

const ROOM = { bodies: 32, particles: 8 };

function level() {
  const solids = { bodies: 32, walkers: 1, segments: 2, spriteBytes: 64, joints: 2, polygons: 1 };
  const limits = { ...solids, particles: 8 };
  const world = new World({ width: 600, height: 100, terrain: "kinds", limits });
  world.addMaterial();
  world.addForce({ kind: "gravity" });
  return world;
}

function rules(world, body, { vector, pressed }) {
  world.steer(body, vector);
  if (pressed & 1) world.jump(body, 3);
}

/** A walker on a floor, and its client, five ticks away. */
function game() {
  const world = level();
  world.fill({ origin: { x: 0, y: 90 }, size: { x: 600, y: 10 } });
  const hero = world.spawnBody({ size: { x: 6, y: 10 }, position: { x: 50, y: 85 } });
  world.setWalk(hero, { speed: 1.5 });
  const roster = new Roster(world);
  const [session, client] = [new Session(roster, ROOM), new Client(level(), ROOM, { rules })];
  session.setBody(hero);
  const [up, down, plain] = [Array(5), Array(5), new Playback(ROOM)];
  const now = () => (world.tick * 1000) / 60;
  const run = (ticks, controls) => {
    for (let tick = 0; tick < ticks; tick += 1) {
      const [message, frame] = [up.shift(), down.shift()];
      if (frame) for (const end of [client, plain]) end.receive(frame, now());
      up.push(client.update(now(), controls));
      if (message) session.accept(message);
      rules(world, hero, session.take());
      world.step();
      down.push(world.tick % 3 === 0 && session.send(now()));
    }
  };
  return { world, hero, roster, session, client, plain, now, run };
}

test("a walker moves and jumps at once, and is never corrected", () => {
  const { world, hero, client, now, run } = game();
  assert.equal(client.view(0), undefined);
  run(40);
  run(6, { vector: { x: 1 }, buttons: 1, aim: { x: 7, y: 8 } });
  const { own, bodies } = client.view(now());
  assert.deepEqual([bodies.id[own], world.body(hero).position], [hero, { x: 50, y: 85 }]);
  assert.ok(bodies.x[own] > 51 && bodies.y[own] < 80);
  run(100, { vector: { x: -0.2 } });
  run(40);
  assert.equal(client.corrections, 0);
  // Five ticks each way, and two or three in the queue.
  assert.ok([12, 13].includes(client.roundTrip));
  assert.equal(client.view(now()).bodies.x[0], world.body(hero).position.x);
  assert.deepEqual(client.world.terrain(), world.terrain());
});

test("a view's columns are what Playback gives as objects", () => {
  const { world, session, client, plain, now, run } = game();
  const disc = (x) => ({ radius: 2, position: { x, y: 20 }, velocity: { x: 1, y: -1 }, spin: 0.3 });
  const ids = [100, 200, 300].map((x) => world.spawnBody({ ...disc(x), user: [1, 2, 3, 4] }));
  world.spray({ origin: { x: 400, y: 10 }, tag: 9 }, 3);
  let events = 0;
  for (let tick = 0; tick < 90; tick += 1) {
    if (tick === 40) world.teleport(ids[0], { x: 500, y: 20 });
    if (tick === 50) world.despawnBody(ids[1]);
    if (tick === 51) world.spawnBody(disc(250));
    if (tick === 60) session.announce({ kind: 3 });
    run(1);
    const [view, objects] = [client.view(now()), plain.view(now())];
    if (!view) continue;
    assert.equal(view.bodies.count, objects.bodies.length);
    for (const [row, { id, generation, position, angle, user }] of objects.bodies.entries()) {
      if (row === view.own) continue;
      const { x, y, angle: angles, ...words } = view.bodies;
      assert.deepEqual([words.id[row], words.user[row] >>> 24], [generation * 65536 + id, user[3]]);
      assert.ok(Math.hypot(x[row] - position.x, y[row] - position.y) < 1e-4);
      assert.ok(Math.abs(Math.sin((angles[row] - angle) / 2)) < 1e-4);
    }
    const places = objects.particles.map(({ position }) => position.y);
    assert.deepEqual([...view.particles.y.subarray(0, view.particles.count)], places);
    assert.deepEqual([view.events, view.timeMs], [objects.events, objects.timeMs]);
    events += view.events.length;
  }
  assert.equal(events, 1);
});

test("labels, shapes, damage and segments reach the client, as far as it looks", () => {
  const { world, hero, roster, session, client, now, run } = game();
  const mask = { width: 16, height: 4, bytes: new Uint8Array(8).fill(255) };
  const wall = world.spawnSprite({ position: { x: 90, y: 40 }, kinematic: true }, mask);
  const far = world.spawnBody({ radius: 3, position: { x: 500, y: 87 } });
  world.addSegment({ from: { x: 1, y: 2 }, to: { x: 3, y: 4 }, oneWay: true });
  roster.setLabel(hero, { name: "é".repeat(40) });
  roster.setLabel(hero, { data: Uint8Array.of(7, 8) });
  session.setInterest({ body: hero, radius: 100 });
  run(30);
  assert.deepEqual([...client.view(now()).bodies.id.subarray(0, 3)], [hero, wall, 0]);
  assert.equal(client.name(hero), "é".repeat(15));
  const { outline, size, data } = client.look(hero);
  assert.deepEqual([outline, size, data], ["box", { x: 6, y: 10 }, [7, 8, 0, 0, 0, 0, 0, 0]]);
  assert.deepEqual([client.look(far), client.segments()], [undefined, world.segments()]);

  const whole = client.look(wall);
  run(9);
  assert.equal(client.look(wall), whole);
  world.explode({ center: { x: 90, y: 40 }, radius: 2 });
  run(9);
  assert.notDeepEqual(client.look(wall).mask, whole.mask);
  assert.deepEqual(client.look(wall).mask, world.sprite(wall));
});

test("so do joints, polygons, sand and water", () => {
  const { world, client, run } = game();
  const polygon = world.addPolygon([0, 12, 0].map((x, at) => ({ x, y: at === 2 ? 9 : 0 })));
  const a = world.spawnBody({ polygon, position: { x: 200, y: 30 } });
  const [from, to] = [
    { x: 201, y: 30 },
    { x: 220, y: 5 },
  ];
  const rope = world.addJoint({ kind: "distance", a, from, to, length: { min: 0, max: 40 } });
  world.fillWith({ center: { x: 300, y: 70 }, radius: 6 }, "sand");
  world.fillWith({ origin: { x: 400, y: 90 }, size: { x: 20, y: 5 } }, "water");
  run(200);
  assert.deepEqual(client.joints(), [{ kind: "rope", a, from: { x: 1, y: 0 }, to }]);
  assert.deepEqual(
    [client.look(a).corners, client.look(a).rotates],
    [world.polygon(polygon), true],
  );
  assert.deepEqual([client.world.countKind("water"), client.world.kinds()], [100, world.kinds()]);
  world.removeJoint(rope);
  run(9);
  assert.deepEqual(client.joints(), []);
});

test("bad input is refused by name", () => {
  const { world, roster, session, client } = game();
  assert.throws(() => session.accept(Uint8Array.of(0xb6, 1)), { code: "truncated" });
  assert.throws(() => session.accept("text"), /bytes must be a Uint8Array/);
  assert.throws(() => session.setInterest({ radius: -1 }), /radius is out of range/);
  assert.throws(() => roster.setLabel(9, { name: "nobody" }), { code: "unknownId" });
  assert.throws(() => roster.setLabel(0, { data: Array(9).fill(0) }), /data is longer than 8/);
  assert.throws(() => new Session(world), /takes a Roster/);
  assert.throws(() => client.receive(Uint8Array.of(1, 2), 0), { code: "unknownFormat" });
  client.free();
  assert.throws(() => client.view(0), { code: "staleHandle" });
});

test("a world's columns are what it gives as objects", () => {
  const world = level();
  assert.equal(world.bodyColumns().count, 0);
  for (let x = 10; x < 300; x += 10)
    world.spawnBody({ radius: 2, position: { x, y: 9 }, flags: x % 7, rotates: x > 99 });
  world.despawnBody(3);
  world.spray({ size: { x: 50, y: 50 }, spread: 1, tag: 5 }, 7);
  world.step();
  const rows = ({ count }, row) => Array.from({ length: count }, (_, at) => row(at));
  const [b, p] = [world.bodyColumns(), world.particleColumns()];
  assert.deepEqual(
    rows(b, (at) => [b.id[at], b.x[at], b.vy[at], b.width[at], b.flags[at], b.rotates[at]]),
    world
      .bodies()
      .map((it) => [it.id, it.position.x, it.velocity.y, 2 * it.radius, it.flags, +it.rotates]),
  );
  assert.deepEqual(
    rows(p, (at) => [p.x[at], p.y[at], p.vx[at], p.alpha[at], p.tag[at]]),
    world.particles().map((it) => [it.position.x, it.position.y, it.velocity.x, it.alpha, it.tag]),
  );
});
