// The selection's weight by file and by line of source.
/** @import { Grouping } from "../data/keys.js" */
/** @import { App } from "../shell/store.js" */
import { groupByFile, groupBySourceLine } from "../data/keys.js";
import { fileId } from "../data/names.js";
import { keysOfMatches } from "../data/search.js";
import { weighKeys, weightyKeys } from "../data/weights.js";
import { memo } from "../shell/store.js";

/** @param {App} app */
export function createHeat({ model, profile, state }) {
  const byFile = memo(
    () => [],
    () => groupByFile(profile),
  );
  const byLine = memo(
    () => [],
    () => groupBySourceLine(profile),
  );
  const fileWeights = memo(
    () => [model.sides()],
    () => weighKeys(profile, model.sides()[0], byFile().ofStack),
  );
  const lineWeights = memo(
    () => [model.sides()],
    () => weighKeys(profile, model.sides()[0], byLine().ofStack),
  );
  /** The keys of the files that have weight, the most self weight first. */
  const files = memo(
    () => [fileWeights()],
    () => {
      const { self, total } = fileWeights();
      const keys = weightyKeys([fileWeights()]).filter((key) => fileId(profile, key));
      return keys.sort((a, b) => self[b] - self[a] || total[b] - total[a]);
    },
  );
  /** The keys of the lines that have self weight, the most first. */
  const hotLines = memo(
    () => [lineWeights()],
    () => {
      const { self } = lineWeights();
      const keys = weightyKeys([lineWeights()]).filter((key) => self[key] && fileId(profile, key));
      return keys.sort((a, b) => self[b] - self[a]);
    },
  );
  const sourceOf = (/** @type {number} */ frame) =>
    profile.header.sources?.[fileId(profile, frame)];
  const textOf = (/** @type {number} */ frame) => sourceOf(frame)?.text ?? "";
  /** Until the reader opens something: the hottest line, of those whose text is here if any is. */
  const firstLine = () => hotLines().find(textOf) ?? hotLines()[0] ?? 0;
  /** The key of the file on show, or 0. */
  const openFile = () => byFile().ofFrame[state.file || firstLine()] || (files()[0] ?? 0);
  const openLine = () => byLine().ofFrame[state.file ? state.line : firstLine()];
  const matchingKeys = (/** @type {Grouping} */ grouping) =>
    keysOfMatches(model.matches(), grouping);
  return {
    byFile,
    byLine,
    fileWeights,
    lineWeights,
    files,
    hotLines,
    sourceOf,
    textOf,
    openFile,
    openLine,
    matchingKeys,
  };
}

/** @typedef {ReturnType<typeof createHeat>} Heat */
