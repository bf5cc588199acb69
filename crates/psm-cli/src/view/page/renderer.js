// Drawing the model, and finding the terminal under the pointer.

import { parallel, plus, viewAxes } from "./camera.js";
import { Batch, Shader, Sheets, makeTexture } from "./gl.js";
import { MODEL_FRAGMENT, MODEL_VERTEX, OUTLINE_FRAGMENT, OUTLINE_VERTEX, SHADOW_FRAGMENT, STATES_WIDTH } from "./shaders.js";

/**
 * @typedef {import("./source.js").Section} Numbers
 * @typedef {{ layer: string, mode: "TRIANGLES" | "LINES" | "POINTS", vertices: Numbers, indices: Numbers, instances: Numbers }} BatchHeader
 * @typedef {{ batches: BatchHeader[], origin: number[], min: number[], max: number[], terminals: number }} SceneHeader
 */

const SHADOW_SIZE = 2048;
const SUN = viewAxes(-0.55, 0.85);
const BACKGROUND = [0.945, 0.94, 0.925, 1];
const NO_CUT = [0, 0, 0, -1];

export class Renderer {
  /** @type {SceneHeader} */
  scene = { batches: [], origin: [0, 0, 0], min: [0, 0, 0], max: [1, 1, 1], terminals: 0 };
  /** @type {Batch[]} */
  batches = [];
  /** @type {{ axis: number, at: number } | null} */
  section = null;
  showsVoids = false;
  showsDrawings = true;
  isSearching = false;
  hasShadows = false;
  isRequested = false;

  /** @param {HTMLCanvasElement} canvas @param {import("./camera.js").Camera} camera */
  constructor(canvas, camera) {
    const gl = canvas.getContext("webgl2", { antialias: false, alpha: false, depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("This browser has WebGL2 switched off, so it cannot show the model.");
    this.gl = gl;
    this.canvas = canvas;
    this.camera = camera;
    this.modelShader = new Shader(gl, MODEL_VERTEX, MODEL_FRAGMENT);
    this.shadowShader = new Shader(gl, MODEL_VERTEX, SHADOW_FRAGMENT);
    this.outlineShader = new Shader(gl, OUTLINE_VERTEX, OUTLINE_FRAGMENT);
    this.shadows = new Sheets(gl, 0, SHADOW_SIZE, SHADOW_SIZE);
    this.sheets = new Sheets(gl, 3, 1, 1);
    this.states = makeTexture(gl, gl.R8UI, STATES_WIDTH, 1);
    new ResizeObserver(() => this.request()).observe(canvas);
  }

  get aspect() {
    return this.canvas.clientWidth / this.canvas.clientHeight || 1;
  }

  /** @param {import("./source.js").Parcel<SceneHeader>} parcel */
  load({ header, section }) {
    this.batches.forEach((batch) => batch.release());
    this.batches = header.batches.map(({ layer, mode, vertices, indices, instances }) => {
      return new Batch(this.gl, layer, this.gl[mode], [vertices, indices, instances].map(section));
    });
    this.scene = header;
    this.setStates(new Uint8Array(0));
  }

  fit() {
    const { origin, min, max } = this.scene;
    this.camera.fit(plus(origin, min), plus(origin, max), this.aspect);
    this.request();
  }

  /** For each terminal, whether it is hidden, matched and selected. @param {Uint8Array} states */
  setStates(states) {
    const { gl } = this;
    // The first place is for what belongs to no terminal.
    const rows = Math.ceil((this.scene.terminals + 1) / STATES_WIDTH);
    const padded = new Uint8Array(rows * STATES_WIDTH);
    padded.set(states, 1);
    gl.deleteTexture(this.states);
    this.states = makeTexture(gl, gl.R8UI, STATES_WIDTH, rows);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, STATES_WIDTH, rows, gl.RED_INTEGER, gl.UNSIGNED_BYTE, padded);
    this.request(true);
  }

  /** Draws at the next frame. */
  request(changesShadows = false) {
    this.hasShadows &&= !changesShadows;
    if (this.isRequested) return;
    this.isRequested = true;
    requestAnimationFrame(() => {
      this.isRequested = false;
      this.draw();
    });
  }

  /** Sizes the pictures, casts the shadows and readies the model's shader. */
  prepare() {
    const { gl, canvas, scene, section } = this;
    // The browser scales it down, which smooths the edges.
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.max(1, Math.min(4096, 2 * length)));
    if (this.sheets.size[0] !== width || this.sheets.size[1] !== height) {
      [canvas.width, canvas.height] = [width, height];
      this.sheets.release();
      this.sheets = new Sheets(gl, 3, width, height);
    }
    const diagonal = plus(scene.max, scene.min, -1);
    const [centre, radius] = [plus(scene.min, diagonal, 0.5), 0.51 * Math.hypot(...diagonal) || 1];
    const cut = section ? [...[0, 1, 2].map((axis) => Number(axis === section.axis)), scene.origin[section.axis] - section.at] : NO_CUT;
    const sunProjection = parallel(SUN, centre, [radius, radius, radius]);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    if (!this.hasShadows) {
      this.shadowShader.use({ projection: sunProjection, cut }, { states: this.states });
      this.shadows.bind();
      gl.clear(gl.DEPTH_BUFFER_BIT);
      this.drawLayer("solid", section ? null : gl.BACK);
      this.drawLayer("sheet", null);
      this.hasShadows = true;
    }
    const view = this.camera.project(scene.origin, centre, radius, this.aspect);
    const sizes = { pixel: [(2 * view.height) / height], shadowTexel: [(2 * radius) / SHADOW_SIZE] };
    this.modelShader.use(
      { projection: view.matrix, eye: view.eye, cut, sun: SUN[2], sunProjection, isSearching: [Number(this.isSearching)], ...sizes },
      { states: this.states, shadows: this.shadows.depth },
    );
    this.sheets.bind();
  }

