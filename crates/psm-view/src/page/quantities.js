// The bill of quantities.

import { byId, grouped, make, tableRow } from "./dom.js";

/**
 * What a row counts: the terminals of one kind, and of one label or material.
 * @typedef {{ kind: string, label?: string, material?: string }} Counted
 * @typedef {{ name: string, count: number, amount: number, counted?: Counted }} Row
 */

const MOST_ROWS = 300;

/** With three decimals, or as many as show three digits. @param {number | null} amount */
const amountText = (amount) => (amount === null ? "too large" : amount === 0 || Math.abs(amount) >= 0.1 ? amount.toFixed(3) : amount.toPrecision(3));

/** @param {import("./source.js").Summary} summary @param {(counted: Counted) => void} onFind */
export function showQuantities({ labels, materials, reports }, onFind) {
  const ofKind = (/** @type {string} */ kind) => {
    const rows = labels.filter((row) => row.kind === kind);
    return rows.map(({ label, count, volume, area }) => ({ name: label, count, amount: kind === "sheet" ? area : volume, counted: { kind, label } }));
  };
  /** @type {[string, string, Row[], Counted?][]} */
  const tables = [
    ["solids", "m³", ofKind("solid"), { kind: "solid" }],
    ["voids", "m³", ofKind("void"), { kind: "void" }],
    ["sheets", "m²", ofKind("sheet"), { kind: "sheet" }],
    ["materials", "m³", materials.map(({ material, count, volume }) => ({ name: material, count, amount: volume, counted: { kind: "solid", material } }))],
    ["reports", "sum", Object.entries(reports).map(([name, { count, sum }]) => ({ name, count, amount: sum }))],
  ];
  byId("quantities").replaceChildren(...tables.filter(([, , rows]) => rows.length > 0).map((table) => quantityTable(onFind, ...table)));
}

/** Marks the row whose terminals are found. @param {Counted | null} counted */
export function markRow(counted) {
  for (const button of byId("quantities").querySelectorAll("button")) button.ariaPressed = String(button.value === JSON.stringify(counted));
}

/** @param {(counted: Counted) => void} onFind @param {string} title @param {string} unit @param {Row[]} rows @param {Counted} [whole] What a total counts. */
function quantityTable(onFind, title, unit, rows, whole) {
  const listed = rows.slice(0, MOST_ROWS);
  const line = (/** @type {Row} */ { name, count, amount, counted }, className = "") => {
    const first = counted ? make("button", { className: "plain", value: JSON.stringify(counted) }, name) : name;
    const element = Object.assign(tableRow([first, grouped(count), amountText(amount)]), { className });
    if (counted) Object.assign(element, { onclick: () => onFind(counted) }).classList.add("findable");
    return element;
  };
  const sum = (/** @type {"count" | "amount"} */ column) => rows.reduce((total, row) => total + row[column], 0);
  const table = make("table", {}, tableRow([title, "count", unit], "th"), ...listed.map((row) => line(row)));
  if (rows.length > listed.length) {
    const note = `${grouped(rows.length - listed.length)} more rows are not listed. A .json file has them all.`;
    table.append(make("tr", {}, make("td", { colSpan: 3, className: "doc" }, note)));
  }
  if (whole && rows.length > 1) table.append(line({ name: "total", count: sum("count"), amount: sum("amount"), counted: whole }, "total"));
  return table;
}
