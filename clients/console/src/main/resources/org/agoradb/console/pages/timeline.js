// A query's tasks against time, stride by stride.
import { across, chart, clipped, legend, linear, tip } from "./chart.js";
import { svg } from "./dom.js";
import { distinct, millis } from "./format.js";
import { hue, note, site } from "./parts.js";

/** @typedef {Record<"attempt" | "stride" | "task" | "work" | "site" | "promised_ms" | "actual_ms" | "awarded_ms" | "reported_ms", string>} Task */

const WIDTH = 560;
const LABELS = 205;
const ROW = 20;

/** @type {(tasks: Task[], delay: number) => Node[]} */
export function timeline(tasks, delay) {
  if (tasks.length === 0) return [note("No task was awarded, or its tasks are no longer kept.")];
  const retried = tasks.some((task) => task.attempt !== "1");
  const spans = tasks.map((task) => {
    const awarded = Number(task.awarded_ms);
    // A task that never reported lasted until the next attempt, or as long as the query has.
    const replaced = tasks.find((other) => Number(other.attempt) > Number(task.attempt))?.awarded_ms;
    const end = Math.max(awarded, Number(task.reported_ms || replaced || delay));
    const begun = Math.max(awarded, end - Number(task.actual_ms));
    return { task, awarded, begun, end, due: begun + Number(task.promised_ms) };
  });
  const x = linear(
    0,
    Math.max(...spans.map(({ task, end, due }) => (task.actual_ms ? Math.max(end, due) : end))),
    LABELS,
    WIDTH - 24,
  );
  const strides = Map.groupBy(
    spans,
    ({ task }) => `${retried ? `Attempt ${task.attempt}, stride` : "Stride"} ${task.stride}`,
  );
  /** @type {Node[]} */
  const bands = [];
  /** @type {Node[]} */
  const rows = [];
  let y = 0;
  for (const [name, members] of strides) {
    bands.push(svg("rect", { class: "band", x: 0, y, width: WIDTH, height: ROW * (members.length + 1) + 2, rx: 4 }));
    rows.push(svg("text", { class: "strong", x: 8, y: y + 15 }, name));
    for (const { task, awarded, begun, end, due } of members) {
      y += ROW;
      const took = task.actual_ms ? `took ${millis(task.actual_ms)}` : "has not reported";
      /** @type {(style: string, from: number, to: number) => Node} */
      const bar = (style, from, to) =>
        svg("rect", {
          class: style,
          x: x.at(from),
          y: y + 3,
          width: Math.max(2, x.at(to) - x.at(from)),
          height: 12,
          rx: 2,
        });
      rows.push(
        svg(
          "g",
          { class: `task ${hue(task.site)}` },
          tip(`Task ${task.task}, ${task.work}, at ${task.site}: promised ${millis(task.promised_ms)}, ${took}`),
          svg("text", { x: 8, y: y + 13 }, clipped(`${task.site} ${task.work.replaceAll("public.", "")}`, 30)),
          bar("pale", awarded, end),
          task.actual_ms && bar("solid", begun, end),
          task.actual_ms && svg("line", { class: "line ink", x1: x.at(due), x2: x.at(due), y1: y + 1, y2: y + 17 }),
        ),
      );
    }
    y += ROW + 6;
  }
  return [
    chart("Tasks on a timeline", WIDTH, y + 18, [...bands, ...across(x, 0, y - 4, millis), ...rows]),
    legend(...distinct(tasks.map((task) => task.site)).map(site), "pale: waiting", "solid: working", "❙ promised"),
  ];
}
