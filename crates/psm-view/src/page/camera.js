// Where the model is seen from. Matrices are in columns, as WebGL takes them.

/** @typedef {number[]} Vector */

/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {Vector} a @param {Vector} b @param {number} factor */
export const plus = (a, b, factor = 1) => a.map((part, at) => part + b[at] * factor);

/** @param {Vector} vector @param {number} factor */
export const times = (vector, factor) => vector.map((part) => part * factor);

/** @param {Vector} a @param {Vector} b */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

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

/** As `camera(…)` takes it, with the lens in metres. @typedef {{ eye: Vector, at: Vector, lens: number }} Perspective */

/** The film's width, which spans the picture. This and the tilt are as in `psm_model::Perspective`. */
const FILM = 0.036;
const DEGREE = Math.PI / 180;
/** Straight above, an eye and a point could not tell which way the picture is turned. */
const STEEPEST = 89.5 * DEGREE;
const DISTANCES = [1e-5, 1e8];

export class Camera {
  yaw = 0.65;
  pitch = 30 * DEGREE;
  distance = 1;
  /** In the world, so that it stays put when the model changes. */
  target = [0, 0, 0];
  lens = 0.05;
  isPlan = false;

  /** @param {() => number} aspect The picture's width over its height. */
  constructor(aspect) {
    this.aspect = aspect;
  }

  /** That of the optical axis. Near level it is less, as with a shift lens, so that verticals stay upright. */
  get tilt() {
    return this.pitch * Math.max(0, Math.min(1, (Math.abs(this.pitch) / DEGREE - 20) / 10));
  }

  /** Those of the film. */
  get axes() {
    return this.isPlan ? viewAxes(0, Math.PI / 2) : viewAxes(this.yaw, this.tilt);
  }

  /** Half the picture's height at a depth of one. */
  get spread() {
    return FILM / 2 / this.lens / this.aspect();
  }

  /** How far the middle of the picture is above the optical axis, at a depth of one. */
  get shift() {
    return this.isPlan ? 0 : Math.tan(this.tilt - this.pitch);
  }

  /** Of the target, along the optical axis. */
  get depth() {
    return this.distance / Math.hypot(1, this.shift);
  }

  /** In plan, it is the one from above that frames the same at the target's height. @returns {Perspective} */
  get perspective() {
    const back = this.isPlan ? [0, 1, 0] : viewAxes(this.yaw, this.pitch)[2];
    return { eye: plus(this.target, back, this.distance), at: this.target, lens: this.lens };
  }

  /** @param {Perspective} perspective @param {boolean} isPlan */
  stand({ eye, at, lens }, isPlan) {
    const [x, y, z] = plus(eye, at, -1);
    Object.assign(this, { target: at, distance: Math.hypot(x, y, z), lens, isPlan });
    if (isPlan) return;
    // Straight down or up, north is at the top.
    this.yaw = Math.hypot(x, z) > 1e-9 * this.distance ? Math.atan2(x, z) : y > 0 ? 0 : Math.PI;
    this.pitch = Math.atan2(y, Math.hypot(x, z));
  }

  /** @param {Box} box */
  fit(box) {
    const { axes: [right, up, back], shift, spread } = this;
    this.target = plus(box.min, plus(box.max, box.min, -1), 0.5);
    const needs = cornersOf(box).map((corner) => {
      const offset = plus(corner, this.target, -1);
      const reach = Math.max(Math.abs(dot(offset, right)) / this.aspect(), Math.abs(dot(offset, plus(up, back, shift))));
      return (1.15 * reach) / spread + (this.isPlan ? 0 : dot(offset, back));
    });
    this.distance = Math.max(...needs) * Math.hypot(1, shift) || 1;
  }

  /** By shares of the picture's height. @param {number} across @param {number} down */
  orbit(across, down) {
    this.yaw -= across * 4;
    this.pitch = Math.max(-STEEPEST, Math.min(STEEPEST, this.pitch + down * 4));
  }

  /** @param {number} across @param {number} down */
  pan(across, down) {
    const [right, up] = this.axes;
    const height = 2 * this.spread * this.depth;
    this.target = plus(plus(this.target, right, -across * height), up, down * height);
  }

  /** Keeps the point that is this far from the middle of the picture in its place. @param {number} factor @param {number} across @param {number} down */
  zoom(factor, across, down) {
    if (factor < 1 ? this.distance * factor < DISTANCES[0] : this.distance * factor > DISTANCES[1]) return;
    this.pan(across * (factor - 1), down * (factor - 1));
    this.distance *= factor;
  }

  /**
   * Through a point this far from the middle of the picture, in shares of its height. In plan it starts at `top`.
   * `width` gives the height of the picture at a distance along it.
   * @param {number} across @param {number} down @param {number} top
   */
  ray(across, down, top) {
    const { axes: [right, up, back], shift, spread, distance } = this;
    const aside = plus(times(right, 2 * spread * across), up, shift - 2 * spread * down);
    if (this.isPlan) {
      const [x, , z] = plus(this.target, aside, distance);
      return { start: [x, top, z], direction: [0, -1, 0], width: () => 2 * spread * distance };
    }
    const width = (/** @type {number} */ along) => 2 * spread * along;
    return { start: this.perspective.eye, direction: plus(aside, back, -1), width };
  }

  /** Where a point shows, as `ray` takes it. @param {Vector} point */
  locate(point) {
    const { axes: [right, up, back], depth } = this;
    const offset = plus(point, this.target, -1);
    const height = 2 * this.spread * Math.max(depth / 1000, depth - (this.isPlan ? 0 : dot(offset, back)));
    return [dot(offset, right) / height, -dot(offset, plus(up, back, this.shift)) / height];
  }

  /** For a model in this sphere, whose coordinates start at `origin`. @param {Vector} origin @param {Vector} centre @param {number} radius @returns {View} */
  project(origin, centre, radius) {
    const { axes: [right, up, back], shift, spread, distance, isPlan } = this;
    const height = spread * (isPlan ? distance : 1);
    const width = height * this.aspect();
    const film = { isPlan, height, back, ahead: plus(times(up, shift), back, -1), across: times(right, width), upward: times(up, height) };
    if (isPlan) {
      const start = [this.target[0] - origin[0], centre[1], this.target[2] - origin[2]];
      return { ...film, start, matrix: parallel(this.axes, start, [width, height, radius]), deepest: 0 };
    }
    const start = plus(this.perspective.eye, origin, -1);
    const middle = dot(plus(start, centre, -1), back);
    const far = Math.max(middle + radius, radius / 100);
    const isClose = middle - radius < far / 100;
    const near = isClose ? Math.min(far / 1e5, distance / 100) : middle - radius;
    /** @type {[Vector, number, number]} */
    const depth = isClose ? [back, -1, -2 * near] : [back, (far + near) / (near - far), (2 * far * near) / (near - far)];
    return { ...film, start, matrix: matrix(start, [[right, 1 / width, 0], [plus(up, back, shift), 1 / height, 0], depth, [back, -1, 0]]), deepest: isClose ? far : 0 };
  }
}

/**
 * A camera in the scene's coordinates. Depths count from `start`, against `back`.
 * @typedef {object} View
 * @property {boolean} isPlan
 * @property {number[]} matrix
 * @property {Vector} start
 * @property {Vector} back
 * @property {Vector} ahead To the middle of the picture, for each unit of depth.
 * @property {Vector} across From there to the right edge: at a depth of one, or in plan at any.
 * @property {Vector} upward Likewise to the top.
 * @property {number} height The length of that.
 * @property {number} deepest The greatest depth, if the near plane is too close for the matrix's own depths; or else 0.
 */
