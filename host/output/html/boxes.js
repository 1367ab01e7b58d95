// Lays out a flame graph. Only boxes wide enough to see are ever worked out.
"use strict";

/**
 * @typedef {object} Box
 * @property {number} fn
 * @property {number} value
 * @property {number[]} members its node; inverted, pairs of a node and the leaf that it came from
 * @property {?Box} parent
 * @property {Box[]} children those laid out, left to right
 * @property {number} depth
 * @property {number} x
 * @property {number} width
 */

const NARROWEST = 0.5;

/**
 * @param {?Box} parent @param {number} fn @param {number} value @param {number[]} members
 * @returns {Box}
 */
function makeBox(parent, fn, value, members) {
    const depth = parent ? parent.depth + 1 : 0;
    return {fn, value, members, parent, children: [], depth, x: 0, width: 0};
}

/**
 * In the order of the whole run, so that they stay put while a range moves.
 * @param {Box} box
 */
function calleeBoxes(box) {
    const boxes = [];
    for (let id = nodes.child[box.members[0]]; id; id = nodes.sibling[id])
        if (sums.nodeTotal[id])
            boxes.push(makeBox(box, nodes.fn[id], sums.nodeTotal[id], [id]));
    return boxes;
}

/** @param {Box} box */
function callerBoxes(box) {
    /** @type {Map<number, Box>} */
    const boxes = new Map();
    for (let at = 0; at < box.members.length; at += 2) {
        const id = box.parent ? nodes.parent[box.members[at]] : box.members[at];
        const leaf = box.members[at + 1];
        if (!id)
            continue;
        let caller = boxes.get(nodes.fn[id]);
        if (!caller)
            boxes.set(nodes.fn[id], caller = makeBox(box, nodes.fn[id], 0, []));
        caller.value += sums.nodeSelf[leaf];
        caller.members.push(id, leaf);
    }
    return [...boxes.values()].sort((a, b) => b.value - a.value || a.fn - b.fn);
}

/**
 * Every visible box, the root first. As much of the path `zoom` as exists fills the width.
 * @param {boolean} inverted @param {number[]} zoom functions @param {number} width
 */
function layOut(inverted, zoom, width) {
    const members = inverted ? [] : [0];
    for (let id = 1; inverted && id < nodes.count; id++)
        if (sums.nodeSelf[id])
            members.push(id, id);
    const boxes = [{...makeBox(null, 0, sums.nodeTotal[0], members), width}];
    let widened = boxes[0];
    for (const box of boxes) {
        const all = inverted ? callerBoxes(box) : calleeBoxes(box);
        const only = box === widened && all.find(({fn}) => fn === zoom[box.depth]);
        widened = only || widened;
        let x = box.x;
        for (const child of only ? [only] : all) {
            child.x = x;
            child.width = only ? width : box.width * child.value / box.value;
            x += child.width;
            if (child.width >= NARROWEST) {
                box.children.push(child);
                boxes.push(child);
            }
        }
    }
    return boxes;
}

/**
 * The functions from the root to a box.
 * @param {Box} box
 */
function pathOf(box) {
    const path = [];
    for (; box.parent; box = box.parent)
        path.push(box.fn);
    return path.reverse();
}
