// Reads the page's samples, whose layout pack.c describes.
/** @import { Frames, Functions, Header, Profile, Rows, Shape, Stacks } from "./types.js" */

export const NO_SLOT = 0xffff;

/** @param {number} zigzag */
function unzigzag(zigzag) {
  return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
}

class Varints {
  /** @param {string} base64 */
  constructor(base64) {
    this.bytes = atob(base64);
    this.at = 0;
  }

  unsigned() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes.charCodeAt(this.at++);
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  /** The sign is read first, as a double drops the lowest bit of a large value. */
  signed() {
    const isNegative = this.bytes.charCodeAt(this.at) & 1;
    const half = Math.floor(this.unsigned() / 2);
    return isNegative ? -half - 1 : half;
  }
}

/** @param {Varints} input @param {number} count @returns {Functions} */
function readFunctions(input, count) {
  const [name, file, module, owner] = [0, 1, 2, 3].map(() => new Int32Array(count));
  for (let id = 1; id < count; id++) {
    name[id] = name[id - 1] + input.signed();
    file[id] = input.unsigned();
    module[id] = input.unsigned();
    owner[id] = input.unsigned();
  }
  return { name, file, module, package: owner };
}

/** @param {Varints} input @param {number} count @returns {Frames} */
function readFrames(input, count) {
  const [func, line, opcode] = [0, 1, 2].map(() => new Int32Array(count));
  const [kind, isGc] = [0, 1].map(() => new Uint8Array(count));
  for (let id = 1; id < count; id++) {
    func[id] = func[id - 1] + input.signed();
    line[id] = input.signed();
    const kindAndFlag = input.unsigned();
    kind[id] = kindAndFlag >> 1;
    isGc[id] = kindAndFlag & 1;
    opcode[id] = input.unsigned() - 1;
  }
  return { count, func, line, opcode, kind, isGc };
}

/** Appends one stack's rows. @param {Varints} input @param {Rows} rows @param {number} stack */
function readRows(input, rows, stack) {
  for (let hasNext = 1; hasNext; rows.count++) {
    const row = rows.count;
    const previous = Math.max(row - 1, 0);
    const head = input.unsigned();
    hasNext = head & 1;
    rows.stack[row] = stack;
    rows.slot[row] = rows.slot[previous] + unzigzag(head >> 2);
    rows.group[row] = head & 2 ? input.unsigned() : rows.group[previous];
    rows.state[row] = head & 2 ? input.unsigned() : rows.state[previous];
    for (const column of rows.values) {
      column[row] = input.signed();
      rows.hasNegatives ||= column[row] < 0;
    }
  }
}

/** @param {Varints} input @param {number} count @param {Rows} rows @returns {Stacks} */
function readStacks(input, count, rows) {
  const [parent, frame] = [0, 1].map(() => new Int32Array(count));
  for (let id = 1; id < count; id++) {
    const head = input.unsigned();
    frame[id] = head >> 2;
    parent[id] = id - (head & 2 ? input.unsigned() : 1);
    if (head & 1) readRows(input, rows, id);
  }
  return { count, parent, frame };
}

/** @param {Stacks} stacks @returns {Shape} */
function findShape({ count, parent }) {
  const [preorder, size, place, used, depths] = [0, 1, 2, 3, 4].map(() => new Int32Array(count));
  size.fill(1);
  for (let id = count - 1; id > 0; id--) size[parent[id]] += size[id];
  let depth = 0;
  for (let id = 1; id < count; id++) {
    place[id] = place[parent[id]] + 1 + used[parent[id]];
    used[parent[id]] += size[id];
    preorder[place[id]] = id;
    depths[id] = depths[parent[id]] + 1;
    depth = Math.max(depth, depths[id]);
  }
  return { preorder, size, place, depth };
}

/** @param {Header} header @param {string} base64 @returns {Profile} */
export function readProfile(header, base64) {
  const input = new Varints(base64);
  const [functionCount, frameCount, stackCount, rowCount] = [0, 1, 2, 3].map(() =>
    input.unsigned(),
  );
  const factors = header.metrics.map(() => input.unsigned());
  const functions = readFunctions(input, functionCount);
  const frames = readFrames(input, frameCount);
  const rows = {
    count: 0,
    hasNegatives: false,
    stack: new Int32Array(rowCount),
    group: new Int32Array(rowCount),
    state: new Uint8Array(rowCount),
    slot: new Uint16Array(rowCount),
    values: header.metrics.map(() => new Float64Array(rowCount)),
  };
  const stacks = readStacks(input, stackCount, rows);
  rows.values.forEach((column, metric) => {
    for (let row = 0; row < rowCount; row++) column[row] *= factors[metric];
  });
  const compares = header.profiles.length > 1;
  return { header, compares, functions, frames, stacks, rows, shape: findShape(stacks) };
}
