// How a share changed between two profiles.
/** @import { Profile, Weights } from "./types.js" */
import { percentOf } from "./weights.js";

/**
 * @typedef {object} Change
 * @property {number} before percent
 * @property {number} after percent
 * @property {number} points
 * @property {boolean} isNoise within three standard errors, as `stackreel diff` judges it
 */

/**
 * @param {Profile} profile
 * @param {Weights[]} sides
 * @param {number[]} values a weight from each side
 * @returns {Change}
 */
export function changeOf({ header }, sides, values) {
  const [before, after] = sides.map((side, index) => percentOf(values[index], side.sum));
  const points = after - before;
  const [first, second] = header.profiles.map((capture) => capture.samples);
  if (!first || !second || !points) return { before, after, points, isNoise: !points };
  const pooled = (before * first + after * second) / (first + second);
  const variance = pooled * (100 - pooled) * (1 / first + 1 / second);
  return { before, after, points, isNoise: points * points <= 9 * variance };
}

/** "new", "gone" or "". @param {Change} change */
export function fateOf({ before, after }) {
  if (!before === !after) return "";
  return before ? "gone" : "new";
}
