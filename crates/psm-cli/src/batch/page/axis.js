// Where the cells of a column lie along a side of the plot, from 0 to 1.
import { cellText } from "./runs.js";

/** @typedef {{ place: (cell: number | string) => number, ticks: { at: number, text: string }[] }} Axis */

const MARGIN = 0.04;

/** @param {import("./runs.js").Column} column @param {number[]} shown Positions of runs. @param {number} room For so many ticks. @returns {Axis} */
export function axisOf(column, shown, room) {
  const cells = shown.map((at) => column.cells[at]);
  const texts = cells.filter((cell) => typeof cell === "string");
  return texts.length > 0 ? textAxis(texts, room) : numberAxis(column, cells.filter((cell) => typeof cell === "number"), room);
}

/** @param {string[]} texts @param {number} room @returns {Axis} */
function textAxis(texts, room) {
  const names = [...new Set(texts)].sort(new Intl.Collator("en", { numeric: true }).compare);
  const places = new Map(names.map((name, at) => [name, (at + 0.5) / names.length]));
  const stride = Math.ceil(names.length / room);
  const ticks = [...places].filter((_, at) => at % stride === 0).map(([name, at]) => ({ at, text: name.length > 16 ? `${name.slice(0, 15)}…` : name }));
  return { place: (cell) => places.get(String(cell)) ?? NaN, ticks };
}

/** @param {import("./runs.js").Column} column @param {number[]} numbers @param {number} room @returns {Axis} */
function numberAxis(column, numbers, room) {
  if (numbers.length === 0) return { place: () => NaN, ticks: [] };
  const least = numbers.reduce((a, b) => Math.min(a, b));
  const span = numbers.reduce((a, b) => Math.max(a, b)) - least;
  if (!(span > 1e-10 * Math.abs(least) && Number.isFinite(span))) {
    return { place: (cell) => (Math.abs(Number(cell) - least) <= span ? 0.5 : NaN), ticks: [{ at: 0.5, text: cellText(column, least) }] };
  }
  const place = (/** @type {number | string} */ cell) => MARGIN + ((1 - 2 * MARGIN) * (Number(cell) - least)) / span;
  const rough = Math.max(span / room, numbers.every(Number.isInteger) ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  const values = Array.from({ length: room + 3 }, (_, at) => (first + at) * step);
  const ticks = values.map((value) => ({ at: place(value), text: cellText(column, value, 12) }));
  return { place, ticks: ticks.filter(({ at }) => at >= 0 && at <= 1) };
}
