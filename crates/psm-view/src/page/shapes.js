// The triangles and bounds of each terminal, in the scene's coordinates, for what the graphics card cannot answer.

import { dot } from "./camera.js";
import { asFloats } from "./source.js";

/**
 * Merged shapes have their marks on their vertices, and one instance that changes nothing. Others are instances.
 * @typedef {{ layer: string, mode: "TRIANGLES" | "LINES" | "POINTS", isClosed: boolean, isMerged: boolean, isCube: boolean }} MeshKind
 * @typedef {{ passes: import("./textures.js").Pass[], average: number[] }} Dress A cut face takes the average, as bytes, in place of the pictures.
 * @typedef {MeshKind & Record<"vertices" | "indices" | "instances" | "looks", Uint32Array> & { pictured?: Dress & Record<"coordinates" | "gradients", Uint32Array> }} Mesh
 * @typedef {import("./camera.js").Box} Bounds
 */

/** A position, a normal, a girth, a colour and a terminal. */
export const VERTEX_WIDTH = 9;
/** A translation, the number of a look, and a terminal. */
export const INSTANCE_WIDTH = 5;
/** A rotation, a scale, a girth and a colour. */
export const LOOK_WIDTH = 9;

/** @returns {Bounds} */
export const noBounds = () => ({ min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] });

/** @param {Bounds} bounds @param {number} axis @param {number} low @param {number} high */
function widen({ min, max }, axis, low, high = low) {
  if (low < min[axis]) min[axis] = low;
  if (high > max[axis]) max[axis] = high;
}

/** Of all its vertices, where they are before any instance moves them. @param {Mesh} mesh */
export function ownBounds(mesh) {
  const [bounds, points] = [noBounds(), asFloats(mesh.vertices)];
  for (let at = 0; at < points.length; at += VERTEX_WIDTH) for (let axis = 0; axis < 3; axis++) widen(bounds, axis, points[at + axis]);
  return bounds;
}

/** Gives a way to read the matrix of the instance that starts at some row: three rows of four, reused for the next. @param {Mesh} mesh */
function placements({ instances, looks }) {
  const [translations, numbers, matrix] = [asFloats(instances), asFloats(looks), new Float64Array(12)];
  return (/** @type {number} */ row) => {
    readTurnAndScale(numbers, instances[row + 3] * LOOK_WIDTH, matrix);
    for (let axis = 0; axis < 3; axis++) matrix[4 * axis + 3] = translations[row + axis];
    return matrix;
  };
}

/** @param {Float32Array} looks @param {number} at @param {Float64Array} matrix */
function readTurnAndScale(looks, at, matrix) {
  const x = looks[at], y = looks[at + 1], z = looks[at + 2], w = looks[at + 3];
  const sx = looks[at + 4], sy = looks[at + 5], sz = looks[at + 6];
  matrix[0] = (1 - 2 * (y * y + z * z)) * sx;
  matrix[1] = 2 * (x * y - z * w) * sy;
  matrix[2] = 2 * (x * z + y * w) * sz;
  matrix[4] = 2 * (x * y + z * w) * sx;
  matrix[5] = (1 - 2 * (x * x + z * z)) * sy;
  matrix[6] = 2 * (y * z - x * w) * sz;
  matrix[8] = 2 * (x * z - y * w) * sx;
  matrix[9] = 2 * (y * z + x * w) * sy;
  matrix[10] = (1 - 2 * (x * x + y * y)) * sz;
}

export class Shapes {
  /** @param {Mesh[]} meshes @param {number} count */
  constructor(meshes, count) {
    this.meshes = meshes;
    this.count = count;
    this.meshNumbers = new Uint32Array(count);
    /** Where its row starts among its mesh's instances, and where its indices start and end. */
    this.spans = new Uint32Array(3 * count);
    this.lows = new Float32Array(3 * count).fill(Infinity);
    this.highs = new Float32Array(3 * count).fill(-Infinity);
    meshes.forEach((mesh, number) => {
      if (mesh.layer === "drawing") return;
      if (mesh.isMerged) this.addMerged(mesh, number);
      else this.addInstances(mesh, number);
    });
  }

  /** @param {Mesh} mesh @param {number} number */
  addMerged({ vertices, indices }, number) {
    const { spans, lows, highs } = this;
    const points = asFloats(vertices);
    for (let at = 0; at < indices.length; at++) {
      const vertex = indices[at] * VERTEX_WIDTH;
      const terminal = vertices[vertex + VERTEX_WIDTH - 1];
      this.meshNumbers[terminal] = number;
      if (spans[3 * terminal + 2] === 0) spans[3 * terminal + 1] = at;
      spans[3 * terminal + 2] = at + 1;
      for (let axis = 0; axis < 3; axis++) {
        lows[3 * terminal + axis] = Math.min(lows[3 * terminal + axis], points[vertex + axis]);
        highs[3 * terminal + axis] = Math.max(highs[3 * terminal + axis], points[vertex + axis]);
      }
    }
  }

