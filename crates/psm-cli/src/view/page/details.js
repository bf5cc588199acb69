// What a shape is, and the rules that made it.

import { figure, grouped, make, tableRow } from "./dom.js";
import { NONE } from "./facts.js";

const MOST_RULES = 200;

/** @param {import("./facts.js").Facts} facts @param {number} node @param {number} terminal `NONE` for a whole branch. */
export function describeShape(facts, node, terminal) {
  const ancestry = facts.ancestry(node);
  const rules = ancestry.slice(1).slice(-MOST_RULES).flatMap((step) => facts.origin(step) ?? []);
  const lines = rules.filter((rule, at) => rule.line !== rules[at - 1]?.line || rule.file !== rules[at - 1].file);
  const rows = terminal === NONE ? [["terminals", grouped(facts.weights[node])]] : measures(facts.shape(terminal));
  return [
    make("h2", {}, facts.name(node) ?? ""),
    make("div", { id: "path" }, ancestry.map((step) => facts.name(step)).join("/")),
    make("table", { id: "measures" }, ...rows.map((row) => tableRow(row))),
    make("table", { id: "rules" }, ...lines.map(({ file, line, text }) => tableRow([`${file}:${line}`, make("code", { title: text }, text)]))),
  ];
}

/** @param {ReturnType<import("./facts.js").Facts["shape"]>} shape */
function measures({ centre, size, axes, volume, area, type, kind, material }) {
  /** @param {number[]} vector */
  const rounded = (vector) => `(${vector.map((part) => figure(Number(part.toFixed(3)))).join(", ")})`;
  return [
    [kind, material ? `${type}, ${material}` : type],
    ["size", `${size.map(figure).join(" × ")} m`],
    kind === "sheet" ? ["area", `${figure(area)} m²`] : ["volume", `${figure(volume)} m³`],
    ["centre", rounded(centre)],
    ["axes", axes.map((axis, at) => `${"xyz"[at]} ${rounded(axis)}`).join(", ")],
  ];
}
