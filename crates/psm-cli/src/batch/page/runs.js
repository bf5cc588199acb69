// The runs and their columns, as psm wrote them into the page.
import { byId } from "../../../../psm-view/src/page/dom.js";

/**
 * @typedef {"front" | "feasible" | "infeasible" | "done" | "failed"} Standing
 * @typedef {number | string | null} Cell
 * @typedef {{ name: string, isParam: boolean, isAngle: boolean, cells: Cell[] }} Column Its cells are in the order of the runs.
 * @typedef {{ number: number, standing: Standing, command: string, picture: string | null, error: string | null }} Run
 * @typedef {{ column: string, isMaximised: boolean }} Objective
 * @typedef {{ column: string, at: number, text: string, breakers: number[] }} Bound
 */

/** @type {{ title: string, aims: { objectives: Objective[], bounds: Bound[] }, columns: Column[], runs: Run[] }} */
const data = JSON.parse(byId("data").textContent ?? "");

export const { title, aims, runs } = data;
export const isSearch = aims.objectives.length > 0;

/** @type {Column} */
export const runColumn = { name: "run", isParam: true, isAngle: false, cells: runs.map((run) => run.number) };
/** @type {Column[]} */
export const columns = [runColumn, ...data.columns];

/** @param {string} name */
export const columnNamed = (name) => columns.find((column) => column.name === name);

/** @param {Column} column */
export const isReport = (column) => !column.isParam && column.name.startsWith("report.");

/** @param {Column} column */
export function varies({ cells }) {
  const first = cells.find((cell) => cell !== null);
  return cells.some((cell) => cell !== null && cell !== first);
}

/** A report goes by its own name, unless a column has that. @param {string} name */
export function headingOf(name) {
  const short = name.replace(/^report\./, "");
  return columnNamed(short) ? name : short;
}

/** @param {Bound} bound */
export const boundText = (bound) => bound.text.replace(" <= ", " ≤ ").replace(" >= ", " ≥ ").replace(" == ", " = ");

/** All of a param's digits, and six of a result's. @param {Column} column @param {Cell} cell */
export function cellText(column, cell, digits = column.isParam ? 12 : 6) {
  if (typeof cell !== "number") return cell ?? "";
  const whole = Math.abs(cell) >= 1 ? Math.floor(Math.log10(Math.abs(cell))) + 1 : 0;
  if (whole > 15 || (cell !== 0 && Math.abs(cell) < 1e-6)) return String(Number(cell.toPrecision(digits)));
  const format = { maximumSignificantDigits: Math.max(digits, whole), useGrouping: !column.isParam };
  return (cell + 0).toLocaleString("en", format) + (column.isAngle ? "°" : "");
}
