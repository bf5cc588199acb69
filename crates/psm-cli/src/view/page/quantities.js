// The bill of quantities, and the files to take away.

import { grouped, make, tableRow } from "./dom.js";

const MOST_ROWS = 300;
const FORMATS = ["glb", "ifc", "stl", "png", "svg", "dxf", "geojson", "csv", "json", "html"];

/** @param {import("./source.js").Summary} summary @param {(label: string) => void} onLabel */
export function quantityTables({ labels, materials, reports }, onLabel) {
  /** @param {string} kind */
  const ofKind = (kind) => labels.filter((row) => row.kind === kind).map((row) => ({ name: row.label, count: row.count, amount: kind === "sheet" ? row.area : row.volume }));
  return [
    quantityTable("solids", "m³", ofKind("solid"), onLabel),
    quantityTable("voids", "m³", ofKind("void"), onLabel),
    quantityTable("sheets", "m²", ofKind("sheet"), onLabel),
    quantityTable("materials", "m³", materials.map((row) => ({ name: row.material, count: row.count, amount: row.volume }))),
    quantityTable("reports", "sum", Object.entries(reports).map(([name, row]) => ({ name, count: row.count, amount: row.sum }))),
  ].flat();
}

/** @param {string} title @param {string} unit @param {{ name: string, count: number, amount: number }[]} rows @param {(label: string) => void} [onLabel] */
function quantityTable(title, unit, rows, onLabel) {
  const lines = rows.slice(0, MOST_ROWS).map(({ name, count, amount }) => {
    const line = tableRow([name, grouped(count), amount === 0 || Math.abs(amount) >= 0.1 ? amount.toFixed(3) : amount.toPrecision(3)]);
    return onLabel ? Object.assign(line, { className: "findable", onclick: () => onLabel(name) }) : line;
  });
  return rows.length > 0 ? [make("table", {}, tableRow([title, "count", unit], "th"), ...lines)] : [];
}

/** @param {() => string} title @param {(message: string) => void} onError */
export function downloadButtons(title, onError) {
  /** @param {string} format */
  const download = async (format) => {
    const response = await fetch(`/model.${format}`);
    if (!response.ok) return onError(await response.text());
    const href = URL.createObjectURL(await response.blob());
    make("a", { href, download: `${title().replace(/\.psm$/i, "")}.${format}` }).click();
    URL.revokeObjectURL(href);
  };
  return FORMATS.map((format) => make("button", { onclick: () => download(format) }, `.${format}`));
}
