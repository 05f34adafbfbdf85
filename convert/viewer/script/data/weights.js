// Adding up samples: by stack, by key, and along the calls of one key. Nothing recurses.
/** @import { Profile, Weights } from "./types.js" */

export const STATE = { gil: 1, cpu: 2, gilWait: 8, exception: 16 };

/** Wall-mode captures never set "on CPU", so holding the GIL counts too. @param {number} state */
export function isRunning(state) {
  return (state & (STATE.gil | STATE.cpu)) !== 0;
}

/** @param {number} part @param {number} whole */
export function percentOf(part, whole) {
  return whole ? (100 * part) / whole : 0;
}

/** @param {Profile} profile @param {Float64Array} self by stack @returns {Weights} */
export function withTotals({ stacks }, self) {
  const total = self.slice();
  for (let id = stacks.count - 1; id > 0; id--) total[stacks.parent[id]] += total[id];
  return { self, total, sum: total[0] };
}

/** @param {Profile} profile @param {number} metric @param {(row: number) => boolean} keeps */
export function weighStacks(profile, metric, keeps) {
  const { rows } = profile;
  const values = rows.values[metric];
  const self = new Float64Array(profile.stacks.count);
  for (let row = 0; row < rows.count; row++) if (keeps(row)) self[rows.stack[row]] += values[row];
  return withTotals(profile, self);
}

/**
 * A key that recurs within a stack adds to its total once: in preorder, a stack lies under an
 * earlier one exactly when that one's subtree has not ended.
 * @param {Profile} profile
 * @param {Weights} weights by stack
 * @param {Int32Array} keys a frame for each stack, or -1 to leave the stack out
 * @returns {Weights}
 */
export function weighKeys({ frames, shape }, weights, keys) {
  const self = new Float64Array(frames.count);
  const total = new Float64Array(frames.count);
  const coveredUntil = new Int32Array(frames.count);
  for (let place = 1; place < keys.length; place++) {
    const stack = shape.preorder[place];
    const key = keys[stack];
    if (key < 0) continue;
    self[key] += weights.self[stack];
    if (place < coveredUntil[key]) continue;
    total[key] += weights.total[stack];
    coveredUntil[key] = place + shape.size[stack];
  }
  return { self, total, sum: weights.sum };
}

/**
 * Keys for weighKeys that give the weight of each caller of `key`, and of each callee.
 * @param {Profile} profile @param {Int32Array} keys by stack @param {number} key
 */
export function keysAround({ stacks: { parent } }, keys, key) {
  return {
    callers: keys.map((own, stack) => (own === key && parent[stack] ? keys[parent[stack]] : -1)),
    callees: keys.map((own, stack) => (parent[stack] && keys[parent[stack]] === key ? own : -1)),
  };
}

/** For each stack, whether any frame of it is marked. @param {Profile} profile @param {Uint8Array} marks */
export function stacksThrough({ stacks }, marks) {
  const through = new Uint8Array(stacks.count);
  for (let id = 1; id < stacks.count; id++) {
    through[id] = through[stacks.parent[id]] | marks[stacks.frame[id]];
  }
  return through;
}

/** The keys that have weight on any side, in order of id. @param {Weights[]} sides by key */
export function weightyKeys(sides) {
  const keys = [];
  for (let key = 0; key < sides[0].total.length; key++) {
    if (sides.some((side) => side.total[key] || side.self[key])) keys.push(key);
  }
  return keys;
}
