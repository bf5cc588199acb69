// Drawing a model. All of it lives on the graphics card, and is made anew if that loses it.

import { BACKDROP_FRAGMENT, groundHeight, showsHorizon } from "./backdrop.js";
import { capMeshes } from "./caps.js";
import { Batch, Framebuffer, Shader, terminalTexture } from "./gl.js";
import { OUTLINE_FRAGMENT } from "./outlines.js";
import { ANY_OPACITY, CAP_FRAGMENT, CAP_VERTEX, MATCHED, MODEL_FRAGMENT, MODEL_VERTEX, ONLY_CLEAR, ONLY_OPAQUE, SCREEN_VERTEX, SELECTED, SHADOW_FRAGMENT, defining } from "./shaders.js";
import { Shadows } from "./shadows.js";
import { STUDIO_SUN } from "./sun.js";
import { Textures } from "./textures.js";

/**
 * How a model is to be shown. It is replaced, never changed.
 * @typedef {object} Display
 * @property {import("./source.js").Cut | null} cut
 * @property {boolean} showsVoids
 * @property {boolean} showsDrawings
 * @property {Uint8Array} states For each terminal, whether it is hidden, matched and selected. It may be empty.
 * @property {number} usedStates Those that some terminal has.
 * @property {number[] | null} sun The direction to it, if it shines.
 * @property {import("./scales.js").Scale | null} scale The colouring, which has no shadows and no pictures.
 */

const LONGEST_SIDE = 4096;
const BACKGROUND = [0.945, 0.94, 0.925, 1];
/** How much darker a cut face is than its material, as in a `.png`. */
const SECTION_SHADE = 0.2;
const FAR_AWAY = 1e30;

export class Renderer {
  /** @type {import("./model.js").Model | null} */
  model = null;
  /** @type {Display | null} */
  display = null;
  /** @type {import("./caps.js").Plane | null} */
  plane = null;
  /** @type {Batch[]} */
  batches = [];
  /** @type {Batch[]} */
  caps = [];
  /** What the shaders look up for each terminal. @type {Record<string, WebGLTexture>} */
  lookups = {};
  /** @type {Textures | null} Only while the model has pictures. */
  textures = null;
  /** The height of the level ground that takes shadows, if one does. @type {number | null} */
  ground = null;
  /** By their sources. @type {Map<string, Shader>} */
  shaders = new Map();
  /** Which terminals of the glass and the voids are being drawn. */
  opacityWanted = ANY_OPACITY;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { antialias: false, alpha: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("This browser has WebGL2 switched off, so it cannot draw the model.");
    this.gl = gl;
    this.canvas = canvas;
    this.modelShader = this.shader(MODEL_VERTEX, MODEL_FRAGMENT);
    this.capShader = this.shader(CAP_VERTEX, CAP_FRAGMENT);
    this.shadows = new Shadows(gl);
    this.frame = this.makeFrame(1, 1);
  }

  /** @param {string} vertex @param {string} fragment @param {Record<string, unknown>} switches */
  shader(vertex, fragment, switches = {}) {
    const names = Object.keys(switches).filter((name) => switches[name]);
    const key = names + fragment;
    const shader = this.shaders.get(key) ?? new Shader(this.gl, defining(vertex, names), defining(fragment, names));
    this.shaders.set(key, shader);
    return shader;
  }

  /** @param {number} width @param {number} height */
  makeFrame(width, height) {
    const { gl } = this;
    return new Framebuffer(gl, [gl.RGBA8, gl.RGBA8, gl.RG32UI], width, height);
  }

  /** @param {string} name @param {Parameters<typeof terminalTexture>[1] | null | undefined} numbers @param {number} count @param {1 | 4} [channels] */
  setLookup(name, numbers, count, channels) {
    this.gl.deleteTexture(this.lookups[name] ?? null);
    this.lookups[name] = terminalTexture(this.gl, numbers ?? new Uint8Array(0), numbers ? count : 0, channels);
  }

  /** @param {import("./model.js").Model} model */
  load(model) {
    this.batches.forEach((batch) => batch.release());
    this.batches = model.meshes.map((mesh) => new Batch(this.gl, mesh));
    this.textures?.release();
    this.textures = model.pictures.length > 0 ? new Textures(this.gl, model.pictures) : null;
    this.setLookup("seams", model.seams, model.terminalCount);
    [this.model, this.display] = [model, null];
  }

  /** Redoes what does not depend on the camera. @param {import("./model.js").Model} model @param {Display} display */
  adopt(model, display) {
    const { gl, display: before } = this;
    if (display.states !== before?.states) this.setLookup("states", display.states, model.terminalCount);
    if (display.scale !== before?.scale) this.setLookup("tints", display.scale?.tints(), model.terminalCount, 4);
    if (display.cut !== before?.cut) {
      this.plane = model.planeOf(display.cut);
      this.caps.forEach((batch) => batch.release());
      this.caps = this.plane ? capMeshes(model.shapes, this.plane).map((mesh) => new Batch(gl, mesh)) : [];
    }
    this.display = display;
    const sun = display.scale ? null : display.sun;
    this.ground = sun && sun !== STUDIO_SUN ? groundHeight(model) : null;
    this.shadows.reset(sun, model, this.ground);
  }

