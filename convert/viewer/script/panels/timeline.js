// Picking a range of time, with the pointer or the keys.
/** @import { App } from "../shell/store.js" */
import { describeRange, rangeFlags } from "../shell/clock.js";
import { byId, make, onResize, prepareCanvas } from "../shell/dom.js";
import { formatAmount } from "../shell/format.js";
import { isDark } from "../shell/theme.js";
import { hideTooltip, makeFigures, showTooltip } from "../shell/tooltip.js";
import { markedLabel, paintActivity, trackActivity } from "./activity.js";

const LEAST_DRAG = 3;

class Timeline {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.canvas = byId("timeline", HTMLCanvasElement);
    /** @type {{slot: number, x: number, hasMoved: boolean} | undefined} */
    this.drag = undefined;
    this.activity = trackActivity(app);
  }

  draw() {
    const { from, to } = this.app.state;
    const { first, end } = this.activity();
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width)
      paintActivity(
        prepareCanvas(this.canvas, width, height),
        this.app,
        this.activity(),
        width,
        height,
      );
    const chip = byId("range");
    chip.hidden = to <= from;
    const { header } = this.app.profile;
    chip.textContent = describeRange(header, from, to);
    chip.title = `${rangeFlags(header, from, to)}\nClick to clear the range`;
    const [left, right] = [from, to].map((slot) => ((slot - first) / (end - first)) * width);
    const x = right + 6 + chip.offsetWidth <= width ? right + 6 : left - 6 - chip.offsetWidth;
    chip.style.left = `${Math.max(0, Math.min(x < 0 ? left + 6 : x, width - chip.offsetWidth))}px`;
  }

  /** @param {PointerEvent} event */
  slotUnder(event) {
    const { first, end } = this.activity();
    const { left, width } = this.canvas.getBoundingClientRect();
    const slot = first + Math.floor(((event.clientX - left) / width) * (end - first));
    return Math.max(first, Math.min(slot, end - 1));
  }

  /** @param {number} slot */
  tooltipOf(slot) {
    const { model, profile, state } = this.app;
    const { all, running, marked } = this.activity();
    const row = (/** @type {string} */ label, /** @type {number} */ weight) => [
      label,
      formatAmount(model.metric(), weight),
    ];
    const rows =
      profile.header.hasStates && !state.running
        ? [row("Running", running[slot]), row("Idle", all[slot] - running[slot])]
        : [row("Total", all[slot])];
    if (markedLabel(this.app)) rows.push(row(markedLabel(this.app), marked[slot]));
    return [
      make("b", describeRange(profile.header, slot, slot + 1)),
      make("small", "Drag to pick a range"),
      makeFigures(rows),
    ];
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.drag = { slot: this.slotUnder(event), x: event.clientX, hasMoved: false };
    hideTooltip();
  }

  /** @param {PointerEvent} event */
  move(event) {
    const slot = this.slotUnder(event);
    const { drag } = this;
    if (!drag) return showTooltip(event, this.tooltipOf(slot));
    drag.hasMoved ||= Math.abs(event.clientX - drag.x) >= LEAST_DRAG;
    const range = { from: Math.min(slot, drag.slot), to: Math.max(slot, drag.slot) + 1 };
    if (drag.hasMoved) this.app.store.update(range, "none");
  }

  /** A drag enters the history once, here. A click clears the range. */
  release() {
    if (this.drag) this.app.store.update(this.drag.hasMoved ? {} : { from: 0, to: 0 });
    this.drag = undefined;
  }

  /** The arrows move the range, and with Shift only its end. @param {KeyboardEvent} event */
  nudge(event) {
    const by = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
    if (!by || event.altKey) return;
    event.preventDefault();
    const { state, store } = this.app;
    const { first, end } = this.activity();
    if (state.to <= state.from)
      return store.update({ from: first, to: first + Math.ceil((end - first) / 10) });
    const range = { from: state.from + (event.shiftKey ? 0 : by), to: state.to + by };
    if (range.from >= first && range.to <= end && range.from < range.to)
      store.update(range, "join");
  }
}

/** @param {App} app */
export function setUpTimeline(app) {
  const { profile, state, store } = app;
  const hasTimes = profile.rows.count && profile.header.slotNs;
  byId("timeline-box").hidden = !hasTimes;
  if (!hasTimes) return;
  const timeline = new Timeline(app);
  const { canvas } = timeline;
  canvas.onpointerdown = (event) => timeline.press(event);
  canvas.onpointermove = (event) => timeline.move(event);
  canvas.onpointerup = () => timeline.release();
  canvas.onpointercancel = () => (timeline.drag = undefined);
  canvas.onpointerleave = hideTooltip;
  canvas.onkeydown = (event) => timeline.nudge(event);
  byId("range").onclick = () => {
    store.update({ from: 0, to: 0 });
    canvas.focus();
  };
  onResize(canvas, () => timeline.draw());
  store.watch(
    () => [timeline.activity(), state.from, state.to, isDark()],
    () => timeline.draw(),
  );
}
