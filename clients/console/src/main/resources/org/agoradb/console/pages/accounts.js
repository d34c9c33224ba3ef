// Who has earned what, and who owes whom.
import { select } from "./api.js";
import { across, calendar, chart, legend, linear, tip, upward } from "./chart.js";
import { html, svg } from "./dom.js";
import { credits, distinct, exact, instant, sum, time } from "./format.js";
import { card, hue, note, queryLink, site, table, tiles } from "./parts.js";

/** @typedef {Record<"site" | "posted_at" | "payer" | "payee" | "amount", string>} Entry */

const LATEST_ENTRIES = 2000;
const MOST_SHOWN = 100;
const USER = "user:";

/** @param {string} account */
const isUser = (account) => account.startsWith(USER);

/** @param {string} account */
const party = (account) => (isUser(account) ? account.slice(USER.length) : site(account));

/** @type {import("./main.js").Page} */
export const accountsPage = {
  title: "Accounts",
  async load() {
    const accounts = await select(["site", "account", "balance", "credit"], "accounts ORDER BY site, account");
    // A payment between sites is in the books of both.
    const entries = await select(
      ["site", "posted_at", "payer", "payee", "amount", "reason", "query_id"],
      `ledger WHERE site = payee AND payer <> payee ORDER BY posted_at DESC LIMIT ${LATEST_ENTRIES}`,
    );
    const users = accounts.filter((row) => isUser(row.account));
    const debts = accounts.filter((row) => !isUser(row.account) && row.account !== row.site && Number(row.balance) > 0);
    const books = [...Map.groupBy(accounts, (row) => row.site)];
    /** What a site has received from some accounts, less what it has paid them. @type {(own: typeof accounts, ofUsers: boolean) => number} */
    const net = (own, ofUsers) =>
      0 -
      sum(
        own.filter((row) => row.account !== row.site && isUser(row.account) === ofUsers),
        (row) => row.balance,
      );
    return [
      tiles({
        "Charged to users": credits(net(accounts, true)),
        "Owed between sites": credits(sum(debts, (row) => row.balance)),
        Users: exact(distinct(users.map((row) => row.account)).length),
      }),
      html(
        "div",
        { class: "pair" },
        card("Revenue", ...revenue(entries)),
        card(
          "Sites",
          table(
            "Sites' balances",
            books,
            [
              ["Site", ([name]) => site(name)],
              ["From users", ([, own]) => credits(net(own, true)), "number"],
              ["From sites, net", ([, own]) => credits(net(own, false)), "number"],
              ["Balance", ([, own]) => credits(net(own, true) + net(own, false)), "number"],
            ],
            "No money has changed hands.",
          ),
          note("Figures are in credits. Unless you are a superuser, they count only your own charges."),
        ),
        card(
          "Users",
          table(
            "Users' charges",
            users,
            [
              ["User", (row) => party(row.account)],
              ["At", (row) => site(row.site)],
              ["Spent", (row) => credits(0 - Number(row.balance)), "number"],
              ["Credit", (row) => credits(row.credit) || "no limit", "number"],
            ],
            "No user has been charged.",
          ),
        ),
        card(
          "Debts",
          table(
            "Debts between sites",
            debts,
            [
              ["Debtor", (row) => site(row.site)],
              ["Creditor", (row) => site(row.account)],
              ["Owed", (row) => credits(row.balance), "number"],
            ],
            "No site owes another.",
          ),
        ),
      ),
      card(
        "Latest payments",
        table(
          "Ledger",
          entries.slice(0, MOST_SHOWN),
          [
            ["When", (row) => time(row.posted_at)],
            ["Payer", (row) => party(row.payer)],
            ["Payee", (row) => party(row.payee)],
            ["Amount", (row) => credits(row.amount), "number"],
            ["For", (row) => queryLink(row.query_id, row.reason, JSON.stringify(row)) ?? row.reason],
          ],
          "The ledger is empty.",
        ),
      ),
    ];
  },
};

/** What each site has received, summed over the latest entries. @type {(entries: Entry[]) => Node[]} */
function revenue(entries) {
  if (entries.length === 0) return [note("No site has been paid yet.")];
  const sites = [...Map.groupBy(entries.toReversed(), (entry) => entry.payee)];
  const x = calendar(
    entries.map((entry) => instant(entry.posted_at)),
    66,
    520,
  );
  const y = linear(0, 1.05 * Math.max(...sites.map(([, own]) => sum(own, (entry) => entry.amount))), 200, 8);
  const lines = sites.map(([name, own]) => {
    let total = 0;
    const steps = own.map((entry) => {
      total += Number(entry.amount);
      return `H${x.at(instant(entry.posted_at))}V${y.at(total)}`;
    });
    return svg(
      "path",
      { class: `line ${hue(name)}`, d: `M${x.from},${y.from}${steps.join("")}H${x.to}` },
      tip(`${name}: ${credits(total)}`),
    );
  });
  return [
    chart("Credits that each site has received", 560, 222, [
      ...across(x, y.to, y.from, time),
      ...upward(y, x, exact),
      ...lines,
    ]),
    legend(
      ...distinct(sites.map(([name]) => name)).map(site),
      `from users and sites, over the latest ${exact(entries.length)} payments`,
    ),
  ];
}
