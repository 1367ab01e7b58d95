// Zoom and search for the SVG that flame.c draws.
"use strict";
const byId = (id) => document.getElementById(id);
const characterWidth = Number(byId("frames").dataset.character);
const fontSize = Number(document.documentElement.getAttribute("font-size"));

// In depth-first order, so each frame comes before those that it calls.
const frames = Array.from(byId("frames").children, (group) => {
    const [title, rect, label] = group.children;
    const details = title.textContent;
    return {
        group,
        rect,
        label,
        details,
        name: details.slice(0, details.lastIndexOf(" (")),
        start: Number(group.dataset.start),
        total: Number(group.dataset.total),
        y: Number(rect.getAttribute("y")),
    };
});
const frameOf = new Map(frames.map((frame) => [frame.group, frame]));
const root = frames[0];
const left = Number(root.rect.getAttribute("x"));
const fullWidth = Number(root.rect.getAttribute("width"));

function fit(text, width) {
    const characters = Array.from(text);
    const room = Math.floor((width - 6) / characterWidth);
    if (room < 3)
        return "";
    return characters.length > room ? characters.slice(0, room - 1).join("") + "…" : text;
}

function zoom(target) {
    const end = target.start + target.total;
    const scale = fullWidth / target.total;
    for (const frame of frames) {
        const hidden = frame.start >= end || frame.start + frame.total <= target.start;
        const outer = frame.y > target.y;
        frame.group.classList.toggle("hidden", hidden);
        frame.group.classList.toggle("outer", outer);
        if (hidden)
            continue;
        const x = outer ? left : left + (frame.start - target.start) * scale;
        const width = outer ? fullWidth : frame.total * scale;
        frame.rect.setAttribute("x", x);
        frame.rect.setAttribute("width", width);
        frame.label.setAttribute("x", x + 3);
        frame.label.setAttribute("y", frame.y + fontSize);
        frame.label.textContent = fit(frame.name, width);
    }
    byId("reset").classList.toggle("hidden", target === root);
}

// The text as typed, so that "operator[]" finds itself, or else as a regular expression.
function matcher(text) {
    const literal = (name) => name.toLowerCase().includes(text.toLowerCase());
    if (frames.some((frame) => literal(frame.name)))
        return literal;
    try {
        const pattern = new RegExp(text, "i");
        return (name) => pattern.test(name);
    } catch {
        return literal;
    }
}

function search(text) {
    const matches = matcher(text);
    let matched = 0;
    let counted = 0;
    for (const frame of frames) {
        const match = text !== "" && frame !== root && matches(frame.name);
        frame.group.classList.toggle("match", match);
        if (match && frame.start >= counted) {
            matched += frame.total;
            counted = frame.start + frame.total;
        }
    }
    byId("matched").textContent = text ? `Matched ${(100 * matched / root.total).toFixed(2)}%` : "";
}

const frameAt = (event) => frameOf.get(event.target.closest("g"));
byId("frames").addEventListener("click", (event) => zoom(frameAt(event)));
byId("frames").addEventListener("mouseover", (event) => {
    byId("details").textContent = fit(frameAt(event).details, fullWidth - 16 * characterWidth);
});
byId("frames").addEventListener("mouseout", () => {
    byId("details").textContent = "";
});
byId("reset").addEventListener("click", () => zoom(root));
byId("search").addEventListener("input", (event) => search(event.target.value));
document.addEventListener("keydown", (event) => {
    const find = event.key === "f" && (event.ctrlKey || event.metaKey);
    if (find || (event.key === "/" && event.target !== byId("search"))) {
        event.preventDefault();
        byId("search").focus();
    } else if (event.key === "Escape") {
        byId("search").value = "";
        search("");
        zoom(root);
    }
});
byId("box").classList.remove("hidden");
