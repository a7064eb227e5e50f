// Draws a client's view, with the player in the middle.

import { FULL_HEALTH, SHOT, SIDE, SIGHT } from "./shared.js";

/** @import {Client, ClientView} from "bitfall" */

const COLORS = ["#5cd6ff", "#ff6b81", "#8cf08c", "#c9a0ff", "#ff9a4d", "#4de0c0"];
/** As little-endian words of RGBA. */
const [ROCK, RIM] = [0xff472d26, 0xff8f6455];
const FLASH_MS = 300;

export class Picture {
  #pen;
  #client;
  #ground = new OffscreenCanvas(SIDE, SIDE);
  /** The terrain that is on that canvas. */
  #drawn = { revision: 0, bytes: new Uint8Array((SIDE / 8) * SIDE) };
  /** @type {{x: number, y: number, sinceMs: number}[]} */
  #flashes = [];

  /** @param {HTMLCanvasElement} canvas @param {Client} client */
  constructor(canvas, client) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#client = client;
  }

  /** Draws anew the rows of terrain that have changed. */
  #updateGround() {
    const revision = this.#client.terrainRevision;
    if (revision === this.#drawn.revision) return;
    const [{ bytes }, old, stride] = [this.#client.world.terrain(), this.#drawn.bytes, SIDE / 8];
    const row = new ImageData(SIDE, 1);
    const pixels = new Uint32Array(row.data.buffer);
    for (let y = 0; y < SIDE; y += 1) {
      // A row's rim depends on the one two above it.
      let at = Math.max(y - 2, 0) * stride;
      while (at < (y + 1) * stride && bytes[at] === old[at]) at += 1;
      if (at === (y + 1) * stride) continue;
      for (let x = 0; x < SIDE; x += 1) {
        const [byte, bit] = [y * stride + (x >> 3), 128 >> (x & 7)];
        pixels[x] = bytes[byte] & bit ? (bytes[byte - 2 * stride] & bit ? ROCK : RIM) : 0;
      }
      this.#ground.getContext("2d")?.putImageData(row, 0, y);
    }
    this.#drawn = { revision, bytes };
  }

  /** @param {ClientView} view @param {number} nowMs */
  draw({ bodies, own, events }, nowMs) {
    const [pen, { canvas }] = [this.#pen, this.#pen];
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    // The corners are just in sight.
    const zoom = Math.hypot(canvas.width, canvas.height) / 2 / SIGHT;
    pen.setTransform(zoom, 0, 0, zoom, canvas.width / 2, canvas.height / 2);
    pen.translate(-bodies.x[own], -bodies.y[own]);
    pen.fillStyle = "#111527";
    pen.fillRect(0, 0, SIDE, SIDE);
    pen.fillStyle = "#1a2038";
    for (let at = 0; at < SIDE; at += 50) {
      pen.fillRect(at, 0, 0.5, SIDE);
      pen.fillRect(0, at, SIDE, 0.5);
    }
    this.#updateGround();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.#ground, 0, 0);

    pen.font = `${(12 * devicePixelRatio) / zoom}px system-ui`;
    pen.textAlign = "center";
    for (let row = 0; row < bodies.count; row += 1) this.#body(bodies, row, row === own);
    this.#flashes.push(...events.map(({ position }) => ({ ...position, sinceMs: nowMs })));
    this.#flashes = this.#flashes.filter(({ sinceMs }) => nowMs - sinceMs < FLASH_MS);
    for (const { x, y, sinceMs } of this.#flashes) {
      const age = (nowMs - sinceMs) / FLASH_MS;
      this.#disc(x, y, 5 + 12 * age, `rgb(255 190 110 / ${1 - age})`);
    }
  }

  /** @param {ClientView["bodies"]} bodies @param {number} row @param {boolean} isOwn */
  #body(bodies, row, isOwn) {
    const [pen, id, x, y, angle] = [
      this.#pen,
      bodies.id[row],
      bodies.x[row],
      bodies.y[row],
      bodies.angle[row],
    ];
    const look = this.#client.look(id);
    if (!look) return;
    if (look.material === SHOT) return this.#disc(x, y, look.radius, "#fff3c4");
    this.#disc(x, y, look.radius, isOwn ? "#ffc857" : COLORS[id % COLORS.length]);
    pen.fillRect(x - 7, y + 9, (14 * look.data[0]) / FULL_HEALTH, 1.2);
    this.#disc(x + 3.5 * Math.cos(angle), y + 3.5 * Math.sin(angle), 2, "#111527");
    pen.fillStyle = "#d5dbe5";
    pen.fillText(this.#client.name(id), x, y - 10);
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} color */
  #disc(x, y, radius, color) {
    this.#pen.fillStyle = color;
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.#pen.fill();
  }
}
