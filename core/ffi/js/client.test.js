import assert from "node:assert/strict";
import { test } from "node:test";
import * as bitfall from "./bitfall.js";

const { decodeFrame, encodeFrame, interpolate, interpolateAt } = bitfall;
const at = (x, y = 0) => ({ x, y });
const frameOf = (number, timeMs, body) => ({ number, timeMs, bodies: [{ id: 1, ...body }] });
const wired = (...given) => decodeFrame(encodeFrame(frameOf(...given)));
const near = (a, b, slack) => assert.ok(Math.abs(a - b) <= slack, `${a} is not near ${b}`);

test("a decode returns what was encoded", () => {
  const frame = {
    number: 7,
    timeMs: 4_000_000_000,
    tick: 60,
    steer: 3,
    precision: { position: 4, angle: 8, velocity: 8 },
    omittedFirst: 0,
    omittedSpan: 0,
    firstEvent: 5,
    bodies: [
      {
        id: 9,
        generation: 2,
        position: at(10.5, -20.25),
        velocity: at(-1.5, 0.125),
        angle: Math.fround(Math.PI / 2),
        flags: 129,
        teleports: 4,
        user: [1, 2, 3, 255],
        name: "Zoë <b>",
      },
    ],
    particles: [{ position: at(3, 4), alpha: 1, tag: 8 }],
    events: [{ tick: 59, position: at(1, 2), kind: 6, data: [9, 8, 7, 6, 5, 4, 3, 2] }],
    exact: [{ id: 9, generation: 2, position: at(10 + 1 / 65536, 1), velocity: at(2, 3) }],
    tiles: [{ x: 2, y: 3, rows: Array.from({ length: 16 }, (_, row) => row * 4000) }],
  };
  assert.deepEqual(decodeFrame(encodeFrame(frame)), frame);
});

test("a frame with more tiles than there is room for is refused whole", () => {
  const tile = (x) => ({ x, y: 0, rows: Array(16).fill(1) });
  const playback = new bitfall.Playback({ tiles: 1 });
  assert.throws(() => playback.receive(encodeFrame({ tiles: [tile(0), tile(1)] }), 0), /tiles/);
  assert.equal(playback.view(0), undefined);
  assert.equal(playback.receive(encodeFrame({ tiles: [tile(0)] }), 0).tiles.length, 1);
});

test("a frame larger than the usual budget is encoded whole", () => {
  const name = "n".repeat(bitfall.NAME_MAX_BYTES);
  const bodies = Array.from({ length: 3000 }, (_, id) => ({ id, position: at(id, -id), name }));
  assert.deepEqual(decodeFrame(encodeFrame({ bodies })).bodies[2999].position, at(2999, -2999));
});

const [older, newer] = [
  wired(1, 0, { position: at(10, 20) }),
  wired(2, 80, { position: at(30, 0) }),
];

test("a midpoint lands where arithmetic says", () => {
  assert.deepEqual(interpolate(older, newer, 0.5)[0].position, at(20, 10));
  assert.deepEqual(interpolateAt(older, newer, 20)[0].position, at(15, 15));
});

test("a fraction of 1.4 is clamped", () => {
  assert.deepEqual(interpolate(older, newer, 1.4), newer.bodies);
  assert.deepEqual(interpolate(older, newer, -0.4), older.bodies);
});

test("an angle across plus or minus pi goes the short way", () => {
  const [from, to] = [frameOf(1, 0, { angle: 3 }), frameOf(2, 100, { angle: -3 })];
  near(interpolate(from, to, 0.25)[0].angle, 3 + (Math.PI - 3) / 2, 2e-4);
  near(interpolate(from, to, 0.75)[0].angle, -3 - (Math.PI - 3) / 2, 2e-4);
});

test("a lost frame gives even steps", () => {
  const [first, third] = [wired(1, 0, { position: at(0) }), wired(3, 200, { position: at(20) })];
  const shown = [0, 50, 100, 150, 200].map((ms) => interpolateAt(first, third, ms)[0].position.x);
  assert.deepEqual(shown, [0, 5, 10, 15, 20]);

  const [sender, playback] = [new bitfall.Sender(), new bitfall.Playback({}, { minDelayMs: 400 })];
  assert.equal(playback.view(0), undefined);
  let last = 0;
  for (let ms = 0; ms <= 4000; ms += 20) {
    const sent = ms % 100 === 0 && sender.send(frameOf(1, ms, { position: at(ms / 10) }));
    if (sent && ms !== 3000) sender.acknowledge(playback.receive(sent.bytes, ms).ack);
    const { x } = playback.view(ms + 0.25).bodies[0].position;
    if (ms > 2800) near(x - last, 2, 0.05);
    last = x;
  }
});

