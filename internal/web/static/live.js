// Sends forms without leaving the page, and keeps the page up to date. The server draws everything:
// this only moves elements from its answer into the page, and never builds any from text.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id, within = document) => within.getElementById(id);

// epoch grows with all that the user does, so that an answer to something older is dropped.
let epoch = 0;
let sending = null;
let queued = null;
let pointerMoved = 0;
// selectionMoved is when someone else's change last made another ticket the selected one.
let selectionMoved = 0;

function request(url, body, type = "document") {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(body ? "POST" : "GET", url);
    xhr.responseType = type;
    xhr.onerror = () => reject(new Error("firsthop cannot be reached. Check the connection, and try again."));
    xhr.onload = () => {
      const page = xhr.response, address = new URL(xhr.responseURL);
      if (address.pathname === "/signin" && location.pathname !== "/signin") {
        location.assign(body ? address : `/signin?next=${encodeURIComponent(location.pathname + location.search)}`);
      } else if (xhr.status >= 400 || page === null) {
        reject(new Error(page?.getElementById?.("problem")?.textContent ?? `firsthop answered with error ${xhr.status}. Try again in a moment.`));
      } else {
        resolve({ page, address });
      }
    };
    xhr.send(body);
  });
}

function toast(element, seconds) {
  byId("notices").replaceChildren(element);
  const leave = () => (element.matches(":hover, :focus-within") ? setTimeout(leave, 1000) : element.remove());
  setTimeout(leave, seconds * 1000);
}

// complain says what failed: inside a form with fields to mend, or else in a corner.
function complain(error, form) {
  const note = document.createElement("p");
  note.textContent = error.message;
  note.setAttribute("role", "alert");
  if (!form?.isConnected || !$("input:not([type=hidden]), textarea", form)) {
    note.className = "toast failed";
    return toast(note, 10);
  }
  $$("p.problem").forEach((old) => old.remove());
  note.className = "problem";
  const buttons = $(".save", form);
  buttons ? buttons.before(note) : form.append(note);
  note.scrollIntoView({ block: "nearest" });
}

function adorn(part) {
  for (const time of $$("time[data-local]", part)) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}

// swap puts parts of a page in the place of their namesakes, and keeps the scrolling and the focus.
function swap(page, ids) {
  // After a step, the focus returns to the list, where the keys work.
  const focused = document.activeElement, inList = focused.closest(ids.includes("app") ? "#rows, #pane" : "#rows");
  const scrolled = $$(".scrolls").map((part) => [part.id, part.scrollTop]);
  for (const id of ids) {
    const old = byId(id), fresh = byId(id, page);
    if (!old || !fresh) continue;
    adorn(fresh);
    if (id === "app" || !old.isEqualNode(fresh)) old.replaceWith(fresh);
  }
  for (const [id, top] of scrolled) byId(id)?.scrollTo({ top });
  if (!focused.isConnected) {
    const heir = (!inList && byId(focused.id)) || $(".row.selected .title") || byId("main");
    heir.focus({ preventScroll: true });
  }
  const news = $(".toast", page);
  if (news) toast(news, 8);
  rememberSelection();
}

// The address names the selected ticket, so that the server finds the next one once that has gone.
function rememberSelection() {
  const address = new URL(location), number = $(".row.selected")?.dataset.number;
  if (!number || address.searchParams.get("at") === number) return;
  address.searchParams.set("at", number);
  history.replaceState(null, "", address);
}

