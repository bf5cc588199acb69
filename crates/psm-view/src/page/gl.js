// Programs, textures and buffers.

import { STATES_WIDTH } from "./shaders.js";
import { INSTANCE_WIDTH, LOOK_WIDTH, VERTEX_WIDTH } from "./shapes.js";

/** @typedef {WebGL2RenderingContext} Gl */

/** The texture unit for the looks of the batch that is drawn. Those of `Shader.use` come before it. */
const LOOKS_UNIT = 7;

export class Shader {
  /** @param {Gl} gl @param {string} vertex @param {string} fragment */
  constructor(gl, vertex, fragment) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const [kind, text] of /** @type {const} */ ([[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS) && !gl.isContextLost()) throw new Error(`${gl.getProgramInfoLog(this.program)}`);
    this.point("looks", LOOKS_UNIT);
  }

  /** Has a sampler read from a texture unit. @param {string} sampler @param {number} unit */
  point(sampler, unit) {
    this.gl.useProgram(this.program);
    this.gl.uniform1i(this.gl.getUniformLocation(this.program, sampler), unit);
  }

  /** @param {Record<string, number[]>} numbers @param {Record<string, WebGLTexture>} textures */
  use(numbers, textures = {}) {
    const { gl, program } = this;
    gl.useProgram(program);
    for (const [name, values] of Object.entries(numbers)) {
      const location = gl.getUniformLocation(program, name);
      if (values.length === 16) gl.uniformMatrix4fv(location, false, values);
      else if (values.length === 4) gl.uniform4fv(location, values);
      else if (values.length === 3) gl.uniform3fv(location, values);
      else if (values.length === 2) gl.uniform2fv(location, values);
      else gl.uniform1fv(location, values);
    }
    Object.entries(textures).forEach(([name, texture], unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(name === "shadows" ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D, texture);
      gl.uniform1i(gl.getUniformLocation(program, name), unit);
    });
  }
}

/** It is left bound. @param {Gl} gl @param {number} format @param {number} width @param {number} height */
function makeTexture(gl, format, width, height) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

/**
 * Whole numbers for each terminal, after those for what belongs to none.
 * @param {Gl} gl @param {Uint8Array | Uint16Array | Uint32Array} numbers @param {number} count Of terminals. @param {1 | 4} channels Four are bytes.
 */
export function terminalTexture(gl, numbers, count, channels = 1) {
  const rows = Math.ceil((count + 1) / STATES_WIDTH);
  const [Numbers, format, type] = /** @type {const} */ ([[Uint8Array, gl.R8UI, gl.UNSIGNED_BYTE], [Uint16Array, gl.R16UI, gl.UNSIGNED_SHORT], [Uint32Array, gl.R32UI, gl.UNSIGNED_INT]])[numbers.BYTES_PER_ELEMENT >> 1];
  const padded = new Numbers(channels * rows * STATES_WIDTH);
  padded.set(numbers.subarray(0, channels * count), channels);
  const texture = makeTexture(gl, channels === 4 ? gl.RGBA8UI : format, STATES_WIDTH, rows);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, STATES_WIDTH, rows, channels === 4 ? gl.RGBA_INTEGER : gl.RED_INTEGER, type, padded);
  return texture;
}

/** Some pictures to draw into, with a depth and a stencil buffer. */
export class Framebuffer {
  /** @param {Gl} gl @param {number[]} formats @param {number} width @param {number} height */
  constructor(gl, formats, width, height) {
    this.gl = gl;
    this.size = [width, height];
    this.buffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.buffer);
    this.pictures = formats.map((format) => makeTexture(gl, format, width, height));
    this.pictures.forEach((picture, at) => gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + at, gl.TEXTURE_2D, picture, 0));
    this.depth = makeTexture(gl, gl.DEPTH24_STENCIL8, width, height);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.TEXTURE_2D, this.depth, 0);
  }

  /** Draws into these of them. */
  bind(wanted = [...this.pictures.keys()]) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.buffer);
    gl.drawBuffers(this.pictures.map((_, at) => (wanted.includes(at) ? gl.COLOR_ATTACHMENT0 + at : gl.NONE)));
    gl.viewport(0, 0, this.size[0], this.size[1]);
  }

  release() {
    [...this.pictures, this.depth].forEach((texture) => this.gl.deleteTexture(texture));
    this.gl.deleteFramebuffer(this.buffer);
  }
}

