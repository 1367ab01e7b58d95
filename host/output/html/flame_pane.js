// Draws the flame graph, root at the top, and moves about in it.
"use strict";

const FRAME_HEIGHT = 19;
const HUES = [8, 18, 27, 35, 43, 50, 352];

/** @param {string} text */
function hashOf(text) {
    let hash = 7;
    for (let at = 0; at < text.length; at++)
        hash = Math.imul(hash ^ text.charCodeAt(at), 16777619);
    return hash >>> 8;
}

/**
 * Functions whose names begin alike share a hue.
 * @returns {(fn: number) => string}
 */
function framePalette() {
    const saturation = themed("--frame-saturation"), lightness = +themed("--frame-lightness");
    const plain = themed("--frame-label");
    /** @type {string[]} */
    const known = [];
    return (fn) => {
        const {name, label} = facts.functions[fn];
        if (!label && !known[fn]) {
            const hue = HUES[hashOf(name.split(/[_:(]+/, 2).join()) % HUES.length];
            known[fn] = `hsl(${hue} ${saturation}% ${lightness - 4 + hashOf(name) % 9}%)`;
        }
        return known[fn] || plain;
    };
}

class FlamePane {
    constructor() {
        this.inverted = false;
        this.pastTrunk = false;
        /** @type {number[]} */
        this.zoom = [];
        /** @type {number[]} the path of the box that the keys move from */
        this.cursor = [];
        /** @type {Box[]} */
        this.boxes = [];
        this.body = byId("flame-body");
        this.body.onscroll = this.body.onfocus = this.body.onblur = () => this.draw();
        const canvas = byId("flame");
        canvas.onmousemove = (event) => this.describe(this.boxAt(event));
        canvas.onmouseleave = () => this.describe();
        canvas.onclick = (event) => this.zoomTo(this.boxAt(event));
        byId("invert").onclick = () => this.invert();
        byId("unzoom").onclick = () => this.zoomTo(this.boxes[0]);
        onKeys(this.body, {
            ArrowUp: () => this.moveTo(this.boxOn(this.cursor).parent),
            ArrowDown: () => this.moveTo(this.boxOn(this.cursor).children[0]),
            ArrowLeft: () => this.moveAlong(-1),
            ArrowRight: () => this.moveAlong(1),
            Enter: () => this.zoomTo(this.boxOn(this.cursor)),
            Backspace: () => this.zoomTo(this.boxOn(this.zoom).parent),
        });
    }

    /**
     * The last box of a path that is laid out.
     * @param {number[]} path
     */
    boxOn(path) {
        let box = this.boxes[0];
        for (const fn of path) {
            const next = box.children.find((child) => child.fn === fn);
            if (!next)
                break;
            box = next;
        }
        return box;
    }

    /** @param {MouseEvent} event */
    boxAt({offsetX: x, offsetY: y}) {
        const depth = Math.floor((y + this.body.scrollTop) / FRAME_HEIGHT);
        return this.boxes.find((box) => box.depth === depth && x >= box.x && x < box.x + box.width);
    }

    /** @param {?Box} [box] */
    moveTo(box) {
        if (!box)
            return;
        const {body} = this, top = box.depth * FRAME_HEIGHT;
        body.scrollTop = clamp(body.scrollTop, top + 2 * FRAME_HEIGHT - body.clientHeight, top);
        this.cursor = pathOf(box);
        change({chosen: box.fn || state.chosen});
    }

    /** @param {number} direction */
    moveAlong(direction) {
        const from = this.boxOn(this.cursor),
              next = this.boxes[this.boxes.indexOf(from) + direction];
        this.moveTo(next && next.depth === from.depth ? next : null);
    }

    /** @param {?Box} [box] */
    zoomTo(box) {
        this.zoom = box ? pathOf(box) : this.zoom;
        this.pastTrunk = !box;
        this.moveTo(box);
    }

    invert() {
        this.inverted = !this.inverted;
        byId("invert").ariaPressed = String(this.inverted);
        this.zoomTo(this.boxes[0]);
    }

    /** @param {Box} box */
    describe(box = this.boxOn(this.cursor)) {
        const share = shareWords(ratio(box.value, sums.all[state.metric]));
        const self =
            box.fn && !this.inverted ? `, self ${amountWords(sums.nodeSelf[box.members[0]])}` : "";
        const name = make("span", "name", box.fn ? facts.functions[box.fn].name : "all");
        byId("frame-words").replaceChildren(`${share} (${amountWords(box.value)}${self}) `, name);
    }

    draw() {
        const {clientWidth: width, clientHeight: height, scrollTop} = this.body;
        const pen = freshCanvas("flame", width, height), colourOf = framePalette();
        const ink = themed("--frame-text"), accent = themed("--accent");
        const cursor = document.activeElement === this.body && this.boxOn(this.cursor);
        const zoomed = this.boxOn(this.zoom).depth;
        pen.font = themed("--mono");
        pen.strokeStyle = accent;
        const letter = pen.measureText("m").width;
        for (const box of this.boxes) {
            const y = box.depth * FRAME_HEIGHT - scrollTop;
            if (y < -FRAME_HEIGHT || y > height)
                continue;
            const inner = box.width > 3 ? box.width - 1 : box.width;
            pen.globalAlpha = state.found && !state.found[box.fn] ? 0.25
                              : box.depth < zoomed                ? 0.55
                                                                  : 1;
            pen.fillStyle = colourOf(box.fn);
            pen.fillRect(box.x, y, inner, FRAME_HEIGHT - 1);
            const name = box.fn ? facts.functions[box.fn].name : "all";
            const room = Math.floor((inner - 6) / letter);
            if (room >= 4) {
                pen.fillStyle = ink;
                pen.fillText(name.length > room ? `${name.slice(0, room - 1)}…` : name, box.x + 4,
                             y + FRAME_HEIGHT / 2, inner - 5);
            }
            if (box === cursor || (box.fn && box.fn === state.chosen && inner > 3)) {
                pen.lineWidth = box === cursor ? 3 : 1;
                pen.strokeRect(box.x + 0.5, y + 0.5, inner - 1, FRAME_HEIGHT - 2);
            }
        }
    }

    /**
     * Scrolls to where the graph first forks, but no further than `box`.
     * @param {Box} box
     */
    skipTrunk(box) {
        const {body} = this, nearlyAll = 0.9 * body.clientWidth;
        const last = box.depth ? box.depth * FRAME_HEIGHT : Infinity;
        while (box.children.length && box.children[0].width > nearlyAll)
            box = box.children[0];
        const top = (box.depth - 1) * FRAME_HEIGHT;
        body.scrollTop = Math.min(top > body.clientHeight / 3 ? top : 0, last);
        this.pastTrunk = true;
    }

    update() {
        this.boxes = layOut(this.inverted, this.zoom, this.body.clientWidth);
        const rows = this.boxes[this.boxes.length - 1].depth + 1;
        byId("flame-height").style.height = `${rows * FRAME_HEIGHT}px`;
        if (!this.pastTrunk)
            this.skipTrunk(this.boxOn(this.zoom));
        byId("unzoom").hidden = !this.zoom.length;
        this.draw();
        this.describe();
    }
}
