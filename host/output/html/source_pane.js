// The chosen function's source, with the cost of each line.
"use strict";

class SourcePane {
    constructor() {
        this.body = byId("source");
        this.chosen = -1;
        /** @type {Map<number, HTMLElement>} by line id, those that ever have a cost */
        this.rows = new Map();
        /** @type {number[]} the steps in the function */
        this.steps = [];
        /** @type {number[]} those that are not within another on the same line */
        this.outerSteps = [];
        this.stepTotal = new Float64Array(steps.count);
    }

    /** @param {Listing} listing @param {Set<number>} costly */
    makeListing({path, remark, first, numbers, texts}, costly) {
        const file = make("span", "gap", (!remark && path.split(/[/\\]/).pop()) || path);
        file.title = path;
        const titles = ["Self", facts.noStacks ? "" : "Total", "Line"].map(
            (title) => make("span", "number", title));
        const head = make("div", "head", make("div", "row", ...titles, file));
        const part = make("div", "", head);
        if (remark)
            head.append(make("p", "remark", remark));
        numbers.forEach((number, at) => {
            const row =
                make("div", at && number > numbers[at - 1] + 1 && texts[at] ? "row skipped" : "row",
                     make("span", "number self"), make("span", "number total"),
                     make("span", "number quiet", String(number)), make("span", "code", texts[at]));
            if (costly.has(first + at))
                this.rows.set(first + at, row);
            part.append(row);
        });
        return part;
    }

    show() {
        const chosen = this.chosen = state.chosen;
        this.steps =
            idsWhere(steps.count, (id) => steps.line[id] && nodes.fn[steps.node[id]] === chosen);
        this.outerSteps = withoutRepeats(this.steps, steps.parent, (id) => steps.line[id]);
        this.rows.clear();
        const costly = new Set(this.steps.map((id) => steps.line[id]));
        const parts = facts.listings.filter((listing) => listing.function === chosen)
                          .map((listing) => this.makeListing(listing, costly));
        const reason = facts.listings.length ? "No sample lies on a known line of this function."
                                             : "This input has no samples with source lines.";
        this.body.replaceChildren(...parts.length ? parts : [make("p", "lack", reason)]);
    }

    /** @param {number[]} ids of steps @param {Float64Array} values by step */
    sumByLine(ids, values) {
        /** @type {Map<number, number>} */
        const lines = new Map();
        for (const id of ids)
            if (values[id])
                lines.set(steps.line[id], (lines.get(steps.line[id]) || 0) + values[id]);
        return lines;
    }

    showTitle() {
        const {chosen} = state, whole = sums.all[state.metric];
        byId("function-name").textContent = byId("function-name").title =
            chosen ? facts.functions[chosen].name : "No function";
        byId("function-words").textContent = listWords(
            !facts.noSamples && `self ${shareWords(ratio(selfOf(chosen), whole))}`,
            !facts.noStacks && `total ${shareWords(ratio(sums.total[chosen], whole))}`,
            callCounts[chosen] && `${countWords(callCounts[chosen])} calls in the whole run`);
    }

    update() {
        const fresh = this.chosen !== state.chosen, {stepTotal} = this;
        if (fresh)
            this.show();
        this.showTitle();
        stepTotal.set(sums.stepSelf);
        for (let id = steps.count - 1; id > 0; id--)
            stepTotal[steps.parent[id]] += stepTotal[id];
        const self = this.sumByLine(this.steps, sums.stepSelf),
              total = this.sumByLine(this.outerSteps, stepTotal);
        const mostSelf = Math.max(0, ...self.values()), mostTotal = Math.max(0, ...total.values());
        let hottest = null;
        for (const [line, row] of this.rows) {
            const cells = /** @type {HTMLCollectionOf<HTMLElement>} */ (row.children);
            showShare(cells[0], self.get(line) || 0, mostSelf);
            showShare(cells[1], facts.noStacks ? 0 : total.get(line) || 0, mostTotal);
            if (mostSelf ? self.get(line) === mostSelf : total.get(line) === mostTotal)
                hottest = row;
        }
        if (fresh)
            this.body.scrollTo(0, hottest ? hottest.offsetTop - this.body.clientHeight / 2 : 0);
    }
}
