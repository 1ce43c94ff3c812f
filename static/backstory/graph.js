// Both graphs. Labels are painted on a canvas, so they cannot be markup.
import { complain } from "./pages.js";

const MOST_NODES = 400;
const LABEL_LENGTH = 36;
const find = (selector) => document.querySelector(selector);
const [page, list, chosen] = ["#graph", "#nodes", "#chosen"].map(find);
const cy = cytoscape({ container: find("#canvas"), minZoom: 0.15, maxZoom: 2, boxSelectionEnabled: false });

function colour(variable, kind = "") {
  const probe = page.appendChild(document.createElement("span"));
  probe.dataset.kind = kind;
  probe.style.color = `var(${variable})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function paint() {
  const kinds = new Set(cy.elements().map((element) => element.data("kind")));
  const hidden = [...document.querySelectorAll(".legend input:not(:checked)")].map((box) => box.value);
  const size = (node) => Math.min(46, 14 + 5 * Math.log2(node.data("weight") || 1));
  const rules = {
    node: {
      label: "data(label)",
      width: size,
      height: size,
      color: colour("--ink"),
      "text-valign": "bottom",
      "text-margin-y": 3,
      "text-wrap": "wrap",
      "text-outline-color": colour("--surface"),
      "text-outline-width": 2,
    },
    edge: { width: (edge) => Math.min(5, 1 + Math.log2(1 + edge.data("weight")) / 2), opacity: 0.4 },
    "node:selected": { "border-width": 4, "border-color": colour("--amber") },
    ".far": { opacity: 0.15 },
    ".unlabelled": { "text-opacity": 0 },
  };
  for (const kind of kinds) {
    rules[`node[kind="${kind}"]`] = { "background-color": colour("--mark", kind) };
    rules[`edge[kind="${kind}"]`] = {
      "line-color": colour("--mark", kind),
      display: hidden.includes(kind) ? "none" : "element",
    };
  }
  cy.style(Object.entries(rules).map(([selector, style]) => ({ selector, style })));
}

function arrange(randomize) {
  // In the canvas's own shape, and no larger than its nodes need, so that labels stay readable.
  const side = 150 * Math.sqrt(cy.nodes().length);
  const shape = Math.sqrt(cy.width() / cy.height());
  const boundingBox = { x1: 0, y1: 0, w: side * shape, h: side / shape };
  const options = { nodeDimensionsIncludeLabels: true, idealEdgeLength: () => 70, boundingBox };
  cy.nodes().style({ "font-size": 12, "text-max-width": 130 });
  const shown = cy.elements().filter((element) => element.style("display") !== "none");
  shown.layout({ name: "cose", animate: false, randomize, ...options }).run();
}

// Labels keep their size on the screen. Where two would overlap, that of the heavier node is shown.
function placeLabels() {
  cy.nodes().style({ "font-size": 12 / cy.zoom(), "text-max-width": 130 / cy.zoom() });
  const rank = (node) => node.selected() * 1e9 + !node.hasClass("far") * 1e6 + (node.data("weight") || 0);
  const taken = [];
  for (const node of cy.nodes().sort((a, b) => rank(b) - rank(a))) {
    const box = node.boundingBox({ includeNodes: false });
    const isFree = taken.every(({ x1, x2, y1, y2 }) => box.x2 < x1 || x2 < box.x1 || box.y2 < y1 || y2 < box.y1);
    node.toggleClass("unlabelled", !isFree);
    if (isFree) taken.push(box);
  }
}
let placing;
cy.on("zoom layoutstop select unselect dragfree", () => {
  cancelAnimationFrame(placing);
  placing = requestAnimationFrame(placeLabels);
});

function shortened(text) {
  const characters = [...text.replace(/\s+/g, " ")];
  const most = /\p{Script=Han}/u.test(text) ? LABEL_LENGTH / 4 : LABEL_LENGTH;
  return characters.slice(0, most).join("") + (characters.length > most ? "…" : "");
}

async function load(around) {
  const url = new URL(location);
  url.searchParams.set("format", "json");
  if (around) url.searchParams.set("around", around.id());
  const reply = await fetch(url, { headers: { "HX-Request": "true" } }).catch(() => complain());
  if (!reply) return;
  if (reply.headers.has("HX-Redirect")) return location.reload();
  if (!reply.ok) return complain(await reply.text());

  const { nodes, edges } = await reply.json();
  const isNew = ({ id }) => !cy.hasElementWithId(id);
  const added = nodes.filter(isNew);
  if (cy.nodes().length + added.length > MOST_NODES) return complain(page.dataset.full);
  const { x, y } = around?.position() ?? { x: 0, y: 0 };
  added.forEach((node, n) => {
    const position = { x: x + 90 * Math.cos(n), y: y + 90 * Math.sin(n) };
    cy.add({ data: { ...node, label: shortened(node.text) }, position });
    list.add(new Option(node.text.slice(0, 200), node.id));
  });
  cy.add(edges.filter(isNew).map((data) => ({ data })));
  find("#no-graph").hidden = !(page.hidden = !cy.nodes().length);
  paint();
  if (added.length) arrange(!around);
  choose(around ?? cy.getElementById(url.searchParams.get("around") ?? ""));
}

function choose(node) {
  cy.elements().removeClass("far").unselect();
  find("#hint").hidden = !(chosen.hidden = !node?.length);
  list.value = node?.id() ?? "";
  if (!node?.length) return;
  node.select();
  const links = node.connectedEdges(":visible");
  cy.elements().not(links.union(links.connectedNodes()).union(node)).addClass("far");
  chosen.querySelector("p").textContent = node.data("text");
  chosen.querySelector("a").href = node.data("url");
}

const current = () => cy.getElementById(list.value);
cy.on("tap", ({ target }) => choose(target.isNode?.() ? target : null));
cy.on("dbltap", "node", ({ target }) => load(target));
list.addEventListener("change", () => choose(current()));
list.addEventListener("keydown", ({ key }) => key === "Enter" && list.value && load(current()));
chosen.querySelector("button").addEventListener("click", () => load(current()));
find("#fit").addEventListener("click", () => cy.fit(undefined, 30));
find(".legend").addEventListener("change", paint);
new MutationObserver(paint).observe(document.documentElement, { attributeFilter: ["data-theme"] });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);
load();
