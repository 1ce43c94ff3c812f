// What the pages do beyond htmx. Users' text is only ever set as textContent.
const on = (event, act) => document.addEventListener(event, act);
const trouble = document.querySelector("#trouble");
const DAY = 86_400_000;

export function complain(text = trouble.dataset.offline) {
  trouble.textContent = text;
  trouble.hidden = false;
}

// A poll that succeeds must not hide why something that the person did has failed.
const isPoll = ({ detail }) => "polls" in detail.requestConfig.elt.dataset;
let raisedByPoll = false;
on("htmx:afterRequest", (event) => {
  if (!event.detail.successful) raisedByPoll = isPoll(event);
  else if (raisedByPoll || !isPoll(event)) trouble.hidden = true;
});
on("htmx:sendError", () => complain());
on("htmx:responseError", ({ detail: { xhr } }) => {
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  complain(isOurs ? xhr.responseText : `${xhr.status} ${xhr.statusText}`);
});

// A refresh waits while it could move a button that the person is about to press, or has just pressed.
const AIMING_MS = 10_000;
const AFTER_A_PRESS_MS = 3000;
let aimedAt = -Infinity;
let pressedAt = -Infinity;
on("pointermove", ({ target, timeStamp }) => (aimedAt = target.closest?.("[data-polls] button") ? timeStamp : -Infinity));
on("htmx:beforeRequest", (event) => {
  const now = performance.now();
  if (!isPoll(event)) return ([pressedAt, aimedAt] = [now, -Infinity]);
  const isPaused = document.hidden || document.querySelector("#polling")?.checked === false;
  const isInUse = now - aimedAt < AIMING_MS || now - pressedAt < AFTER_A_PRESS_MS || getSelection().type === "Range";
  if (isPaused || isInUse) event.preventDefault();
});

// A query that is too long for an address is posted, and the server names it by a key.
const LONGEST_IN_ADDRESS = 4000;
for (const form of document.querySelectorAll("[data-asks]")) {
  form.addEventListener("submit", () => {
    const isLong = encodeURIComponent([...form.querySelectorAll("textarea")].map((one) => one.value).join("").toWellFormed()).length > LONGEST_IN_ADDRESS;
    form.method = isLong ? "post" : "get";
    form.elements.csrfmiddlewaretoken?.remove();
    if (isLong) form.append(document.querySelector("[name=csrfmiddlewaretoken]").cloneNode());
  });
}
on("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches("[data-enter-submits]")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

// Short URLs: an option that is left blank is not sent.
for (const form of document.querySelectorAll("[data-omits-blanks], form[role=search]")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  });
}

// Everything that stands for the same memory lights up together.
function mark(name, ids) {
  for (const element of document.querySelectorAll("[data-lights]")) {
    element.classList.toggle(name, element.dataset.lights.split(" ").some((id) => id && ids.includes(id)));
  }
}
for (const event of ["mouseover", "focusin"]) {
  on(event, ({ target }) => mark("lit", target.closest?.("[data-lights]")?.dataset.lights.split(" ") ?? []));
}

// The explorer's drawer takes the focus, and gives it back.
let opener;
function followDrawer() {
  const drawer = document.querySelector("[data-chosen]");
  mark("chosen", [drawer?.dataset.chosen]);
  if (drawer && document.activeElement.matches("[data-lights]")) opener = document.activeElement;
  (drawer ?? opener)?.focus({ preventScroll: true });
}
followDrawer();
on("htmx:afterSwap", ({ target }) => target.id === "inspector" && followDrawer());
on("keydown", ({ key }) => key === "Escape" && document.querySelector("[data-closes]")?.click());

// The slider and the date of "as of" follow each other.
const slider = document.querySelector("[data-days-from]");
if (slider) {
  const date = slider.form.elements.as_of;
  const first = Date.parse(slider.dataset.daysFrom);
  slider.addEventListener("input", () => (date.valueAsNumber = first + slider.value * DAY));
  date.addEventListener("input", () => (slider.value = (date.valueAsNumber - first) / DAY));
}
