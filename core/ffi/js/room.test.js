import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Player, World } from "./bitfall.js";

const noRoom = (message) => ({ name: "BitfallError", code: "noRoom", message });

test("a ceiling refuses a state or a recording, and names the largest key", () => {
  const saved = new World({ width: 64, height: 64, limits: { particles: 100_000 } }).save();
  const cause = /needs \d{7} bytes.*maxBytes = 1000000.*limits.particles = 100000$/;
  assert.throws(() => World.restore(saved, { maxBytes: 1e6 }), noRoom(cause));
  assert.deepEqual(World.restore(saved, { maxBytes: 1e7 }).save(), saved);
  assert.throws(() => World.restore(saved, { maxBytes: Number.NaN }), RangeError);
  assert.throws(() => World.restore(saved, { maxbytes: 1 }), TypeError);

  const recording = readFileSync(new URL("../../../tests/golden/caves.bfr", import.meta.url));
  assert.throws(() => new Player(recording, { maxBytes: 100 }), noRoom(/maxBytes = 100;/));
  assert.ok(new Player(recording, { maxBytes: 1e8 }).advance());
});

test("memory that the engine refuses is an error, and other worlds go on", () => {
  const world = new World({ width: 64, height: 64 });
  const { prototype } = WebAssembly.Memory;
  const { grow } = prototype;
  prototype.grow = function () {
    return grow.call(this, 1 << 16);
  };
  try {
    const vast = { width: 64, height: 64, limits: { segments: 1 << 20 } };
    assert.throws(() => new World(vast), noRoom(/engine refused.*limits.segments = 1048576$/));
  } finally {
    prototype.grow = grow;
  }
  world.step();
  assert.equal(world.info().tick, 1);
});
