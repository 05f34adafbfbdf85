// The tree that the graph shows, top down or inverted. A call finds its children when they are
// first asked for, so the cost follows what is on the screen and not the size of the profile.
/** @import { Profile, Weights } from "../data/types.js" */

/** One box: all the stacks that reach a function, or a line, by the same way. */
export class Call {
  depth = 0;

  /** @param {Call | null} parent @param {number} key */
  constructor(parent, key) {
    this.parent = parent;
    this.key = key;
    if (parent) this.depth = parent.depth + 1;
    this.extent = 0;
    /** Its stacks, as a range of the tree's pool. */
    this.start = 0;
    this.end = 0;
    /** Widest first. @type {Call[] | null} */
    this.children = null;
    this.childrenExtent = 0;
  }

  /** The calls from the root down to this one. */
  lineage() {
    /** @type {Call[]} */
    const calls = [this];
    for (let call = this.parent; call; call = call.parent) calls.push(call);
    return calls.reverse();
  }
}

export class CallTree {
  /**
   * @param {Profile} profile
   * @param {Int32Array} keys by stack
   * @param {Weights} extent by stack
   * @param {boolean} isInverted
   */
  constructor(profile, keys, extent, isInverted) {
    const { count } = profile.stacks;
    this.profile = profile;
    this.keys = keys;
    this.extent = extent;
    this.isInverted = isInverted;
    /** Top down, a call's stacks end at it. Inverted, they are the sampled ones that lead to it. */
    this.pool = new Int32Array(count);
    this.pooled = isInverted ? 0 : 1;
    /** Inverted: how far out along each sampled stack the tree has grown. */
    this.reached = new Int32Array(isInverted ? count : 0);
    for (let stack = 1; isInverted && stack < count; stack++) {
      if (extent.self[stack]) this.pool[this.pooled++] = this.reached[stack] = stack;
    }
    /** While children are being found: by key plus one, the child's index plus one. */
    this.childOfKey = new Int32Array(profile.frames.count + 1);
    /** How many stacks have been sorted into children. */
    this.work = 0;
    this.root = new Call(null, -1);
    this.root.extent = extent.sum;
    this.root.end = this.pooled;
  }

  /** @param {Call} call */
  stacksOf(call) {
    return this.pool.subarray(call.start, call.end);
  }

  /** @param {Call} call */
  childrenOf(call) {
    return (call.children ??= this.isInverted ? this.findCallers(call) : this.findCallees(call));
  }

  /** @param {Call} call */
  findCallees(call) {
    const { preorder, size, place } = this.profile.shape;
    const start = this.pooled;
    for (const stack of this.stacksOf(call)) {
      const end = place[stack] + size[stack];
      for (let at = place[stack] + 1; at < end; at += size[preorder[at]]) {
        if (this.extent.total[preorder[at]]) this.pool[this.pooled++] = preorder[at];
      }
    }
    const stacks = this.pool.slice(start, this.pooled);
    return this.split(
      call,
      start,
      stacks,
      stacks.map((stack) => this.keys[stack]),
      this.extent.total,
    );
  }

  /** @param {Call} call */
  findCallers(call) {
    const stacks = this.pool.slice(call.start, call.end);
    const keys = stacks.map((stack) => {
      const reached = this.reached[stack];
      this.reached[stack] = this.profile.stacks.parent[reached];
      return reached ? this.keys[reached] : -1;
    });
    return this.split(call, call.start, stacks, keys, this.extent.self);
  }

  /**
   * Makes a child for each key but -1, and lays their stacks into the pool from `start`.
   * @param {Call} parent @param {number} start @param {Int32Array} stacks
   * @param {Int32Array} keys one for each of `stacks` @param {Float64Array} extents by stack
   */
  split(parent, start, stacks, keys, extents) {
    /** @type {Call[]} */
    const calls = [];
    const { childOfKey, pool } = this;
    for (let index = 0; index < keys.length; index++) {
      const call =
        calls[(childOfKey[keys[index] + 1] ||= calls.push(new Call(parent, keys[index]))) - 1];
      call.extent += extents[stacks[index]];
      call.end++;
    }
    for (const call of calls) {
      call.start = start;
      start += call.end;
      call.end = call.start;
    }
    for (let index = 0; index < keys.length; index++) {
      pool[calls[childOfKey[keys[index] + 1] - 1].end++] = stacks[index];
    }
    for (const call of calls) childOfKey[call.key + 1] = 0;
    this.work += keys.length;
    const children = calls.filter((call) => call.key >= 0);
    parent.childrenExtent = children.reduce((sum, call) => sum + call.extent, 0);
    return children.sort((a, b) => b.extent - a.extent || a.key - b.key);
  }

  /** @param {Call} call @param {Weights} weights by stack @returns {{self: number, total: number}} */
  weigh(call, weights) {
    if (!call.parent) return { self: 0, total: weights.sum };
    let self = 0;
    let total = 0;
    for (let at = call.start; at < call.end; at++) {
      self += weights.self[this.pool[at]];
      total += weights.total[this.pool[at]];
    }
    return this.isInverted ? { self: call.depth === 1 ? self : 0, total: self } : { self, total };
  }

  /** How the state names a call. It holds in every tree of the same direction. @param {Call} call */
  addressOf(call) {
    return { zoom: call.parent ? this.pool[call.start] : 0, depth: call.depth };
  }

  /** The call at an address, or its nearest ancestor in this tree. @param {number} stack @param {number} depth */
  find(stack, depth) {
    const keys = [];
    for (let at = stack; at; at = this.profile.stacks.parent[at]) keys.push(this.keys[at]);
    let call = this.root;
    for (const key of (this.isInverted ? keys : keys.reverse()).slice(0, depth)) {
      const child = this.childrenOf(call).find((candidate) => candidate.key === key);
      if (!child) break;
      call = child;
    }
    return call;
  }
}
