// A query's bids and frontier under its budget curve. Both axes are logarithmic, as a budget is often a thousand prices.
import { across, chart, legend, logarithmic, tip, upward } from "./chart.js";
import { svg } from "./dom.js";
import { credits, distinct, exact, millis } from "./format.js";
import { hue, note, site } from "./parts.js";

/** @import { Scale } from "./chart.js" */
/** @typedef {{cost: number, delay: number}} Point */
/** @typedef {Record<"cost" | "delay_ms", string>} Priced */

const SAMPLES = 24;

/** @type {(row: Priced) => Point} */
const point = (row) => ({ cost: Number(row.cost), delay: Number(row.delay_ms) });

/** @type {(at: Point) => string} */
const terms = ({ cost, delay }) => `${credits(cost)} credits, ${millis(delay)}`;

/**
 * @param {Priced & Record<"budget" | "state", string>} query
 * @param {(Priced & Record<"task" | "site" | "won", string>)[]} quotes
 * @param {Priced[]} deals
 * @param {Point | null} bought
 * @returns {Node[]}
 */
export function marketPlot(query, quotes, deals, bought) {
  const bids = quotes.filter((quote) => quote.cost);
  if (bids.length === 0) return [note("No site has bid, or its bids are no longer kept.")];
  const budget = curve(query.budget);
  const frontier = deals.map(point);
  const actual = query.state === "finished" ? point(query) : null;
  const all = [...bids.map(point), ...budget, ...frontier, bought, actual].filter((at) => at !== null);
  const x = logarithmic(
    all.map((at) => at.delay),
    66,
    536,
  );
  const y = logarithmic(
    all.map((at) => at.cost),
    268,
    22,
  );
  /** @type {(at: Point, style: string, shape: string, text: string) => Node} */
  const mark = (at, style, shape, text) =>
    svg("path", { class: style, d: `M${x.at(at.delay)},${y.at(at.cost)}${shape}` }, tip(`${text}: ${terms(at)}`));
  const disc = (/** @type {number} */ r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
  const steps = frontier.map((at, i) =>
    i === 0 ? `M${x.at(at.delay)},${y.at(at.cost)}` : `H${x.at(at.delay)}V${y.at(at.cost)}`,
  );
  const losersFirst = bids.toSorted((a, b) => a.won.localeCompare(b.won));
  return [
    chart("Cost against delay", 560, 290, [
      ...across(x, y.to, y.from, millis),
      ...upward(y, x, exact),
      svg("text", { x: x.from - 8, y: 10, "text-anchor": "end" }, "credits"),
      budget.length > 0 && underCurve(budget, x, y),
      ...losersFirst.map((bid) =>
        mark(
          point(bid),
          `bid ${bid.won === "true" ? "solid" : "hollow"} ${hue(bid.site)}`,
          disc(3.5),
          `${bid.site} for task ${bid.task}`,
        ),
      ),
      svg("path", { class: "line ink", d: steps.join("") }),
      ...frontier.map((at) => mark(at, "frontier solid ink", "m0,-4l4,4l-4,4l-4,-4z", "On offer")),
      bought && mark(bought, "line money", disc(8), "Bought"),
      actual && mark(actual, "line money", "m-5,-5l10,10m0,-10l-10,10", "Charged and delivered"),
    ]),
    legend(
      ...distinct(bids.map((bid) => bid.site)).map(site),
      "● won",
      "○ lost",
      frontier.length > 0 && "◆ frontier",
      bought && "◯ bought",
      actual && "✕ outcome",
    ),
  ];
}

/** A site spells a curve's delays in ms or s. @type {(budget: string) => Point[]} */
function curve(budget) {
  return [...budget.matchAll(/([\d.]+)@([\d.]+)(ms|s)/g)].map(([, cost, delay, unit]) => ({
    cost: Number(cost),
    delay: Number(delay) * (unit === "s" ? 1000 : 1),
  }));
}

/** Its straight lines bend on these axes. @type {(budget: Point[], x: Scale, y: Scale) => Node} */
function underCurve(budget, x, y) {
  const samples = budget.flatMap((to, i) => {
    const from = budget[i - 1] ?? to;
    return Array.from({ length: SAMPLES }, (_, n) => {
      const share = (1 - Math.cos((Math.PI * (n + 1)) / SAMPLES)) / 2;
      return `L${x.at(from.delay + share * (to.delay - from.delay))},${y.at(from.cost + share * (to.cost - from.cost))}`;
    });
  });
  const top = y.at(budget[0]?.cost ?? 0);
  const edge = `M${x.from},${top}${samples.join("")}V${y.from}`;
  return svg(
    "g",
    { class: "budget" },
    svg("path", { class: "pale money", d: `${edge}H${x.from}z` }),
    svg("path", { class: "line money", d: edge }),
    svg("text", { class: "strong", x: x.from + 6, y: top - 6 }, "budget"),
  );
}
