// The card of the selected shape: what it is, and the rules that made it.

import { plus } from "./camera.js";
import { byId, figure, grouped, make, rounded, tableRow } from "./dom.js";

/** @typedef {NonNullable<ReturnType<import("./places.js").Places["selection"]>>} Selected */

const MOST_RULES = 200;
const LONGEST_PATH = 30;
const CARD_MARGIN = 10;

/** To the millimetre. @param {number[]} vector */
const triple = (vector) => `(${vector.map((part) => rounded(part, 3)).join(", ")})`;
/** @param {number[][]} axes */
const axesRow = (axes) => ["axes", axes.map((axis, at) => `${"xyz"[at]} ${triple(axis)}`).join(", ")];
/** @param {number[]} size */
const sizeRow = (size) => ["size", `${size.map(figure).join(" × ")} m`];

/**
 * @param {import("./model.js").Model} model
 * @param {import("./facts.js").Facts} facts
 * @param {Selected} selected
 * @param {string} footnote
 * @param {() => void} onClose
 */
export function fillCard(model, facts, { node, terminal, element, members }, footnote, onClose) {
  const ancestry = facts.ancestry(node);
  const rules = ancestry.slice(1).slice(-MOST_RULES).reverse().flatMap((step) => facts.sourceLine(step) ?? []);
  // A label says nothing that its rule does not, and a rule that calls itself need not be repeated.
  const lines = rules.filter(({ file, text }, at) => file !== rules[at + 1]?.file || !(text === rules[at + 1].text || (text.endsWith(".") && rules[at + 1].text.includes(text))));
  const names = ancestry.map((step) => facts.name(step));
  if (names.length > LONGEST_PATH) names.splice(LONGEST_PATH / 2, names.length - LONGEST_PATH, "…");
  const rows = element ? elementRows(element, members) : terminal === null ? branchRows(model, facts, node, members) : terminalRows(facts, terminal);
  const ordinal = make("span", { className: "ordinal" }, facts.ordinals[node] && !element ? ` #${facts.ordinals[node]}` : "");
  byId("details").replaceChildren(
    make("button", { id: "close", className: "plain", ariaLabel: "Close", title: "Close (Escape)", onclick: onClose }, "×"),
    make("h2", {}, element?.title ?? facts.name(node), ordinal),
    make("p", { id: "behind", className: "doc" }, footnote),
    make("div", { id: "path" }, ...names.flatMap((name, at) => (at > 0 ? ["/", make("wbr"), name] : [name]))),
    make("table", { id: "measures" }, ...rows.map((row) => tableRow(row))),
    make("table", { id: "rules", tabIndex: 0 }, ...lines.map(({ file, line, text }) => tableRow([`${file}:${line}`, make("code", { title: text }, text)]))),
  );
}

/** @param {import("./facts.js").ElementFacts} element @param {Uint8Array} members */
function elementRows({ type, name, storey, zone, size, volume, area }, members) {
  const amount = (/** @type {number | null} */ number, /** @type {string} */ unit) => (number === null ? "" : `${figure(number)} ${unit}`);
  const parts = grouped(members.reduce((count, member) => count + member, 0));
  const rows = [["name", name], ["type", type], ["storey", storey], ["zone", zone], sizeRow(size), ["area", amount(area, "m²")], ["volume", amount(volume, "m³")], ["parts", parts]];
  return rows.filter(([, text]) => text !== "");
}

/** @param {import("./facts.js").Facts} facts @param {number} terminal */
function terminalRows(facts, terminal) {
  const whole = facts.elementOf(terminal);
  const { size, axes, volume, area, type, kind, material } = facts.form(facts.formOf(terminal));
  return [
    [kind, material ? `${type}, ${material}` : type],
    ...(whole ? [["part of", whole.title]] : []),
    sizeRow(size),
    kind === "sheet" ? ["area", `${figure(area)} m²`] : ["volume", `${figure(volume)} m³`],
    ["centre", triple(facts.centre(terminal))],
    axesRow(axes),
  ];
}

/** All that is below a node, measured along that node's axes. @param {import("./model.js").Model} model @param {import("./facts.js").Facts} facts @param {number} node @param {Uint8Array} members */
function branchRows(model, facts, node, members) {
  /** @type {Map<number, number>} */
  const uses = new Map();
  members.forEach((member, terminal) => member && uses.set(facts.formOf(terminal), (uses.get(facts.formOf(terminal)) ?? 0) + 1));
  const totals = new Map(["solid", "void", "sheet"].map((kind) => [kind, { count: 0, amount: 0 }]));
  for (const [form, count] of uses) {
    const { kind, volume, area } = facts.form(form);
    const total = totals.get(kind) ?? { count, amount: 0 };
    total.count += count;
    total.amount += count * (kind === "sheet" ? area : volume);
  }
  const axes = facts.weights[node] > 1 ? facts.axesOf(node) : facts.form(facts.formOf(members.indexOf(1))).axes;
  const { min, max } = model.shapes.extent(members, axes);
  // It comes from the picture's single precision, which holds six digits of the whole model.
  const decimals = Math.max(0, Math.min(9, 6 - Math.ceil(Math.log10(2 * model.radius))));
  const centre = axes.reduce((point, axis, at) => plus(point, axis, (min[at] + max[at]) / 2), model.origin);
  const counted = [...totals].filter(([, { count }]) => count > 0);
  return [
    sizeRow(plus(max, min, -1).map((length) => Number(length.toFixed(decimals)))),
    ...counted.map(([kind, { count, amount }]) => [`${kind}s`, `${grouped(count)}, with ${figure(amount)} ${kind === "sheet" ? "m²" : "m³"}`]),
    ["centre", triple(centre)],
    axesRow(axes),
  ];
}

/**
 * Puts it in the corner where it covers least of a shape and of the notices, and never the pixel that was clicked.
 * @param {import("./camera.js").Box} shape In pixels.
 * @param {number[] | null} pixel
 */
export function placeCard(shape, pixel) {
  const [card, stage] = [byId("details"), byId("stage").getBoundingClientRect()];
  const { width, height } = card.getBoundingClientRect();
  const notices = [...byId("notices").children, byId("legend")].map((notice) => notice.getBoundingClientRect());
  const others = notices.map(({ left, top, right, bottom }) => ({ min: [left - stage.x, top - stage.y], max: [right - stage.x, bottom - stage.y] }));
  const corners = [["right", "bottom"], ["right", "top"], ["left", "top"], ["left", "bottom"]].map(([side, end]) => {
    const min = [side === "left" ? CARD_MARGIN : stage.width - CARD_MARGIN - width, end === "top" ? CARD_MARGIN : stage.height - CARD_MARGIN - height];
    const max = [min[0] + width, min[1] + height];
    const overlap = (/** @type {import("./camera.js").Box} */ box) => {
      return [0, 1].reduce((area, axis) => area * Math.max(0, Math.min(max[axis], box.max[axis]) - Math.max(min[axis], box.min[axis])), 1);
    };
    const coversClick = pixel?.every((part, axis) => part > min[axis] - CARD_MARGIN && part < max[axis] + CARD_MARGIN);
    return { side, end, cost: coversClick ? Infinity : [shape, ...others].reduce((sum, box) => sum + overlap(box), 0) };
  });
  const { side, end } = corners.reduce((best, corner) => (corner.cost < best.cost ? corner : best));
  Object.assign(card.style, { inset: "", [side]: `${CARD_MARGIN}px`, [end]: `${CARD_MARGIN}px` });
}
