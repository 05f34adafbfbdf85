// The selection's weight by file and by line of source.
/** @import { App } from "../shell/store.js" */
import { groupByFile, groupBySourceLine } from "../data/keys.js";
import { fileId } from "../data/names.js";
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
  /** @param {number} frame */
  const textOf = (frame) => {
    const source = profile.header.sources?.[fileId(profile, frame)];
    return typeof source === "string" ? source : "";
  };
  /** The key of the file on show, or 0. At first it is the hottest whose text is here. */
  const openFile = () => byFile().ofFrame[state.file] || (files().find(textOf) ?? files()[0] ?? 0);
  const openLine = () => byLine().ofFrame[state.line];
  return { byFile, byLine, fileWeights, lineWeights, files, textOf, openFile, openLine };
}

/** @typedef {ReturnType<typeof createHeat>} Heat */
