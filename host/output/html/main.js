// The header, the page's own keys, and the one way that anything changes.
"use strict";

const timelinePane = facts.timed && !facts.noSamples ? new TimelinePane() : null;
const flamePane = facts.noStacks ? null : new FlamePane();
const panes = [
    timelinePane, new TablePane(), flamePane, new CallList("callers"), new CallList("callees"),
    new SourcePane()
];
const search = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {Partial<typeof state>} changes */
function change(changes) {
    Object.assign(state, changes);
    if ("range" in changes || "lane" in changes || "metric" in changes)
        sumUp();
    for (const pane of panes)
        if (pane)
            pane.update();
    const share = state.found && ratio(foundTotal(state.found), sums.all[state.metric]);
    byId("matched").textContent = share === null ? "" : `Matched ${shareWords(share)}`;
}

/**
 * Text is tried as typed before it is tried as a pattern, for names such as operator[].
 * @param {string} query
 */
function findFunctions(query) {
    const where = (/** @type {(name: string) => boolean} */ test) =>
        Uint8Array.from(facts.functions, ({name}, id) => +(id > 0 && test(name)));
    const literal = where((name) => name.toLowerCase().includes(query.toLowerCase()));
    try {
        const pattern = new RegExp(query, "i");
        return literal.includes(1) ? literal : where((name) => pattern.test(name));
    } catch (notPattern) {
        return literal;
    }
}

/** @param {boolean} dark */
function setTheme(dark) {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    change({});
}

/**
 * Gives the flame graph or the source the other's room, or takes it back.
 * @param {string} pane
 */
function enlarge(pane) {
    const {dataset} = document.body;
    dataset.large = dataset.large === pane ? "" : pane;
    for (const button of document.querySelectorAll("[id^=enlarge]"))
        button.ariaPressed = String(button.id === `enlarge-${dataset.large}`);
    change({});
}

function undo() {
    if (search.value) {
        search.value = "";
        change({found: null});
    } else if (flamePane && flamePane.zoom.length) {
        flamePane.zoomTo(flamePane.boxes[0]);
    } else if (timelinePane) {
        timelinePane.clear();
    }
    search.blur();
}

function showHeader() {
    document.title = `${facts.title} · firmprof`;
    byId("title").textContent = facts.title;
    byId("origin").textContent = facts.origin;
    for (const {label, text} of facts.trust) {
        const [figure] = /^([\d.]+(%| [num]?s\b)?)?/.exec(text) || [""];
        const bold = /^\d+$/.test(figure) ? figure.replace(/\B(?=(\d{3})+$)/g, ",") : figure;
        if (label)
            byId("trust").append(
                make("div", "", make("dt", "", label),
                     make("dd", "", make("b", "", bold), text.slice(figure.length))));
        else
            byId("warnings").append(make("li", "", text));
    }
    const metric = /** @type {HTMLSelectElement} */ (byId("metric"));
    facts.units.forEach((unit, at) => {
        if (unit && (at === state.metric ||
                     (facts.units.indexOf(unit) === at && unit !== facts.units[state.metric])))
            metric.add(new Option(metricTitle(at), String(at), false, at === state.metric));
    });
    metric.hidden = metric.length < 2 || !!facts.noSamples;
    metric.onchange = () => change({metric: Number(metric.value)});
}

function showLacks() {
    if (!timelinePane)
        showLack("timeline-pane",
                 facts.noSamples ||
                     `this input (${facts.origin}) does not record when samples were taken`);
    if (facts.noStacks)
        showLack("flame-pane", facts.noStacks);
    byId("counters-pane").hidden = !facts.counters;
    byId("counters").textContent = facts.counters;
}

function listen() {
    const keys = /** @type {HTMLDialogElement} */ (byId("keys"));
    const focus = (/** @type {string} */ id) => () => byId(id) && byId(id).focus();
    search.oninput = () => change({found: search.value ? findFunctions(search.value) : null});
    byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
    for (const button of document.querySelectorAll("[id^=enlarge]"))
        button.addEventListener("click", () => enlarge(button.id.split("-")[1]));
    byId("help").onclick = () => keys.showModal();
    keys.onkeydown = (event) => event.stopPropagation();
    window.onresize = () => change({});
    onKeys(search, {Enter: focus("table")});
    onKeys(document.body, {
        "1": focus("track"),
        "2": focus("flame-body"),
        "3": focus("table"),
        "4": focus("source"),
        "/": focus("search"),
        "?": () => keys.showModal(),
        "f": () => flamePane && enlarge("flame"),
        "s": () => enlarge("source"),
        "i": () => flamePane && flamePane.invert(),
        "t": () => byId("theme").click(),
        "z": () => timelinePane && timelinePane.zoom(),
        "Escape": undo,
    });
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
showHeader();
showLacks();
listen();
sumUp();
setTheme(prefersDark.matches);
