// Draws a world: bodies as shapes, under an image of the terrain and the particles.

/** @import {BodyColumns, Vec2} from "../js/bitfall.js" */
/** @import {Sandbox} from "./sandbox.js" */

/** For materials and tags that the scene gives no colour. */
const STOCK = [
  "#ffc857",
  "#5cd6ff",
  "#ff6b81",
  "#8cf08c",
  "#c9a0ff",
  "#ff9a4d",
  "#f2f2f2",
  "#4de0c0",
];
const OWN = {
  wood: ["#d39450"],
  rubber: ["#ff6b81"],
  stone: ["#9fb4d9"],
  rope: ["#e3cfa4"],
  cloth: ["#8cf08c"],
  spark: ["#fff3c4", "#ffb040", "#e8552b"],
};
const [FREE, SOLID, ROCK, SAND, WATER] = [0, 1, 2, 3, 4];
const [BOX, DISC, SPRITE, POLYGON] = [0, 1, 2, 3];

/** A colour as a little-endian word of RGBA. @param {string} color */
function word(color, light = 1, alpha = 1) {
  const part = (/** @type {number} */ at) =>
    Math.min(255, light * Number.parseInt(color.slice(at, at + 2), 16));
  return (part(1) | (part(3) << 8) | (part(5) << 16) | ((255 * alpha) << 24)) >>> 0;
}

export class Picture {
  #pen;
  #sandbox;
  #image;
  #layer;
  #shown = "";
  /** Eight words for each kind: six shades of its grain, and twice that of its surface. */
  #palette = new Uint32Array(5 * 8);
  /** By material. @type {string[][]} */
  #ramps;

