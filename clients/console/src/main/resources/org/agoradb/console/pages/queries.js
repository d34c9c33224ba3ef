// The queries that are running, and the latest that have ended.
import { select } from "./api.js";
import { html } from "./dom.js";
import { bytes, credits, millis, time } from "./format.js";
import { card, queryLink, site, state, table } from "./parts.js";

const MOST_SHOWN = 200;
const ORDERS = { Latest: "started_at", Slowest: "delay_ms", Dearest: "cost" };
const ENDINGS = ["finished", "refused", "failed", "cancelled"];

const search = html("input", { type: "search", id: "search" });
const ending = html(
  "select",
  { id: "ending" },
  html("option", { value: "" }, "Any"),
  ...ENDINGS.map((word) => html("option", {}, word)),
);
const order = html(
  "select",
  { id: "order" },
  ...Object.entries(ORDERS).map(([name, value]) => html("option", { value }, name)),
);

/** @type {import("./main.js").Page} */
export const queriesPage = {
  title: "Queries",
  period: () => 2000,
  controls(refresh) {
    const controls = html(
      "div",
      { class: "controls" },
      html("label", {}, "Text or user", search),
      html("label", {}, "Ending", ending),
      html("label", {}, "First", order),
    );
    controls.addEventListener("input", refresh);
    return controls;
  },
  async load() {
    const wanted = search.value.toLowerCase();
    const queries = await select(
      ["query_id", "site", "started_at", "requester", "statement", "state", "cost", "delay_ms", "bytes_shipped"],
      `queries WHERE state = 'running' OR ? IN ('', state) ORDER BY state = 'running' DESC, ${order.value} DESC ${wanted ? "" : `LIMIT ${2 * MOST_SHOWN}`}`,
      ending.value,
    );
    const found = queries.filter((row) =>
      [row.statement, row.requester, row.query_id].some((text) => text.toLowerCase().includes(wanted)),
    );
    /** @type {(name: string, running: boolean, empty: string) => Node} */
    const list = (name, running, empty) =>
      card(
        name,
        table(
          name,
          found.filter((row) => (row.state === "running") === running).slice(0, MOST_SHOWN),
          [
            ["Started", (row) => time(row.started_at)],
            ["Statement", (row) => queryLink(row.query_id, row.statement)],
            ["User", (row) => row.requester],
            ["Home", (row) => site(row.site)],
            ["State", (row) => state(row.state)],
            ["Delay", (row) => millis(row.delay_ms), "number"],
            ["Cost", (row) => credits(row.cost), "number"],
            ["Shipped", (row) => bytes(row.bytes_shipped), "number"],
          ],
          empty,
        ),
      );
    return [
      list("Running", true, "No query is running."),
      list(
        "Ended",
        false,
        wanted || ending.value ? "No query matches." : "No query has run yet. Try one on the SQL page.",
      ),
    ];
  },
};