async function send(form, button) {
  if (sending && form.id === "check" && !sending.button) queued = [form, button]; // a correction made while the last is being read
  if (sending || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  const data = new FormData(form, button), action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const note = byId("note"); // goes with any button that moves its ticket
  if (note && !data.has("note") && data.get("id") === new FormData(note.form).get("id")) data.set("note", note.value);
  sending = { button };
  epoch++;
  document.body.classList.add("busy");
  try {
    const { page, address } = await request(action, form.enctype === "multipart/form-data" ? data : new URLSearchParams(data));
    if (queued) return;
    if (address.pathname !== location.pathname) byId("page")?.scrollTo({ top: 0 });
    history[address.pathname === location.pathname || form.id === "signin" ? "replaceState" : "pushState"](null, "", address);
    document.title = page.title;
    swap(page, ["app"]);
    byId("names").replaceChildren();
    byId("secret")?.select();
    byId("secret")?.scrollIntoView({ block: "center" });
  } catch (error) {
    if (form.matches(".upload")) form.reset();
    complain(error, form);
  } finally {
    sending = null;
    epoch++;
    document.body.classList.remove("busy");
    const next = queued;
    queued = null;
    if (next) send(...next);
  }
}

// show fetches a page for some of its parts, unless the user has moved on by then.
async function show(url, ids, body, arrived) {
  const asked = ++epoch;
  document.body.classList.add("busy");
  try {
    const { page } = await request(url, body);
    if (asked !== epoch) return;
    arrived?.();
    swap(page, ids);
  } catch (error) {
    if (asked === epoch) complain(error);
  }
  if (asked === epoch) document.body.classList.remove("busy");
}

// An instant form updates parts of the page while it is typed in.
function preview(form) {
  const data = new URLSearchParams(new FormData(form)), action = form.getAttribute("action"), ids = form.dataset.instant.split(" ");
  if (form.method === "post") return show(action, ids, data);
  return show(`${action}?${data}`, ids, null, () => history.replaceState(null, "", `${action}?${data}`));
}

let typing;
addEventListener("input", ({ target }) => {
  if (target.form?.dataset.instant) {
    clearTimeout(typing);
    typing = setTimeout(() => target.isConnected && !sending && preview(target.form), 120);
  } else if (target.dataset.shares !== undefined) {
    byId("target").textContent = `${target.value}%`;
    if (byId("assigns")) byId("assigns").textContent = target.dataset.shares.split(" ")[target.value - target.min];
  }
});

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  event.preventDefault();
  form.dataset.instant && !submitter?.hasAttribute("formaction") ? preview(form) : send(form, submitter);
});

addEventListener("change", ({ target }) => {
  if (target.closest("[data-send]")) send(target.form);
});

for (const kind of ["dragenter", "dragleave", "drop"]) {
  addEventListener(kind, ({ target }) => target.closest?.(".drop")?.classList.toggle("over", kind === "dragenter"));
}

// Long lists of names and time zones are fetched when a field first needs them.
addEventListener("focusin", async ({ target: { list } }) => {
  if (!list || list.children.length) return;
  if (list.id === "zones") return list.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option("", zone)));
  const { page } = await request("/experts/names").catch(() => ({}));
  if (page) list.replaceChildren(...byId("names", page).children);
});

addEventListener("pointermove", ({ target }) => {
  if (target.closest?.("[data-live]")) pointerMoved = Date.now();
});
addEventListener("popstate", () => location.hash || location.reload());

const isBeingWritten = (part) => $$("input:not([type=hidden])", part).some((field) => field === document.activeElement || field.value !== field.defaultValue);

// follow brings the live parts up to date. It never moves a button from under a pointer that is aiming at it.
async function follow() {
  const asked = epoch, app = byId("app"), aiming = () => Date.now() - pointerMoved < 1200 && !$("[data-working]");
  const disturbs = () => asked !== epoch || document.body.classList.contains("busy") || aiming();
  if (document.hidden || disturbs() || !app.dataset.stamp || byId("problem")) return;
  const { page: stamp } = await request("/pulse", null, "text");
  const relevant = (whole) => ($(":is(#rows, #pane, #page)[data-live]") ? whole : whole.split("/")[1]);
  if (relevant(stamp) === relevant(app.dataset.stamp) && !$("[data-working]")) return;
  const { page } = await request(location.pathname + location.search);
  if (disturbs()) return;
  const parts = $$("[data-live]"), free = parts.filter((part) => !isBeingWritten(part));
  if (free.length < parts.length && byId("pane", page)?.dataset.number !== byId("pane")?.dataset.number) return;
  if (free.length === parts.length) app.dataset.stamp = byId("app", page).dataset.stamp;
  const selected = $(".row.selected")?.dataset.number;
  swap(page, free.map((part) => part.id));
  if (selected !== $(".row.selected")?.dataset.number) selectionMoved = Date.now();
}

async function keepFollowing(failures = 0) {
  await new Promise((wake) => setTimeout(wake, $("[data-working]") ? 400 : 1500));
  try {
    await follow();
    if (failures) $("#notices .failed")?.remove();
    keepFollowing();
  } catch (error) {
    if (failures % 6 === 1) complain(new Error(`This page is not being updated, and keeps trying. ${error.message}`));
    keepFollowing(failures + 1);
  }
}

// A link that signs in holds its code in the fragment.
function acceptInvitation() {
  if (!byId("signin") || !/^#\w{20,}$/.test(location.hash)) return;
  byId("token").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  send(byId("signin"));
}

addEventListener("hashchange", acceptInvitation);
acceptInvitation();
adorn(document);
rememberSelection();
if ($(".toast")) toast($(".toast"), 8);
keepFollowing();