  /** @param {HTMLCanvasElement} canvas @param {Sandbox} sandbox */
  constructor(canvas, sandbox) {
    const [{ size, materials }, { style }] = [sandbox, sandbox.scene];
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#sandbox = sandbox;
    this.#image = new ImageData(size.x, size.y);
    this.#layer = new OffscreenCanvas(size.x, size.y);
    this.#ramps = [...style.materials];
    for (const [name, id] of Object.entries(materials))
      this.#ramps[id] = OWN[/** @type {keyof typeof OWN} */ (name)];
    for (let shade = 0; shade < 8; shade += 1) {
      const [isSurface, grain] = [shade >= 6, shade / 5 - 0.5];
      this.#palette[8 * SOLID + shade] = isSurface
        ? word(style.rim)
        : word(style.terrain, 1 + 0.1 * grain);
      this.#palette[8 * ROCK + shade] = word(style.rock, isSurface ? 1.3 : 0.9 + 0.15 * grain);
      this.#palette[8 * SAND + shade] = word(style.sand, isSurface ? 1.1 : 0.95 + 0.16 * grain);
      this.#palette[8 * WATER + shade] = word(
        style.water,
        isSurface ? 2.2 : 1.2,
        isSurface ? 0.9 : 0.68,
      );
    }
    canvas.style.setProperty("--aspect", `${size.x / size.y}`);
  }

  /**
   * @param {{at?: Vec2, radius: number, lines: Vec2[][]}} tool Where the pointer is, and what it pulls.
   * @param {string} digest The world's. A picture that is there already is not drawn again.
   */
  draw({ at, radius, lines }, digest) {
    const [pen, { canvas }, { world, size, scene, walker }] = [this.#pen, this.#pen, this.#sandbox];
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    const shown = JSON.stringify([at, radius, lines, digest, width, height]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const zoom = width / size.x;
    pen.setTransform(zoom, 0, 0, height / size.y, 0, 0);
    pen.fillStyle = scene.style.background;
    pen.fillRect(0, 0, size.x, size.y);
    pen.lineWidth = Math.max(0.6, 1 / zoom);
    this.#drawSegments();

    const bodies = world.bodyColumns();
    for (let row = 0; row < bodies.count; row += 1) {
      const id = bodies.id[row];
      pen.save();
      pen.translate(bodies.x[row], bodies.y[row]);
      pen.fillStyle = this.#ramp(bodies.material[row], 0)[0];
      if (bodies.rotates[row]) pen.rotate(bodies.angle[row]);
      pen.strokeStyle = "#0006";
      if (id === walker) this.#drawWalker(bodies, row);
      else this.#drawBody(bodies, row);
      pen.restore();
    }

    this.#drawJoints();

    const pixels = new Uint32Array(this.#image.data.buffer);
    this.#paintTerrain(pixels);
    this.#paintParticles(pixels);
    this.#layer.getContext("2d")?.putImageData(this.#image, 0, 0);
    pen.imageSmoothingEnabled = zoom < 1;
    pen.drawImage(this.#layer, 0, 0);

    pen.strokeStyle = "#fffb";
    pen.lineWidth = devicePixelRatio / zoom;
    pen.beginPath();
    if (at) pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
    for (const [from, to] of lines) {
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
    }
    pen.stroke();
  }

  /** @param {number} material @param {number} tag */
  #ramp(material, tag) {
    const ramp = tag > 0 ? this.#sandbox.scene.style.tags[tag - 1] : this.#ramps[material];
    return ramp?.length ? ramp : [STOCK[(tag || material) % STOCK.length]];
  }

  #drawSegments() {
    const [{ world, scene }, inside, lines] = [this.#sandbox, new Path2D(), new Path2D()];
    let end = { x: Number.NaN, y: 0 };
    for (const { from, to, encloses, round } of world.segments()) {
      if (round) {
        lines.moveTo(to.x, to.y);
        lines.arc(from.x, from.y, to.x - from.x, 0, 2 * Math.PI);
      }
      for (const path of round ? [] : encloses ? [inside, lines] : [lines]) {
        if (from.x !== end.x || from.y !== end.y) path.moveTo(from.x, from.y);
        path.lineTo(to.x, to.y);
      }
      end = to;
    }
    this.#pen.fillStyle = scene.style.terrain;
    this.#pen.strokeStyle = scene.style.rim;
    this.#pen.fill(inside);
    this.#pen.stroke(lines);
  }

  /** A pin for a hinge, a nail for one in the world, and a line for a distance. */
  #drawJoints() {
    const [pen, { world, timeline }] = [this.#pen, this.#sandbox];
    const [pins, nails, lines] = [new Path2D(), new Path2D(), new Path2D()];
    for (const { id, kind, b, from, to } of world.joints()) {
      if (kind === "hinge") {
        const [path, radius] = b === undefined ? [nails, 1.6] : [pins, 0.6];
        path.moveTo(from.x, from.y);
        path.arc(from.x, from.y, radius, 0, 2 * Math.PI);
      } else if (kind === "distance" && !timeline.notes.grips.some(({ joint }) => joint === id)) {
        lines.moveTo(from.x, from.y);
        lines.lineTo(to.x, to.y);
      }
    }
    [pen.fillStyle, pen.strokeStyle] = ["#4a3d2a", OWN.rope[0]];
    pen.fill(pins);
    pen.stroke(lines);
    pen.fillStyle = OWN.stone[0];
    pen.fill(nails);
  }

  /** @param {BodyColumns} bodies @param {number} row */
  #drawBody(bodies, row) {
    const [pen, width, height, path] = [
      this.#pen,
      bodies.width[row],
      bodies.height[row],
      new Path2D(),
    ];
    const [x, y] = [width, height].map(
      (side) => side / 2 - (Math.min(width, height) > 3 ? 0.3 : 0),
    );
    if (bodies.shape[row] === SPRITE) {
      const { bytes } = this.#sandbox.world.sprite(bodies.id[row]);
      for (let at = 0, stride = Math.ceil(width / 8); at < 8 * bytes.length; at += 1) {
        const [column, line] = [at % (8 * stride), Math.floor(at / (8 * stride))];
        if (column < width && bytes[at >> 3] & (128 >> (at & 7)))
          path.rect(column - width / 2, line - height / 2, 1, 1);
      }
      return pen.fill(path);
    }
    if (bodies.shape[row] === BOX) {
      path.rect(-x, -y, 2 * x, 2 * y);
      if (Math.min(x, y) > 3 && Math.max(x, y) < 2 * Math.min(x, y))
        path.addPath(new Path2D(`M${-x} ${-y}L${x} ${y}M${x} ${-y}L${-x} ${y}`));
    } else if (bodies.shape[row] === DISC) {
      path.arc(0, 0, Math.max(x, 0.5), 0, 2 * Math.PI);
      if (bodies.rotates[row]) path.lineTo(0, 0);
    } else if (bodies.shape[row] === POLYGON) {
      for (const corner of this.#sandbox.world.polygon(bodies.polygon[row]))
        path.lineTo(corner.x, corner.y);
      path.closePath();
    }
    pen.fill(path);
    if (Math.min(width, height) > 3) pen.stroke(path);
  }

  /** @param {BodyColumns} bodies @param {number} row */
  #drawWalker(bodies, row) {
    const [pen, x, y] = [this.#pen, bodies.width[row] / 2, bodies.height[row] / 2];
    const facing = Math.min(Math.max(bodies.vx[row], -1), 1);
    const stride = Math.abs(facing) * Math.sin(bodies.x[row] / 2);
    pen.beginPath();
    pen.roundRect(-x, -y, 2 * x, 2 * y - 2.5, [2.5, 2.5, 1, 1]);
    for (const side of [-1, 1]) pen.rect(side * (1.5 + stride) - 0.8, y - 3, 1.6, 3);
    pen.fill();
    pen.fillStyle = "#0b0d17";
    for (const side of [-1, 1]) pen.fillRect(0.7 * facing + 1.2 * side - 0.5, 2.5 - y, 1, 1.8);
  }

  /** @param {Uint32Array} pixels */
  #paintTerrain(pixels) {
    const [kinds, palette, { x: width }] = [
      this.#sandbox.world.kinds(),
      this.#palette,
      this.#sandbox.size,
    ];
    for (let at = 0; at < kinds.length; at += 1) {
      const kind = kinds[at];
      if (kind === FREE) pixels[at] = 0;
      else {
        const above = at < width ? kind : kinds[at - width];
        const isSurface = above === FREE || (above === WATER && kind !== WATER);
        const noise = Math.imul(at ^ (at >>> 7), 0x9e3779b1);
        pixels[at] =
          palette[
            8 * kind + (isSurface ? 6 : (Math.imul(noise ^ (noise >>> 15), 0x85ebca6b) >>> 24) % 6)
          ];
      }
    }
  }

  /** @param {Uint32Array} pixels */
  #paintParticles(pixels) {
    const { world, size } = this.#sandbox;
    const { count, x, y, alpha, material, tag } = world.particleColumns();
    /** By ramp and level of brightness. @type {Map<number, number>} */
    const words = new Map();
    for (let row = 0; row < count; row += 1) {
      if (x[row] < 0 || x[row] >= size.x || y[row] < 0) continue;
      const level = Math.ceil(alpha[row] * 15);
      const key = (tag[row] << 12) | (material[row] << 4) | level;
      if (!words.has(key)) {
        const ramp = this.#ramp(material[row], tag[row]);
        const color = ramp[Math.floor(((15 - level) / 16) * ramp.length)];
        words.set(key, word(color, 1, Math.min(1, (level * ramp.length) / 15)));
      }
      pixels[Math.floor(y[row]) * size.x + Math.floor(x[row])] = words.get(key) ?? 0;
    }
  }
}
