// The controls, and what they do.
import { byId, grouped, input, make } from "../../../../psm-view/src/page/dom.js";
import { copyCommand, showDetails } from "./details.js";
import { MARKS, Plot, drawn } from "./plot.js";
import { aims, boundText, columnNamed, columns, headingOf, isReport, isSearch, runColumn, runs, title, varies } from "./runs.js";

const LEGEND = /** @type {const} */ ([["front", "Front"], ["feasible", "Feasible"], ["infeasible", "Infeasible"], ["done", "Done"], ["failed", "Failed"]]);

const plot = new Plot(choose);
const positions = runs.map((_, at) => at);
const hasFront = runs.some((run) => run.standing === "front");
/** The picture in the strip of each run on the front; or of any run, if there is no front. */
const thumbnails = new Map(positions.filter((at) => runs[at].picture && (!hasFront || runs[at].standing === "front")).map((at) => [at, thumbnail(at)]));
let chosen = -1;

/** @param {number} at */
function thumbnail(at) {
  const picture = make("img", { src: runs[at].picture, alt: "", loading: "lazy" });
  return make("button", { onclick: () => choose(at), onpointerenter: () => plot.ring(plot.hovered, at) }, picture, `Run ${runs[at].number}`);
}

/** @param {number} at */
function choose(at) {
  thumbnails.get(chosen)?.removeAttribute("aria-pressed");
  chosen = at;
  const button = thumbnails.get(at);
  button?.setAttribute("aria-pressed", "true");
  const strip = byId("strip");
  if (button?.isConnected && Math.abs(button.offsetLeft + button.offsetWidth / 2 - strip.scrollLeft - strip.clientWidth / 2) > (strip.clientWidth - button.offsetWidth) / 2) {
    strip.scrollLeft = button.offsetLeft + (button.offsetWidth - strip.clientWidth) / 2;
  }
  plot.ring(plot.chosen, at);
  showDetails(at);
}

function redraw() {
  const [across, up] = ["across", "up"].map((id) => columns[Number(input(id).value)]);
  const ticked = new Set(Array.from(document.querySelectorAll("#legend :checked"), (box) => box.id));
  const isWanted = (/** @type {number} */ at) => ticked.has(`show-${runs[at].standing}`) && (runs[at].picture || !ticked.has("only-pictured"));
  plot.draw(across, up, positions.filter(isWanted));
  plot.ring(plot.chosen, chosen);
  byId("strip").replaceChildren(...plot.inOrder().flatMap((at) => thumbnails.get(at) ?? []));
}

function describeAims() {
  const objectives = aims.objectives.map(({ column, isMaximised }) => `${isMaximised ? "most" : "least"} ${headingOf(column)}`);
  const bounds = aims.bounds.length > 0 ? `, with ${aims.bounds.map(boundText).join(" and ")}` : "";
  const count = `${grouped(runs.length)} ${runs.length === 1 ? "run" : "runs"}`;
  return isSearch ? `${count} in search of the ${new Intl.ListFormat("en").format(objectives)}${bounds}` : `A sweep of ${count}`;
}

/** Two objectives against each other; one against the run, to show how the search went; or a result against a param. */
function firstAxes() {
  const objectives = aims.objectives.flatMap(({ column }) => columnNamed(column) ?? []);
  if (objectives.length > 0) return objectives.length > 1 ? objectives : [runColumn, objectives[0]];
  const varying = columns.slice(1).filter(varies);
  const result = varying.find(isReport) ?? varying.find(({ name }) => /\.(volume|area)$/.test(name)) ?? columns.find(({ isParam }) => !isParam);
  return [varying.find(({ isParam }) => isParam) ?? runColumn, result ?? runColumn];
}

/** @param {string} id @param {import("./runs.js").Column} first */
function offerColumns(id, first) {
  const groupOf = (/** @type {import("./runs.js").Column} */ column) => (column.isParam ? "Params" : isReport(column) ? "Reports" : "Quantities");
  for (const label of ["Reports", "Params", "Quantities"]) {
    const members = columns.filter((column) => groupOf(column) === label && (column === first || varies(column)));
    const options = members.map((column) => make("option", { value: columns.indexOf(column), selected: column === first }, headingOf(column.name)));
    if (options.length > 0) byId(id).append(make("optgroup", { label }, ...options));
  }
}

function fillLegend() {
  const box = (/** @type {string} */ id, /** @type {boolean} */ checked) => make("input", { type: "checkbox", id, checked });
  for (const [standing, name] of LEGEND) {
    const count = runs.filter((run) => run.standing === standing).length;
    const mark = drawn("svg", { viewBox: "-8 -8 16 16" }, drawn("path", { class: standing, d: `M0 0${MARKS[standing]}` }));
    if (count > 0) byId("legend").append(make("label", {}, box(`show-${standing}`, true), mark, `${name} ${grouped(count)}`));
  }
  if (runs.some((run) => run.picture) && runs.some((run) => !run.picture && !run.error)) {
    byId("legend").append(make("label", {}, box("only-pictured", false), "Only with a picture"));
  }
}

/** Along the front while on it, and otherwise through all that is shown. @param {KeyboardEvent} event */
function step(event) {
  const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!way) return;
  event.preventDefault();
  const isOnFront = plot.points.has(chosen) && runs[chosen].standing === "front";
  const order = plot.inOrder().filter((at) => !isOnFront || runs[at].standing === "front");
  const next = order[order.includes(chosen) ? order.indexOf(chosen) + way : 0];
  if (next !== undefined) choose(next);
}

document.title = `${title} · psm`;
byId("title").textContent = title;
byId("aims").textContent = describeAims();
firstAxes().slice(0, 2).forEach((column, at) => offerColumns(at === 0 ? "across" : "up", column));
fillLegend();
byId("strip").hidden = thumbnails.size === 0;
byId("making").hidden = runs.length === 0;
byId("copy").addEventListener("click", copyCommand);
byId("plot").addEventListener("keydown", step);
document.querySelector("nav")?.addEventListener("change", redraw);
new ResizeObserver(redraw).observe(byId("frame"));
redraw();
const pictured = plot.inOrder().filter((at) => thumbnails.has(at));
if (runs.length > 0) choose(pictured[hasFront ? pictured.length >> 1 : 0] ?? Math.max(0, runs.findIndex((run) => run.standing === "front")));
