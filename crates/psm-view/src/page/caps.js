// The faces that a section opens. Those of shared cubes are left to a shader, since there may be a million.

import { INSTANCE_WIDTH, VERTEX_WIDTH } from "./shapes.js";
import { asFloats } from "./source.js";

/**
 * A plane in the scene's coordinates. All beyond it is taken away.
 * @typedef {{ axis: number, at: number }} Plane
 * @typedef {{ low: number[], high: number[], winding: number }} Edge
 */

/** One instance with no move, turn or scale, which leaves the girths and colours of the vertices as they are. */
const UNMOVED = { instances: new Uint32Array(INSTANCE_WIDTH), looks: new Uint32Array(new Float32Array([0, 0, 0, 1, 1, 1, 1, 1, 0]).buffer).fill(0xffffffff, 8) };

/** One mesh for each layer that is cut. @param {import("./shapes.js").Shapes} shapes @param {Plane} plane @returns {import("./shapes.js").Mesh[]} */
export function capMeshes(shapes, plane) {
  const { axis, at } = plane;
  /** @type {Map<string, { marks: number[], points: number[] }[]>} */
  const layers = new Map();
  for (let terminal = 0; terminal < shapes.count; terminal++) {
    if (shapes.lows[3 * terminal + axis] > at || shapes.highs[3 * terminal + axis] <= at) continue;
    const { layer, isClosed, isCube } = shapes.meshOf(terminal);
    if (!isClosed || isCube) continue;
    if (!layers.has(layer)) layers.set(layer, []);
    layers.get(layer)?.push({ marks: shapes.marks(terminal), points: fillOutline(outline(shapes.corners(terminal), plane)) });
  }
  return Array.from(layers, ([layer, caps]) => {
    const indices = new Uint32Array(caps.reduce((sum, cap) => sum + cap.points.length / 2, 0)).map((_, index) => index);
    const vertices = new Uint32Array(indices.length * VERTEX_WIDTH);
    const positions = asFloats(vertices);
    let row = 0;
    for (const { marks, points } of caps) {
      for (let point = 0; point < points.length; point += 2, row += VERTEX_WIDTH) {
        positions[row + ((axis + 1) % 3)] = points[point];
        positions[row + ((axis + 2) % 3)] = points[point + 1];
        vertices.set(marks, row + VERTEX_WIDTH - marks.length);
      }
    }
    return { layer, mode: "TRIANGLES", isClosed: false, isMerged: true, isCube: false, vertices, indices, ...UNMOVED };
  });
}

/** Where triangles cross the plane, in its own x and y. Level edges are left out. @param {number[][]} corners @param {Plane} plane */
export function outline(corners, { axis, at }) {
  // Always from the kept end, so that two triangles agree on the point of their common side.
  const crossing = (/** @type {number[]} */ kept, /** @type {number[]} */ gone) => {
    const share = (at - kept[axis]) / (gone[axis] - kept[axis]);
    return [(axis + 1) % 3, (axis + 2) % 3].map((other) => kept[other] + share * (gone[other] - kept[other]));
  };
  /** @type {Edge[]} */
  const edges = [];
  for (let first = 0; first < corners.length; first += 3) {
    let from, to;
    for (let side = 0; side < 3; side++) {
      const [start, end] = [corners[first + side], corners[first + ((side + 1) % 3)]];
      if (start[axis] > at && end[axis] <= at) from = crossing(end, start);
      if (start[axis] <= at && end[axis] > at) to = crossing(start, end);
    }
    if (from && to && from[1] !== to[1]) edges.push(from[1] < to[1] ? { low: from, high: to, winding: 1 } : { low: to, high: from, winding: -1 });
  }
  return edges;
}

/** @param {Edge} edge @param {number} y */
const xOn = ({ low, high }, y) => (y === high[1] ? high[0] : low[0] + ((y - low[1]) / (high[1] - low[1])) * (high[0] - low[0]));

/**
 * The x and y of each corner of triangles that fill an outline, holes left open.
 * A sweep upward keeps a trapezoid open for as long as the same two edges bound it.
 * @param {Edge[]} edges
 */
export function fillOutline(edges) {
  const levels = [...new Set(edges.flatMap(({ low, high }) => [low[1], high[1]]))].sort((a, b) => a - b);
  const unreached = [...edges].sort((a, b) => b.low[1] - a.low[1]);
  /** @type {Map<Edge, { right: Edge, y: number, xs: number[] }>} By the left edge. */
  const open = new Map();
  /** @type {number[]} */
  const points = [];
  /** @type {Edge[]} */
  let active = [];
  levels.forEach((y, at) => {
    active = active.filter((edge) => edge.high[1] > y);
    while (unreached.at(-1)?.low[1] === y) active.push(...unreached.splice(-1));
    const middle = (y + levels[at + 1]) / 2;
    const pairs = insidePairs(active.sort((a, b) => xOn(a, middle) - xOn(b, middle)));
    const ending = [...open].filter(([left, { right }]) => pairs.get(left) !== right);
    const starting = [...pairs].filter(([left, right]) => open.get(left)?.right !== right);
    // Trapezoids that meet share all their corners on that line, or else cracks would show.
    const sides = [...ending.flatMap(([left, { right }]) => [left, right]), ...starting.flat()];
    const xs = [...new Set(sides.map((edge) => xOn(edge, y)))].sort((a, b) => a - b);
    const positions = new Map(xs.map((x, position) => [x, position]));
    const between = (/** @type {Edge[]} */ ...pair) => {
      const [one, other] = pair.map((edge) => positions.get(xOn(edge, y)) ?? 0);
      return xs.slice(Math.min(one, other), Math.max(one, other) + 1);
    };
    for (const [left, bottom] of ending) {
      const [top, last] = [between(left, bottom.right), bottom.xs[bottom.xs.length - 1]];
      for (let x = 1; x < bottom.xs.length; x++) points.push(bottom.xs[x - 1], bottom.y, bottom.xs[x], bottom.y, top[0], y);
      for (let x = 1; x < top.length; x++) points.push(top[x], y, top[x - 1], y, last, bottom.y);
      open.delete(left);
    }
    for (const [left, right] of starting) open.set(left, { right, y, xs: between(left, right) });
  });
  return points;
}

/** The edge at which the inside ends, for each at which it starts. @param {Edge[]} edges From left to right. */
function insidePairs(edges) {
  /** @type {Map<Edge, Edge>} */
  const pairs = new Map();
  let [winding, left] = [0, edges[0]];
  for (const edge of edges) {
    if (winding === 0) left = edge;
    winding += edge.winding;
    if (winding === 0) pairs.set(left, edge);
  }
  return pairs;
}
