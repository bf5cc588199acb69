// The shadow maps: one of the whole model, and finer ones of what the camera is close to.

import { cornersOf, dot, parallel, plus, times, viewAxes } from "./camera.js";
import { MAP_SIZE, finerWindows, windowAbout } from "./cascades.js";

/** A shadow on the ground is made fine for at most so many times the model's radius. */
const LONGEST_SHADOW = 30;

export class Shadows {
  /** What they are of, while the sun shines. @type {{ axes: number[][], model: import("./model.js").Model, receivers: import("./camera.js").Box } | null} */
  subject = null;
  /** What each layer of the maps holds. @type {import("./cascades.js").MapWindow[]} */
  windows = [];
  layerCount = 1;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.buffer = gl.createFramebuffer();
    this.maps = this.makeMaps();
  }

  makeMaps() {
    const { gl } = this;
    const [maps, target] = [gl.createTexture(), gl.TEXTURE_2D_ARRAY];
    gl.bindTexture(target, maps);
    gl.texStorage3D(target, 1, gl.DEPTH_COMPONENT24, MAP_SIZE, MAP_SIZE, this.layerCount);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, filter, gl.LINEAR);
    for (const way of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(target, way, gl.CLAMP_TO_EDGE);
    gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    return maps;
  }

  /** Forgets all maps. @param {number[] | null} sun @param {import("./model.js").Model} model @param {number | null} ground */
  reset(sun, model, ground) {
    [this.windows, this.subject] = [[], null];
    if (!sun) return;
    const corners = cornersOf(model.box);
    const cast = (/** @type {number[]} */ corner) => plus(corner, sun, -Math.min(Math.max(0, corner[1] - (ground ?? Infinity)) / sun[1], LONGEST_SHADOW * model.radius));
    const reached = [...corners, ...corners.map(cast)];
    const [min, max] = [-1, 1].map((sign) => [0, 1, 2].map((axis) => sign * (Math.max(...reached.map((point) => sign * point[axis])) + model.tolerance)));
    this.subject = { axes: viewAxes(Math.atan2(sun[0], sun[2]), Math.atan2(sun[1], Math.hypot(sun[0], sun[2]))), model, receivers: { min, max } };
  }

  /**
   * Draws the maps that are missing. Without a view, those for an earlier one stay, since they are still true.
   * @param {import("./camera.js").View | null} view @param {number} pixels Its height. @param {(projection: number[]) => void} drawCasters
   */
  update(view, pixels, drawCasters) {
    const { gl, subject } = this;
    if (!subject) return;
    const { axes, model, receivers } = subject;
    const whole = windowAbout(cornersOf(model.box), axes, model.tolerance);
    const windows = [whole, ...(view ? finerWindows(view, pixels, receivers, axes, whole) : this.windows.slice(1))];
    if (windows.length > this.layerCount) {
      gl.deleteTexture(this.maps);
      [this.layerCount, this.windows] = [windows.length, []];
      this.maps = this.makeMaps();
    }
    windows.forEach((window, layer) => {
      if (String(window) === String(this.windows[layer])) return;
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.buffer);
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, this.maps, 0, layer);
      gl.viewport(0, 0, MAP_SIZE, MAP_SIZE);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      const centre = plus(plus(times(axes[2], dot(model.centre, axes[2])), axes[0], window[0]), axes[1], window[1]);
      drawCasters(parallel(axes, centre, [window[2], window[3], model.radius]));
    });
    this.windows = windows;
  }

  /** For `SUNLIGHT`. @returns {Record<string, number[]>} */
  uniforms() {
    if (!this.subject) return { sun: [0, 0, 0] };
    const { axes: [sunRight, sunUp, sun], model: { centre, radius, tolerance } } = this.subject;
    const windows = Object.fromEntries(this.windows.map((window, at) => [`windows[${at}]`, window]));
    return { sun, sunRight, sunUp, sunDepths: [dot(centre, sun), radius], shadowBias: [tolerance], mapCount: [this.windows.length], ...windows };
  }
}
