// What lies under the pointer, in the order in which clicks take it.

import { cross, dot, plus } from "./camera.js";

/**
 * @typedef {ReturnType<import("./camera.js").Camera["ray"]>} Ray
 * @typedef {{ terminal: number, isVoid: boolean, isCut: boolean, entry: number, exit: number }} Hit
 */

/** How near a click must be to a line or a point, as a share of the picture's height. */
const LINE_REACH = 0.006;

/**
 * First the nearest thing that is no void, then the voids in front of it, then all that is behind it.
 * The bare floor of a void counts as that void. What is found shows through all but a cut face, so it goes before the rest.
 * @param {import("./model.js").Model} model
 * @param {Ray} ray In the scene's coordinates.
 * @param {import("./caps.js").Plane | null} plane
 * @param {(terminal: number) => boolean} isShown
 * @param {(terminal: number) => boolean} isFound
 */
export function terminalsAlong(model, ray, plane, isShown, isFound) {
  const { shapes, tolerance } = model;
  /** @type {Hit[]} */
  const hits = [];
  const margin = tolerance + LINE_REACH * ray.width(Math.hypot(...ray.start) + 2 * model.radius);
  for (let terminal = 0; terminal < shapes.count; terminal++) {
    if (!passesBounds(shapes, terminal, ray, shapes.meshOf(terminal)?.mode === "TRIANGLES" ? tolerance : margin) || !isShown(terminal)) continue;
    const hit = meet(model, terminal, ray, plane);
    if (hit) hits.push(hit);
  }
  // As in the picture: where solids overlap on a cut, the last one derived shows.
  hits.sort((a, b) => a.entry - b.entry || b.terminal - a.terminal);
  const first = hits.find((hit) => !hit.isVoid);
  const inFront = hits.filter((hit) => hit.isVoid && hit.entry < (first?.entry ?? Infinity) - tolerance);
  const isOnFloor = (/** @type {Hit} */ room, /** @type {number} */ along) => {
    return Math.abs(ray.start[1] + along * ray.direction[1] - shapes.lows[3 * room.terminal + 1]) <= 2 * tolerance;
  };
  const rooms = inFront.filter((room) => first && isOnFloor(room, room.exit) && isOnFloor(room, first.entry));
  const ordered = Array.from(new Set([...rooms, ...(first ? [first] : []), ...inFront, ...hits]), (hit) => hit.terminal);
  return first?.isCut ? ordered : [...new Set([...ordered.filter(isFound), ...ordered])];
}

/** @param {import("./shapes.js").Shapes} shapes @param {number} terminal @param {Ray} ray @param {number} margin */
function passesBounds({ lows, highs }, terminal, { start, direction }, margin) {
  let near = 0, far = Infinity;
  for (let axis = 0; axis < 3 && near <= far; axis++) {
    const one = (lows[3 * terminal + axis] - margin - start[axis]) / direction[axis];
    const other = (highs[3 * terminal + axis] + margin - start[axis]) / direction[axis];
    near = Math.max(near, Math.min(one, other));
    far = Math.min(far, Math.max(one, other));
  }
  return near <= far;
}

/** @param {import("./model.js").Model} model @param {number} terminal @param {Ray} ray @param {import("./caps.js").Plane | null} plane @returns {Hit | null} */
function meet({ shapes, tolerance }, terminal, ray, plane) {
  const [{ layer, mode, isClosed }, corners] = [shapes.meshOf(terminal), shapes.corners(terminal)];
  // A sheet that lies in the plane stays.
  const [start, end] = keptStretch(ray, plane, isClosed ? 0 : tolerance);
  const all = mode === "TRIANGLES" ? surfaceCrossings(corners, ray) : lineCrossings(corners, mode === "LINES" ? 2 : 1, ray);
  const crossings = all.filter(({ along }) => along >= start).sort((a, b) => a.along - b.along);
  const isCut = isClosed && start > 0 && crossings[0]?.isExit === true;
  const entry = isCut ? start : crossings.find(({ isExit }) => !isClosed || !isExit)?.along;
  if (entry === undefined || entry > end) return null;
  const exit = crossings.find(({ along, isExit }) => isExit && along >= entry)?.along ?? entry;
  // A sheet shows on a face that it is flush with.
  return { terminal, isVoid: layer === "void", isCut, entry: isClosed ? entry : entry - tolerance, exit };
}

/** The distances along a ray between which a section leaves it. @param {Ray} ray @param {import("./caps.js").Plane | null} plane @param {number} margin */
function keptStretch({ start, direction }, plane, margin) {
  if (!plane) return [0, Infinity];
  const [gap, slope] = [plane.at + margin - start[plane.axis], direction[plane.axis]];
  if (slope === 0) return [0, gap >= 0 ? Infinity : -1];
  return slope < 0 ? [Math.max(0, gap / slope), Infinity] : [0, gap / slope];
}

/** @param {number[][]} corners @param {Ray} ray */
function surfaceCrossings(corners, { start, direction }) {
  const crossings = [];
  for (let first = 0; first < corners.length; first += 3) {
    const [a, b, c] = corners.slice(first, first + 3).map((corner) => plus(corner, start, -1));
    // Two triangles get the same number for their common side, so no ray slips between them.
    const sides = [cross(b, c), cross(c, a), cross(a, b)].map((side) => dot(side, direction));
    const sum = sides[0] + sides[1] + sides[2];
    if (sum === 0 || sides.some((side) => side * sum < 0)) continue;
    const along = [a, b, c].reduce((total, corner, at) => total + dot(corner, direction) * sides[at], 0) / (sum * dot(direction, direction));
    crossings.push({ along, isExit: sum > 0 });
  }
  return crossings;
}

/** @param {number[][]} corners @param {number} ends Two for lines, and one for points. @param {Ray} ray */
function lineCrossings(corners, ends, { start, direction, width }) {
  const alongOf = (/** @type {number[]} */ offset) => dot(offset, direction) / dot(direction, direction);
  const aside = (/** @type {number[]} */ offset) => plus(offset, direction, -alongOf(offset));
  const crossings = [];
  for (let first = 0; first < corners.length; first += ends) {
    const [from, way] = [plus(corners[first], start, -1), plus(corners[first + ends - 1], corners[first], -1)];
    const share = -dot(aside(from), aside(way)) / dot(aside(way), aside(way)) || 0;
    const nearest = plus(from, way, Math.max(0, Math.min(1, share)));
    if (Math.hypot(...aside(nearest)) <= LINE_REACH * width(alongOf(nearest))) crossings.push({ along: alongOf(nearest), isExit: false });
  }
  return crossings;
}
