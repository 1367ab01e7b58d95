// What the user has chosen, and what the samples so chosen add up to.
"use strict";

/**
 * @typedef {{start: number, end: number}} Span
 *  @typedef {{name: string, colour: string, load: boolean, holds: (kind: number) => boolean}} Lane
 */
const state = {
    metric: facts.metric,
    /** @type {?Span} */
    range: null,
    /** @type {?Lane} */
    lane: null,
    /** @type {?Uint8Array} by function, whether the search finds it */
    found: null,
    chosen: 0,  // the function whose calls and source show
};

const sums = {
    all: new Float64Array(FIELDS),
    kinds: new Float64Array(kinds.count * FIELDS),  // in the range, whatever the lane
    self: new Float64Array(facts.functions.length * FIELDS),
    // These hold the chosen metric alone.
    mostSelf: 0,
    total: new Float64Array(facts.functions.length),
    stepSelf: new Float64Array(steps.count),
    nodeSelf: new Float64Array(nodes.count),
    nodeTotal: new Float64Array(nodes.count),
};

/** A sample that the range cuts counts for the part inside. */
function sumKinds() {
    const {length, kind, end, weight, count, counters} = samples;
    const {start: from, end: to} = state.range || {start: -Infinity, end: Infinity};
    const costs = sums.kinds.fill(0);
    for (let i = 0; i < length; i++) {
        const start = end[i] - spans[i];
        if (end[i] <= from || start >= to)
            continue;
        const cut = start < from || end[i] > to;
        const part = cut ? (Math.min(end[i], to) - Math.max(start, from)) / spans[i] : 1;
        const at = kind[i] * FIELDS;
        costs[at + TIME] += part * weight[i];
        costs[at + SAMPLES] += part * count[i];
        costs[at + SQUARES] += part * weight[i] * weight[i] / count[i];
        for (let field = 0; field < 3 && counters.length; field++)
            costs[at + CYCLES + field] += part * counters[3 * i + field];
    }
}

function sumUp() {
    const {all, self, total, stepSelf, nodeSelf, nodeTotal} = sums, {metric, lane} = state;
    sumKinds();
    for (const array of [all, self, total, stepSelf, nodeSelf])
        array.fill(0);
    for (let kind = 1; kind < kinds.count; kind++) {
        if (!sums.kinds[kind * FIELDS + SAMPLES] || (lane && !lane.holds(kind)))
            continue;
        const step = kinds.step[kind], node = steps.node[step];
        for (let field = 0; field < FIELDS; field++) {
            all[field] += sums.kinds[kind * FIELDS + field];
            self[nodes.fn[node] * FIELDS + field] += sums.kinds[kind * FIELDS + field];
        }
        stepSelf[step] += sums.kinds[kind * FIELDS + metric];
        nodeSelf[node] += sums.kinds[kind * FIELDS + metric];
    }
    sums.mostSelf = total.reduce((most, _, id) => Math.max(most, selfOf(id)), 0);
    nodeTotal.set(nodeSelf);
    for (let id = nodes.count - 1; id > 0; id--) {
        nodeTotal[nodes.parent[id]] += nodeTotal[id];
        total[nodes.fn[id]] += outermost[id] * nodeTotal[id];
    }
}

/** @param {number} id of a function @param {number} field */
function selfOf(id, field = state.metric) {
    return sums.self[id * FIELDS + field];
}

/**
 * The 95% margin of a function's self share: cost_margin of cost.c.
 * @param {number} id
 */
function selfMargin(id) {
    const {all} = sums, share = ratio(selfOf(id), all[state.metric]), z = 1.96;
    const inside = selfOf(id, SQUARES), outside = Math.max(all[SQUARES] - inside, 0);
    const variance = state.metric !== SAMPLES && all[TIME]
                         ? (inside * (1 - share) ** 2 + outside * share ** 2) / all[TIME] ** 2
                         : share * (1 - share) / all[SAMPLES];
    const spread = z * z / all[SAMPLES];
    return Math.sqrt(z * z * variance + spread * spread / 4) / (1 + spread);
}

/**
 * Those of `ids` that have no ancestor with the same key, so that recursion counts once.
 * @param {number[]} ids @param {Uint32Array} parents @param {(id: number) => number} key
 */
function withoutRepeats(ids, parents, key) {
    return ids.filter((id) => {
        const own = key(id);
        let above = parents[id];
        while (above && key(above) !== own)
            above = parents[above];
        return !above;
    });
}

/**
 * The ids from 1 to `count` - 1 that pass a test.
 * @param {number} count @param {(id: number) => unknown} test
 */
function idsWhere(count, test) {
    const ids = [];
    for (let id = 1; id < count; id++)
        if (test(id))
            ids.push(id);
    return ids;
}

/**
 * The cost of the samples that have a found function on their stack.
 * @param {Uint8Array} found
 */
function foundTotal(found) {
    const covered = new Uint8Array(nodes.count);
    let total = 0;
    for (let id = 1; id < nodes.count; id++) {
        covered[id] = covered[nodes.parent[id]] | found[nodes.fn[id]];
        total += covered[id] * sums.nodeSelf[id];
    }
    return total;
}
