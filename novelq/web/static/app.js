// Keeps the live parts of a page current, and sends forms without leaving it, so that nothing typed is lost.
const one = (selector, within = document) => within.querySelector(selector);

const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleTimeString([], { hour12: false });
  }
}

function replace(part, html) {
  const within = [...part.querySelectorAll("a, button")];
  const focused = within.indexOf(document.activeElement);
  part.innerHTML = html;
  part.querySelectorAll("a, button")[focused]?.focus({ preventScroll: true });
}

// A part that is replaced between press and release would swallow the click.
let pressed = false;
const waiting = {};
addEventListener("pointerdown", () => (pressed = true));
for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, () => (pressed = false));

function listen(path) {
  const events = new EventSource(path);
  let heard = Date.now();
  events.onmessage = ({ data }) => {
    heard = Date.now();
    one("#offline").hidden = true;
    Object.assign(waiting, JSON.parse(data));
    for (const name of pressed ? [] : Object.keys(waiting)) {
      const part = document.getElementById(name);
      if (part) replace(part, waiting[name]);
      delete waiting[name];
    }
    showLocalTimes();
  };
  events.onerror = () => {
    if (Date.now() - heard > 3000) one("#offline").hidden = false;
    if (events.readyState === EventSource.CLOSED) setTimeout(listen, 3500, path);
  };
}

function answerOf(form) {
  if (!one(".answer", form)) form.insertAdjacentHTML("beforeend", '<div class="answer" role="alert"></div>');
  return one(".answer", form);
}

async function download(response) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.click();
}

const unsent = new Set(); // the forms with prose typed into them
addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());

async function send(form, submitter) {
  const body = new FormData(form, submitter);
  const response = await fetch(form.getAttribute("action"), { method: "POST", body });
  answerOf(form).replaceChildren();
  if (response.headers.has("Content-Disposition")) return download(response);
  if (response.status !== 204) {
    const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
    answerOf(form)[isPage ? "innerHTML" : "textContent"] = await response.text();
    return answerOf(form).scrollIntoView({ block: "nearest" });
  }
  unsent.delete(form);
  if (response.headers.has("Location")) location.assign(response.headers.get("Location"));
  else if (!(unsent.size && one("[data-events]"))) location.reload();
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await send(form, event.submitter).catch(() => (answerOf(form).textContent = one("#offline").textContent));
  form.ariaBusy = null;
});

document.addEventListener("input", ({ target }) => {
  if (target.matches("textarea, [data-editor] input")) unsent.add(target.form);
  // An estimate holds only for what was estimated.
  if (target.form && !target.closest("[data-editor]")) answerOf(target.form).replaceChildren();
});

function prefer(name, value) {
  document.cookie = `novelq-${name}=${value}; Path=/; Max-Age=31536000; SameSite=Strict`;
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-language]")) {
    prefer("language", target.dataset.language);
    location.reload();
  } else if (target.matches("[data-switch-theme]")) {
    const { dataset } = document.documentElement;
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    prefer("theme", (dataset.theme = isDark ? "light" : "dark"));
  } else if (target.matches("[data-edit]")) {
    for (const side of [one("[data-shown]"), one("[data-editor]")]) side.hidden = !side.hidden;
    one("[data-editor] textarea").focus({ preventScroll: true });
  }
});

document.addEventListener("keydown", (event) => {
  const link = one(`a[rel=${{ ArrowLeft: "prev", ArrowRight: "next" }[event.key]}]`);
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (link && !modified && !event.target.closest("form")) link.click();
});

showLocalTimes();
if (one("[data-events]")) listen(one("[data-events]").dataset.events);
