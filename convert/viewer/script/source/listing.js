// One source file, with the weight of each line. Stretches without samples are folded away.
/** @import { App } from "../shell/store.js" */
/** @import { Heat } from "./heat.js" */
/** @import { Token } from "./highlight.js" */
import { functionName, pathOf, pathParts } from "../data/names.js";
import { percentOf, weightyKeys } from "../data/weights.js";
import { whyEmpty } from "../graph/describe.js";
import { byId, fill, make, makeButton } from "../shell/dom.js";
import { formatCount, formatExact, formatPercent, formatValue } from "../shell/format.js";
import { makeOneStop, rescueFocus } from "../shell/lists.js";
import { memo } from "../shell/store.js";
import { makeLineDetail } from "./detail.js";
import { tokenizeSource } from "./highlight.js";

const CONTEXT_LINES = 3;
const LISTING_ROWS = ":scope > button";
/** No line is drawn at full heat for less than this part of the selection. */
const LEAST_PEAK = 0.005;

/** What the reader should know before trusting a file's listing, or "". @param {App} app @param {Heat} heat @param {Listing} listing */
function fileNote({ profile }, heat, listing) {
  const source = heat.sourceOf(heat.openFile());
  if (!listing.keys.size && !listing.unplaced.length)
    return "This file has no samples in this selection.";
  if (!listing.keys.size)
    return "These samples have no line numbers, so they are listed by function.";
  if (source?.doubt) return `The counts may be on the wrong lines: this file ${source.doubt}.`;
  if (source?.missing) return `Only line counts are shown, as this file ${source.missing}.`;
  if (source) return "";
  if (profile.header.sources) return "Only line counts are shown, as this code has no file.";
  return "Only line counts are shown. Make the page with --sources, or -f heatmap, to see the code.";
}

class Listing {
  /** @param {App} app @param {Heat} heat @param {Token[][]} code empty if it is missing */
  constructor(app, heat, code) {
    this.app = app;
    this.heat = heat;
    this.code = code;
    const { self, total } = heat.lineWeights();
    const { ofFrame } = heat.byFile();
    const { line } = app.profile.frames;
    const file = heat.openFile();
    const keys = weightyKeys([heat.lineWeights()]).filter((key) => ofFrame[key] === file);
    /** The key of each sampled line, by its number. */
    this.keys = new Map(keys.filter((key) => line[key] > 0).map((key) => [line[key], key]));
    /** The keys of the functions whose line is not known. */
    this.unplaced = keys.filter((key) => line[key] <= 0).sort((a, b) => self[b] - self[a]);
    const peak = (/** @type {Float64Array} */ weights) =>
      keys.reduce((most, key) => Math.max(most, Math.abs(weights[key])), 0);
    this.peaks = { self: peak(self), total: peak(total) };
    this.hottest = keys.find((key) => Math.abs(self[key]) === this.peaks.self);
  }

  /** From 0 to 1, against the file's hottest line. @param {"self" | "total"} part @param {number} key */
  level(part, key) {
    const { [part]: weights, magnitude } = this.heat.lineWeights();
    const peak = Math.max(this.peaks[part], magnitude * LEAST_PEAK) || 1;
    return String(Math.sqrt(Math.abs(weights[key]) / peak));
  }

  /** @param {"self" | "total"} part @param {number | undefined} key */
  makeCell(part, key) {
    const { [part]: weights, magnitude } = this.heat.lineWeights();
    if (!key || !weights[key]) return make("span");
    const metric = this.app.model.metric();
    const amount = make("small", formatValue(metric, weights[key]));
    const cell = make(
      `span.heat.${part}`,
      amount,
      make("span", formatPercent(percentOf(weights[key], magnitude))),
    );
    cell.style.setProperty("--level", this.level(part, key));
    return Object.assign(cell, { title: formatExact(metric, weights[key]) });
  }

  /** @param {number} number 0 if it is not known */
  makeLine(number, key = this.keys.get(number)) {
    const { profile, store } = this.app;
    const tokens = this.code[number - 1] ?? [
      { text: `in ${functionName(profile, key ?? 0)}`, kind: "comment" },
    ];
    const code = make("code");
    fill(
      code,
      tokens.map(({ text, kind }) => (kind ? make(`span.${kind}`, text) : text)),
    );
    const cells = [
      this.makeCell("self", key),
      this.makeCell("total", key),
      make("span.faint", number > 0 ? String(number) : "?"),
      code,
    ];
    if (!key) return make("div.line", ...cells);
    const toggle = () => store.update({ file: key, line: this.heat.openLine() === key ? 0 : key });
    const line = makeButton(".line", toggle, ...cells);
    line.dataset.key = String(key);
    line.setAttribute("aria-expanded", "false");
    line.style.setProperty("--level", this.level("self", key));
    return line;
  }

