// The thread picker: the busiest first, with a filter for when there are hundreds.
/** @import { App } from "../shell/store.js" */
import { percentOf } from "../data/weights.js";
import { byId, fillLazily, make, makeButton, makeMeter } from "../shell/dom.js";
import { formatCount, formatNumber, formatPercent, formatValue } from "../shell/format.js";

class ThreadPicker {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.names = app.profile.header.threads;
    // Entry 0 stands for an unknown thread, and is there even if no sample has one.
    this.threads = [...this.names.keys()].slice(app.profile.rows.thread.includes(0) ? 0 : 1);
    this.button = byId("threads");
    this.panel = byId("thread-picker");
    this.filter = byId("thread-filter", HTMLInputElement);
  }

  picked() {
    return this.threads.filter((thread) => this.app.model.keeps().picked[thread]);
  }

  /** None means all. @param {number[]} threads */
  pick(threads) {
    const isAll = threads.length === this.threads.length;
    this.app.store.update({ threads: isAll ? "" : threads.toSorted((a, b) => a - b).join("-") });
  }

  listed() {
    const text = this.filter.value.toLowerCase();
    return this.threads.filter((thread) => this.names[thread].toLowerCase().includes(text));
  }

  /** @param {boolean} isOpen */
  show(isOpen) {
    this.panel.hidden = !isOpen;
    this.button.setAttribute("aria-expanded", String(isOpen));
    if (!isOpen) return;
    this.drawList();
    this.filter.select();
  }

  /** @param {number[]} threads */
  pickAndClose(threads) {
    this.pick(threads);
    this.show(false);
    this.button.focus();
  }

  /** @param {number} thread @param {number} weight @param {number} share */
  makeRow(thread, weight, share) {
    const { model, state } = this.app;
    const box = Object.assign(document.createElement("input"), { type: "checkbox" });
    box.checked = Boolean(state.threads && model.keeps().picked[thread]);
    box.setAttribute("aria-label", this.names[thread]);
    box.onchange = () => {
      const others = state.threads ? this.picked().filter((other) => other !== thread) : [];
      this.pick(box.checked ? [...others, thread] : others);
      if (!state.threads) this.drawList();
    };
    const name = makeButton(".clip", () => this.pickAndClose([thread]), this.names[thread]);
    name.title = "Show only this thread";
    const amount = make("span.faint", formatValue(model.metric(), weight));
    return make(
      "div.row",
      make("span.name", box, name),
      amount,
      makeMeter("total", share, formatPercent(share)),
    );
  }

  drawList() {
    const { model, profile, state } = this.app;
    const keeps = model.keeps();
    const weights = new Float64Array(this.names.length);
    profile.rows.values[state.metric].forEach((value, row) => {
      if (keeps.state(row) && keeps.time(row)) weights[profile.rows.thread[row]] += value;
    });
    const sum = weights.reduce((total, weight) => total + weight, 0);
    const listed = this.listed().sort((a, b) => weights[b] - weights[a]);
    byId("listed-threads").textContent = this.filter.value
      ? `Show these ${formatNumber(listed.length)}`
      : "Show all";
    byId("listed-threads").hidden = !listed.length;
    fillLazily(byId("thread-list"), listed, (thread) =>
      this.makeRow(thread, weights[thread], percentOf(weights[thread], sum)),
    );
  }

  drawButton() {
    const picked = this.picked();
    const all = formatCount(this.threads.length, "thread");
    const some = this.app.state.threads ? `${formatNumber(picked.length)} of ${all}` : `All ${all}`;
    this.button.textContent = this.button.title =
      picked.length === 1 ? this.names[picked[0]] : some;
    this.button.classList.toggle("narrowed", Boolean(this.app.state.threads));
  }
}

/** @param {App} app */
export function setUpThreads(app) {
  const picker = new ThreadPicker(app);
  const { button, panel, filter } = picker;
  button.hidden = !picker.threads.some(Boolean);
  button.onclick = () => picker.show(Boolean(panel.hidden));
  filter.oninput = () => picker.drawList();
  byId("listed-threads").onclick = () => picker.pickAndClose(picker.listed());
  panel.onkeydown = (event) => {
    if (event.key === "Enter" && event.target === filter) picker.pickAndClose(picker.listed());
    else if (event.key === "Escape") picker.pickAndClose(picker.picked());
    else return;
    event.preventDefault();
  };
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, (event) => {
      if (event.target !== button && !event.composedPath().includes(panel)) picker.show(false);
    });
  }
  addEventListener("popstate", () => picker.show(false));
  app.store.watch(
    () => [app.state.threads],
    () => picker.drawButton(),
  );
}
