// The colours that psm gives to the values of an attribute.

import { readColumn } from "./source.js";

/**
 * @typedef {object} Legend
 * @property {string} name
 * @property {string[]} colors As `#rrggbb`.
 * @property {string} noValue
 * @property {boolean} hasGaps Whether something that shows has no value.
 * @property {boolean} isOfVoids
 * @property {[share: number, text: string][]} [ticks] If the colours make a ramp.
 * @property {string[]} [names] Or else one for each.
 */

/**
 * Its `tints` are four bytes for each terminal: its colour, and 255 if it has a value.
 * @typedef {Legend & { tints: () => Uint8Array }} Scale
 * @typedef {{ sorts: import("./source.js").Column | null, colorings: (Legend & { classes: import("./source.js").Span })[][] }} ScalesHeader
 */

/** Without the voids, and then with them if there are any. @param {import("./source.js").Packet<ScalesHeader>} packet @param {string} attribute @param {number} count Of terminals. @returns {Scale[]} */
export function readScales({ header, section }, attribute, count) {
  return (header.colorings.find(([{ name }]) => name === attribute) ?? []).map((legend) => {
    const tints = () => {
      const bytes = (/** @type {string} */ hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
      const table = Array.from({ length: 256 }, (_, at) => (legend.colors[at] ? [...bytes(legend.colors[at]), 255] : [...bytes(legend.noValue), 0]));
      const [words, classes] = [new Uint32Array(Uint8Array.from(table.flat()).buffer), readColumn({ width: 1, numbers: legend.classes }, section)];
      const sorts = header.sorts ? readColumn(header.sorts, section) : [];
      return new Uint8Array(new Uint32Array(count).map((_, terminal) => words[classes[sorts[terminal] - 1]]).buffer);
    };
    return { ...legend, tints };
  });
}
