// Where the model is seen from. Matrices are in columns, as WebGL takes them.

/** @typedef {number[]} Vector */

/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {Vector} a @param {Vector} b @param {number} times */
export const plus = (a, b, times = 1) => a.map((part, at) => part + b[at] * times);

/** Right, up and towards the viewer. @param {number} yaw @param {number} pitch */
export function viewAxes(yaw, pitch) {
  const [sin, cos, rise, run] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
  return [
    [cos, 0, -sin],
    [-sin * rise, run, -cos * rise],
    [sin * run, rise, cos * run],
  ];
}

/** Each row is a direction, a factor and an offset. @param {Vector} eye @param {[Vector, number, number][]} rows */
function matrix(eye, rows) {
  const full = rows.map(([axis, factor, offset]) => [...axis.map((part) => part * factor), offset - dot(axis, eye) * factor]);
  return [0, 1, 2, 3].flatMap((column) => full.map((row) => row[column]));
}

/** A parallel view of a box about a centre. @param {Vector[]} axes @param {Vector} centre @param {Vector} reach */
export function parallel([right, up, back], centre, reach) {
  return matrix(centre, [[right, 1 / reach[0], 0], [up, 1 / reach[1], 0], [back, -1 / reach[2], 0], [back, 0, 1]]);
}

/** @typedef {{ min: Vector, max: Vector }} Box */

/** @param {Box} box */
export const cornersOf = ({ min, max }) => [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => [0, 1, 2].map((axis) => ((corner >> axis) & 1 ? max : min)[axis]));

/** Half the picture's height at a distance of one. */
const SPREAD = 0.27;

export class Camera {
  yaw = 0.65;
  pitch = 0.45;
  distance = 1;
  /** In the world, so that it stays put when the model changes. */
  target = [0, 0, 0];
  isPlan = false;

  get axes() {
    return this.isPlan ? viewAxes(0, Math.PI / 2) : viewAxes(this.yaw, this.pitch);
  }

  /** @param {Box} box @param {number} aspect */
  fit(box, aspect) {
    const [right, up, back] = this.axes;
    this.target = plus(box.min, plus(box.max, box.min, -1), 0.5);
    const needs = cornersOf(box).map((corner) => {
      const offset = plus(corner, this.target, -1);
      const reach = Math.max(Math.abs(dot(offset, right)) / aspect, Math.abs(dot(offset, up)));
      return (1.15 * reach) / SPREAD + (this.isPlan ? 0 : dot(offset, back));
    });
    this.distance = Math.max(...needs) || 1;
  }

  /** By shares of the picture's height. @param {number} across @param {number} down */
  orbit(across, down) {
    this.yaw -= across * 4;
    this.pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pitch + down * 4));
  }

  /** @param {number} across @param {number} down */
  pan(across, down) {
    const [right, up] = this.axes;
    const height = 2 * SPREAD * this.distance;
    this.target = plus(plus(this.target, right, -across * height), up, down * height);
  }

  /** Keeps the point that is this far from the middle of the picture in its place. @param {number} factor @param {number} across @param {number} down */
  zoom(factor, across, down) {
    this.pan(across * (factor - 1), down * (factor - 1));
    this.distance *= factor;
  }

  /**
   * Through a point this far from the middle of the picture, in shares of its height. In plan it starts at `top`.
   * `width` gives the height of the picture at a distance along it.
   * @param {number} across @param {number} down @param {number} top
   */
  ray(across, down, top) {
    const [right, up, back] = this.axes;
    const aside = plus(plus([0, 0, 0], right, 2 * SPREAD * across), up, -2 * SPREAD * down);
    if (this.isPlan) {
      const [x, , z] = plus(this.target, aside, this.distance);
      return { start: [x, top, z], direction: [0, -1, 0], width: () => 2 * SPREAD * this.distance };
    }
    const width = (/** @type {number} */ along) => 2 * SPREAD * along;
    return { start: plus(this.target, back, this.distance), direction: plus(aside, back, -1), width };
  }

  /** Where a point shows, as `ray` takes it. @param {Vector} point */
  locate(point) {
    const [right, up, back] = this.axes;
    const offset = plus(point, this.target, -1);
    const height = 2 * SPREAD * Math.max(this.distance / 1000, this.distance - (this.isPlan ? 0 : dot(offset, back)));
    return [dot(offset, right) / height, -dot(offset, up) / height];
  }

  /**
   * For a model in this sphere, whose coordinates start at `origin`. `eye` has a last number of 0 if it is a direction.
   * @param {Vector} origin @param {Vector} centre @param {number} radius @param {number} aspect
   */
  project(origin, centre, radius, aspect) {
    const [right, up, back] = this.axes;
    const target = plus(this.target, origin, -1);
    const height = SPREAD * this.distance;
    if (this.isPlan) {
      const level = [target[0], centre[1], target[2]];
      return { matrix: parallel(this.axes, level, [height * aspect, height, radius]), eye: [...back, 0], height };
    }
    const eye = plus(target, back, this.distance);
    const middle = dot(plus(eye, centre, -1), back);
    const far = Math.max(middle + radius, radius / 100);
    const near = Math.max(middle - radius, Math.min(far / 2000, this.distance / 20));
    const depth = /** @type {[Vector, number, number]} */ ([back, (far + near) / (near - far), (2 * far * near) / (near - far)]);
    return { matrix: matrix(eye, [[right, 1 / (SPREAD * aspect), 0], [up, 1 / SPREAD, 0], depth, [back, -1, 0]]), eye: [...eye, 1], height: SPREAD };
  }
}
