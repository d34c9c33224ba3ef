// What the pages ask of the site. Transcript.java describes the answers.

/** @typedef {{sqlState: string, message: string, hint: string, sql: string, line: number, column: number}} Details */
/** @typedef {{site: string, user: string, token: string}} Welcome */
/** @typedef {{results: Result[], mistake: Details | null, rolledBack: boolean}} Transcript */
/**
 * @typedef {object} Result
 * @property {string} sql
 * @property {{name: string, numeric: boolean}[]} columns
 * @property {(string | null)[][]} rows
 * @property {boolean} cut
 * @property {number | null} changed
 * @property {string[]} warnings
 * @property {[] | [id: string, cost: string, delay: string]} price
 */

const LOGIN = "agora-login";

/** The tables of which the site has given only the first rows. */
export const cutShort = new Set();

export class Mistake extends Error {
  /** @param {Details} details */
  constructor(details) {
    super(details.message);
    this.details = details;
  }
}

/** @param {unknown} error */
export const needsLogin = (error) => error instanceof Mistake && error.details.sqlState.startsWith("28");

/** @returns {Welcome | null} */
export const currentLogin = () => JSON.parse(localStorage.getItem(LOGIN) ?? "null");

/** @type {<Answer>(route: string, body: object, keepalive?: boolean) => Promise<Answer>} */
async function post(route, body, keepalive = false) {
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${currentLogin()?.token ?? ""}` };
  let response;
  try {
    response = await fetch(`console/${route}`, { method: "POST", headers, body: JSON.stringify(body), keepalive });
  } catch {
    throw new Mistake({
      sqlState: "08006",
      message: "the site does not answer",
      hint: "",
      sql: "",
      line: 0,
      column: 0,
    });
  }
  if (response.ok) return response.json();
  throw new Mistake(await response.json());
}

/** @type {(user: string, password: string) => Promise<void>} */
export async function logIn(user, password) {
  localStorage.setItem(LOGIN, JSON.stringify(await post("login", { user, password })));
}

export async function logOut() {
  try {
    await post("logout", {});
  } finally {
    localStorage.removeItem(LOGIN);
  }
}

/** Runs what the user typed. @type {(id: string, sql: string, budget: string) => Promise<Transcript>} */
export const run = (id, sql, budget) => post("sql", { id, sql, parameters: [], budget, typed: true });

/** It is sent even if the tab is closing. @type {(id: string) => Promise<boolean>} */
export const cancel = (id) => post("cancel", { id }, true);

/**
 * Rows of a system table, with NULL as the empty text. The site answers a plain filter and sort by itself, so that
 * looking at the market buys nothing on it.
 *
 * @template {string} Column
 * @param {Column[]} columns
 * @param {string} source the table's name, and any clauses after it
 * @param {string[]} parameters
 * @returns {Promise<Record<Column, string>[]>}
 */
export async function select(columns, source, ...parameters) {
  const sql = `SELECT ${columns.map((name) => `"${name}"`).join(", ")} FROM agora.${source}`;
  /** @type {Transcript} */
  const { results, mistake } = await post("sql", { id: "", sql, parameters, budget: "none", typed: false });
  if (mistake) throw new Mistake(mistake);
  if (results[0]?.cut) cutShort.add(`agora.${source.split(" ")[0]}`);
  return (results[0]?.rows ?? []).map(
    (row) => /** @type {Record<Column, string>} */ (Object.fromEntries(columns.map((name, i) => [name, row[i] ?? ""]))),
  );
}
