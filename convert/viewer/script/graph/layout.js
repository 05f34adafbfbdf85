// Where the boxes go, row by row, for one zoom and width.
/** @import { Call, CallTree } from "./tree.js" */

export const ROW_HEIGHT = 20;
const NARROWEST_BOX = 1;
/** Rows past the screen are laid out while that is cheap, so that the scroll bar is exact. */
const WORK_PAST_SCREEN = 20000;

/**
 * @typedef {object} Box
 * @property {Call} call
 * @property {number} x
 * @property {number} width
 * @property {number} merged if not 0, the box stands for this many narrow calls, from `call` on
 */

export class Layout {
  /** @param {CallTree} tree @param {Call} zoom @param {number} width */
  constructor(tree, zoom, width) {
    this.tree = tree;
    this.zoom = zoom;
    this.width = width;
    /** By depth. @type {Box[][]} */
    this.rows = tree.root.extent
      ? zoom.lineage().map((call) => [{ call, x: 0, width, merged: 0 }])
      : [];
    this.isComplete = !this.rows.length;
  }

  /** @param {Box} parent @param {Box[]} row */
  placeChildren(parent, row) {
    const scale = this.width / this.zoom.extent;
    const children = this.tree.childrenOf(parent.call);
    let x = parent.x;
    for (const [index, call] of children.entries()) {
      const width = call.extent * scale;
      if (width < NARROWEST_BOX) {
        const rest = parent.x + parent.call.childrenExtent * scale - x;
        if (rest >= NARROWEST_BOX)
          row.push({ call, x, width: rest, merged: children.length - index });
        return;
      }
      row.push({ call, x, width, merged: 0 });
      x += width;
    }
  }

  addRow() {
    /** @type {Box[]} */
    const row = [];
    for (const box of this.rows[this.rows.length - 1])
      if (!box.merged) this.placeChildren(box, row);
    if (row.length) this.rows.push(row);
    this.isComplete = !row.length;
    return row.length;
  }

  /** Lays out at least this many rows, if there are as many. @param {number} count */
  reach(count) {
    while (!this.isComplete && this.rows.length < count) this.addRow();
    let limit = this.tree.work + WORK_PAST_SCREEN;
    while (!this.isComplete && this.tree.work < limit) limit -= this.addRow();
  }

  /** How many rows there are, or at most could be. */
  rowCount() {
    return this.isComplete ? this.rows.length : this.tree.profile.shape.depth + 1;
  }

  /** @param {number} x @param {number} y */
  boxAt(x, y) {
    return this.rows[Math.floor(y / ROW_HEIGHT)]?.find(
      (box) => x >= box.x && x < box.x + box.width,
    );
  }
}
