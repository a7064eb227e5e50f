// Joints between the module, whose angles are in radians, and C, whose are in turns.

/** @import * as T from "./values.js" */

const TURN = 2 * Math.PI;

/**
 * With its angles multiplied.
 * @template {T.Input<T.Joint>} J @param {J} joint @param {number} factor @returns {J}
 */
function scaled(joint, factor) {
  const { limits, motor, angle } = joint;
  return {
    ...joint,
    ...(limits && {
      limits: { ...limits, min: (limits.min ?? 0) * factor, max: (limits.max ?? 0) * factor },
    }),
    ...(motor && { motor: { ...motor, spin: (motor.spin ?? 0) * factor } }),
    ...(angle && { angle: angle * factor }),
  };
}

/** @param {T.Joint} joint */
export const readJoint = (joint) => scaled(joint, TURN);

/** @param {T.Input<T.Motor> | null} motor */
export const fullMotor = (motor) => scaled({ motor: motor ?? {} }, 1 / TURN).motor;

/** @param {import("./world.js").JointInput} joint @param {(id: number) => T.Vec2} centre */
export function fullJoint({ at, length, ...joint }, centre) {
  const from = joint.from ?? at ?? centre(joint.a);
  const apart = joint.kind === "distance" && typeof joint.b === "number";
  const to = joint.to ?? at ?? (apart ? centre(/** @type {number} */ (joint.b)) : from);
  const range = typeof length === "number" ? { min: length, max: length } : length;
  return scaled({ ...joint, from, to, length: range }, 1 / TURN);
}
