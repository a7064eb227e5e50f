import { disown } from "./memory.js";

/** The owner of a block of wasm memory. */
export class Handle {
  /** Gives its memory back now, and not when it is collected. After that, using it is an error. */
  free() {
    disown(this);
  }
}
