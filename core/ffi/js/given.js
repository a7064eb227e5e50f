// Values as a user gives them, with what was left out filled in.

import { core, defaults } from "./kernel.js";
import { merged } from "./library.js";

/** @import * as T from "./values.js" */

/** @param {T.Input<T.Force>} force */
export const fullForce = (force) => merged(core.call("default_force", force.kind), force);

/** @param {T.Body} old @param {T.Input<T.Body>} changes */
export const fullBody = (old, changes) => {
  const shape = changes.radius ? "disc" : changes.size && old.shape === "disc" ? "box" : old.shape;
  const isPolygon = changes.polygon && !changes.radius;
  return merged({ ...old, shape: isPolygon ? "polygon" : shape }, changes);
};

/** C reads no rolling resistance as the default. @param {T.Input<T.Material>} material */
export const fullMaterial = (material) => {
  const full = merged(defaults("material"), material);
  return { ...full, rolling: full.rolling === 0 ? 2 ** -31 : full.rolling };
};

/** @param {T.Input<T.Region>} region */
export const kinded = (region) =>
  merged({ kind: region.size ? "rect" : region.to ? "capsule" : "disc" }, region);
