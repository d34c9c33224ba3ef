// One query: what was asked, what was bid, what was bought, and how it ran.
import { select } from "./api.js";
import { html } from "./dom.js";
import { bytes, credits, millis, sum, time } from "./format.js";
import { marketPlot } from "./market.js";
import { card, note, site, state, table, tiles } from "./parts.js";
import { timeline } from "./timeline.js";

/** @type {(id: string) => import("./main.js").Page} */
export function queryPage(id) {
  let running = true;
  const own = "WHERE query_id = ?";
  return {
    title: "Query",
    period: () => (running ? 1000 : 3_600_000),
    async load() {
      const [query] = await select(
        [
          "site",
          "started_at",
          "requester",
          "statement",
          "state",
          "sqlstate",
          "protocol",
          "budget",
          "cost",
          "promised_ms",
          "delay_ms",
          "planning_ms",
          "auction_ms",
          "bytes_shipped",
        ],
        `queries ${own}`,
        id,
      );
      running = query?.state === "running";
      if (!query) return [note("No site that is up remembers this query, or it is another user's.")];
      const tasks = await select(
        ["attempt", "stride", "task", "work", "site", "cost", "promised_ms", "actual_ms", "awarded_ms", "reported_ms"],
        `tasks ${own} ORDER BY attempt, stride, task`,
        id,
      );
      const bids = await select(
        ["task", "site", "cost", "delay_ms", "won", "actual_ms", "paid", "note"],
        `bids ${own} ORDER BY task, won DESC, cost`,
        id,
      );
      const frontier = await select(["cost", "delay_ms"], `frontier ${own} ORDER BY delay_ms`, id);
      const last = tasks.filter((task) => task.attempt === tasks.at(-1)?.attempt);
      const bought =
        Number(query.promised_ms) > 0
          ? { cost: sum(last, (task) => task.cost), delay: Number(query.promised_ms) }
          : null;
      return [
        html(
          "section",
          {},
          html("pre", {}, query.statement),
          note(
            `${query.requester} at `,
            site(query.site),
            `, ${time(query.started_at)} · by ${query.protocol === "order" ? "purchase order" : "auction"}`,
            ` · planned in ${millis(query.planning_ms)}, bought in ${millis(query.auction_ms)} · ${id}`,
          ),
        ),
        tiles({
          State: html("span", {}, state(query.state), ` ${query.sqlstate}`),
          Budget: query.budget || "none",
          Cost: credits(query.cost),
          Delay: millis(query.delay_ms),
          Promised: bought && millis(bought.delay),
          Shipped: bytes(query.bytes_shipped),
        }),
        html(
          "div",
          { class: "pair" },
          card("Strides", ...timeline(tasks, Number(query.delay_ms))),
          card("Bids and frontier under the budget", ...marketPlot(query, bids, frontier, bought)),
        ),
        card(
          "Bids",
          table(
            "Bids",
            bids,
            [
              [
                "Task",
                (bid) =>
                  `${bid.task}: ${tasks.find((task) => task.task === bid.task)?.work ?? "of a plan that was not bought"}`,
              ],
              ["Site", (bid) => site(bid.site)],
              ["Won", (bid) => (bid.won === "true" ? "✓ won" : "")],
              ["Asked", (bid) => credits(bid.cost), "number"],
              ["Promised", (bid) => millis(bid.delay_ms), "number"],
              ["Took", (bid) => millis(bid.actual_ms), "number"],
              ["Paid", (bid) => credits(bid.paid), "number"],
              ["Refusal", (bid) => bid.note, "prose"],
            ],
            "Its bids are no longer kept, or it had none.",
          ),
        ),
      ];
    },
  };
}
