// Builds the page's elements. Text only ever goes in as text, never as markup.
"use strict";

const ROW = 22;  // --row of the style sheet

/** @param {string} id */
function byId(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} classes @param {...(Node|string)} children */
function make(tag, classes, ...children) {
    const element = document.createElement(tag);
    element.className = classes;
    element.append(...children);
    return element;
}

/** @param {number} id of a function */
function nameCell(id) {
    const cell = make("span", "name", facts.functions[id].name);
    cell.title = facts.functions[id].name;
    return cell;
}

/**
 * Shows a share as a number over a bar, which is full at `full`.
 * @param {HTMLElement} cell @param {number} value @param {number} full
 */
function showShare(cell, value, full = sums.all[state.metric]) {
    cell.textContent = value ? shareWords(ratio(value, sums.all[state.metric])) : "";
    cell.style.setProperty("--share", String(ratio(value, full)));
    return cell;
}

/** @param {string} text a clause, as an error has it */
function sentence(text) {
    return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/**
 * Shrinks a pane to its title and the reason why it is empty.
 * @param {string} id @param {string} reason
 */
function showLack(id, reason) {
    const title = /** @type {Element} */ (byId(id).querySelector("h2"));
    const bar = make("div", "bar", title, make("span", "quiet", sentence(reason)));
    byId(id).replaceChildren(bar);
    byId(id).classList.add("lacking");
}

/** @param {string} name of a custom property of the theme */
function themed(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(name).trim();
}

/**
 * Clears a canvas and sizes it for this screen.
 * @param {string} id @param {number} width @param {number} height
 */
function freshCanvas(id, width, height) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    canvas.style.height = `${height}px`;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    return pen;
}

/**
 * Gives keys to their actions, leaving the browser its own shortcuts.
 * @param {HTMLElement} element @param {Record<string, (event: KeyboardEvent) => void>} actions
 */
function onKeys(element, actions) {
    element.addEventListener("keydown", (event) => {
        const typing = /** @type {Element} */ (event.target).matches("input, select") &&
                       event.key.length === 1;
        if (!actions[event.key] || typing || event.ctrlKey || event.metaKey || event.altKey)
            return;
        event.preventDefault();
        event.stopPropagation();
        actions[event.key](event);
    });
}
