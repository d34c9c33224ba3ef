// Scales and axes.
import { html, svg } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @typedef {{at: (value: number) => number, ticks: number[], from: number, to: number}} Scale */

/** @type {(least: number, most: number, from: number, to: number, steps?: number[]) => Scale} */
export function linear(least, most, from, to, steps) {
  const span = most - least || 1;
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = (steps ?? [1, 2, 5].map((n) => n * power)).find((size) => span / size <= 6) ?? 10 * power;
  const first = Math.ceil(least / step);
  const ticks = Array.from({ length: Math.floor((least + span) / step) - first + 1 }, (_, i) => (first + i) * step);
  return { at: (value) => from + ((value - least) / span) * (to - from), ticks, from, to };
}

/** From the earliest to the latest of some times, with a margin. @type {(times: number[], from: number, to: number) => Scale} */
export function calendar(times, from, to) {
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const margin = Math.max(1000, (last - first) / 30);
  const steps = [1, 5, 15, 60, 300, 900, 3600, 6 * 3600, 86400].map((seconds) => seconds * 1000);
  return linear(first - margin, last + margin, from, to, steps);
}

/** Over whole powers of ten. Zero lies at its start. @type {(values: number[], from: number, to: number) => Scale} */
export function logarithmic(values, from, to) {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  const least = Math.floor((powers.length > 0 ? Math.min(...powers) : 0) - 0.05);
  const most = Math.ceil(Math.max(...powers, least) + 0.05);
  const every = Math.ceil((most - least) / 7);
  const ticks = Array.from({ length: Math.floor((most - least) / every) + 1 }, (_, i) => 10 ** (least + i * every));
  const at = (/** @type {number} */ value) =>
    from + (Math.max(0, Math.log10(value) - least) / (most - least)) * (to - from);
  return { at, ticks, from, to };
}

/** @type {(x: Scale, top: number, bottom: number, label: (value: number) => string) => Node[]} */
export function across(x, top, bottom, label) {
  return x.ticks.flatMap((tick) => [
    svg("line", { class: "grid", x1: x.at(tick), x2: x.at(tick), y1: top, y2: bottom }),
    svg("text", { x: x.at(tick), y: bottom + 16, "text-anchor": "middle" }, label(tick)),
  ]);
}

/** @type {(y: Scale, x: Scale, label: (value: number) => string) => Node[]} */
export function upward(y, x, label) {
  return y.ticks.flatMap((tick) => [
    svg("line", { class: "grid", x1: x.from, x2: x.to, y1: y.at(tick), y2: y.at(tick) }),
    svg("text", { x: x.from - 8, y: y.at(tick) + 4, "text-anchor": "end" }, label(tick)),
  ]);
}

/** @type {(name: string, width: number, height: number, children: Child[]) => Element} */
export function chart(name, width, height, children) {
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": name }, ...children);
}

/** What the pointer shows over a shape. @param {string} text */
export const tip = (text) => svg("title", {}, text);

/** @param {Child[]} entries */
export const legend = (...entries) =>
  html("div", { class: "legend" }, ...entries.map((entry) => entry && html("span", {}, entry)));

/** SVG does not cut a label short by itself. @type {(text: string, most: number) => string} */
export const clipped = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
