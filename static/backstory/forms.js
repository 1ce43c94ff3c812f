// What every form needs, on the pages and in the admin.
const sent = new Set();

// The second click of a double click is never meant, and may land on another button.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] :is(button, [type=submit])")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// The server refuses a repeat too, but its reply would replace the first, which may show a new key.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (sent.has(form)) event.preventDefault();
  sent.add(form);
  setTimeout(() => sent.delete(form), 3000);
  if (form.matches("[data-comes-back]")) form.elements.next.value = location.pathname + location.search;
});
