// Programs, textures and buffers.

/** @typedef {WebGL2RenderingContext} Gl */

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
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(this.program)}`);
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
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.uniform1i(gl.getUniformLocation(program, name), unit);
    });
  }
}

/** It is left bound. @param {Gl} gl @param {number} format @param {number} width @param {number} height @param {number} filter */
export function makeTexture(gl, format, width, height, filter = gl.NEAREST) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

/** Some pictures to draw into, with a depth and a stencil buffer. */
export class Framebuffer {
  /** @param {Gl} gl @param {number} count @param {number} width @param {number} height */
  constructor(gl, count, width, height) {
    this.gl = gl;
    this.size = [width, height];
    this.buffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.buffer);
    this.pictures = Array.from({ length: count }, () => makeTexture(gl, gl.RGBA8, width, height));
    this.pictures.forEach((picture, at) => gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0 + at, gl.TEXTURE_2D, picture, 0));
    this.depth = makeTexture(gl, gl.DEPTH24_STENCIL8, width, height, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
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

/** A girth, a colour and a terminal follow the vectors of each vertex and each instance. */
const MARKS_WIDTH = 3;

/** One mesh and its instances. */
export class Batch {
  /** @param {Gl} gl @param {import("./shapes.js").Mesh} mesh */
  constructor(gl, { layer, mode, isCube, vertices, indices, instances }) {
    this.gl = gl;
    this.layer = layer;
    this.mode = gl[mode];
    this.isCube = isCube;
    this.array = gl.createVertexArray();
    /** @type {WebGLBuffer[]} */
    this.buffers = [];
    gl.bindVertexArray(this.array);
    this.upload(gl.ELEMENT_ARRAY_BUFFER, indices);
    this.indexCount = indices.length;
    this.describe(vertices, 0, [3, 3], 0);
    this.instanceCount = this.describe(instances, 5, [3, 4, 3], 1);
    gl.bindVertexArray(null);
  }

  /** @param {number} target @param {Uint32Array} numbers */
  upload(target, numbers) {
    const buffer = this.gl.createBuffer();
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, numbers, this.gl.STATIC_DRAW);
    this.buffers.push(buffer);
  }

  /** Gives the number of rows. @param {Uint32Array} numbers @param {number} first @param {number[]} vectors @param {number} divisor */
  describe(numbers, first, vectors, divisor) {
    const { gl } = this;
    const width = vectors.reduce((sum, size) => sum + size, MARKS_WIDTH);
    this.upload(gl.ARRAY_BUFFER, numbers);
    let [location, offset] = [first, 0];
    for (const size of [...vectors, 1]) {
      gl.vertexAttribPointer(location++, size, gl.FLOAT, false, 4 * width, offset);
      offset += 4 * size;
    }
    gl.vertexAttribPointer(location++, 4, gl.UNSIGNED_BYTE, true, 4 * width, offset);
    gl.vertexAttribIPointer(location++, 1, gl.UNSIGNED_INT, 4 * width, offset + 4);
    for (let at = first; at < location; at++) {
      gl.enableVertexAttribArray(at);
      gl.vertexAttribDivisor(at, divisor);
    }
    return numbers.length / width;
  }

  draw() {
    this.gl.bindVertexArray(this.array);
    this.gl.drawElementsInstanced(this.mode, this.indexCount, this.gl.UNSIGNED_INT, 0, this.instanceCount);
  }

  release() {
    this.buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    this.gl.deleteVertexArray(this.array);
  }
}
