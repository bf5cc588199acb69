// The pictures on a model's surfaces: decoding them, and having them at hand on the graphics card.

/**
 * One way to draw a batch that has pictures. A picture is given by its number.
 * @typedef {object} Pass
 * @property {string} layer
 * @property {import("./source.js").Span} [indices] All of them, unless it is a part of a loaded model.
 * @property {number | null} texture
 * @property {number | null} opacity
 * @property {number | null} normals
 * @property {number[]} normalScale
 * @property {number} normalWeight
 * @property {number[]} kept Only points with an opacity from the first up to the second are drawn.
 * @property {boolean} fades Whether that opacity also blends them.
 * @property {boolean} isClamped
 * @property {boolean} isTwoSided
 */

/** The samplers of the shaders, in the order of their units. Those of `gl.js` come before. */
const SAMPLERS = /** @type {const} */ (["texture", "opacity", "normals"]);
const FIRST_PICTURE_UNIT = 8;

/** As the file has its pixels, which is how every other output takes them. @param {Uint32Array} words @param {number} length */
export function decodePicture(words, length) {
  const bytes = new Uint8Array(/** @type {ArrayBuffer} */ (words.buffer), words.byteOffset, length);
  return createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none", colorSpaceConversion: "none" });
}

export class Textures {
  /** @param {WebGL2RenderingContext} gl @param {ImageBitmap[]} pictures */
  constructor(gl, pictures) {
    this.gl = gl;
    const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
    const upload = (/** @type {TexImageSource} */ picture) => {
      const texture = gl.createTexture();
      gl.activeTexture(gl.TEXTURE0 + FIRST_PICTURE_UNIT);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
      if (anisotropy) gl.texParameterf(gl.TEXTURE_2D, anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
      return texture;
    };
    this.white = upload(new ImageData(new Uint8ClampedArray(4).fill(255), 1));
    this.textures = pictures.map(upload);
  }

  /** Readies a shader for a pass, or for what has no pictures. @param {import("./gl.js").Shader} shader @param {Pass} [pass] */
  use(shader, pass) {
    const { gl } = this;
    SAMPLERS.forEach((name, at) => {
      gl.activeTexture(gl.TEXTURE0 + FIRST_PICTURE_UNIT + at);
      gl.bindTexture(gl.TEXTURE_2D, this.textures[pass?.[name] ?? -1] ?? this.white);
      for (const way of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, way, pass?.isClamped ? gl.CLAMP_TO_EDGE : gl.REPEAT);
      shader.point(`${name}Map`, FIRST_PICTURE_UNIT + at);
    });
    const normalWeight = pass && pass.normals !== null ? pass.normalWeight : 0;
    shader.use({ keptOpacity: pass?.kept ?? [0, 2], fades: [Number(pass?.fades ?? false)], normalScale: pass?.normalScale ?? [1, 1], normalWeight: [normalWeight] });
  }

  release() {
    [this.white, ...this.textures].forEach((texture) => this.gl.deleteTexture(texture));
  }
}
