// The tree of source files, the hottest first.
/** @import { App } from "../shell/store.js" */
/** @import { Heat } from "./heat.js" */
import { pathOf, pathParts } from "../data/names.js";
import { percentOf } from "../data/weights.js";
import { byId, fill, make, makeMeter, makeRowButton } from "../shell/dom.js";
import { formatCount, formatExact, formatPercent } from "../shell/format.js";
import { markCurrent } from "../shell/lists.js";

/** These two bound the recursion, and the size of the tree. A search reaches the other files. */
const DEEPEST_FOLDER = 24;
const MOST_FILES = 3000;

/** @typedef {{name: string, self: number, files: number[], folders: Map<string, Folder>}} Folder */

/** @param {string} name @returns {Folder} */
function newFolder(name) {
  return { name, self: 0, files: [], folders: new Map() };
}

/** @param {App} app @param {Heat} heat @param {number[]} files */
function sortIntoFolders({ profile }, heat, files) {
  const root = newFolder("");
  for (const file of files) {
    let folder = root;
    for (const name of pathParts(pathOf(profile, file)).slice(0, -1).slice(-DEEPEST_FOLDER)) {
      const inner = folder.folders.get(name) ?? newFolder(name);
      folder.folders.set(name, inner);
      folder = inner;
      folder.self += heat.fileWeights().self[file];
    }
    folder.files.push(file);
  }
  return root;
}

/** @param {App} app @param {"self" | "total"} part @param {number} weight */
export function makeFileMeter({ model }, part, weight) {
  const share = percentOf(weight, model.sides()[0].magnitude);
  return Object.assign(makeMeter(part, share, formatPercent(share)), {
    title: formatExact(model.metric(), weight),
  });
}

/** @param {App} app @param {Heat} heat @param {number} file */
function makeFileRow(app, heat, file) {
  const path = pathOf(app.profile, file);
  const { self, total } = heat.fileWeights();
  const doubt = heat.sourceOf(file)?.doubt;
  const name = make("span.clip", pathParts(path).at(-1) ?? path, !!doubt && make("b.grew", " ⚠"));
  name.title = doubt ? `${path} ${doubt}` : path;
  const open = () => app.store.update({ file, line: 0 });
  const row = makeRowButton(
    open,
    name,
    makeFileMeter(app, "self", self[file]),
    makeFileMeter(app, "total", total[file]),
  );
  row.dataset.key = String(file);
  return row;
}

/** A folder that holds only a folder shares its row. @param {App} app @param {Heat} heat @param {Folder} folder @param {number} depth */
function makeFolder(app, heat, folder, depth) {
  const names = [folder.name];
  while (!folder.files.length && folder.folders.size === 1) {
    [folder] = folder.folders.values();
    names.push(folder.name);
  }
  const name = make("span.clip", (names.length > 2 ? ["…", ...names.slice(-2)] : names).join("/"));
  name.title = names.join("/");
  const summary = make("summary.row", name, makeFileMeter(app, "self", folder.self), make("span"));
  return Object.assign(make("details", summary, makeEntries(app, heat, folder, depth + 1)), {
    open: true,
  });
}

/** @param {App} app @param {Heat} heat @param {Folder} folder @param {number} depth @returns {HTMLElement} */
function makeEntries(app, heat, folder, depth) {
  const entries = [
    ...[...folder.folders.values()].map((inner) => ({
      self: inner.self,
      row: makeFolder(app, heat, inner, depth),
    })),
    ...folder.files.map((file) => ({
      self: heat.fileWeights().self[file],
      row: makeFileRow(app, heat, file),
    })),
  ];
  const list = make("div", ...entries.sort((a, b) => b.self - a.self).map(({ row }) => row));
  list.style.setProperty("--depth", String(depth));
  return list;
}

/** @param {App} app @param {Heat} heat */
function drawFiles(app, heat) {
  const matching = heat.matchingKeys(heat.byFile());
  const files = heat.files().filter((file) => !matching || matching.has(file));
  const unlisted = files.length - MOST_FILES;
  fill(byId("files"), [
    makeEntries(app, heat, sortIntoFolders(app, heat, files.slice(0, MOST_FILES)), 0),
    unlisted > 0 && make("p.empty", `Search to find ${formatCount(unlisted, "more file")}.`),
    !files.length &&
      make("p.empty", heat.files().length ? "No file matches the search." : "No files."),
  ]);
}

/** @param {App} app @param {Heat} heat */
export function setUpFiles(app, heat) {
  const contents = () => [heat.files(), app.model.matches()];
  const markOpenFile = () =>
    markCurrent(byId("files"), heat.openFile(), ".row")?.scrollIntoView({ block: "nearest" });
  app.store.watch(contents, () => drawFiles(app, heat), "source");
  app.store.watch(() => [...contents(), heat.openFile()], markOpenFile, "source");
}
