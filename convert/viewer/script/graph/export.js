// Saves the graph, as it is on the screen, as a PNG file with a caption.
/** @import { App } from "../shell/store.js" */
/** @import { Layout } from "./layout.js" */
import { byId, prepareCanvas } from "../shell/dom.js";
import { themeValue } from "../shell/theme.js";
import { callStatus } from "./describe.js";
import { ROW_HEIGHT } from "./layout.js";
import { Painter } from "./paint.js";

const IMAGE_MARGIN = 16;
const CAPTION_HEIGHT = 58;

/** What the image shows, for those who cannot see the controls. @param {App} app */
function imageCaption(app) {
  const { model, state } = app;
  const parts = [
    callStatus(app, model.zoom()),
    state.direction === "up" && "inverted",
    state.threads && byId("threads").textContent,
    state.running && "running only",
    state.to > state.from && byId("range").textContent,
    state.search && `search: ${state.search}`,
  ];
  return parts.filter(Boolean).join("  ·  ");
}

/** @param {App} app @param {Layout} layout @param {number} scrollTop @param {number} screenHeight */
export function exportImage(app, layout, scrollTop, screenHeight) {
  const firstRow = Math.floor(scrollTop / ROW_HEIGHT);
  const height =
    Math.min(Math.ceil(screenHeight / ROW_HEIGHT), layout.rows.length - firstRow) * ROW_HEIGHT;
  const size = [layout.width + 2 * IMAGE_MARGIN, CAPTION_HEIGHT + height + IMAGE_MARGIN];
  const canvas = document.createElement("canvas");
  const context = prepareCanvas(canvas, size[0], size[1], 2);
  context.fillStyle = themeValue("page");
  context.fillRect(0, 0, size[0], size[1]);
  context.fillStyle = themeValue("text");
  context.font = `600 15px ${themeValue("sans")}`;
  context.fillText(document.title, IMAGE_MARGIN, 22, layout.width);
  context.fillStyle = themeValue("muted");
  context.font = `12px ${themeValue("sans")}`;
  context.fillText(imageCaption(app), IMAGE_MARGIN, 42, layout.width);
  context.translate(IMAGE_MARGIN, CAPTION_HEIGHT);
  new Painter(app, context).rows(layout, firstRow * ROW_HEIGHT, height);
  const link = document.createElement("a");
  link.download = `${document.title.replace(/[^\p{L}\p{N}_.-]+/gu, "-").slice(0, 100)}.png`;
  link.href = canvas.toDataURL();
  link.click();
}
