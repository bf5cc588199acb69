// How to read the colours of an attribute.

import { byId, make } from "./dom.js";

/** @param {string} background */
const swatch = (background) => make("span", { className: "swatch", style: `background: ${background}` });

/** @param {string} color @param {string} name */
const classRow = (color, name) => make("div", { className: "class" }, swatch(color), make("span", {}, name));

/** With the greatest number at the top. @param {string[]} colors @param {[number, string][]} ticks */
function ramp(colors, ticks) {
  const marks = ticks.map(([share, text]) => make("span", { style: `top: ${100 * (1 - share)}%` }, text));
  return make("div", { className: "ramp" }, swatch(`linear-gradient(to top, ${colors})`), make("div", { className: "ticks" }, ...marks));
}

/** @param {import("./scales.js").Legend | null} legend */
export function showLegend(legend) {
  byId("legend").hidden = !legend;
  if (!legend) return;
  const { name, colors, ticks, names = [], hasGaps, noValue } = legend;
  const rows = ticks ? [ramp(colors, ticks)] : names.map((text, at) => classRow(colors[at], text));
  byId("legend").replaceChildren(make("h2", {}, name), ...rows, ...(hasGaps ? [classRow(noValue, "no value")] : []));
}
