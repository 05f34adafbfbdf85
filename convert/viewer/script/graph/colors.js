// The colours of boxes. A package has the one that palette.c gave it.
/** @import { Change } from "../data/change.js" */
/** @import { App } from "../shell/store.js" */
import { functionName, packageOf, pathOf } from "../data/names.js";
import { isDark } from "../shell/theme.js";

/** @typedef {{name: string, hue: number, strength: number, shade?: number}} Family frames that share a colour */

/** palette.c has the same colours for the SVG. */
const PACKAGE_HUES = [22, 62, 102, 145, 195, 245, 295, 340];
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
export const TINT_INK = "#14171e";
/** A change of this many points has the strongest colour. */
export const FULL_CHANGE = 10;

/** FNV-1a. @param {string} text */
function hashText(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 8;
}

/** @param {number} lightness @param {number} chroma @param {number} hue */
function oklch(lightness, chroma, hue) {
  return `oklch(${lightness.toFixed(3)} ${chroma.toFixed(3)} ${hue})`;
}

/**
 * A colour for TINT_INK to be read on. It is light in both themes, as dark yellows are brown.
 * @param {number} hue @param {number} strength 1 is ordinary @param {number} shade
 */
function tint(hue, strength, shade = 0) {
  const nearness = (/** @type {number} */ other) =>
    Math.max(0, Math.cos(((hue - other) * Math.PI) / 180)) ** 4;
  // Yellows look muddy unless they are lighter and stronger than blues, and cyans glare.
  const lightness = (isDark() ? 0.73 : 0.85) + 0.05 * nearness(90) - shade;
  return oklch(lightness, strength * (0.08 + 0.025 * nearness(80) - 0.015 * nearness(185)), hue);
}

export function neutralColor() {
  return oklch(isDark() ? 0.33 : 0.925, isDark() ? 0.02 : 0.008, 265);
}

export function matchColor() {
  return tint(75, 1.45, isDark() ? 0 : 0.05);
}

/** @param {App} app @param {number} frame @returns {Family} */
export function familyOf({ profile, state }, frame) {
  const kind = profile.frames.kind[frame];
  if (state.colors === "kind" || kind === SYNTHETIC_KIND) return KINDS[kind] ?? KINDS[0];
  const { name, color, isStandard } = packageOf(profile, frame);
  if (!name) return { name: "other", hue: 80, strength: 0.35 };
  const isDeep = color >= PACKAGE_HUES.length;
  return {
    name,
    hue: PACKAGE_HUES[color % PACKAGE_HUES.length],
    shade: isDeep ? 0.085 : 0,
    strength: (isStandard ? 0.7 : 1) * (isDeep ? 1.25 : 1),
  };
}

/** @param {Family} family */
export function familyColor({ hue, strength, shade }) {
  return tint(hue, strength, shade);
}

/** Its family's colour, shaded by file and by function. @param {App} app @param {number} frame */
export function frameColor(app, frame) {
  const { hue, strength, shade = 0 } = familyOf(app, frame);
  const byName = hashText(functionName(app.profile, frame));
  const path = pathOf(app.profile, frame);
  const turn = ((path ? hashText(path.slice(path.lastIndexOf("/") + 1)) : byName) % 9) - 4;
  return tint(hue + turn, strength, shade + ((byName % 7) - 3) * 0.005);
}

/** Orange-red and blue, which differ for colour-blind readers too. @param {Pick<Change, "points" | "isNoise">} change */
export function changeColor({ points, isNoise }) {
  if (isNoise) return neutralColor();
  const level = Math.sqrt(Math.min(Math.abs(points) / FULL_CHANGE, 1));
  return oklch(
    isDark() ? 0.34 + 0.17 * level : 0.92 - 0.17 * level,
    0.016 + (isDark() ? 0.11 : 0.125) * level,
    points > 0 ? 36 : 252,
  );
}
