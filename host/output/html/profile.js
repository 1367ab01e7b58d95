// Reads what facts.c and packed.c wrote.
"use strict";

/**
 * @typedef {{function: number, path: string, remark: ?string, first: number, numbers: number[],
 *            texts: string[]}} Listing `first` is the id of its first line.
 * @typedef {object} Facts
 * @property {string} title
 * @property {string} origin
 * @property {boolean} timed
 * @property {boolean} filtered
 * @property {number} duration
 * @property {number} slice
 * @property {number} metric
 * @property {?string} noSamples
 * @property {?string} noStacks
 * @property {(?string)[]} units by metric
 * @property {{label: ?string, text: string}[]} trust
 * @property {string} counters
 * @property {{name: string, label: boolean}[]} functions
 * @property {{name: string, interrupt: boolean, weight: number}[]} owners from id 1
 * @property {{caller: number, callee: number, calls: number, cost: number[]}[]} calls
 * @property {Listing[]} listings
 */
/** @type {Facts} */
const facts = JSON.parse(byId("facts").textContent || "");

// The fields of a cost, of which all but the last are metrics.
const [TIME, SAMPLES, CYCLES, INSTRUCTIONS, EVENT, SQUARES, FIELDS] = [0, 1, 2, 3, 4, 5, 6];
// What a kind of sample was doing, if not idle.
const [BUSY, WAITING] = [1, 2];

class Reader {
    /** @param {string} base64 */
    constructor(base64) {
        this.bytes = atob(base64);
        this.at = 0;
    }

    varint() {
        let value = 0;
        for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
            byte = this.bytes.charCodeAt(this.at++);
            value += (byte & 127) * scale;
        }
        return value;
    }

    /**
     * A table, as one array a column.
     * @template {string} Column @param {Column[]} names
     */
    table(...names) {
        const count = this.varint();
        const columns = names.map(() => new Uint32Array(count));
        for (let row = 0; row < count; row++)
            for (let column = 0; column < columns.length; column++)
                columns[column][row] = this.varint();
        const named = Object.fromEntries(names.map((name, at) => [name, columns[at]]));
        return {count, .../** @type {Record<Column, Uint32Array>} */ (named)};
    }

    /** The moments that timeline.c packs. */
    moments() {
        const [MARK, HAS_COUNT, HAS_COUNTERS, KIND_SHIFT] = [1, 4, 8, 4];
        const most = this.varint();
        const counted = facts.units.slice(CYCLES).some(Boolean);
        const kind = new Uint32Array(most), end = new Float64Array(most);
        const weight = new Float64Array(most), count = new Float64Array(most);
        const counters = new Float64Array(counted ? 3 * most : 0);
        /** @type {number[]} */
        const marks = [];
        /** @type {{start: number, end: number, count: number}[]} */
        const losses = [];
        let length = 0;
        for (let left = most, time = 0; left > 0; left--) {
            const head = this.varint(), heft = this.varint(), gap = this.varint();
            const times = head & HAS_COUNT ? this.varint() : 1;
            time += heft + (gap & 1 ? -(gap + 1) / 2 : gap / 2);
            for (let field = 0; field < 3 && head & HAS_COUNTERS; field++)
                counters[3 * length + field] = this.varint();
            if ((head & 3) === MARK) {
                marks.push(time);
            } else if (head & 3) {
                losses.push({start: time - heft, end: time, count: times});
            } else {
                kind[length] = head >>> KIND_SHIFT;
                end[length] = time;
                weight[length] = heft;
                count[length++] = times;
            }
        }
        return {length, kind, end, weight, count, counters, marks, losses};
    }
}

const packed = new Reader(byId("packed").textContent || "");
/** The call tree by function. In it and in the steps, a parent comes before its children. */
const nodes = packed.table("parent", "fn", "child", "sibling");
/** The same stacks by source line. */
const steps = packed.table("parent", "line", "node");
/** All that tells one sample from another. */
const kinds = packed.table("step", "owner", "core", "activity");
const samples = packed.moments();

/**
 * The time that each sample stands for, before its end. Samples come at random intervals, so it
 * reaches back to the last one on its core, unless some between them are missing.
 */
const spans = (() => {
    const {length, kind, end, weight} = samples, inTime = facts.units[TIME] === "nanoseconds";
    const all = new Float64Array(length).fill(facts.slice), latest = new Float64Array(256);
    for (let i = 0; i < length && !facts.slice; i++) {
        const core = kinds.core[kind[i]], gap = end[i] - latest[core];
        const follows = !inTime || (gap > 0 && gap < 2 * weight[i] && !facts.filtered);
        all[i] = follows ? Math.max(gap, 1) : weight[i];
        if (kinds.activity[kind[i]] !== WAITING)
            latest[core] = end[i];
    }
    return all;
})();

/** For each node, whether it is the outermost of its function, so that recursion counts once. */
const outermost = (() => {
    const flags = new Uint8Array(nodes.count), open = new Uint32Array(facts.functions.length);
    for (let id = nodes.child[0]; id;) {
        flags[id] = open[nodes.fn[id]]++ ? 0 : 1;
        if (nodes.child[id]) {
            id = nodes.child[id];
            continue;
        }
        for (; id && !nodes.sibling[id]; id = nodes.parent[id])
            open[nodes.fn[id]]--;
        open[nodes.fn[id]]--;
        id = nodes.sibling[id];
    }
    return flags;
})();
