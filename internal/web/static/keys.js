// Selecting tickets, and the keys. A key only ever presses a button that is on the page.
"use strict";

const hasPane = () => byId("pane")?.checkVisibility();
let paneShown = Promise.resolve();
let goPressed = 0;

function select(row) {
  if (!row || sending) return;
  const title = $(".title", row);
  if (!row.matches(".selected")) {
    $(".row.selected .title")?.removeAttribute("aria-current");
    $(".row.selected")?.classList.remove("selected");
    row.classList.add("selected");
    title.setAttribute("aria-current", "true");
    rememberSelection();
    epoch++;
    if (hasPane()) paneShown = show(title.href, ["pane"]);
  }
  title.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

// press prefers the selected row's button, since the pane may still show the ticket before.
function press(key) {
  const button = $(`[data-key="${key}"]:enabled`, $(".row.selected") ?? byId("pane") ?? byId("help"));
  if (Date.now() - selectionMoved > 1000) button?.click();
  else complain(new Error("The list has just changed, so that key did nothing. Check the ticket, and press it again."));
  return button;
}

async function pickExpert() {
  await paneShown;
  if (!hasPane()) return $(".row.selected .title")?.click();
  byId("other")?.focus();
  byId("other")?.select();
}

const keys = {
  j: () => select($(".row.selected + .row")),
  k: () => select($(".row.selected")?.previousElementSibling),
  1: () => press("1"),
  2: () => press("2"),
  3: () => press("3"),
  d: () => press("d"),
  r: () => press("r") ?? pickExpert(), // nobody has it, so someone must be named
  a: pickExpert,
  o: () => $(".row.selected") && location.assign($(".row.selected .title").href),
  g: () => (goPressed = Date.now()),
  "/": () => byId("search")?.select(),
  "?": () => byId("help").togglePopover(),
};

addEventListener("keydown", (event) => {
  const { target } = event, inField = target.matches("input:not([type=checkbox], [type=range]), textarea, select");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (inField && (event.key === "Escape" || (event.key === "ArrowDown" && target.id === "search"))) {
    event.preventDefault();
    return ($(".row.selected .title") ?? byId("main")).focus();
  }
  if (event.key === "Enter" && target.id === "note") { // a note does not say which step it is for
    event.preventDefault();
    return byId("resolve-other").focus();
  }
  if (event.key === "Enter" && target.matches(".row.selected .title")) return location.assign(target.href);
  const arrow = target.closest("#rows") && { ArrowDown: "j", ArrowUp: "k" }[event.key];
  const key = arrow || event.key.toLowerCase();
  if (inField || (!arrow && !byId("use-keys").checked) || (event.repeat && key !== "j" && key !== "k")) return;
  if (Date.now() - goPressed < 1500) {
    goPressed = 0;
    $$("[data-go]").find((link) => link.dataset.go === key)?.click();
  } else if (Object.hasOwn(keys, key)) {
    event.preventDefault();
    keys[key]();
  }
});

addEventListener("click", (event) => {
  const title = event.target.closest(".row .title");
  if (!title || !hasPane() || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  select(title.closest(".row"));
});

byId("use-keys").checked = localStorage.keys !== "off";
byId("use-keys").addEventListener("change", ({ target }) => (localStorage.keys = target.checked ? "on" : "off"));