test("a 400 px drag on a 360 px arena clamps to the unit disc", () => {
  assert.deepEqual(bitfall.steerFromDrag(at(400), 180), at(1));
  const { x, y } = bitfall.steerFromDrag(at(240, -320), 180);
  assert.ok(Math.hypot(x, y) <= 1);
  near(x, 0.6, 1e-4);
  near(y, -0.8, 1e-4);
  assert.deepEqual(bitfall.steerFromDrag(at(5), 180), at(0));
});

test("keys steer, and steers go over the wire once", () => {
  const vector = bitfall.steerFromKeys(new Set(["KeyD", "ArrowDown", "Space"]));
  assert.deepEqual(vector, at(46340 / 65536, 46340 / 65536));
  const bytes = bitfall.encodeSteer(new bitfall.Outbox().next(vector, 12, 1));
  assert.equal(bytes.length, bitfall.STEER_MAX_BYTES);
  const inbox = new bitfall.Inbox();
  assert.deepEqual(inbox.accept(bytes), { sequence: 1, ack: 12, vector, buttons: 1 });
  assert.throws(() => inbox.accept(bytes), { code: "staleSteer" });
  const last = bitfall.parseSteer(bitfall.encodeSteer({ sequence: 2 ** 32 - 1 }));
  assert.equal(last.sequence, bitfall.SEQ_MAX);
});

test("a malformed frame is rejected", () => {
  const bytes = encodeFrame(newer);
  for (let length = 0; length < bytes.length; length += 1) {
    assert.throws(() => decodeFrame(bytes.slice(0, length)), { code: "truncated" });
  }
  assert.throws(() => decodeFrame(Uint8Array.of(...bytes, 0)), { code: "padded" });
  const unknown = { name: "BitfallError", code: "unknownFormat", message: /0x07/ };
  assert.throws(() => new bitfall.Receiver().receive(bytes.with(0, 7)), unknown);
});

test("bad values are named", () => {
  const encode = (body) => () => encodeFrame({ bodies: [{ id: 4 }, { id: 5, ...body }] });
  assert.throws(encode({ id: 4 }), /body 4 is repeated/);
  assert.throws(encode({ flags: 256 }), /flags is out of range/);
  assert.throws(encode({ id: 5.5 }), /id must be a whole number/);
  assert.throws(encode({ position: at(Number.NaN) }), /x must be a finite number/);
  assert.throws(encode({ postion: at(1) }), /no field "postion"/);
  assert.throws(encode({ name: "é".repeat(16) }), /name is longer than 31 bytes/);
  assert.throws(encode({ name: 7 }), /name must be a string/);
  assert.throws(() => decodeFrame("text"), /bytes must be a Uint8Array/);
  assert.throws(() => bitfall.encodeSteer({ buttons: 256 }), /buttons is out of range/);
  assert.throws(() => new bitfall.Playback({ frames: 2 }), /frames is out of range/);
  assert.throws(() => new bitfall.Sender().send({}, { bugdet: 9 }), /no field "bugdet"/);
  assert.throws(() => new bitfall.TileMap(8, 8, new Uint8Array(7)), /must be 8 bytes/);
});

test("a point's coordinates may be getters, and those may call the module", () => {
  class Point {
    get x() {
      return bitfall.steerFromKeys(["KeyD"]).x;
    }
    get y() {
      return -bitfall.steerFromDrag(at(9, 0), 1).x;
    }
  }
  const { bodies } = decodeFrame(encodeFrame({ bodies: [{ id: 6, position: new Point() }] }));
  assert.deepEqual([bodies[0].id, bodies[0].position], [6, at(1, -1)]);
});

test("a frame of your own format is acknowledged, and a view tells of the newest", () => {
  const playback = new bitfall.Playback({}, { minDelayMs: 400 });
  const exact = [{ id: 1, generation: 0, position: at(7, 8), velocity: at(0) }];
  playback.insert(frameOf(1, 0, { position: at(0) }), 0);
  const { arrival } = playback.insert({ ...frameOf(2, 100, {}), tick: 6, steer: 5, exact }, 100);
  assert.deepEqual([arrival, playback.ack], ["newest", 2]);
  const { timeMs, newest } = playback.view(100);
  assert.ok(timeMs < 100);
  assert.deepEqual(newest, { number: 2, timeMs: 100, tick: 6, steer: 5, exact });
});
