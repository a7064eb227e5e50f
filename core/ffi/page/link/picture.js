// Draws what the client knows.

/** @import {FrameBody, Mask, Sparks, Vec2} from "../../js/values.js" */

const COLORS = ["#ffd166", "#6ec6ff", "#ff8fa3"];
const [GRASS, SOIL] = [
  [110, 190, 120, 255],
  [92, 70, 60, 255],
];
const SPARK_TICKS = 45;

export class Picture {
  #pen;
  #ground;
  #names;
  #side;
  /** @type {{x: number, y: number, vx: number, vy: number, left: number}[]} */
  #sparks = [];

  /** @param {HTMLCanvasElement} canvas @param {HTMLElement} names @param {number} side */
  constructor(canvas, names, side) {
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#pen.scale(canvas.width / side, canvas.height / side);
    this.#pen.imageSmoothingEnabled = false;
    this.#ground = new OffscreenCanvas(side, side);
    this.#names = names;
    this.#side = side;
  }

  /** @param {Mask} mask */
  setGround({ bytes, width, height }) {
    const [image, stride] = [new ImageData(width, height), bytes.length / height];
    for (let y = 0; y < height; y += 1) {
      for (let x = 0; x < width; x += 1) {
        const [at, bit] = [y * stride + (x >> 3), 128 >> (x & 7)];
        const color = bytes[at - 3 * stride] & bit ? SOIL : GRASS;
        if (bytes[at] & bit) image.data.set(color, (y * width + x) * 4);
      }
    }
    this.#ground.getContext("2d")?.putImageData(image, 0, 0);
  }

  /** @param {Sparks} sparks */
  addSparks({ center, count, speed }) {
    for (let made = 0; made < Math.min(count, 250); made += 1) {
      const [angle, pace] = [Math.random() * 2 * Math.PI, Math.random() * speed];
      const [vx, vy] = [pace * Math.cos(angle), pace * Math.sin(angle) - 1];
      this.#sparks.push({ ...center, vx, vy, left: SPARK_TICKS * (0.5 + Math.random() / 2) });
    }
  }

  stepSparks() {
    for (const spark of this.#sparks) {
      spark.x += spark.vx;
      spark.y += spark.vy;
      spark.vy += 0.08;
      spark.left -= 1;
    }
    this.#sparks = this.#sparks.filter(({ left }) => left > 0);
  }

  /** @param {FrameBody[]} bodies @param {Vec2} [truth] @param {{from: Vec2, to: Vec2}} [drag] */
  draw(bodies, truth, drag) {
    const pen = this.#pen;
    pen.fillStyle = "#161d2d";
    pen.fillRect(0, 0, this.#side, this.#side);
    for (const { x, y, left } of this.#sparks) {
      pen.fillStyle = `rgb(255 170 90 / ${left / SPARK_TICKS})`;
      pen.fillRect(x, y, 1.5, 1.5);
    }
    pen.drawImage(this.#ground, 0, 0);
    for (const { id, position, angle } of bodies) {
      pen.fillStyle = COLORS[id % COLORS.length];
      pen.fill(disc(position, 6));
      pen.fillStyle = "#161d2d";
      pen.fill(
        disc({ x: position.x + 3 * Math.cos(angle), y: position.y + 3 * Math.sin(angle) }, 1.5),
      );
    }
    pen.strokeStyle = "#ffffff80";
    if (truth) pen.stroke(disc(truth, 7.5));
    if (drag) pen.stroke(new Path2D(`M${drag.from.x} ${drag.from.y}L${drag.to.x} ${drag.to.y}`));
    this.#label(bodies);
  }

  /** Names come from the wire, so they are only ever text. @param {FrameBody[]} bodies */
  #label(bodies) {
    const labels = bodies.map(({ name, position }) => {
      const label = document.createElement("span");
      label.textContent = name;
      label.style.left = `${(100 * position.x) / this.#side}%`;
      label.style.top = `${(100 * position.y) / this.#side}%`;
      return label;
    });
    this.#names.replaceChildren(...labels);
  }
}

/** @param {Vec2} center @param {number} radius */
function disc({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}
