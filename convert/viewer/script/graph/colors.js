// The colours of boxes. They follow names alone, so a function looks the same on every page.
/** @import { Change } from "../data/change.js" */
/** @import { App } from "../shell/store.js" */
import { functionName, packageOf, pathOf } from "../data/names.js";
import { isDark } from "../shell/theme.js";

/** @typedef {{name: string, hue: number, strength: number}} Family frames that share a colour */

const PACKAGE_HUES = [22, 45, 65, 85, 130, 160, 200, 232, 258, 285, 312, 350];
/** By REEL_KIND_*. @type {Family[]} */
const KINDS = [
  { name: "unknown", hue: 70, strength: 0.45 },
  { name: "interpreted", hue: 245, strength: 0.9 },
  { name: "native", hue: 85, strength: 1.2 },
  { name: "kernel", hue: 35, strength: 1.2 },
  { name: "JIT", hue: 155, strength: 1 },
  { name: "synthetic", hue: 260, strength: 0.1 },
];
const SYNTHETIC_KIND = 5;
/** A change of this many points has the strongest colour. */
export const FULL_CHANGE = 10;

/** FNV-1a. @param {string} text */
function hashText(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 8;
}

/**
 * A colour on which the theme's text can be read.
 * @param {number} hue @param {number} strength 1 is ordinary
 * @param {number} emphasis how much further it stands out from the page
 */
function tint(hue, strength, emphasis = 0) {
  // Yellows look muddy unless they are lighter and stronger than blues; cyans glare.
  const nearness = (/** @type {number} */ other) =>
    Math.max(0, Math.cos(((hue - other) * Math.PI) / 180)) ** 4;
  const lightness = (isDark() ? 0.45 + emphasis : 0.85 - emphasis) + 0.05 * nearness(90);
  const chroma = strength * (0.078 + 0.03 * nearness(80) - 0.02 * nearness(185));
  return `oklch(${lightness.toFixed(3)} ${chroma.toFixed(3)} ${hue})`;
}

export function neutralColor() {
  return tint(260, 0.1, isDark() ? -0.12 : -0.075);
}

export function matchColor() {
  return isDark() ? tint(58, 1.4, 0.08) : tint(78, 1.45, 0.05);
}

/** @param {App} app @param {number} frame @returns {Family} */
export function familyOf({ profile, state }, frame) {
  const kind = profile.frames.kind[frame];
  if (state.colors === "kind" || kind === SYNTHETIC_KIND) return KINDS[kind] ?? KINDS[0];
  const { name, isStandard } = packageOf(profile, frame);
  if (!name) return { name: "other", hue: 62, strength: 1 };
  return {
    name,
    hue: PACKAGE_HUES[hashText(name) % PACKAGE_HUES.length],
    strength: isStandard ? 0.7 : 1,
  };
}

/** @param {Family} family */
export function familyColor({ hue, strength }) {
  return tint(hue, strength);
}

/** Its family's colour, shaded by file and by function. @param {App} app @param {number} frame */
export function frameColor(app, frame) {
  const { hue, strength } = familyOf(app, frame);
  const byName = hashText(functionName(app.profile, frame));
  const path = pathOf(app.profile, frame);
  const turn = ((path ? hashText(path.slice(path.lastIndexOf("/") + 1)) : byName) % 13) - 6;
  return tint(hue + turn, strength, ((byName % 7) - 3) * 0.008);
}

/** Orange-red and blue, which differ for colour-blind readers too. @param {Pick<Change, "points" | "isNoise">} change */
export function changeColor({ points, isNoise }) {
  if (isNoise) return neutralColor();
  const level = Math.sqrt(Math.min(Math.abs(points) / FULL_CHANGE, 1));
  return tint(points > 0 ? 36 : 252, 0.2 + 1.55 * level, (isDark() ? -0.11 : -0.07) + 0.17 * level);
}
