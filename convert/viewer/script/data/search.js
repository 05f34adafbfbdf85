// Which frames a search matches.
/** @import { Profile } from "./types.js" */
import { stacksThrough } from "./weights.js";

/**
 * @typedef {object} Matches
 * @property {Uint8Array} frames whether each frame matches
 * @property {Uint8Array} stacks whether each stack passes through a match
 */

/** Text that is no regular expression is taken literally. Case counts if any is upper. @param {string} text */
function compileSearch(text) {
  const flags = /\p{Lu}/u.test(text.replace(/\\./g, "")) ? "" : "i";
  try {
    return new RegExp(text, flags);
  } catch {
    return new RegExp(text.replace(/[^\w\s]/g, "\\$&"), flags);
  }
}

/** @param {Profile} profile @param {string} text @returns {Matches} */
export function findMatches(profile, text) {
  const { name, file, module } = profile.functions;
  const pattern = compileSearch(text);
  const hits = profile.header.strings.map((string) => string !== "" && pattern.test(string));
  const frames = new Uint8Array(profile.frames.count);
  profile.frames.func.forEach((id, frame) => {
    frames[frame] = Number(hits[name[id]] || hits[file[id]] || hits[module[id]]);
  });
  return { frames, stacks: stacksThrough(profile, frames) };
}