  /** @param {number[]} projection */
  drawCasters(projection) {
    const shader = this.shader(MODEL_VERTEX, SHADOW_FRAGMENT, { TEXTURED: this.textures });
    shader.use({ projection, ...this.clipping() }, this.lookups);
    this.drawLayer("solid", !this.plane, 0, shader);
    this.drawLayer("sheet", false, 0, shader);
  }

  /** Keeps what lies from `from` to `to` beyond the plane. */
  clipping(from = -FAR_AWAY, to = 0) {
    const { axis, at } = this.plane ?? { axis: -1, at: 1 };
    return { cutAxis: [0, 1, 2].map((one) => Number(one === axis)), kept: [at + from, at + to] };
  }

  /** @param {import("./model.js").Model} model @param {Display} display @param {import("./camera.js").Camera} camera @param {boolean} isMoving Then shadows are not made finer. */
  draw(model, display, camera, isMoving) {
    const { gl, canvas } = this;
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    if (model !== this.model) this.load(model);
    if (display !== this.display) this.adopt(model, display);
    // The browser scales it down, which smooths the edges.
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.max(1, Math.min(LONGEST_SIDE, 2 * length)));
    if (this.frame.size[0] !== width || this.frame.size[1] !== height) {
      [canvas.width, canvas.height] = [width, height];
      this.frame.release();
      this.frame = this.makeFrame(width, height);
    }
    const view = camera.project(model.origin, model.centre, model.radius);
    this.shadows.update(isMoving ? null : view, canvas.clientHeight, (projection) => this.drawCasters(projection));
    const { plane } = this;
    const { start, back, ahead, across, upward } = view;
    const lens = { start, back, ahead, across, upward, isPlan: [Number(view.isPlan)], frameSize: [width, height], pixel: [(2 * view.height) / height], tolerance: [model.tolerance] };
    const common = { ...lens, projection: view.matrix, isSearching: [display.usedStates & MATCHED ? 1 : 0], ...this.clipping() };
    const textures = { ...this.lookups, shadows: this.shadows.maps };
    this.capShader = this.shader(CAP_VERTEX, CAP_FRAGMENT, { COLOURED: display.scale });
    this.capShader.use({ ...common, cutAt: [plane?.at ?? 0], terminalCount: [model.terminalCount] }, textures);
    this.modelShader = this.shader(MODEL_VERTEX, MODEL_FRAGMENT, { TEXTURED: this.textures && !display.scale, COLOURED: display.scale, CLOSE: view.deepest });
    this.modelShader.use({ ...common, ...this.shadows.uniforms(), deepest: [view.deepest], ghost: [0] }, textures);
    const facesCut = plane !== null && (view.isPlan ? back[plane.axis] : start[plane.axis] - plane.at) > 1e-9;
    this.clear();
    if (this.ground !== null || showsHorizon(view)) {
      // As in a `.png`, a model that is wholly above the eye hangs over height 0.
      const ground = this.ground !== null && (view.isPlan || this.ground < start[1]) ? this.ground : -model.origin[1];
      this.frame.bind([0]);
      this.shader(SCREEN_VERTEX, BACKDROP_FRAGMENT).use({ ...lens, ...this.shadows.uniforms(), hasGround: [Number(this.ground !== null)], ground: [ground], background: BACKGROUND }, textures);
      this.fillScreen();
    }
    this.drawOpaque(facesCut, display, model.tolerance);
    this.drawClear(facesCut, display);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    const [shaded, surfaces, owners] = this.frame.pictures;
    this.shader(SCREEN_VERTEX, OUTLINE_FRAGMENT).use({ ...lens, hasSeams: [Number(model.seams !== null)] }, { ...this.lookups, shaded, surfaces, owners });
    this.fillScreen();
  }

  clear() {
    const { gl } = this;
    this.frame.bind();
    [BACKGROUND, [0.5, 0.5, 0.5, 1]].forEach((colour, picture) => gl.clearBufferfv(gl.COLOR, picture, colour));
    gl.clearBufferuiv(gl.COLOR, 2, [0, 0, 0, 0]);
    gl.clearBufferfi(gl.DEPTH_STENCIL, 0, 1, 0);
  }

  fillScreen() {
    const { gl } = this;
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.CULL_FACE);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** The uniforms that tell what a colouring makes of a layer's opacity. @param {string} layer */
  opacity(layer) {
    return { hardens: [Number(layer !== "void" || this.display?.scale?.isOfVoids)], opacityWanted: [layer === "glass" || layer === "void" ? this.opacityWanted : ANY_OPACITY] };
  }

  /** @param {string} layer @param {boolean} isOneSided @param {number} lift Above flush faces, or below them. @param {Shader} shader The one in use. */
  drawLayer(layer, isOneSided, lift = 0, shader = this.modelShader) {
    const { gl, textures } = this;
    const cull = (/** @type {boolean} */ culls) => (culls ? gl.enable(gl.CULL_FACE) : gl.disable(gl.CULL_FACE));
    cull(isOneSided);
    gl.polygonOffset(-lift / 4, -lift * 4);
    shader.use({ lift: [lift], ...this.opacity(layer) });
    if (this.display?.scale) return this.batches.filter((batch) => batch.layer === layer).forEach((batch) => batch.draw());
    textures?.use(shader);
    this.batches.filter((batch) => !batch.passes && batch.layer === layer).forEach((batch) => batch.draw());
    for (const batch of this.batches) {
      for (const pass of batch.passes?.filter((one) => one.layer === layer) ?? []) {
        // Where both sides blend, the far one goes first.
        const isSorted = pass.isTwoSided && layer === "glass";
        cull(isSorted || (isOneSided && !pass.isTwoSided));
        textures?.use(shader, pass);
        for (const culled of isSorted ? [gl.FRONT, gl.BACK] : [gl.BACK]) {
          gl.cullFace(culled);
          batch.draw(pass.indices);
        }
      }
    }
  }

  /** @param {string} layer @param {number} light */
  drawCaps(layer, light) {
    this.gl.enable(this.gl.CULL_FACE);
    for (const batch of [...this.batches.filter((one) => one.isCube), ...this.caps].filter((one) => one.layer === layer)) {
      this.capShader.use({ isCube: [Number(batch.isCube)], light: [light], average: batch.average, ...this.opacity(layer) });
      batch.draw();
    }
  }

  /** Nothing that is kept can be in front of a cut face, so those come first, and the stencil keeps all else off them. @param {boolean} facesCut @param {Display} display @param {number} tolerance */
  drawOpaque(facesCut, { scale, showsVoids }, tolerance) {
    const { gl } = this;
    this.frame.bind();
    this.opacityWanted = ONLY_OPAQUE;
    const hasSolidVoids = showsVoids && scale?.isOfVoids;
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.STENCIL_TEST);
    if (facesCut) {
      gl.stencilFunc(gl.ALWAYS, 1, 1);
      gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
      if (hasSolidVoids) this.drawCaps("void", 1);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      this.drawCaps("solid", SECTION_SHADE);
      if (scale) this.drawCaps("glass", SECTION_SHADE);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      // A sheet that lies in the plane stays, on top of the cut.
      this.modelShader.use(this.clipping(0, tolerance));
      this.drawLayer("sheet", false);
    }
    gl.stencilFunc(gl.EQUAL, 0, 1);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.KEEP);
    this.modelShader.use(this.clipping(-FAR_AWAY, tolerance));
    this.drawLayer("sheet", false, 1);
    this.modelShader.use(this.clipping());
    this.drawLayer("solid", true);
    if (scale) this.drawLayer("glass", false, 1);
    if (hasSolidVoids) this.drawLayer("void", true, -1);
  }

  /** @param {boolean} facesCut @param {Display} display */
  drawClear(facesCut, { showsVoids, showsDrawings, usedStates }) {
    const { gl } = this;
    this.frame.bind([0]);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    this.opacityWanted = ONLY_CLEAR;
    this.drawLayer("glass", false, 1);
    if (showsVoids) this.drawLayer("void", true, -1);
    gl.depthMask(true);
    gl.disable(gl.DEPTH_TEST);
    if (facesCut) this.drawCaps("glass", SECTION_SHADE);
    if (facesCut && showsVoids) this.drawCaps("void", 1);
    this.opacityWanted = ANY_OPACITY;
    const layers = ["solid", "sheet", "glass", ...(showsVoids ? ["void"] : [])];
    if (usedStates & MATCHED) this.drawFound(layers);
    if (usedStates & SELECTED) this.drawSelected(layers);
    gl.disable(gl.STENCIL_TEST);
    gl.disable(gl.BLEND);
    this.modelShader.use({ ghost: [0] });
    if (showsDrawings) this.drawLayer("drawing", false);
  }

  /** What is found shows through all that hides it but a cut face, with its own outlines. @param {string[]} layers */
  drawFound(layers) {
    const { gl } = this;
    this.modelShader.use({ ghost: [MATCHED] });
    gl.enable(gl.DEPTH_TEST);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.frame.bind([1, 2]);
    gl.disable(gl.BLEND);
    layers.forEach((layer) => this.drawLayer(layer, false));
    this.frame.bind([0]);
    gl.enable(gl.BLEND);
    layers.forEach((layer) => this.drawLayer(layer, false));
    gl.disable(gl.DEPTH_TEST);
  }

  /** What is selected tints all that hides it, once in each pixel. @param {string[]} layers */
  drawSelected(layers) {
    const { gl } = this;
    this.modelShader.use({ ghost: [SELECTED] });
    gl.clear(gl.STENCIL_BUFFER_BIT);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);
    layers.forEach((layer) => this.drawLayer(layer, false));
  }
}
