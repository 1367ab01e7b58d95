// Who ran when: draws a lane for each core, task and interrupt.
"use strict";

const RULER = 20, MOST_OWNERS = 60;

/** @returns {Lane[]} */
function makeLanes() {
    const cores = [...new Set(kinds.core.subarray(1))].sort((a, b) => a - b);
    const lanes = cores.map((core) => ({
                                name: cores.length > 1 ? `core ${core}` : "CPU",
                                colour: "--load",
                                load: true,
                                holds: (/** @type {number} */ kind) => kinds.core[kind] === core,
                            }));
    const owners = facts.owners.map((owner, at) => ({...owner, id: at + 1}));
    if (owners.length === 1 && owners[0].name === "outside interrupts")
        return lanes;
    const rest =
        new Set(owners.sort((a, b) => b.weight - a.weight).splice(MOST_OWNERS).map(({id}) => id));
    for (const {name, interrupt, id} of owners.sort((a, b) => +b.interrupt - +a.interrupt)) {
        const colour = interrupt ? "--interrupt" : "--task";
        lanes.push({name, colour, load: false, holds: (kind) => kinds.owner[kind] === id});
    }
    if (rest.size) {
        const holds = (/** @type {number} */ kind) => rest.has(kinds.owner[kind]);
        lanes.push({name: `${rest.size} others`, colour: "--task", load: false, holds});
    }
    return lanes;
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Span} shown @param {number} width @param {number} height
 */
function drawRuler(pen, {start, end}, width, height) {
    const xOf = (/** @type {number} */ time) => Math.round((time - start) / (end - start) * width);
    const least = (end - start) * 110 / width, power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((digit) => digit * power >= least) || 10);
    const rule = themed("--rule"), quiet = themed("--quiet");
    pen.font = `11px ${getComputedStyle(document.body).fontFamily}`;
    for (let tick = Math.ceil(start / step), left = width; tick * step < end && left--; tick++) {
        const x = xOf(tick * step), words = momentWords(tick * step, step);
        pen.fillStyle = rule;
        pen.fillRect(x, 0, 1, height);
        pen.fillStyle = quiet;
        if (x + 5 + pen.measureText(words).width < width)
            pen.fillText(words, x + 5, RULER / 2 - 1);
    }
    for (const x of new Set(samples.marks.map(xOf)))
        pen.fillRect(x, RULER - 4, 1, 4);
    pen.fillStyle = themed("--loss");
    for (const loss of samples.losses)
        pen.fillRect(xOf(loss.start), RULER - 3, Math.max(xOf(loss.end) - xOf(loss.start), 2), 3);
}

class Activity {
    constructor() {
        this.lanes = makeLanes();
        // By kind, its two lanes, or -1. A task that waits is no load on its core.
        this.coreLane = new Int16Array(kinds.count).fill(-1);
        this.ownerLane = new Int16Array(kinds.count).fill(-1);
        this.lanes.forEach(({load, holds}, row) => {
            for (let kind = 1; kind < kinds.count; kind++)
                if (holds(kind) && !(load && kinds.activity[kind] === WAITING))
                    (load ? this.coreLane : this.ownerLane)[kind] = row;
        });
    }

    /** A core's load, and any other lane's share of the range. */
    shares() {
        const all = new Float64Array(this.lanes.length), busy = all.slice();
        let whole = 0;
        for (let kind = 1; kind < kinds.count; kind++) {
            const weight = sums.kinds[kind * FIELDS + TIME];
            const core = this.coreLane[kind], owner = this.ownerLane[kind];
            whole += weight;
            if (core >= 0)
                all[core] += weight;
            if (kinds.activity[kind] === BUSY)
                busy[core] += weight;
            if (owner >= 0)
                all[owner] += weight;
        }
        return this.lanes.map(({load}, row) =>
                                  load ? ratio(busy[row], all[row]) : ratio(all[row], whole));
    }

    /**
     * For each lane, the share of each column's time that it was busy, and then that it was not.
     * @param {Span} shown @param {number} columns
     */
    occupancy({start: from, end: to}, columns) {
        const {length, kind, end, weight} = samples, scale = columns / (to - from);
        const grid = new Float32Array(2 * this.lanes.length * columns);
        for (let i = 0; i < length; i++) {
            if (end[i] <= from || end[i] - spans[i] >= to)
                continue;
            const right = (end[i] - from) * scale, left = right - spans[i] * scale;
            const density = facts.slice ? weight[i] / facts.slice : 1;
            const idle = kinds.activity[kind[i]] === BUSY ? 0 : 1;
            const core = (2 * this.coreLane[kind[i]] + idle) * columns;
            const owner = (2 * this.ownerLane[kind[i]] + idle) * columns;
            for (let x = Math.max(Math.floor(left), 0); x < right && x < columns; x++) {
                const cover = density * (Math.min(right, x + 1) - Math.max(left, x));
                if (core >= 0)
                    grid[core + x] += cover;
                if (owner >= 0)
                    grid[owner + x] += cover;
            }
        }
        return grid;
    }

    /** @param {Span} shown @param {number} width */
    draw(shown, width) {
        // Columns are a few pixels wide, so that one holds enough samples to show a level.
        const columns = Math.ceil(width / 3), room = ROW - 4;
        const height = RULER + this.lanes.length * ROW;
        const pen = freshCanvas("activity", width, height), grid = this.occupancy(shown, columns);
        drawRuler(pen, shown, width, height);
        this.lanes.forEach((lane, row) => {
            const floor = RULER + (row + 1) * ROW - 2;
            pen.fillStyle = themed(lane.colour);
            for (let at = 0; at < columns; at++) {
                const busy = grid[2 * row * columns + at],
                      idle = grid[(2 * row + 1) * columns + at];
                const x = Math.round(at * width / columns),
                      wide = Math.round((at + 1) * width / columns) - x;
                pen.globalAlpha = 0.22;
                pen.fillRect(x, floor, wide, -room * Math.min(busy + idle, 1));
                pen.globalAlpha = 0.9;
                pen.fillRect(x, floor, wide, busy && -clamp(room * busy, 1, room));
            }
        });
    }
}
