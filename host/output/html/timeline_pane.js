// The range and the lane that filter the page, and the part of the run that the timeline shows.
"use strict";

const SHORTEST_SPAN = 1000;

class TimelinePane {
    constructor() {
        this.whole = {start: 0, end: Math.max(facts.duration, SHORTEST_SPAN)};
        this.shown = this.whole;
        this.drawn = "";
        this.track = byId("track");
        this.activity = new Activity();
        this.lanes = this.activity.lanes;
        this.buttons = this.lanes.map((lane) => {
            const button =
                make("button", "", make("span", "gap", lane.load ? `${lane.name} load` : lane.name),
                     make("span", "quiet"));
            button.title = `Only ${lane.name}`;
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

    showShares() {
        this.activity.shares().forEach((share, row) => {
            this.buttons[row].children[1].textContent = shareWords(share);
            this.buttons[row].ariaPressed = String(this.lanes[row] === state.lane);
        });
    }

    describe() {
        const {range, lane} = state, {start, end} = range || this.whole, step = (end - start) / 100;
        const lost = samples.losses.filter((loss) => loss.end > start && loss.start < end)
                         .reduce((sum, loss) => sum + loss.count, 0);
        const ends = `${momentWords(start, step)} to ${momentWords(end, step)}`;
        return listWords(range && `${ends} (${timeWords(end - start)})`, lane && lane.name,
                         range || lane
                             ? `${countWords(sums.all[SAMPLES])} samples`
                             : "Drag over a range, or choose a lane, to filter everything",
                         lost && `${countWords(lost)} lost (red)`,
                         facts.slice && `summed over slices of ${timeWords(facts.slice)}`);
    }

    update() {
        const {shown} = this, {range} = state, width = this.track.clientWidth;
        const picture = [width, shown.start, shown.end, themed("--pane")].join();
        if (width && picture !== this.drawn)
            this.activity.draw(shown, width);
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
