// Numbers as people read them, in the manner of words.c.
"use strict";

/** @param {number} count */
function countWords(count) {
    return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** @param {number} part @param {number} whole */
function ratio(part, whole) {
    return whole ? part / whole : 0;
}

/** @param {number} share from 0 to 1 */
function shareWords(share) {
    return `${(100 * share).toFixed(2)}%`;
}

/** @param {number} nanoseconds @returns {[number, string]} the unit that suits them */
function timeUnit(nanoseconds) {
    const power = [1, 1e3, 1e6].filter((size) => nanoseconds >= 999.95 * size).length;
    return [1000 ** power, ["ns", "µs", "ms", "s"][power]];
}

/** @param {number} nanoseconds */
function timeWords(nanoseconds) {
    const [size, unit] = timeUnit(nanoseconds);
    const value = nanoseconds / size;
    const decimals = size === 1 ? 0 : value < 9.9995 ? 3 : value < 99.995 ? 2 : 1;
    return value > 0 ? `${value.toFixed(decimals)} ${unit}` : "0";
}

/**
 * A point in time, with enough digits to tell it from one `step` away.
 * @param {number} time @param {number} step
 */
function momentWords(time, step) {
    const [size, unit] = timeUnit(Math.max(time, step));
    const decimals = clamp(Math.ceil(Math.log10(size / step) - 1e-9), 0, 9);
    return time ? `${(time / size).toFixed(decimals)} ${unit}` : "0";
}

/** @param {number} value of the chosen metric */
function amountWords(value) {
    return facts.units[state.metric] === "nanoseconds" ? timeWords(value) : countWords(value);
}

/** @param {number} metric */
function metricTitle(metric) {
    const unit = facts.units[metric] || "";
    return unit === "nanoseconds" ? "Time" : unit.charAt(0).toUpperCase() + unit.slice(1);
}

/**
 * Joins the parts that there are.
 * @param {...(string | number | boolean | null)} parts
 */
function listWords(...parts) {
    return parts.filter(Boolean).join(" · ");
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
    return Math.max(low, Math.min(value, high));
}
