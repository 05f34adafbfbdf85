// Groups of frames that count as one: a function, a line, a file. A group's key is its first frame.
/** @import { Profile } from "./types.js" */
import { fileId } from "./names.js";

/**
 * @typedef {object} Grouping
 * @property {Int32Array} ofFrame each frame's key
 * @property {Int32Array} ofStack the key of each stack's innermost frame
 */

/** @param {Profile} profile @param {(frame: number) => number} firstLike @returns {Grouping} */
function groupFrames({ frames, stacks }, firstLike) {
  const ofFrame = new Int32Array(frames.count);
  for (let frame = 1; frame < frames.count; frame++) ofFrame[frame] = firstLike(frame);
  return { ofFrame, ofStack: stacks.frame.map((frame) => ofFrame[frame]) };
}

/** @param {Profile} profile @param {(frame: number) => string | number} identify */
function groupByIdentity(profile, identify) {
  /** @type {Map<string | number, number>} */
  const firsts = new Map();
  return groupFrames(profile, (frame) => {
    const identity = identify(frame);
    if (!firsts.has(identity)) firsts.set(identity, frame);
    return firsts.get(identity) ?? frame;
  });
}

/** @param {Profile} profile */
export function groupByFunction(profile) {
  const firsts = new Int32Array(profile.functions.name.length);
  return groupFrames(profile, (frame) => (firsts[profile.frames.func[frame]] ||= frame));
}

/** @param {Profile} profile */
export function groupByLine(profile) {
  const { func, line } = profile.frames;
  return groupByIdentity(profile, (frame) => `${func[frame]}:${line[frame]}`);
}

/** @param {Profile} profile */
export function groupByFile(profile) {
  return groupByIdentity(profile, (frame) => fileId(profile, frame));
}

/**
 * A lambda shares its line with the function around it. Where lines are not known, functions
 * stay apart.
 * @param {Profile} profile
 */
export function groupBySourceLine(profile) {
  const { func, line } = profile.frames;
  return groupByIdentity(profile, (frame) => {
    const file = line[frame] > 0 && fileId(profile, frame);
    return file ? `${file}:${line[frame]}` : func[frame];
  });
}
