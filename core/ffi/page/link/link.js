/** One direction of a link that loses, delays and reorders messages. */
export class Link {
  /** @type {{dueMs: number, bytes: Uint8Array}[]} */
  #flying = [];

  /** @param {Uint8Array} bytes @param {number} nowMs @param {{loss: number, latencyMs: number}} line */
  send(bytes, nowMs, { loss, latencyMs }) {
    if (Math.random() < loss) return;
    this.#flying.push({ dueMs: nowMs + latencyMs * (0.8 + 0.4 * Math.random()), bytes });
  }

  /** Hands over what has arrived. @param {number} nowMs @param {(bytes: Uint8Array) => void} take */
  deliver(nowMs, take) {
    const due = this.#flying.filter(({ dueMs }) => dueMs <= nowMs);
    this.#flying = this.#flying.filter(({ dueMs }) => dueMs > nowMs);
    for (const { bytes } of due) {
      try {
        take(bytes);
      } catch (error) {
        // Both are normal for a message that was overtaken.
        const { code } = /** @type {{code?: string}} */ (error);
        if (code !== "staleSteer" && code !== "missingBaseline") throw error;
      }
    }
  }
}
