// One derived model. What only a click or a search needs is fetched or worked out when one comes.

import { plus } from "./camera.js";
import { Facts } from "./facts.js";
import { readScales } from "./scales.js";
import { Shapes } from "./shapes.js";
import { fetchPacket, readColumn } from "./source.js";
import { decodePicture } from "./textures.js";

/**
 * @typedef {import("./source.js").Span} Section
 * @typedef {{ pictured?: import("./shapes.js").Dress & Record<"coordinates" | "gradients", Section> }} DressHeader
 * @typedef {import("./shapes.js").MeshKind & Record<"vertices" | "indices" | "instances" | "looks", Section> & DressHeader} MeshHeader
 * @typedef {{ batches: MeshHeader[], pictures?: { file: Section, length: number }[], origin: number[], min: number[], max: number[], terminals: number, seams?: import("./source.js").Column | null }} SceneHeader
 */

export class Model {
  /** @type {Facts | null} */
  facts = null;
  /** @type {Promise<Facts> | null} */
  #factsToCome = null;
  /** @type {Shapes | null} */
  #shapes = null;
  /** For each attribute that was fetched, without the voids and perhaps with them. @type {Map<string, import("./scales.js").Scale[]>} */
  scales = new Map();

  /** @param {number} number @param {import("./source.js").Description} description */
  static async fetch(number, description) {
    /** @type {import("./source.js").Packet<SceneHeader>} */
    const packet = await fetchPacket("scene", number);
    const pictures = await Promise.all((packet.header.pictures ?? []).map(({ file, length }) => decodePicture(packet.section(file), length)));
    return new Model(number, description, packet, pictures);
  }

  /** @param {number} number @param {import("./source.js").Description} description @param {import("./source.js").Packet<SceneHeader>} packet @param {ImageBitmap[]} pictures */
  constructor(number, description, { header, section }, pictures) {
    this.pictures = pictures;
    this.number = number;
    this.description = description;
    this.terminalCount = header.terminals;
    /** @type {import("./shapes.js").Mesh[]} */
    this.meshes = header.batches.map(({ vertices, indices, instances, looks, pictured: dress, ...kind }) => {
      const pictured = dress && { ...dress, coordinates: section(dress.coordinates), gradients: section(dress.gradients) };
      return { ...kind, pictured, vertices: section(vertices), indices: section(indices), instances: section(instances), looks: section(looks) };
    });
    /** The point of the world from which the scene's coordinates count. */
    this.origin = header.origin;
    /** @type {import("./camera.js").Box} */
    this.box = { min: header.min, max: header.max };
    /** Terminals with the same number, other than 0, have no line between them where they are flush. */
    this.seams = header.seams ? readColumn(header.seams, section) : null;
    const diagonal = plus(header.max, header.min, -1);
    this.centre = plus(header.min, diagonal, 0.5);
    this.radius = 0.51 * Math.hypot(...diagonal) || 1;
    /** Faces that are nearer to each other are flush. It is that of a `.png`, and well above the rounding. */
    this.tolerance = 16e-6 * this.radius;
  }

  get shapes() {
    return (this.#shapes ??= new Shapes(this.meshes, this.terminalCount));
  }

  /** @param {number} terminal */
  isVoid(terminal) {
    return this.shapes.meshOf(terminal).layer === "void";
  }

  async fetchFacts() {
    this.#factsToCome ??= fetchPacket("facts", this.number).then((packet) => new Facts(packet));
    return (this.facts = await this.#factsToCome);
  }

  /** A saved page may have had no room for it, and then it has none. @param {string} attribute */
  async fetchScales(attribute) {
    this.scales.set(attribute, readScales(await fetchPacket("colorings", this.number, { attribute }), attribute, this.terminalCount));
  }

  /** A little on the kept side, so that a face in the plane of the cut counts as cut. @param {import("./source.js").Cut | null} cut */
  planeOf(cut) {
    return cut && { axis: cut.axis, at: cut.at - this.origin[cut.axis] - this.tolerance / 2 };
  }

  /** @param {import("./camera.js").Box} box */
  inWorld({ min, max }) {
    return { min: plus(min, this.origin), max: plus(max, this.origin) };
  }
}
