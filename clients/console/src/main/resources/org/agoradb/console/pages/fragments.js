// Where every fragment and copy lies, and the trades that took them there.
import { select } from "./api.js";
import { across, calendar, chart, clipped, legend, tip } from "./chart.js";
import { html, svg } from "./dom.js";
import { bytes, counted, credits, distinct, exact, instant, sum, time } from "./format.js";
import { card, hue, note, site, table, tiles } from "./parts.js";

/** @typedef {Record<"table_schema" | "table_name" | "fragment_id", string>} Fragment */
/** @typedef {Fragment & Record<"site" | "role" | "row_count" | "bytes" | "refresh_every", string>} Holding */
/** @typedef {Fragment & Record<"site" | "traded_at" | "kind" | "seller" | "buyer", string>} Trade */

const LATEST_TRADES = 300;
const LANE = 34;

/** @param {Fragment} row */
const tableOf = (row) => `${row.table_schema}.${row.table_name}`;

/** @type {import("./main.js").Page} */
export const fragmentsPage = {
  title: "Fragments",
  async load() {
    const holdings = await select(
      ["table_schema", "table_name", "fragment_id", "site", "role", "row_count", "bytes", "refresh_every"],
      "fragments ORDER BY table_schema, table_name, fragment_id",
    );
    const trades = await select(
      ["traded_at", "site", "kind", "table_schema", "table_name", "fragment_id", "seller", "buyer", "price", "reason"],
      `trades ORDER BY traded_at DESC LIMIT ${LATEST_TRADES}`,
    );
    const tables = [...Map.groupBy(holdings, tableOf)];
    const owned = holdings.filter(isOwner);
    /** @type {(name: string) => [string, (entry: [string, Holding[]]) => Node]} */
    const column = (name) => [
      name,
      ([, held]) => html("div", { class: "chips" }, ...held.filter((row) => row.site === name).map(chip)),
    ];
    return [
      tiles({
        Tables: exact(tables.length),
        Fragments: exact(owned.length),
        Copies: exact(holdings.length - owned.length),
        Rows: exact(sum(owned, (row) => row.row_count)),
      }),
      card(
        "Map",
        table(
          "Fragments by table and site",
          tables,
          [
            ["Table", ([name]) => name],
            ["Rows", ([, held]) => exact(sum(held.filter(isOwner), (row) => row.row_count)), "number"],
            ...distinct(holdings.map((row) => row.site)).map(column),
          ],
          "There are no tables yet. Create one on the SQL page, or with agora load.",
        ),
        tables.length > 0 &&
          note("Each chip is a fragment, with its number and size. Owners are filled, and copies are dashed."),
      ),
      card(
        "Trades",
        trades.length > 0 && lanes(trades),
        trades.length > 0 &&
          legend("● where the fragment went", "solid: a sale", "dashed: a copy", "○ a split, a coalescing or a drop"),
        table(
          "Trades",
          trades,
          [
            ["When", (row) => time(row.traded_at)],
            ["Kind", (row) => row.kind],
            ["Fragment", (row) => `${tableOf(row)} #${row.fragment_id}`],
            ["Seller", (row) => site(row.seller)],
            ["Buyer", (row) => site(row.buyer)],
            ["Price", (row) => credits(row.price), "number"],
            ["Why", (row) => row.reason, "prose"],
          ],
          "Nothing has been traded. A site trades once its pricing.toml has a [market] section.",
        ),
      ),
    ];
  },
};

/** @param {Holding} row */
function isOwner(row) {
  return row.role === "owner";
}

/** @param {Holding} row */
function chip(row) {
  const refreshed = row.refresh_every && `, refreshed every ${row.refresh_every}`;
  return html(
    "span",
    { class: `chip ${row.role} ${hue(row.site)}`, title: `${counted(Number(row.row_count), "row")}${refreshed}` },
    `${isOwner(row) ? "" : "copy of "}#${row.fragment_id} · ${bytes(row.bytes)}`,
  );
}

/** A lane for each site, and a stroke from seller to buyer for each trade. @param {Trade[]} trades */
function lanes(trades) {
  const sites = distinct(trades.flatMap((row) => [row.site, row.seller, row.buyer]));
  const x = calendar(
    trades.map((row) => instant(row.traded_at)),
    120,
    1100,
  );
  const y = (/** @type {string} */ name) => LANE * (sites.indexOf(name) + 0.5);
  const rails = sites.flatMap((name) => [
    svg("line", { class: "grid", x1: x.from, x2: x.to, y1: y(name), y2: y(name) }),
    svg("text", { class: "strong", x: x.from - 10, y: y(name) + 4, "text-anchor": "end" }, clipped(name, 15)),
  ]);
  const marks = trades.map((row) => {
    const at = x.at(instant(row.traded_at));
    const moved = row.seller && row.buyer;
    return svg(
      "g",
      { class: hue(row.buyer || row.site) },
      tip(`${time(row.traded_at)}: ${row.kind} of ${tableOf(row)} #${row.fragment_id}`),
      moved &&
        svg("line", {
          class: row.kind === "copy" ? "line dashed" : "line",
          x1: at,
          x2: at,
          y1: y(row.seller),
          y2: y(row.buyer),
        }),
      svg("circle", { class: moved ? "solid" : "hollow", cx: at, cy: y(row.buyer || row.site), r: 5 }),
    );
  });
  const bottom = LANE * sites.length;
  return chart("Trades over time", 1160, bottom + 22, [...across(x, 0, bottom, time), ...rails, ...marks]);
}
