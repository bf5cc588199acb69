// The bill of quantities.

import { byId, grouped, make, tableRow } from "./dom.js";

/**
 * What a row counts: the terminals of one kind, and of one label or material; with `type`, the parts of elements.
 * @typedef {{ kind: string, label?: string, material?: string, type?: string }} Counted
 * @typedef {{ name: string, count: number, amount: number, text?: string, counted?: Counted }} Row
 */

const MOST_ROWS = 300;
/** They have no parts to find. */
const HOLLOW_KINDS = ["building", "storey", "zone"];

/** With three decimals, or as many as show three digits. @param {number | null} amount */
const amountText = (amount) => (amount === null ? "too large" : amount === 0 || Math.abs(amount) >= 0.1 ? amount.toFixed(3) : amount.toPrecision(3));

/** @param {import("./source.js").Summary} summary @param {(counted: Counted) => void} onFind */
export function showQuantities({ elements, labels, materials, reports, schedules }, onFind) {
  const ofKind = (/** @type {string} */ kind) => {
    const rows = labels.filter((row) => row.kind === kind);
    return rows.map(({ label, count, volume, area }) => ({ name: label, count, amount: kind === "sheet" ? area : volume, counted: { kind, label } }));
  };
  const elementRows = elements.map(({ kind, type, count, volume, area }) => {
    const text = area !== null ? `${amountText(area)} m²` : volume !== null ? `${amountText(volume)} m³` : "";
    return { name: `${kind} ${type}`.trim(), count, amount: 0, text, counted: HOLLOW_KINDS.includes(kind) ? undefined : { kind, type } };
  });
  /** @type {[string, string, Row[], Counted?][]} */
  const tables = [
    ["elements", "", elementRows],
    ["solids", "m³", ofKind("solid"), { kind: "solid" }],
    ["voids", "m³", ofKind("void"), { kind: "void" }],
    ["sheets", "m²", ofKind("sheet"), { kind: "sheet" }],
    ["materials", "m³", materials.map(({ material, count, volume }) => ({ name: material, count, amount: volume, counted: { kind: "solid", material } }))],
    ["reports", "sum", Object.entries(reports).map(([name, { count, sum }]) => ({ name, count, amount: sum }))],
  ];
  byId("quantities").replaceChildren(...tables.filter(([, , rows]) => rows.length > 0).map((table) => quantityTable(onFind, ...table)), ...schedules.map(scheduleTable));
}

/** Marks the row whose terminals are found. @param {Counted | null} counted */
export function markRow(counted) {
  for (const button of byId("quantities").querySelectorAll("button")) button.ariaPressed = String(button.value === JSON.stringify(counted));
}

/** @param {(counted: Counted) => void} onFind @param {string} title @param {string} unit @param {Row[]} rows @param {Counted} [whole] What a total counts. */
function quantityTable(onFind, title, unit, rows, whole) {
  const listed = rows.slice(0, MOST_ROWS);
  const line = (/** @type {Row} */ { name, count, amount, text, counted }, className = "") => {
    const first = counted ? make("button", { className: "plain", value: JSON.stringify(counted) }, name) : name;
    const element = Object.assign(tableRow([first, grouped(count), text ?? amountText(amount)]), { className });
    if (counted) Object.assign(element, { onclick: () => onFind(counted) }).classList.add("findable");
    return element;
  };
  const sum = (/** @type {"count" | "amount"} */ column) => rows.reduce((total, row) => total + row[column], 0);
  const table = make("table", {}, tableRow([title, "count", unit], "th"), ...listed.map((row) => line(row)));
  table.append(...unlistedRow(rows.length - listed.length, 3));
  if (whole && rows.length > 1) table.append(line({ name: "total", count: sum("count"), amount: sum("amount"), counted: whole }, "total"));
  return table;
}

/** @param {import("./source.js").Schedule} schedule */
function scheduleTable({ name, headings, rows, count, totals }) {
  const isWhole = headings.map((heading, at) => !heading.includes(" ") && rows.every((row) => typeof row[at] !== "number" || Number.isInteger(row[at])));
  const line = (/** @type {(string | number | null)[]} */ cells) => tableRow(cells.map((cell, at) => (typeof cell !== "number" ? (cell ?? "") : isWhole[at] ? String(cell) : amountText(cell))));
  const table = make("table", {}, make("caption", {}, name), tableRow(headings, "th"), ...rows.map(line), ...unlistedRow(count - rows.length, headings.length));
  if (count > 1) table.append(Object.assign(line([totals[0] ?? "total", ...totals.slice(1)]), { className: "total" }));
  return make("div", { className: "schedule", tabIndex: 0 }, table);
}

/** None if all are listed. @param {number} count @param {number} colSpan */
function unlistedRow(count, colSpan) {
  const note = `${grouped(count)} more rows are not listed. A .json file has them all.`;
  return count > 0 ? [make("tr", {}, make("td", { colSpan, className: "doc" }, note))] : [];
}
