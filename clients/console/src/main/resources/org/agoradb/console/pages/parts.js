// The pieces that pages are made of.
import { Mistake } from "./api.js";
import { html } from "./dom.js";

/** @import { Child } from "./dom.js" */

const HUES = 8;

/** @type {Map<string, number>} */
const hues = new Map();

/** The class that gives a site its colour, which it keeps on every page. @param {string} site */
export function hue(site) {
  if (!hues.has(site)) hues.set(site, hues.size % HUES);
  return `hue${hues.get(site)}`;
}

/** @param {string} name */
export function site(name) {
  return name ? html("span", { class: `site ${hue(name)}` }, name) : null;
}

/** @param {string} word */
export function state(word) {
  return html("span", { class: word }, word);
}

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export function card(title, ...children) {
  return html("section", {}, html("h2", {}, title), ...children);
}

/** @param {Child[]} children */
export function note(...children) {
  return html("p", { class: "note" }, ...children);
}

/** @param {Record<string, Child>} figures */
export function tiles(figures) {
  const each = Object.entries(figures).map(([name, value]) =>
    html("div", { class: "tile" }, html("dt", {}, name), html("dd", {}, value || "–")),
  );
  return html("dl", { class: "tiles" }, ...each);
}

/**
 * @template Row
 * @param {string} name for those who cannot see the heading above it
 * @param {Row[]} rows
 * @param {[heading: string, cell: (row: Row) => Child, style?: "number" | "prose" | ""][]} columns
 * @param {string} empty what to say if there are no rows
 */
export function table(name, rows, columns, empty) {
  if (rows.length === 0) return note(empty);
  const headings = columns.map(([heading, , style = ""]) => html("th", { scope: "col", class: style }, heading));
  const body = html("tbody", {});
  for (const row of rows) {
    body.append(html("tr", {}, ...columns.map(([, cell, style = ""]) => html("td", { class: style }, cell(row)))));
  }
  return html(
    "div",
    { class: "scroll", tabindex: 0, role: "region", "aria-label": name, "data-key": name },
    html("table", {}, html("thead", {}, html("tr", {}, ...headings)), body),
  );
}

/** @type {(id: string, text: string, key?: string) => Child} */
export function queryLink(id, text, key = id) {
  const href = `#/queries/${encodeURIComponent(id)}`;
  return id ? html("a", { href, class: "statement", "data-key": key }, text) : null;
}

/** @param {unknown} error */
export function failure(error) {
  if (!(error instanceof Mistake)) return html("div", { class: "failure" }, String(error));
  const { sqlState, message, hint, sql, line, column } = error.details;
  return html(
    "div",
    { class: "failure" },
    html("p", {}, html("strong", {}, `ERROR ${sqlState}: `), message),
    hint && html("p", {}, `Hint: ${hint}`),
    sql && marked(sql, line, column),
  );
}

/** A statement, with the word at a place in it marked. @type {(sql: string, line: number, column: number) => HTMLElement} */
function marked(sql, line, column) {
  if (line === 0) return html("pre", {}, sql);
  const at = [...sql.split("\n").slice(0, line - 1), ""].join("\n").length + column - 1;
  const word = /^(?:[\p{L}\p{N}_]+|.)/u.exec(sql.slice(at))?.[0] ?? " ";
  return html("pre", {}, sql.slice(0, at), html("mark", {}, word), sql.slice(at + word.length));
}
