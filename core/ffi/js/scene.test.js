import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Player, Recorder, Scene, Snapshot } from "./bitfall.js";

const read = (path) => readFileSync(new URL(`../../../std-shim/${path}`, import.meta.url));
const run = (scene, until) => {
  while (scene.world.tick < until) scene.step();
  return scene.world.digest();
};

test("a built-in scene gives the digest that the command prints", async () => {
  const golden = read("tests/command/golden.txt").toString();
  for (const name of ["crates", "feathers"]) {
    const [, digest] = golden.match(
      new RegExp(`^\\$ bitfall run ${name}\\n[^$]*digest (\\w+)`, "m"),
    );
    const scene = await Scene.builtIn(name);
    assert.equal(run(scene, scene.ticks), digest);
  }
  assert.ok((await Scene.builtIns()).some(({ name, about }) => name === "debris" && about));
});

test("a scene's events are recorded, and happen again after a snapshot", async () => {
  const files = { "crates.png": read("scenes/crates.png") };
  const scene = await Scene.load(read("scenes/crates.toml"), { files, spare: { bodies: 1 } });
  const [keg, recorder] = [scene.body("keg"), new Recorder(scene.world)];
  run(scene, 20);
  const snapshot = new Snapshot(scene.world);
  const digest = run(scene, scene.ticks);
  assert.throws(() => scene.world.body(keg), { code: "unknownId" });
  const end = new Snapshot(scene.world);
  snapshot.restore();
  scene.step();
  end.restore();
  const next = run(scene, scene.ticks + 1);
  snapshot.restore();
  assert.equal(scene.world.body(keg).shape, "sprite");
  assert.equal(run(scene, scene.ticks), digest);
  assert.equal(run(scene, scene.ticks + 1), next);
  const player = new Player(recorder.finish());
  while (player.advance());
  assert.equal(player.world.digest(), next);
});

test("a PNG is a level", async () => {
  const level = await Scene.load(read("scenes/debris.png"), { spare: { spriteBytes: 8 } });
  assert.deepEqual(level.world.terrain(), (await Scene.builtIn("debris")).world.terrain());
  run(level, 10);
  assert.ok(level.world.info().particles > 0);
});

test("a scene can be given kinds and rotation that it has no use for", async () => {
  const options = { paintable: true, spare: { bodies: 1, materials: 1, rotation: true } };
  for (const scene of [
    await Scene.load("size = [9, 9]", options),
    await Scene.builtIn("debris", options),
  ]) {
    const [{ world }, center] = [scene, { x: 4, y: 4 }];
    world.fillWith({ center, radius: 2 }, "water");
    const id = world.spawnBody({
      radius: 1,
      position: center,
      rotates: true,
      material: world.addMaterial(),
    });
    assert.deepEqual([world.kindAt(center), world.body(id).rotates], ["water", true]);
  }
});

test("a bad file or option is refused with its cause", async () => {
  for (const [file, options, cause] of [
    ["size = [64, 64]\ntickz = 3", { name: "a.toml" }, /a\.toml:2.*tickz/],
    [read("scenes/debris.png").subarray(0, 99), { name: "cut.png" }, /cut\.png: /],
    [Uint8Array.of(200, 1, 2), {}, /not UTF-8/],
    [read("scenes/crates.toml"), {}, /crates\.png/],
    ["size = [64, 64]", { spare: { bodys: 1 } }, /spare has no field "bodys"/],
    ["size = [64, 64]", { seed: -1 }, /seed is out of range/],
    ["size = [4000, 4000]", { paintable: true, maxBytes: 1e6 }, /over maxBytes/],
  ]) {
    await assert.rejects(Scene.load(file, options), cause);
  }
  await assert.rejects(Scene.builtIn("rain"), /no scene is named "rain"/);
});
