// Drawing a model. All of it lives on the graphics card, and is made anew if that loses it.

import { parallel, viewAxes } from "./camera.js";
import { capMeshes } from "./caps.js";
import { Batch, Framebuffer, Shader, makeTexture } from "./gl.js";
import { CAP_FRAGMENT, CAP_VERTEX, MATCHED, MODEL_FRAGMENT, MODEL_VERTEX, OUTLINE_FRAGMENT, OUTLINE_VERTEX, SELECTED, SHADOW_FRAGMENT, STATES_WIDTH, withTextures } from "./shaders.js";
import { Textures } from "./textures.js";

/**
 * How a model is to be shown. It is replaced, never changed.
 * @typedef {object} Display
 * @property {import("./source.js").Cut | null} cut
 * @property {boolean} showsVoids
 * @property {boolean} showsDrawings
 * @property {Uint8Array} states For each terminal, whether it is hidden, matched and selected. It may be empty.
 * @property {number} usedStates Those that some terminal has.
 */

const SHADOW_SIZE = 2048;
const LONGEST_SIDE = 4096;
const SUN = viewAxes(-0.55, 0.85);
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
  /** @type {WebGLTexture | null} */
  states = null;
  /** @type {Textures | null} Only while the model has pictures. */
  textures = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { antialias: false, alpha: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("This browser has WebGL2 switched off, so it cannot draw the model.");
    this.gl = gl;
    this.canvas = canvas;
    this.modelShader = new Shader(gl, MODEL_VERTEX, MODEL_FRAGMENT);
    this.capShader = new Shader(gl, CAP_VERTEX, CAP_FRAGMENT);
    this.shadowShader = new Shader(gl, MODEL_VERTEX, SHADOW_FRAGMENT);
    this.outlineShader = new Shader(gl, OUTLINE_VERTEX, OUTLINE_FRAGMENT);
    this.shadows = new Framebuffer(gl, 0, SHADOW_SIZE, SHADOW_SIZE);
    this.frame = new Framebuffer(gl, 3, 1, 1);
  }

  /** @param {import("./model.js").Model} model */
  load(model) {
    this.batches.forEach((batch) => batch.release());
    this.batches = model.meshes.map((mesh) => new Batch(this.gl, mesh));
    const hasPictures = model.pictures.length > 0;
    if (hasPictures !== (this.textures !== null)) {
      const shader = (/** @type {string} */ fragment) => (hasPictures ? new Shader(this.gl, withTextures(MODEL_VERTEX), withTextures(fragment)) : new Shader(this.gl, MODEL_VERTEX, fragment));
      [this.modelShader, this.shadowShader].forEach((old) => old.release());
      [this.modelShader, this.shadowShader] = [MODEL_FRAGMENT, SHADOW_FRAGMENT].map(shader);
    }
    this.textures?.release();
    this.textures = hasPictures ? new Textures(this.gl, model.pictures) : null;
    [this.model, this.display] = [model, null];
  }

  /** Redoes what does not depend on the camera. @param {import("./model.js").Model} model @param {Display} display */
  adopt(model, display) {
    const { gl } = this;
    // The first place is for what belongs to no terminal.
    const rows = Math.ceil((model.terminalCount + 1) / STATES_WIDTH);
    const padded = new Uint8Array(rows * STATES_WIDTH);
    padded.set(display.states, 1);
    gl.deleteTexture(this.states);
    this.states = makeTexture(gl, gl.R8UI, STATES_WIDTH, rows);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, STATES_WIDTH, rows, gl.RED_INTEGER, gl.UNSIGNED_BYTE, padded);
    if (display.cut !== this.display?.cut) {
      this.plane = model.planeOf(display.cut);
      this.caps.forEach((batch) => batch.release());
      this.caps = this.plane ? capMeshes(model.shapes, this.plane).map((mesh) => new Batch(gl, mesh)) : [];
    }
    this.display = display;
    this.shadowShader.use({ projection: sunProjection(model), ...this.clipping() }, { states: this.states });
    this.shadows.bind();
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawLayer("solid", !this.plane, 0, this.shadowShader);
    this.drawLayer("sheet", false, 0, this.shadowShader);
  }

  /** Keeps what lies from `from` to `to` beyond the plane. */
  clipping(from = -FAR_AWAY, to = 0) {
    const { axis, at } = this.plane ?? { axis: -1, at: 1 };
    return { cutAxis: [0, 1, 2].map((one) => Number(one === axis)), kept: [at + from, at + to] };
  }

  /** @param {import("./model.js").Model} model @param {Display} display @param {import("./camera.js").Camera} camera */
  draw(model, display, camera) {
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
      this.frame = new Framebuffer(gl, 3, width, height);
    }
    const view = camera.project(model.origin, model.centre, model.radius, canvas.clientWidth / canvas.clientHeight || 1);
    const { plane } = this;
    const common = { projection: view.matrix, pixel: [(2 * view.height) / height], isSearching: [display.usedStates & MATCHED ? 1 : 0], ...this.clipping() };
    const textures = { states: /** @type {WebGLTexture} */ (this.states), shadows: this.shadows.depth };
    this.capShader.use({ ...common, cutAt: [plane?.at ?? 0], tolerance: [model.tolerance], terminalCount: [model.terminalCount] }, textures);
    const light = { eye: view.eye, sun: SUN[2], sunProjection: sunProjection(model), shadowTexel: [(2 * model.radius) / SHADOW_SIZE] };
    this.modelShader.use({ ...common, ...light, ghost: [0] }, textures);
    const facesCut = plane !== null && view.eye[plane.axis] - plane.at * view.eye[3] > 1e-9;
    this.drawOpaque(facesCut, model.tolerance);
    this.drawClear(facesCut, display);
    this.drawOutlines();
  }

  /** @param {string} layer @param {boolean} isOneSided @param {number} lift Above flush faces, or below them. @param {Shader} shader The one in use. */
  drawLayer(layer, isOneSided, lift = 0, shader = this.modelShader) {
    const { gl, textures } = this;
    const cull = (/** @type {boolean} */ culls) => (culls ? gl.enable(gl.CULL_FACE) : gl.disable(gl.CULL_FACE));
    cull(isOneSided);
    gl.polygonOffset(-lift / 4, -lift * 4);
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
      this.capShader.use({ isCube: [Number(batch.isCube)], light: [light], average: batch.average });
      batch.draw();
    }
  }

  /** Nothing that is kept can be in front of a cut face, so those come first, and the stencil keeps all else off them. @param {boolean} facesCut @param {number} tolerance */
  drawOpaque(facesCut, tolerance) {
    const { gl } = this;
    this.frame.bind();
    [BACKGROUND, [0.5, 0.5, 0.5, 1], [0, 0, 0, 0]].forEach((colour, picture) => gl.clearBufferfv(gl.COLOR, picture, colour));
    gl.clear(gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
    gl.enable(gl.STENCIL_TEST);
    if (facesCut) {
      gl.stencilFunc(gl.ALWAYS, 1, 1);
      gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
      this.drawCaps("solid", SECTION_SHADE);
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
  }

  /** @param {boolean} facesCut @param {Display} display */
  drawClear(facesCut, { showsVoids, showsDrawings, usedStates }) {
    const { gl } = this;
    this.frame.bind([0]);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    this.drawLayer("glass", false, 1);
    if (showsVoids) this.drawLayer("void", true, -1);
    gl.depthMask(true);
    gl.disable(gl.DEPTH_TEST);
    if (facesCut) this.drawCaps("glass", SECTION_SHADE);
    if (facesCut && showsVoids) this.drawCaps("void", 1);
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

  drawOutlines() {
    const { gl } = this;
    gl.disable(gl.CULL_FACE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindVertexArray(null);
    const [shaded, surfaces, owners] = this.frame.pictures;
    this.outlineShader.use({}, { shaded, surfaces, owners });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}

/** @param {import("./model.js").Model} model */
const sunProjection = ({ centre, radius }) => parallel(SUN, centre, [radius, radius, radius]);