  /** @param {Mesh} mesh @param {number} number */
  addInstances(mesh, number) {
    const [{ min, max }, placementAt] = [ownBounds(mesh), placements(mesh)];
    for (let at = 0; at < mesh.instances.length; at += INSTANCE_WIDTH) {
      const terminal = mesh.instances[at + INSTANCE_WIDTH - 1];
      this.meshNumbers[terminal] = number;
      this.spans[3 * terminal] = at;
      this.spans[3 * terminal + 2] = mesh.indices.length;
      const matrix = placementAt(at);
      for (let axis = 0; axis < 3; axis++) {
        let low = matrix[4 * axis + 3], high = low;
        for (let own = 0; own < 3; own++) {
          const factor = matrix[4 * axis + own];
          low += Math.min(factor * min[own], factor * max[own]);
          high += Math.max(factor * min[own], factor * max[own]);
        }
        this.lows[3 * terminal + axis] = low;
        this.highs[3 * terminal + axis] = high;
      }
    }
  }

  /** @param {number} terminal */
  meshOf(terminal) {
    return this.meshes[this.meshNumbers[terminal]];
  }

  /** The girth, colour and number of its cut face, as the shaders take them. @param {number} terminal */
  marks(terminal) {
    const { isMerged, vertices, indices, instances, looks, pictured } = this.meshOf(terminal);
    const [row, first] = this.spans.subarray(3 * terminal);
    const girthAt = isMerged ? indices[first] * VERTEX_WIDTH + 6 : instances[row + 3] * LOOK_WIDTH + 7;
    const [girth, colour] = (isMerged ? vertices : looks).subarray(girthAt, girthAt + 2);
    const tinted = pictured?.average.reduce((bytes, part, at) => bytes + Math.round((((colour >>> (8 * at)) & 255) * part) / 255) * 256 ** at, 0);
    return [girth, tinted ?? colour, terminal];
  }

  /** Those of its triangles or lines, one after the other. @param {number} terminal */
  corners(terminal) {
    const mesh = this.meshOf(terminal);
    const [row, first, end] = this.spans.subarray(3 * terminal, 3 * terminal + 3);
    const [points, matrix] = [asFloats(mesh.vertices), placements(mesh)(row)];
    const placed = (/** @type {number} */ at, /** @type {number} */ from) => {
      return matrix[from] * points[at] + matrix[from + 1] * points[at + 1] + matrix[from + 2] * points[at + 2] + matrix[from + 3];
    };
    const corners = [];
    for (let index = first; index < end; index++) {
      const at = mesh.indices[index] * VERTEX_WIDTH;
      corners.push([placed(at, 0), placed(at, 4), placed(at, 8)]);
    }
    return corners;
  }

  /** A box about those that pass, along the world's axes. @param {(terminal: number) => boolean} passes */
  bounds(passes) {
    const bounds = noBounds();
    for (let terminal = 0; terminal < this.count; terminal++) {
      if (!passes(terminal)) continue;
      for (let axis = 0; axis < 3; axis++) widen(bounds, axis, this.lows[3 * terminal + axis], this.highs[3 * terminal + axis]);
    }
    return bounds;
  }

  /** How far some terminals reach along three axes. @param {Uint8Array} members @param {number[][]} axes */
  extent(members, axes) {
    const extent = noBounds();
    const mayWiden = (/** @type {number} */ terminal, /** @type {number} */ at) => {
      let low = 0, high = 0;
      for (let part = 0; part < 3; part++) {
        const one = axes[at][part] * this.lows[3 * terminal + part], other = axes[at][part] * this.highs[3 * terminal + part];
        low += Math.min(one, other);
        high += Math.max(one, other);
      }
      return low < extent.min[at] || high > extent.max[at];
    };
    // In an order that jumps about, the extent is soon near its last, and few terminals can still widen it.
    for (let step = 0, terminal = 0; step < this.count; step++, terminal = (terminal + 2_147_483_647) % this.count) {
      if (!members[terminal] || !(mayWiden(terminal, 0) || mayWiden(terminal, 1) || mayWiden(terminal, 2))) continue;
      for (const corner of this.corners(terminal)) axes.forEach((axis, at) => widen(extent, at, dot(axis, corner)));
    }
    return extent;
  }
}
