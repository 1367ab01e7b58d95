// Who ran when: a lane for each core, task and interrupt, and the range that filters the page.
"use strict";

const RULER = 20, MOST_OWNERS = 60, SHORTEST_SPAN = 1000;

/** @returns {Lane[]} */
function makeLanes() {
    const cores = [...new Set(kinds.core.subarray(1))].sort((a, b) => a - b);
    const lanes = cores.map((core) => ({
                                name: cores.length > 1 ? `core ${core} load` : "CPU load",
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

class TimelinePane {
    constructor() {
        this.whole = {start: 0, end: Math.max(facts.duration, SHORTEST_SPAN)};
        this.shown = this.whole;
        this.drawn = "";
        this.track = byId("track");
        this.lanes = makeLanes();
        // Each kind of sample lies in one core's lane, and in at most one other.
        this.lanesOf = [true, false].map(
            (load) =>
                Int16Array.from(kinds.step, (_, kind) => this.lanes.findIndex(
                                                (lane) => lane.load === load && lane.holds(kind))));
        this.buttons = this.lanes.map((lane) => {
            const button =
                make("button", "", make("span", "gap", lane.name), make("span", "quiet"));
            button.title = `Only ${lane.name.replace(/ load$/, "")}`;
            button.onclick = () => change({lane: state.lane === lane ? null : lane});
            return button;
        });
        byId("lanes").append(...this.buttons);
        byId("zoom-range").onclick = () => this.zoom();
        byId("clear-range").onclick = () => this.clear();
        this.track.onpointerdown = (event) => this.drag(event);
        onKeys(this.track, {
            ArrowLeft: (event) => this.nudge(-1, event.shiftKey),
            ArrowRight: (event) => this.nudge(1, event.shiftKey),
        });
    }

    clear() {
        this.shown = this.whole;
        change({range: null, lane: null});
    }

    zoom() {
        this.shown = state.range || this.whole;
        change({});
    }

    /**
     * Keeps the range inside what is shown.
     * @param {number} start @param {number} length
     */
    select(start, length) {
        const {shown} = this;
        length = clamp(length, SHORTEST_SPAN, shown.end - shown.start);
        start = clamp(start, shown.start, shown.end - length);
        change({range: {start, end: start + length}});
    }

    /** @param {number} direction @param {boolean} resize */
    nudge(direction, resize) {
        const {shown} = this, {range} = state, tenth = (shown.end - shown.start) / 10;
        const length = range ? range.end - range.start : 0;
        if (!range || range === shown)
            this.select(direction > 0 ? shown.start : shown.end, tenth);
        else if (resize)
            this.select(range.start, length + direction * Math.min(tenth, length) / 2);
        else
            this.select(range.start + direction * length / 2, length);
    }

    /**
     * Draws a range, or moves the one under the pointer. A click outside it clears it.
     * @param {PointerEvent} down
     */
    drag(down) {
        const {track, shown} = this, {range} = state, box = track.getBoundingClientRect();
        const timeAt = (/** @type {PointerEvent} */ event) =>
            shown.start +
            clamp((event.clientX - box.left) / box.width, 0, 1) * (shown.end - shown.start);
        const grabbed = down.target === byId("range") && range !== shown && range;
        const anchor = timeAt(down);
        let moved = false;
        if (down.button)
            return;
        track.setPointerCapture(down.pointerId);
        track.onpointermove = (event) => {
            const time = timeAt(event);
            moved = moved || Math.abs(event.clientX - down.clientX) > 2;
            if (moved && grabbed)
                this.select(grabbed.start + time - anchor, grabbed.end - grabbed.start);
            else if (moved)
                this.select(Math.min(anchor, time), Math.abs(time - anchor));
        };
        track.onpointerup = track.onpointercancel = () => {
            track.onpointermove = track.onpointerup = track.onpointercancel = null;
            if (!moved && !grabbed)
                change({range: shown === this.whole ? null : shown});
        };
    }

    /**
     * The share of each column's time that each lane was busy, and that it was not.
     * @param {number} columns
     */
    occupancy(columns) {
        const {length, kind, end, span, weight} = samples, [cores, owners] = this.lanesOf;
        const {start: from, end: to} = this.shown, scale = columns / (to - from);
        const grid = new Float32Array(2 * this.lanes.length * columns);
        const period = facts.units[TIME] === "nanoseconds"
                           ? 1
                           : this.whole.end / weight.reduce((a, b) => a + b);
        for (let i = 0; i < length; i++) {
            if (end[i] <= from || end[i] - span[i] >= to || !span[i])
                continue;
            const right = (end[i] - from) * scale, left = right - span[i] * scale;
            const density = period * weight[i] / span[i], idle = 1 - kinds.busy[kind[i]];
            const core = (2 * cores[kind[i]] + idle) * columns;
            const owner = (2 * owners[kind[i]] + idle) * columns;
            for (let x = Math.max(Math.floor(left), 0); x < right && x < columns; x++) {
                const cover = density * (Math.min(right, x + 1) - Math.max(left, x));
                grid[core + x] += cover;
                if (owner >= 0)
                    grid[owner + x] += cover;
            }
        }
        return grid;
    }

    /** @param {CanvasRenderingContext2D} pen @param {number} width @param {number} height */
    drawRuler(pen, width, height) {
        const {start, end} = this.shown, least = (end - start) * 110 / width;
        const xOf = (/** @type {number} */ time) =>
            Math.round((time - start) / (end - start) * width);
        const step = Math.min(...[1, 2, 5, 10]
                                  .map((digit) => digit * 10 ** Math.floor(Math.log10(least)))
                                  .filter((size) => size >= least));
        const rule = themed("--rule"), quiet = themed("--quiet");
        pen.font = `11px ${getComputedStyle(document.body).fontFamily}`;
        for (let tick = Math.ceil(start / step); tick * step < end; tick++) {
            pen.fillStyle = rule;
            pen.fillRect(xOf(tick * step), 0, 1, height);
            pen.fillStyle = quiet;
            pen.fillText(momentWords(tick * step, step), xOf(tick * step) + 5, RULER / 2 - 1);
        }
        for (const x of new Set(samples.marks.map(xOf)))
            pen.fillRect(x, RULER - 4, 1, 4);
        pen.fillStyle = themed("--loss");
        for (const loss of samples.losses)
            pen.fillRect(xOf(loss.start), RULER - 3, Math.max(xOf(loss.end) - xOf(loss.start), 2),
                         3);
    }

    /** @param {number} width */
    draw(width) {
        const height = RULER + this.lanes.length * ROW, room = ROW - 4;
        const pen = freshCanvas("activity", width, height), grid = this.occupancy(width);
        this.drawRuler(pen, width, height);
        this.lanes.forEach((lane, row) => {
            const floor = RULER + (row + 1) * ROW - 2;
            pen.fillStyle = themed(lane.colour);
            for (let x = 0; x < width; x++) {
                const busy = grid[2 * row * width + x], idle = grid[(2 * row + 1) * width + x];
                pen.globalAlpha = 0.22;
                pen.fillRect(x, floor, 1, -room * Math.min(busy + idle, 1));
                pen.globalAlpha = 0.9;
                pen.fillRect(x, floor, 1, busy && -clamp(room * busy, 1, room));
            }
        });
    }

    /** A core's lane shows its load, and any other its share of the range. */
    showShares() {
        const all = new Float64Array(this.lanes.length), busy = all.slice();
        let whole = 0;
        for (let kind = 1; kind < kinds.count; kind++) {
            const weight = sums.kinds[kind * FIELDS + TIME], owner = this.lanesOf[1][kind];
            whole += weight;
            all[this.lanesOf[0][kind]] += weight;
            busy[this.lanesOf[0][kind]] += weight * kinds.busy[kind];
            if (owner >= 0)
                all[owner] += weight;
        }
        this.lanes.forEach((lane, row) => {
            const share = lane.load ? ratio(busy[row], all[row]) : ratio(all[row], whole);
            this.buttons[row].children[1].textContent = shareWords(share);
            this.buttons[row].ariaPressed = String(lane === state.lane);
        });
    }

    describe() {
        const {range, lane} = state, {start, end} = range || this.whole, step = (end - start) / 100;
        const lost = samples.losses.filter((loss) => loss.end > start && loss.start < end)
                         .reduce((sum, loss) => sum + loss.count, 0);
        return [
            range && `${momentWords(start, step)} to ${momentWords(end, step)} (${
                         timeWords(end - start)})`,
            lane && lane.name.replace(/ load$/, ""),
            range || lane ? `${countWords(sums.all[SAMPLES])} samples`
                          : "Drag over a range, or choose a lane, to filter everything",
            lost && `${countWords(lost)} lost (red)`,
            facts.slice && `summed over slices of ${timeWords(facts.slice)}`,
        ].filter(Boolean)
            .join(" · ");
    }

    update() {
        const {shown} = this, {range} = state, width = this.track.clientWidth;
        const picture = [width, shown.start, shown.end, themed("--pane")].join();
        if (width && picture !== this.drawn)
            this.draw(width);
        this.drawn = picture;
        this.showShares();
        byId("range-words").textContent = this.describe();
        byId("range").hidden = byId("zoom-range").hidden = !range || range === shown;
        byId("clear-range").hidden = !range && !state.lane;
        if (range) {
            const percent = 100 / (shown.end - shown.start);
            byId("range").style.left = `${(range.start - shown.start) * percent}%`;
            byId("range").style.width = `${(range.end - range.start) * percent}%`;
        }
    }
}
