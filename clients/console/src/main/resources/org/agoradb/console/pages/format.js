// Figures as people read them. The empty text, which stands for NULL, stays empty.

const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const EXACT = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });
const CREDITS = new Intl.NumberFormat("en", {
  signDisplay: "negative",
  minimumFractionDigits: 6,
  maximumFractionDigits: 6,
});

/** @type {(format: (value: number) => string) => (value: string | number) => string} */
const figure = (format) => (value) => (value === "" ? "" : format(Number(value)));

export const exact = figure(EXACT.format);
export const credits = figure(CREDITS.format);
export const millis = figure((ms) => (ms < 999.5 ? `${SHORT.format(ms)} ms` : `${SHORT.format(ms / 1000)} s`));

export const bytes = figure((size) => {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, size)) / 3));
  return `${SHORT.format(size / 1000 ** power)} ${units[power]}`;
});

/** @type {(count: number, thing: string) => string} */
export const counted = (count, thing) => `${exact(count)} ${thing}${count === 1 ? "" : "s"}`;

/** Milliseconds since 1970, from a timestamp as a site spells it. @param {string} text */
export const instant = (text) => Date.parse(text.replace(" ", "T").replace(/\+00$/, "Z"));

/** In the browser's time zone, with the date unless it is today. @param {string | number} when */
export function time(when) {
  const date = new Date(typeof when === "string" ? instant(when) : when);
  const clock = date.toLocaleTimeString("en-GB");
  return date.toDateString() === new Date().toDateString() ? clock : `${date.toLocaleDateString("sv")} ${clock}`;
}

/** @type {<Row>(rows: Row[], value: (row: Row) => string | number) => number} */
export const sum = (rows, value) => rows.reduce((total, row) => total + Number(value(row)), 0);

/** @param {string[]} names */
export const distinct = (names) =>
  [...new Set(names)].filter(Boolean).sort(new Intl.Collator("en", { numeric: true }).compare);
