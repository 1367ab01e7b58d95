// The chosen function's callers and callees.
"use strict";

const MOST_CALLS = 100;

class CallList {
    /** @param {"callers" | "callees"} side */
    constructor(side) {
        this.list = byId(side);
        this.callers = side === "callers";
        this.chosen = -1;
        /** @type {number[]} the nodes where the chosen function takes part in such a call */
        this.ends = [];
    }

    /** @param {number} caller @param {number} callee @returns {number[]} our side, and the other */
    sides(caller, callee) {
        return this.callers ? [callee, caller] : [caller, callee];
    }

    findEnds() {
        const {parent, fn} = nodes, {callers} = this, {chosen} = state;
        const ids =
            idsWhere(nodes.count, (id) => parent[id] && fn[callers ? id : parent[id]] === chosen);
        this.ends =
            withoutRepeats(ids, parent, (id) => fn[parent[id]] * facts.functions.length + fn[id]);
        this.chosen = chosen;
    }

    /** From the stacks, and from the calls that were counted or sampled without them. */
    sum() {
        /** @type {Map<number, {id: number, cost: number, calls: number}>} */
        const others = new Map();
        const entry = (/** @type {number} */ id) => {
            const other = others.get(id) || {id, cost: 0, calls: 0};
            others.set(id, other);
            return other;
        };
        for (const id of this.ends)
            if (sums.nodeTotal[id])
                entry(nodes.fn[this.callers ? nodes.parent[id] : id]).cost += sums.nodeTotal[id];
        for (const {caller, callee, calls, cost} of facts.calls) {
            const [ours, other] = this.sides(caller, callee);
            if (ours !== state.chosen)
                continue;
            entry(other).calls += calls;
            entry(other).cost += cost[state.metric] || 0;
        }
        return [...others.values()].sort((a, b) => b.cost - a.cost || b.calls - a.calls);
    }

    update() {
        const focused = this.list.contains(document.activeElement);
        if (this.chosen !== state.chosen)
            this.findEnds();
        const others = this.sum(), counted = others.some(({calls}) => calls);
        const rows = others.slice(0, MOST_CALLS).map(({id, cost, calls}) => {
            const row = make("button", "row", nameCell(id));
            if (counted)
                row.append(make("span", "number wide quiet", calls ? `${countWords(calls)}×` : ""));
            if (others[0].cost)
                row.append(showShare(make("span", "number total"), cost, others[0].cost));
            row.onclick = () => change({chosen: id || state.chosen});
            return row;
        });
        if (others.length > MOST_CALLS)
            rows.push(make("p", "lack", `And ${countWords(others.length - MOST_CALLS)} more.`));
        const unknown = facts.noStacks && !facts.calls.length;
        if (!rows.length)
            rows.push(make("p", "lack", unknown ? "This input records no calls." : "None seen."));
        this.list.replaceChildren(...rows);
        if (focused)
            (others.length ? rows[0] : byId("table")).focus();
    }
}
