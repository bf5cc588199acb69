// The scatter plot. All runs of one standing are one path, so that a hundred thousand of them stay quick.
import { byId } from "../../../../psm-view/src/page/dom.js";
import { axisOf } from "./axis.js";
import { aims, boundText, headingOf, runs } from "./runs.js";

/** @typedef {import("./runs.js").Column} Column */

/** Each standing's mark, as a path from its middle. Later ones are drawn on top. */
export const MARKS = {
  failed: "m0-4l4 7h-8z",
  infeasible: "m-3-3l6 6m0-6l-6 6",
  feasible: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z",
  done: "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
  front: "m0-6l6 6l-6 6l-6-6z",
};
/** In pixels: how near a click must be, and how much nearer the front counts, since it lies on top. */
const REACH = 14;
const FRONT_BONUS = 3;
const LETTER_WIDTH = 7.5;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function drawn(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {Column} column */
function axisName({ name }) {
  const objective = aims.objectives.find(({ column }) => column === name);
  const advice = objective ? drawn("tspan", { dx: 10, "font-weight": 400, fill: "#676d76" }, objective.isMaximised ? "better →" : "← better") : "";
  return [headingOf(name), advice];
}

export class Plot {
  /** @param {(at: number) => void} choose Told the position of a run that is clicked. */
  constructor(choose) {
    this.element = byId("plot");
    /** By the position of each run that is shown. @type {Map<number, [number, number]>} */
    this.points = new Map();
    this.chosen = drawn("circle", { id: "chosen", class: "ring", r: 10 });
    this.hovered = drawn("circle", { class: "ring", r: 8 });
    this.element.addEventListener("pointermove", (event) => {
      const at = this.runNear(event);
      this.element.style.cursor = at < 0 ? "" : "pointer";
      this.ring(this.hovered, at);
    });
    this.element.addEventListener("pointerleave", () => this.ring(this.hovered, -1));
    this.element.addEventListener("click", (event) => {
      const at = this.runNear(event);
      if (at >= 0) choose(at);
    });
  }

  /** @param {Column} across @param {Column} up @param {number[]} wanted Positions of runs. */
  draw(across, up, wanted) {
    const shown = wanted.filter((at) => across.cells[at] !== null && up.cells[at] !== null);
    const { width, height } = this.element.getBoundingClientRect();
    const [top, bottom, right] = [14, height - 52, width - 24];
    const vertical = axisOf(up, shown, Math.max(2, Math.floor((bottom - top) / 50)));
    const left = 48 + LETTER_WIDTH * Math.max(2, ...vertical.ticks.map(({ text }) => text.length));
    const horizontal = axisOf(across, shown, Math.max(2, Math.floor((right - left) / 85)));
    const x = (/** @type {number} */ share) => left + share * (right - left);
    const y = (/** @type {number} */ share) => bottom + share * (top - bottom);
    const upright = (/** @type {number} */ share, /** @type {string} */ kind) => drawn("path", { class: kind, d: `M${x(share)} ${top}V${bottom}` });
    const level = (/** @type {number} */ share, /** @type {string} */ kind) => drawn("path", { class: kind, d: `M${left} ${y(share)}H${right}` });

    const parts = [
      ...horizontal.ticks.flatMap(({ at, text }) => [upright(at, "grid"), drawn("text", { class: "across", x: x(at), y: bottom + 17, "text-anchor": "middle" }, text)]),
      ...vertical.ticks.flatMap(({ at, text }) => [level(at, "grid"), drawn("text", { class: "up", x: left - 8, y: y(at), dy: 4, "text-anchor": "end" }, text)]),
      drawn("text", { class: "name", x: x(0.5), y: height - 12, "text-anchor": "middle" }, ...axisName(across)),
      drawn("text", { class: "name", transform: `translate(30 ${y(0.5)}) rotate(-90)`, "text-anchor": "middle" }, ...axisName(up)),
    ];
    this.points = new Map(shown.map((at) => [at, [x(horizontal.place(across.cells[at] ?? 0)), y(vertical.place(up.cells[at] ?? 0))]]));
    for (const [standing, mark] of Object.entries(MARKS)) {
      const own = [...this.points].filter(([at]) => runs[at].standing === standing);
      parts.push(drawn("path", { class: standing, d: own.map(([, [x, y]]) => `M${x.toFixed(1)} ${y.toFixed(1)}${mark}`).join("") }));
    }
    for (const bound of aims.bounds) {
      const share = (/** @type {Column} */ column, /** @type {import("./axis.js").Axis} */ axis) =>
        column.name === bound.column ? axis.place(column.isAngle ? (bound.at * 180) / Math.PI : bound.at) : NaN;
      const [along, above] = [share(across, horizontal), share(up, vertical)];
      const label = (/** @type {Record<string, string | number>} */ place) => drawn("text", { class: "halo", ...place }, boundText(bound));
      if (along >= 0 && along <= 1) parts.push(upright(along, "bound"), label({ x: x(along), dx: along > 0.5 ? -6 : 6, y: top + 12, "text-anchor": along > 0.5 ? "end" : "start" }));
      if (above >= 0 && above <= 1) parts.push(level(above, "bound"), label({ x: left + 6, y: y(above) - 5 }));
    }
    this.ring(this.hovered, -1);
    this.element.replaceChildren(...parts, this.hovered, this.chosen);
  }

  /** Puts a ring round a run, or hides it if that is not shown. @param {SVGElement} ring @param {number} at */
  ring(ring, at) {
    const point = this.points.get(at);
    ring.style.display = point ? "" : "none";
    if (point) ring.setAttribute("transform", `translate(${point[0]} ${point[1]})`);
  }

  /** -1 if there is none. @param {MouseEvent} event */
  runNear({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    let [nearest, least] = [-1, REACH];
    for (const [at, [x, y]] of this.points) {
      // Of runs in one place, one with a picture is the better to show.
      const bonus = (runs[at].standing === "front" ? FRONT_BONUS : 0) + (runs[at].picture ? 0.5 : 0);
      const distance = Math.hypot(left + x - clientX, top + y - clientY) - bonus;
      if (distance < least) [nearest, least] = [at, distance];
    }
    return nearest;
  }

  /** The positions of the runs that are shown, from left to right. */
  inOrder() {
    return [...this.points].sort(([, a], [, b]) => a[0] - b[0] || b[1] - a[1]).map(([at]) => at);
  }
}
