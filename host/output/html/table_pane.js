// The table of functions. Only the rows in sight exist.
"use strict";

/**
 * @typedef {{title: string, hint: string, classes: string, key: (id: number) => number | string,
 *             cell: (id: number) => HTMLElement}} Column
 */

/** Exact calls of each function. They have no time, so no range filters them. */
const callCounts = new Float64Array(facts.functions.length);
for (const {callee, calls} of facts.calls)
    callCounts[callee] += calls;

/**
 * @param {string} title @param {string} hint @param {string} classes
 * @param {(id: number) => number} key @param {(value: number) => string} words
 * @returns {Column}
 */
function numberColumn(title, hint, classes, key, words) {
    const cell = (/** @type {number} */ id) => make("span", classes, key(id) ? words(key(id)) : "");
    return {title, hint, classes, key, cell};
}

/**
 * @param {string} title @param {string} hint @param {(id: number) => number} key
 * @returns {Column}
 */
function shareColumn(title, hint, key) {
    const classes = `number ${title.toLowerCase()}`;
    const cell = (/** @type {number} */ id) =>
        showShare(make("span", classes), key(id), title === "Self" ? sums.mostSelf : undefined);
    return {title, hint, classes, key, cell};
}

function makeColumns() {
    const self = (/** @type {number} */ id) => selfOf(id);
    const total = (/** @type {number} */ id) => sums.total[id];
    /** @type {Column[]} */
    const columns = [{
        title: "Function",
        hint: "",
        classes: "gap",
        cell: nameCell,
        key: (id) => facts.functions[id].name
    }];
    const add = (/** @type {Parameters<typeof numberColumn>} */...parts) =>
        columns.push(numberColumn(...parts));
    const amount = facts.units[state.metric] === "nanoseconds" ? "number" : "number wide";
    if (!facts.noSamples) {
        columns.push(shareColumn("Self", "In the function itself", self));
        add("±", "95% margin of sampling error, in percentage points", "number narrow quiet",
            (id) => selfOf(id) && selfMargin(id),
            (margin) => `±${Math.max(100 * margin, 0.1).toFixed(1)}`);
        add(metricTitle(state.metric), "In the function itself", amount, self, amountWords);
    }
    if (!facts.noStacks) {
        columns.push(shareColumn("Total", "With all that it calls", total));
        add(metricTitle(state.metric), "With all that it calls", amount, total, amountWords);
    }
    if (callCounts.some(Boolean))
        add("Calls", "Counted over the whole run, whatever the filter", "number wide",
            (id) => callCounts[id], countWords);
    for (const metric of [CYCLES, INSTRUCTIONS, EVENT])
        if (facts.units[metric] && metric !== state.metric)
            add(metricTitle(metric), "In the function itself", "number wide",
                (id) => selfOf(id, metric), countWords);
    if (facts.units[CYCLES] && facts.units[INSTRUCTIONS])
        add("IPC", "Instructions a cycle", "number narrow",
            (id) => ratio(selfOf(id, INSTRUCTIONS), selfOf(id, CYCLES)), (ipc) => ipc.toFixed(2));
    return columns;
}

class TablePane {
    constructor() {
        /** @type {Column[]} */
        this.columns = [];
        /** @type {number[]} */
        this.ids = [];
        this.metric = -1;
        this.chosen = 0;
        this.sortedBy = 1;
        this.descending = true;
        this.body = byId("table");
        this.body.onscroll = () => this.draw();
        const page = () => Math.floor(this.body.clientHeight / ROW) - 2;
        onKeys(this.body, {
            ArrowUp: () => this.move(-1),
            ArrowDown: () => this.move(1),
            PageUp: () => this.move(-page()),
            PageDown: () => this.move(page()),
            Home: () => this.move(-Infinity),
            End: () => this.move(Infinity),
        });
    }

    /** @param {number} rows */
    move(rows) {
        const at = clamp(this.ids.indexOf(state.chosen) + rows, 0, this.ids.length - 1);
        change({chosen: this.ids[at] || state.chosen});
    }

    makeHead() {
        this.metric = state.metric;
        this.columns = makeColumns();
        this.sortedBy = Math.min(this.sortedBy, this.columns.length - 1);
        byId("table-head").replaceChildren(...this.columns.map(({title, hint, classes}, at) => {
            const button = make("button", "", title), cell = make("span", classes, button);
            cell.setAttribute("role", "columnheader");
            button.title = hint;
            button.onclick = () => {
                this.descending = at === this.sortedBy ? !this.descending : at > 0;
                this.sortedBy = at;
                this.body.scrollTop = 0;
                change({});
            };
            return cell;
        }));
    }

    sort() {
        const {found, range, lane} = state, sign = this.descending ? -1 : 1;
        const listed = (/** @type {number} */ id) =>
            selfOf(id, SAMPLES) || (!facts.functions[id].label && sums.total[id]) ||
            (callCounts[id] && !range && !lane);
        const keyed = idsWhere(facts.functions.length, (id) => listed(id) && (!found || found[id]))
                          .map((id) => ({id, key: this.columns[this.sortedBy].key(id)}));
        keyed.sort((a, b) => sign * (+(a.key > b.key) - +(a.key < b.key)) ||
                             sums.total[b.id] - sums.total[a.id]);
        this.ids = keyed.map(({id}) => id);
        [...byId("table-head").children].forEach((cell, at) => {
            cell.ariaSort = at !== this.sortedBy ? null
                            : this.descending    ? "descending"
                                                 : "ascending";
        });
    }

    /** @param {number} id */
    makeRow(id) {
        const row = make("div", "row", ...this.columns.map(({cell}) => cell(id)));
        row.id = `function-${id}`;
        row.setAttribute("role", "row");
        row.ariaSelected = String(id === state.chosen);
        for (const cell of row.children)
            cell.setAttribute("role", "gridcell");
        row.onclick = () => change({chosen: id});
        return row;
    }

    draw() {
        const first = Math.floor(this.body.scrollTop / ROW), rows = byId("table-rows");
        const shown = this.ids.slice(first, first + Math.ceil(this.body.clientHeight / ROW) + 1);
        rows.style.paddingTop = `${first * ROW}px`;
        rows.replaceChildren(...shown.map((id) => this.makeRow(id)));
    }

    update() {
        const {body} = this;
        if (this.metric !== state.metric)
            this.makeHead();
        this.sort();
        state.chosen =
            state.chosen || this.ids.find((id) => !facts.functions[id].label) || this.ids[0] || 0;
        byId("table-words").textContent =
            `${countWords(this.ids.length)}${state.found ? " found" : ""}`;
        byId("table-rows").style.cssText = `height: ${this.ids.length * ROW}px`;
        const top = this.ids.indexOf(state.chosen) * ROW;
        if (this.chosen !== state.chosen && top >= 0)
            body.scrollTop = clamp(body.scrollTop, top + 2 * ROW - body.clientHeight, top);
        this.chosen = state.chosen;
        body.setAttribute("aria-activedescendant", `function-${state.chosen}`);
        this.draw();
    }
}
