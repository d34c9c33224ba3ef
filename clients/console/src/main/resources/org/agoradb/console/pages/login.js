// The form for a name and a password.
import { logIn } from "./api.js";
import { html } from "./dom.js";
import { failure, note } from "./parts.js";

/** Resolves once the user is logged in. @param {HTMLElement} main */
export function askForLogin(main) {
  const secure = location.protocol === "https:";
  const user = html("input", { id: "user", autocomplete: "username", autocapitalize: "off" });
  const password = html("input", { id: "password", type: "password", autocomplete: "current-password" });
  const outcome = html("div", { role: "alert" });
  const form = html(
    "form",
    { class: "login" },
    html("h1", {}, "Log in"),
    html("label", {}, "User", user),
    secure ? html("label", {}, "Password", password) : note("A site without TLS takes your word for your name."),
    html("button", { type: "submit" }, "Log in"),
    outcome,
  );
  document.title = "Log in · Agora";
  main.replaceChildren(form);
  user.focus();
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      logIn(user.value, password.value).then(resolve, (error) => outcome.replaceChildren(failure(error)));
    });
  });
}
