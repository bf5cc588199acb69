// The panel for the run that is chosen.
import { byId, make, say } from "../../../../psm-view/src/page/dom.js";
import { aims, boundText, cellText, columnNamed, columns, headingOf, isReport, runColumn, runs } from "./runs.js";

/** @typedef {import("./runs.js").Column} Column */

const STANDING_TEXTS = { front: "on the front", feasible: "feasible, but another run beats it", infeasible: "breaks a requirement", done: "", failed: "failed" };

const AIM_COLUMNS = [...new Set([...aims.objectives, ...aims.bounds].flatMap(({ column }) => columnNamed(column) ?? []))];

/** @param {number} at The position of a run. */
export function showDetails(at) {
  const run = runs[at];
  byId("run").textContent = `Run ${run.number}`;
  Object.assign(byId("standing"), { textContent: STANDING_TEXTS[run.standing], className: run.standing });
  Object.assign(byId("picture"), run.picture ? { src: run.picture, hidden: false } : { hidden: true });
  const advice = "This page has no picture of this run. To draw one, add -o run.png to the command below.";
  say(byId("no-picture"), run.picture ? "" : (run.error ?? advice));
  byId("no-picture").className = run.standing;
  // A line breaks before an option, rather than within one.
  byId("command").replaceChildren(...run.command.split(/(?<= )(?=-)/).map((part) => make("span", {}, part)));
  byId("copy").textContent = "Copy";

  const results = columns.filter((column) => !column.isParam && !AIM_COLUMNS.includes(column));
  /** @type {[string, Column[]][]} */
  const groups = [
    ["Aims", AIM_COLUMNS],
    ["Params", columns.filter((column) => column.isParam && column !== runColumn)],
    ["Reports", results.filter(isReport)],
    ["Quantities", results.filter((column) => !isReport(column) && column.cells[at] !== 0)],
  ];
  const tables = groups.map(([caption, members]) => {
    const rows = members.filter((column) => column.cells[at] !== null).map((column) => figureRow(column, at, caption === "Aims"));
    return rows.length > 0 ? make("table", {}, make("caption", {}, caption), ...rows) : "";
  });
  byId("figures").replaceChildren(...tables);
}

/** @param {Column} column @param {number} at @param {boolean} tellsAim */
function figureRow(column, at, tellsAim) {
  const isOwn = (/** @type {{ column: string }} */ aim) => tellsAim && aim.column === column.name;
  const isBroken = (/** @type {import("./runs.js").Bound} */ bound) => bound.breakers.includes(runs[at].number);
  const bounds = aims.bounds.filter(isOwn);
  const notes = [
    ...aims.objectives.filter(isOwn).map(({ isMaximised }) => (isMaximised ? "most" : "least")),
    ...bounds.map((bound) => boundText(bound).split(" ").slice(-2).join(" ") + (isBroken(bound) ? ", not met" : "")),
  ];
  const name = make("td", {}, headingOf(column.name), ...notes.map((note) => make("small", {}, ` ${note}`)));
  return make("tr", { className: bounds.some(isBroken) ? "broken" : "" }, name, make("td", {}, cellText(column, column.cells[at])));
}

export async function copyCommand() {
  const isCopied = await navigator.clipboard?.writeText(byId("command").textContent ?? "").then(() => true, () => false);
  if (!isCopied) getSelection()?.selectAllChildren(byId("command"));
  byId("copy").textContent = isCopied ? "Copied" : "Selected";
}
