// Shows the page that the address names, and keeps it current.
import { accountsPage } from "./accounts.js";
import { currentLogin, cutShort, logIn, logOut, needsLogin, select } from "./api.js";
import { find, html, redraw } from "./dom.js";
import { distinct } from "./format.js";
import { fragmentsPage } from "./fragments.js";
import { askForLogin } from "./login.js";
import { failure, hue, note } from "./parts.js";
import { queriesPage } from "./queries.js";
import { queryPage } from "./query.js";
import { sitesPage } from "./sites.js";
import { sqlPage } from "./sql.js";

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {(refresh: () => void) => Node} [controls] drawn once, so that what is typed into them stays
 * @property {() => Promise<Node[]>} [load] what the site has to show now
 * @property {() => number} [period] milliseconds until it is loaded again
 */

const THEME = "agora-theme";
const LOGGED_OUT = "#/login";
const USUAL_PERIOD = 5000;

const main = find("main", HTMLElement);
const alarm = find("#alarm", HTMLElement);
const pause = find("#pause", HTMLButtonElement);
const logout = find("#logout", HTMLButtonElement);
const theme = find("#theme", HTMLSelectElement);

let stopRefreshing = () => {};

/** @type {(section: string, id: string) => Page} */
function pageAt(section, id) {
  if (section === "queries") return id ? queryPage(id) : queriesPage;
  if (section === "fragments") return fragmentsPage;
  if (section === "accounts") return accountsPage;
  return section === "sql" ? sqlPage : sitesPage;
}

function show() {
  stopRefreshing();
  if (logout.hidden) return;
  const [, section = "sites", id = ""] = location.hash.split("/");
  const page = pageAt(section, id);
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
  }
  document.title = `${page.title} · ${currentLogin()?.site} · Agora`;
  pause.hidden = !page.load;
  const body = html("div", {});
  const refresh = keepCurrent(page, body);
  alarm.replaceChildren();
  main.replaceChildren(html("h1", {}, page.title), page.controls?.(refresh) ?? "", body);
  (main.querySelector("textarea") ?? main).focus({ preventScroll: true });
}

/** Gives a way to load it again at once. @type {(page: Page, body: HTMLElement) => () => void} */
function keepCurrent({ load, period }, body) {
  let turn = 0;
  const refresh = async () => {
    const own = ++turn;
    if (!load) return;
    try {
      cutShort.clear();
      const fresh = await load();
      if (cutShort.size > 0)
        fresh.unshift(note(`This page shows only the first rows of ${[...cutShort].join(" and ")}.`));
      if (own !== turn) return;
      alarm.replaceChildren();
      if (
        fresh.length !== body.childNodes.length ||
        !fresh.every((node, i) => node.isEqualNode(body.childNodes[i] ?? null))
      ) {
        redraw(body, fresh);
      }
    } catch (error) {
      if (own !== turn) return;
      if (needsLogin(error)) return enter();
      alarm.replaceChildren(failure(error));
    }
    const later = () => {
      if (own !== turn) return;
      const held = document.hidden || pause.ariaPressed === "true" || getSelection()?.type === "Range";
      if (held) setTimeout(later, 500);
      else void refresh();
    };
    setTimeout(later, period?.() ?? USUAL_PERIOD);
  };
  stopRefreshing = () => turn++;
  void refresh();
  return refresh;
}

/** @param {boolean} inside */
function showFrame(inside) {
  const login = currentLogin();
  find("#who", HTMLElement).textContent = inside && login ? `${login.user} at ${login.site}` : "";
  for (const part of [find("nav", HTMLElement), pause, logout]) part.hidden = !inside;
}

/** Tries the stored token, and then no name at all, which is enough with a certificate or on an open site. */
async function enter() {
  const asking = location.hash === LOGGED_OUT;
  stopRefreshing();
  showFrame(false);
  alarm.replaceChildren();
  const sites = () => select(["site"], "sites");
  const ask = () => askForLogin(main).then(sites);
  try {
    const unasked = () => logIn("", "").then(sites, ask);
    const known = await (asking ? ask() : currentLogin() ? sites().catch(unasked) : unasked());
    distinct(known.map((row) => row.site)).forEach(hue);
  } catch (error) {
    alarm.replaceChildren(failure(error));
  }
  if (asking) history.replaceState(null, "", "#/sites");
  showFrame(true);
  show();
}

theme.value = localStorage.getItem(THEME) ?? "system";
document.documentElement.dataset.theme = theme.value;
theme.addEventListener("change", () => {
  document.documentElement.dataset.theme = theme.value;
  localStorage.setItem(THEME, theme.value);
});
pause.addEventListener("click", () => {
  pause.ariaPressed = String(pause.ariaPressed !== "true");
});
logout.addEventListener("click", () =>
  logOut().finally(() => {
    // Nothing of one user stays on the page for the next.
    location.hash = LOGGED_OUT;
    location.reload();
  }),
);
addEventListener("hashchange", show);
await enter();
