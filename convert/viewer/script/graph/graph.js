// The graph on the screen: scrolling, the pointer and the keys.
/** @import { App } from "../shell/store.js" */
/** @import { Call } from "./tree.js" */
import { byId, onResize, prepareCanvas } from "../shell/dom.js";
import { memo } from "../shell/store.js";
import { isDark } from "../shell/theme.js";
import { hideTooltip, showTooltip } from "../shell/tooltip.js";
import { boxTooltip, callStatus, whyEmpty } from "./describe.js";
import { exportImage } from "./export.js";
import { Layout, ROW_HEIGHT } from "./layout.js";
import { Painter } from "./paint.js";
import { zoomTo } from "./zoom.js";

const CALLERS_IN_SIGHT = 3;

class Graph {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.scroller = byId("graph");
    this.extent = byId("graph-extent");
    this.canvas = byId("flames", HTMLCanvasElement);
    /** The box under the pointer, or where the keys have moved to. @type {Call | undefined} */
    this.cursor = undefined;
    /** The zoom that the scroll position was last set for. */
    this.scrolledFor = "";
    this.layout = memo(
      () => [app.model.zoom(), this.extent.clientWidth],
      () => new Layout(app.model.tree(), app.model.zoom(), this.extent.clientWidth),
    );
  }

  draw(top = this.scroller.scrollTop) {
    if (this.app.state.view !== "graph") return;
    const layout = this.layout();
    const height = this.scroller.clientHeight;
    layout.reach((top + height) / ROW_HEIGHT);
    this.extent.style.height = `${layout.rowCount() * ROW_HEIGHT}px`;
    Object.assign(this.canvas.style, { width: `${layout.width}px`, height: `${height}px` });
    if (top !== this.scroller.scrollTop) this.scroller.scrollTop = top;
    const painter = new Painter(this.app, prepareCanvas(this.canvas, layout.width, height));
    painter.rows(layout, this.scroller.scrollTop, height, this.cursor);
    byId("status").textContent = callStatus(this.app, this.cursor ?? layout.zoom);
  }

  /** Draws after a change of state. A new zoom is scrolled to near the top. */
  refresh() {
    const { model, profile, state } = this.app;
    const zoom = `${state.direction} ${state.zoom} ${model.zoom().depth}`;
    const isEmpty = !model.tree().root.extent;
    byId("no-samples").hidden = !isEmpty;
    byId("no-samples").textContent = whyEmpty(profile);
    this.cursor = undefined;
    hideTooltip();
    const zoomTop = Math.max(0, model.zoom().depth - CALLERS_IN_SIGHT) * ROW_HEIGHT;
    this.draw(zoom === this.scrolledFor ? undefined : zoomTop);
    this.scrolledFor = zoom;
  }

  /** @param {MouseEvent} event */
  boxUnder(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return this.layout().boxAt(event.clientX - left, event.clientY - top + this.scroller.scrollTop);
  }

  /** @param {MouseEvent} [event] absent when the pointer has left */
  hover(event) {
    const box = event && this.boxUnder(event);
    this.canvas.style.cursor = box ? "pointer" : "";
    if (event && box) showTooltip(event, boxTooltip(this.app, box));
    else hideTooltip();
    const call = box?.merged ? undefined : box?.call;
    if (call === this.cursor) return;
    this.cursor = call;
    this.draw();
  }

  /** The box that an arrow key leads to, or undefined for another key. @param {string} key */
  neighbour(key) {
    const layout = this.layout();
    const from = this.cursor ?? layout.zoom;
    layout.reach(from.depth + 2);
    const callsAt = (/** @type {number} */ depth) =>
      (layout.rows[depth] ?? []).filter((box) => !box.merged).map((box) => box.call);
    const row = callsAt(from.depth);
    if (key === "ArrowUp") return from.parent ?? from;
    if (key === "ArrowDown")
      return callsAt(from.depth + 1).find((call) => call.parent === from) ?? from;
    if (key === "ArrowLeft") return row[row.indexOf(from) - 1] ?? from;
    return key === "ArrowRight" ? (row[row.indexOf(from) + 1] ?? from) : undefined;
  }

  /** Scrolls as little as brings the call into sight. @param {Call} call */
  moveCursor(call) {
    const { scrollTop, clientHeight } = this.scroller;
    const y = call.depth * ROW_HEIGHT;
    this.cursor = call;
    hideTooltip();
    this.draw(Math.min(y, Math.max(scrollTop, y + ROW_HEIGHT - clientHeight)));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const zoom = this.app.model.zoom();
    const neighbour = this.neighbour(event.key);
    if (neighbour) this.moveCursor(neighbour);
    else if (event.key === "Enter") zoomTo(this.app, this.cursor ?? zoom);
    else if (event.key === "Backspace") zoomTo(this.app, zoom.parent ?? zoom);
    else return;
    event.preventDefault();
  }
}

/** @param {App} app */
export function setUpGraph(app) {
  const { model, state, store } = app;
  const graph = new Graph(app);
  const { canvas, scroller } = graph;
  canvas.onmousemove = (event) => graph.hover(event);
  canvas.onmouseleave = () => graph.hover();
  canvas.onclick = (event) => {
    const box = graph.boxUnder(event);
    // The first click of a double one has already moved the boxes.
    if (box && event.detail < 2) zoomTo(app, box.call);
  };
  scroller.onkeydown = (event) => graph.press(event);
  scroller.onscroll = () => {
    hideTooltip();
    graph.draw();
  };
  byId("export").onclick = () =>
    exportImage(app, graph.layout(), scroller.scrollTop, scroller.clientHeight);
  onResize(scroller, () => graph.draw());
  store.watch(
    () => [model.zoom(), model.matches(), model.selected(), state.colors, isDark()],
    () => graph.refresh(),
    "graph",
  );
}