  /** @param {number} first @param {number} last */
  makeLines(first, last) {
    const lines = new DocumentFragment();
    for (let number = first; number <= last; number++) lines.append(this.makeLine(number));
    return lines;
  }

  /** The lines between two sampled ones, or between one and an end of the file. @param {number} after @param {number} before */
  makeGap(after, before) {
    const [first, last] = [Math.max(after + 1, 1), Math.min(before - 1, this.code.length)];
    const from = first + (first > 1 ? CONTEXT_LINES : 0);
    const to = last - (before <= this.code.length ? CONTEXT_LINES : 0);
    if (this.app.state.folding === "whole" || to - from < 2) return [this.makeLines(first, last)];
    const unfold = () => {
      fold.replaceWith(this.makeLines(from, to));
      const neighbour = findLine(this.keys.get(after) ?? this.keys.get(before));
      makeOneStop(byId("listing"), LISTING_ROWS, neighbour);
      rescueFocus(neighbour);
    };
    const fold = makeButton(".fold", unfold, `⋯ ${formatCount(to - from + 1, "line")}`);
    return [this.makeLines(first, from - 1), fold, this.makeLines(to + 1, last)];
  }

  makeAll() {
    const numbers = [...this.keys.keys()].sort((a, b) => a - b);
    const head = make(
      "div.line.head",
      ...["Self", "Total", "Line"].map((title) => make("span", title)),
    );
    const lines = numbers.flatMap((number, index) => [
      ...this.makeGap(numbers[index - 1] ?? 0, number),
      this.makeLine(number),
    ]);
    const unplaced = this.unplaced.map((key) => this.makeLine(0, key));
    return [head, ...unplaced, ...lines, ...this.makeGap(numbers.at(-1) ?? 0, Infinity)];
  }
}

/** @param {number | undefined} key */
function findLine(key) {
  return byId("listing").querySelector(`.line[data-key="${key}"]`);
}

/** @param {App} app */
function whyNoFile({ model, profile }) {
  if (!model.sides()[0].magnitude) return whyEmpty(profile);
  return "These samples name no source files. The flame graph shows them by function.";
}

/** @param {App} app @param {Heat} heat @param {Token[][]} code */
function drawListing(app, heat, code) {
  const file = heat.openFile();
  const path = pathOf(app.profile, file);
  const name = pathParts(path).at(-1) ?? "";
  const listing = new Listing(app, heat, code);
  const note = fileNote(app, heat, listing);
  fill(byId("file-name"), [
    make("span", name),
    make("span.faint", ` ${path.slice(0, path.lastIndexOf(name))}`),
  ]);
  byId("file-name").title = path;
  byId("folding").hidden = !code.length;
  byId("file-note").hidden = !file || !note;
  byId("file-note").textContent = note;
  fill(byId("listing"), file ? listing.makeAll() : [make("p.empty", whyNoFile(app))]);
  const line = findLine(heat.openLine()) ?? findLine(listing.hottest);
  makeOneStop(byId("listing"), LISTING_ROWS, line);
  line?.scrollIntoView({ block: "center" });
}

/** @param {App} app @param {Heat} heat */
function drawOpenLine(app, heat) {
  byId("listing").querySelector(".line-detail")?.remove();
  byId("listing").querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
  const line = findLine(heat.openLine());
  if (!line) return;
  const detail = makeLineDetail(app, heat, heat.openLine());
  line.setAttribute("aria-expanded", "true");
  line.after(detail);
  makeOneStop(byId("listing"), LISTING_ROWS, line);
  for (const element of [detail, line]) element.scrollIntoView({ block: "nearest" });
}

/** @param {App} app @param {Heat} heat */
export function setUpListing(app, heat) {
  const { profile, state, store } = app;
  const code = memo(
    () => [heat.openFile()],
    () => {
      const text = heat.textOf(heat.openFile());
      return text ? tokenizeSource(pathOf(profile, heat.openFile()), text) : [];
    },
  );
  const contents = () => [code(), heat.lineWeights(), state.folding];
  store.watch(contents, () => drawListing(app, heat, code()), "source");
  store.watch(
    () => [...contents(), heat.openLine()],
    () => drawOpenLine(app, heat),
    "source",
  );
}
