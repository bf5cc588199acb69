// Which parts of the sun's view need shadow maps of their own, so that a texel is no larger than a pixel on the screen.

import { cornersOf, cross, dot, plus } from "./camera.js";

/**
 * @typedef {import("./camera.js").Vector} Vector
 * @typedef {number[]} MapWindow A rectangle in the sun's view: its centre, and the reach from there.
 */

export const MAP_SIZE = 2048;
const MOST_SLICES = 4;
/** A slice of the view ends so many times deeper than it starts, unless that would take too many. */
const SLICE_RATIO = 2.5;
/** In metres. What is nearer than this is seldom much of the picture. */
const ARMS_LENGTH = 1.5;
/** A further map must be so much finer in some direction. */
const LEAST_GAIN = 1.5;

/** With a margin for the filter. @param {Vector[]} points @param {Vector[]} axes @param {number} least @returns {MapWindow} */
export function windowAbout(points, axes, least) {
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((point) => dot(point, axes[axis])))));
  return [(left + right) / 2, (bottom + top) / 2, 0.51 * (right - left) + least, 0.51 * (top - bottom) + least];
}

/**
 * From the coarsest.
 * @param {import("./camera.js").View} view
 * @param {number} pixels The height of the picture.
 * @param {import("./camera.js").Box} receivers All that can lie in a shadow.
 * @param {Vector[]} axes The sun's.
 * @param {MapWindow} whole That of the map which is always there.
 */
export function finerWindows(view, pixels, receivers, axes, whole) {
  const size = Math.hypot(...plus(receivers.max, receivers.min, -1));
  const depthOf = (/** @type {Vector} */ point) => dot(plus(view.start, point, -1), view.back);
  const all = cornersOf(receivers).map(depthOf);
  const seen = overlap(sliceOf(view, view.isPlan ? Math.min(...all) - size : 1e-6 * size, Math.max(...all, 0) + size), cornersOf(receivers)).map(depthOf);
  // A low sun draws each texel out along the ground.
  const texel = (2 * Math.max(whole[2], whole[3] / Math.max(axes[2][1], 0.02))) / MAP_SIZE;
  const enough = texel / ((2 * view.height) / pixels);
  const [near, far] = [Math.min(...seen), Math.min(Math.max(...seen), view.isPlan ? Infinity : enough)];
  if (!(near < far) || (view.isPlan && enough < 1)) return [];
  const ratio = view.isPlan ? 1 : far / Math.max(near, Math.min(ARMS_LENGTH, far / 10));
  const count = Math.max(1, Math.min(MOST_SLICES, Math.round(Math.log(ratio) / Math.log(SLICE_RATIO))));
  const ends = Array.from({ length: count + 1 }, (_, at) => (at === count ? near : far / ratio ** (at / count)));
  const floor = { min: receivers.min, max: receivers.max.map((high, axis) => (axis === 1 ? receivers.min[1] + (high - receivers.min[1]) / 50 : high)) };
  const windows = ends.slice(1).flatMap((start, at) => {
    const kept = [whole];
    for (const box of [receivers, floor]) {
      const points = overlap(sliceOf(view, start, ends[at]), cornersOf(box));
      const window = points.length > 0 && within(windowAbout(points, axes, 1e-7 * size), whole);
      const gain = box === floor ? 2 * LEAST_GAIN : LEAST_GAIN;
      if (window && [2, 3].some((part) => gain * window[part] < kept[kept.length - 1][part])) kept.push(window);
    }
    return kept.slice(1);
  });
  return windows.sort((a, b) => b[2] * b[3] - a[2] * a[3]);
}

/** @param {MapWindow} window @param {MapWindow} limit */
function within(window, limit) {
  const lows = [0, 1].map((axis) => Math.max(window[axis] - window[axis + 2], limit[axis] - limit[axis + 2]));
  const reach = [0, 1].map((axis) => (Math.min(window[axis] + window[axis + 2], limit[axis] + limit[axis + 2]) - lows[axis]) / 2);
  return reach.every((length) => length > 0) && [...plus(lows, reach), ...reach];
}

/** What a view shows between two depths, with its corners in the order of a box's. @param {import("./camera.js").View} view @param {number} near @param {number} far */
function sliceOf({ start, ahead, across, upward, isPlan }, near, far) {
  return cornersOf({ min: [-1, -1, near], max: [1, 1, far] }).map(([x, y, depth]) => {
    const width = isPlan ? 1 : depth;
    return plus(plus(plus(start, ahead, depth), across, x * width), upward, y * width);
  });
}

/** The corners of what two such solids share: the ends of the edges of each, once the other has trimmed them. @param {Vector[]} one @param {Vector[]} other */
function overlap(one, other) {
  return [[one, other], [other, one]].flatMap(([corners, trimmer]) => {
    const faces = facesOf(trimmer);
    return corners.flatMap((from, at) => [1, 2, 4].filter((bit) => !(at & bit)).flatMap((bit) => trimmed(from, corners[at | bit], faces)));
  });
}

/** Each gives how far a point is outside it, in no particular unit. @param {Vector[]} corners */
function facesOf(corners) {
  return [[1, 2, 4], [2, 4, 1], [4, 1, 2]].flatMap(([bit, u, v]) => [0, bit].map((first) => {
    const normal = cross(plus(corners[first | u | v], corners[first], -1), plus(corners[first | u], corners[first | v], -1));
    const height = (/** @type {Vector} */ point) => dot(plus(point, corners[first], -1), normal);
    const sign = -Math.sign(height(corners[(first ^ bit) | u | v]));
    return (/** @type {Vector} */ point) => sign * height(point);
  }));
}

/** @param {Vector} from @param {Vector} to @param {((point: Vector) => number)[]} faces */
function trimmed(from, to, faces) {
  let [first, last] = [0, 1];
  for (const outside of faces) {
    const [a, b] = [outside(from), outside(to)];
    if (a > 0 && b > 0) return [];
    if (a > 0) first = Math.max(first, a / (a - b));
    if (b > 0) last = Math.min(last, a / (a - b));
  }
  return first > last ? [] : [first, last].map((share) => plus(from, plus(to, from, -1), share));
}
