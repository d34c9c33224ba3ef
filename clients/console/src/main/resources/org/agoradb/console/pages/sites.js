// The sites, with their load and prices, and the links among them.
import { select } from "./api.js";
import { chart, clipped, tip } from "./chart.js";
import { html, svg } from "./dom.js";
import { bytes, distinct, exact, millis, sum } from "./format.js";
import { card, hue, note, site, state, table, tiles } from "./parts.js";

const MOST_DRAWN = 12;
const MOST_LABELLED = 5;

/** @type {import("./main.js").Page} */
export const sitesPage = {
  title: "Sites",
  period: () => 3000,
  async load() {
    const sites = await select(["site", "address", "state", "load", "backbone"], "sites ORDER BY site");
    const links = await select(["site", "peer", "round_trip_ms", "bytes_per_second"], "links ORDER BY site, peer");
    const held = await select(["site", "bytes"], "traders");
    const posted = await select(
      ["site", "kind", "price", "offer", "terms"],
      "advertisements WHERE price IS NOT NULL OR offer IS NOT NULL",
    );
    const bySite = Map.groupBy(posted, (row) => row.site);
    /** @type {(name: string, kind: string) => string} */
    const price = (name, kind) => exact(bySite.get(name)?.find((row) => row.kind === kind && row.price)?.price ?? "");
    const up = sites.filter((row) => row.state === "up");
    return [
      tiles({
        "Sites up": `${exact(up.length)} of ${exact(sites.length)}`,
        "Mean load": (sum(up, (row) => row.load) / up.length).toFixed(2),
        "Data held": bytes(sum(held, (row) => row.bytes)),
        "Offers open": exact(posted.filter((row) => row.offer).length),
      }),
      card(
        "Load and prices",
        table(
          "Sites",
          sites,
          [
            ["Site", (row) => site(row.site)],
            ["State", (row) => state(row.state)],
            ["Address", (row) => row.address],
            ["Load", (row) => row.state === "up" && load(Number(row.load))],
            ["CPU second", (row) => price(row.site, "cycles"), "number"],
            ["GB read", (row) => price(row.site, "data"), "number"],
            ["Holds", (row) => bytes(held.find((own) => own.site === row.site)?.bytes ?? ""), "number"],
            ["Backbone", (row) => (row.backbone === "true" ? "yes" : "")],
            [
              "Offers",
              (row) =>
                distinct((bySite.get(row.site) ?? []).map((ad) => ad.offer && `${ad.offer}: ${ad.terms}`)).join("; "),
              "prose",
            ],
          ],
          "No site is known.",
        ),
        note("Load is running tasks for each core. Prices are in credits, before a site's rules apply."),
      ),
      html(
        "div",
        { class: "pair" },
        sites.length <= MOST_DRAWN && card("Map", ring(sites, links)),
        card(
          "Links",
          table(
            "Links",
            links,
            [
              ["From", (row) => site(row.site)],
              ["To", (row) => site(row.peer)],
              ["Round trip", (row) => millis(row.round_trip_ms) || "not yet measured", "number"],
              [
                "Rows come back at",
                (row) => (row.bytes_per_second ? `${bytes(row.bytes_per_second)}/s` : "not yet measured"),
                "number",
              ],
            ],
            "No other site is up. Add one with agora site init --join.",
          ),
        ),
      ),
    ];
  },
};

/** @param {number} tasks */
function load(tasks) {
  return html(
    "span",
    {},
    html("meter", { max: 2, high: 1, optimum: 0, value: tasks, "aria-hidden": "true" }),
    tasks.toFixed(2),
  );
}

/**
 * @param {Record<"site" | "state" | "load", string>[]} sites
 * @param {Record<"site" | "peer" | "round_trip_ms", string>[]} links
 */
function ring(sites, links) {
  const spread = sites.length === 1 ? 0 : 1;
  const nodes = sites.map((row, i) => {
    const angle = (2 * Math.PI * i) / sites.length + (sites.length === 2 ? Math.PI / 2 : 0);
    return { ...row, x: 280 + 190 * spread * Math.sin(angle), y: 140 - 95 * spread * Math.cos(angle) };
  });
  const edges = nodes.flatMap((from, i) =>
    nodes.slice(i + 1).flatMap((to) => {
      const ends = [from.site, to.site];
      const trips = links.filter((link) => ends.includes(link.site) && ends.includes(link.peer));
      const trip = millis(trips.find((link) => link.round_trip_ms)?.round_trip_ms ?? "");
      const middle = { x: (3 * from.x + 2 * to.x) / 5, y: (3 * from.y + 2 * to.y) / 5 + 4 };
      return trips.length === 0
        ? []
        : [
            svg(
              "line",
              { class: "link", x1: from.x, y1: from.y, x2: to.x, y2: to.y },
              tip(`${ends.join(" – ")} ${trip}`),
            ),
            nodes.length <= MOST_LABELLED && svg("text", { class: "halo", ...middle, "text-anchor": "middle" }, trip),
          ];
    }),
  );
  const marks = nodes.flatMap(({ site, state, load, x, y }) => [
    state === "up" &&
      svg("circle", { class: `pale ${hue(site)}`, cx: x, cy: y, r: 13 + 8 * Math.min(2, Number(load)) }),
    svg(
      "circle",
      { class: state === "up" ? `solid ${hue(site)}` : "hollow lost", cx: x, cy: y, r: 13 },
      tip(`${site} is ${state}`),
    ),
    svg("text", { class: "strong halo", x, y: y < 140 ? y - 21 : y + 29, "text-anchor": "middle" }, clipped(site, 20)),
  ]);
  return chart("The sites, and the round trips between them", 560, 280, [...edges, ...marks]);
}
