// Runs what the user types. What was typed, and its results, stay while other pages are shown.
import { cancel, Mistake, needsLogin, run } from "./api.js";
import { html } from "./dom.js";
import { counted, credits, millis } from "./format.js";
import { failure, note, table } from "./parts.js";

const editor = html("textarea", {
  id: "sql",
  rows: 7,
  spellcheck: "false",
  autocapitalize: "off",
  "aria-label": "Statements",
  placeholder: "SELECT * FROM agora.sites",
});
const budget = html("input", { id: "budget", placeholder: "10@1s, 2@30s", spellcheck: "false" });
const stop = html("button", { id: "cancel", type: "button", disabled: "" }, "Cancel");
const status = html("span", { role: "status" });
const results = html("div", { id: "results" });
const form = html(
  "form",
  {},
  editor,
  html(
    "div",
    { class: "controls" },
    html("button", { type: "submit" }, "Run"),
    stop,
    html("label", {}, "Budget", budget),
    status,
  ),
  note("Ctrl-Enter runs the statements, or those selected, in a session of their own. Escape cancels them."),
);

/** The id of the statements that are running. */
let running = "";

/** @type {import("./main.js").Page} */
export const sqlPage = { title: "SQL", controls: () => html("div", {}, html("section", {}, form), results) };

async function submit() {
  const sql = editor.value.slice(editor.selectionStart, editor.selectionEnd).trim() || editor.value;
  if (running || !sql.trim()) return;
  const start = performance.now();
  running = crypto.getRandomValues(new Uint32Array(2)).join();
  stop.disabled = false;
  status.textContent = "Running…";
  try {
    const transcript = await run(running, sql, budget.value.trim() || "none");
    results.replaceChildren(...transcript.results.map(shown));
    if (transcript.mistake) results.append(failure(new Mistake(transcript.mistake)));
    if (transcript.rolledBack)
      results.append(
        html("div", { class: "failure" }, "The transaction was not committed, so it has been rolled back."),
      );
    status.textContent = `${transcript.mistake ? "Failed" : "Done"} in ${millis(performance.now() - start)}`;
  } catch (error) {
    results.replaceChildren(failure(error));
    status.textContent = needsLogin(error) ? "Open another page to log in again." : "Failed";
  }
  results.querySelector(".failure")?.scrollIntoView({ block: "nearest" });
  running = "";
  stop.disabled = true;
}

/** @type {(result: import("./api.js").Result, index: number) => HTMLElement} */
function shown({ sql, columns, rows, cut, changed, warnings, price }, index) {
  /** @type {[string, (row: (string | null)[]) => Node | string, "number" | ""][]} */
  const cells = columns.map(({ name, numeric }, i) => [
    name,
    (row) => row[i] ?? html("span", { class: "null" }, "NULL"),
    numeric ? "number" : "",
  ]);
  const count =
    changed === null
      ? `${cut ? "The first " : ""}${counted(rows.length, "row")}`
      : changed || /^(insert|update|delete)\b/i.test(sql)
        ? `${counted(changed, "row")} changed`
        : "Done";
  const [id, cost = "", delay = ""] = price;
  return html(
    "section",
    { class: "result" },
    changed === null
      ? table(`Result ${index + 1}`, rows, cells, columns.map(({ name }) => name).join(", "))
      : html("span", { class: "statement" }, sql),
    ...warnings.map((warning) => html("p", { class: "warning" }, `Warning: ${warning}`)),
    note(
      count,
      id ? ` · ${credits(cost)} credits · ${millis(delay)} · ` : "",
      id ? html("a", { href: `#/queries/${encodeURIComponent(id)}` }, "bids and timeline") : "",
    ),
  );
}

function interrupt() {
  // If the site cannot hear this, the statements' own request fails too, and says so.
  if (running) cancel(running).catch(() => false);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void submit();
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    void submit();
  } else if (event.key === "Escape") {
    interrupt();
  }
});
stop.addEventListener("click", interrupt);
addEventListener("pagehide", interrupt);