/** One mesh and its instances. */
export class Batch {
  /** @param {Gl} gl @param {import("./shapes.js").Mesh} mesh */
  constructor(gl, { layer, mode, isCube, vertices, indices, instances, looks, pictured }) {
    this.gl = gl;
    this.layer = layer;
    this.mode = gl[mode];
    this.isCube = isCube;
    this.passes = pictured?.passes;
    this.average = (pictured?.average ?? [255, 255, 255, 255]).map((byte) => byte / 255);
    this.indexCount = indices.length;
    this.instanceCount = instances.length / INSTANCE_WIDTH;
    this.array = gl.createVertexArray();
    /** @type {WebGLBuffer[]} */
    this.buffers = [];
    gl.bindVertexArray(this.array);
    this.upload(gl.ELEMENT_ARRAY_BUFFER, indices);
    const { FLOAT, UNSIGNED_BYTE, UNSIGNED_INT } = gl;
    this.describe(vertices, VERTEX_WIDTH, 0, [[3, FLOAT], [3, FLOAT], [1, FLOAT], [4, UNSIGNED_BYTE], [1, UNSIGNED_INT]]);
    this.describe(instances, INSTANCE_WIDTH, 5, [[3, FLOAT], [1, UNSIGNED_INT], [1, UNSIGNED_INT]], 1);
    // Attributes that are left out read as zero.
    if (pictured) this.describe(pictured.coordinates, 2, 8, [[2, FLOAT]]);
    if (pictured?.gradients.length) this.describe(pictured.gradients, 6, 9, [[3, FLOAT], [3, FLOAT]]);
    gl.bindVertexArray(null);

    // Three texels for each look, in as many rows as they need.
    const perRow = Math.min(looks.length / LOOK_WIDTH, Math.floor(gl.getParameter(gl.MAX_TEXTURE_SIZE) / 3));
    const padded = new Uint32Array(Math.ceil(looks.length / LOOK_WIDTH / perRow) * perRow * LOOK_WIDTH);
    padded.set(looks);
    const [width, height] = [3 * perRow, padded.length / LOOK_WIDTH / perRow];
    gl.activeTexture(gl.TEXTURE0 + LOOKS_UNIT);
    this.looks = makeTexture(gl, gl.RGB32UI, width, height);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGB_INTEGER, UNSIGNED_INT, padded);
  }

  /** @param {number} target @param {Uint32Array} numbers */
  upload(target, numbers) {
    const buffer = this.gl.createBuffer();
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, numbers, this.gl.STATIC_DRAW);
    this.buffers.push(buffer);
  }

  /**
   * Each attribute is a count and a type; bytes are shares of one.
   * @param {Uint32Array} numbers @param {number} width @param {number} first @param {number[][]} attributes @param {number} divisor
   */
  describe(numbers, width, first, attributes, divisor = 0) {
    const { gl } = this;
    this.upload(gl.ARRAY_BUFFER, numbers);
    attributes.reduce((offset, [count, type], at) => {
      if (type === gl.UNSIGNED_INT) gl.vertexAttribIPointer(first + at, count, type, 4 * width, offset);
      else gl.vertexAttribPointer(first + at, count, type, type === gl.UNSIGNED_BYTE, 4 * width, offset);
      gl.enableVertexAttribArray(first + at);
      gl.vertexAttribDivisor(first + at, divisor);
      return offset + count * (type === gl.UNSIGNED_BYTE ? 1 : 4);
    }, 0);
  }

  /** @param {import("./source.js").Span} indices */
  draw([first, count] = [0, this.indexCount]) {
    this.gl.activeTexture(this.gl.TEXTURE0 + LOOKS_UNIT);
    this.gl.bindTexture(this.gl.TEXTURE_2D, this.looks);
    this.gl.bindVertexArray(this.array);
    this.gl.drawElementsInstanced(this.mode, count, this.gl.UNSIGNED_INT, 4 * first, this.instanceCount);
  }

  release() {
    this.buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    this.gl.deleteTexture(this.looks);
    this.gl.deleteVertexArray(this.array);
  }
}