  /** @param {string} layer @param {number | null} culled @param {number} lift */
  drawLayer(layer, culled, lift = 0) {
    const { gl } = this;
    if (culled === null) gl.disable(gl.CULL_FACE);
    else gl.enable(gl.CULL_FACE);
    gl.cullFace(culled ?? gl.BACK);
    gl.polygonOffset(-lift / 4, -lift * 4);
    this.batches.filter((batch) => batch.layer === layer).forEach((batch) => batch.draw());
  }

  drawOpaque() {
    const { gl } = this;
    [BACKGROUND, [0.5, 0.5, 0.5, 1], [0, 0, 0, 0]].forEach((colour, picture) => gl.clearBufferfv(gl.COLOR, picture, colour));
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.drawLayer("solid", gl.BACK);
    this.drawLayer("sheet", null, 1);
    if (this.section) {
      // Solids are closed, so wherever one's inside shows, it has been cut.
      this.modelShader.use({ isCap: [1] });
      this.drawLayer("solid", gl.FRONT, 0.5);
      this.modelShader.use({ isCap: [0] });
    }
  }

  drawClear() {
    this.drawLayer("glass", null, 1);
    if (this.showsVoids) this.drawLayer("void", null, 1);
  }

  draw() {
    const { gl } = this;
    this.prepare();
    this.drawOpaque();
    this.sheets.bind(1);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    this.drawClear();
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.disable(gl.DEPTH_TEST);
    if (this.showsDrawings) this.drawLayer("drawing", null);
    gl.disable(gl.CULL_FACE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindVertexArray(null);
    const [shaded, surfaces, owners] = this.sheets.pictures;
    this.outlineShader.use({}, { shaded, surfaces, owners });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    this.canvas.dispatchEvent(new Event("drawn"));
  }

  /** The terminal at these shares of the picture's width and height, or -1. @param {number} across @param {number} down */
  pick(across, down) {
    const { gl } = this;
    this.prepare();
    const [x, y] = [Math.floor(across * this.sheets.size[0]), Math.floor((1 - down) * this.sheets.size[1])];
    gl.enable(gl.SCISSOR_TEST);
    gl.scissor(x, y, 1, 1);
    this.drawOpaque();
    this.drawClear();
    gl.disable(gl.SCISSOR_TEST);
    const owner = new Uint8Array(4);
    gl.readBuffer(gl.COLOR_ATTACHMENT2);
    gl.readPixels(x, y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, owner);
    return new DataView(owner.buffer).getUint32(0, true) - 1;
  }
}
