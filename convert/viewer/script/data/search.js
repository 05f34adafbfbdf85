// Which frames a search matches.
/** @import { Profile } from "./types.js" */
import { compileSearch } from "./pattern.js";
import { stacksThrough } from "./weights.js";

/**
 * @typedef {object} Matches
 * @property {Uint8Array} frames whether each frame matches
 * @property {Uint8Array} stacks whether each stack passes through a match
 */

/** @param {Profile} profile @param {string} text @returns {Matches} */
export function findMatches(profile, text) {
  const { name, file, module } = profile.functions;
  const { pattern } = compileSearch(text, profile.header.strings);
  const hits = profile.header.strings.map((string) => string !== "" && pattern.test(string));
  const frames = new Uint8Array(profile.frames.count);
  profile.frames.func.forEach((id, frame) => {
    frames[frame] = Number(hits[name[id]] || hits[file[id]] || hits[module[id]]);
  });
  return { frames, stacks: stacksThrough(profile, frames) };
}
