// The derivation tree and what is known of its terminals.

import { asFloats } from "./source.js";

/**
 * @typedef {{ file: string, line: number, text: string }} SourceLine
 * @typedef {Record<"nodes" | "terminals" | "forms" | "frames" | "axes" | "remainders" | "wholes", import("./source.js").Span>} FactsSpans
 * @typedef {Record<"title" | "kind" | "type" | "name" | "storey" | "zone", string>} ElementWords
 * @typedef {ElementWords & { node: number, size: number[], volume: number | null, area: number | null }} ElementFacts
 * @typedef {FactsSpans & { texts: string[], elements: ElementFacts[], sources: (SourceLine | null)[] }} FactsHeader
 */

export const NONE = 0xffffffff;
const NODE_WIDTH = 3;
const TERMINAL_WIDTH = 5;
const FORM_WIDTH = 17;
const FORM_WORDS = 14;

/** @param {Float32Array} numbers @param {number} first */
const threeAxes = (numbers, first) => [0, 3, 6].map((axis) => Array.from(numbers.subarray(first + axis, first + axis + 3)));

export class Facts {
  /** @param {import("./source.js").Packet<FactsHeader>} packet */
  constructor({ header, section }) {
    this.header = header;
    this.nodes = section(header.nodes);
    this.terminals = section(header.terminals);
    this.formWords = section(header.forms);
    this.frames = section(header.frames);
    this.axes = asFloats(section(header.axes));
    this.remainders = asFloats(section(header.remainders));
    this.wholes = section(header.wholes);
    this.nodeCount = this.nodes.length / NODE_WIDTH;
    this.terminalCount = this.terminals.length / TERMINAL_WIDTH;
    /** How many terminals are at or below each node. */
    this.weights = new Uint32Array(this.nodeCount);
    for (let terminal = 0; terminal < this.terminalCount; terminal++) this.weights[this.nodeOf(terminal)]++;
    /** The last place is for the roots. */
    this.firstChildren = new Uint32Array(this.nodeCount + 1).fill(NONE);
    this.nextSiblings = new Uint32Array(this.nodeCount);
    for (let node = this.nodeCount - 1; node >= 0; node--) {
      const parent = Math.min(this.parent(node), this.nodeCount);
      if (parent < this.nodeCount) this.weights[parent] += this.weights[node];
      this.nextSiblings[node] = this.firstChildren[parent];
      this.firstChildren[parent] = node;
    }
    /** Each node's number, from 1, among the siblings of its name; 0 if it has none. */
    this.ordinals = new Uint32Array(this.nodeCount);
    const counts = new Uint32Array(header.texts.length);
    for (const first of this.firstChildren) {
      for (let node = first; node !== NONE; node = this.nextSiblings[node]) this.ordinals[node] = ++counts[this.nameNumber(node)];
      for (let node = first; node !== NONE; node = this.nextSiblings[node]) {
        if (counts[this.nameNumber(node)] === 1) this.ordinals[node] = 0;
        counts[this.nameNumber(node)] = 0;
      }
    }
  }

  /** @param {number} node */
  parent(node) {
    return this.nodes[node * NODE_WIDTH];
  }

  /** A position in the header's texts. @param {number} node */
  nameNumber(node) {
    return this.nodes[node * NODE_WIDTH + 1];
  }

  /** @param {number} node */
  name(node) {
    return this.header.texts[this.nameNumber(node)];
  }

  /** @param {number} node */
  sourceLine(node) {
    return this.header.sources[this.nodes[node * NODE_WIDTH + 2]];
  }

  /** Those of the shape that it received. @param {number} node */
  axesOf(node) {
    return threeAxes(this.axes, 9 * this.frames[node]);
  }

  /** @param {number} terminal */
  nodeOf(terminal) {
    return this.terminals[terminal * TERMINAL_WIDTH];
  }

  /** What it is a part of, if anything. @param {number} terminal @returns {ElementFacts | null} */
  elementOf(terminal) {
    return this.header.elements[this.wholes[terminal]] ?? null;
  }

  /** The roots are the children of `NONE`. @param {number} parent */
  children(parent) {
    const children = [];
    for (let node = this.firstChildren[Math.min(parent, this.nodeCount)]; node !== NONE; node = this.nextSiblings[node]) children.push(node);
    return children;
  }

  /** From the root down. @param {number} node */
  ancestry(node) {
    const nodes = [];
    for (let at = node; at !== NONE; at = this.parent(at)) nodes.push(at);
    return nodes.reverse();
  }

  /** The terminals that it labels. @param {number} node */
  ownTerminals(node) {
    const own = [];
    for (let terminal = 0; terminal < this.terminalCount; terminal++) if (this.nodeOf(terminal) === node) own.push(terminal);
    return own;
  }

  /** The number of what a terminal shares with all that differ from it only in place. @param {number} terminal */
  formOf(terminal) {
    return this.terminals[terminal * TERMINAL_WIDTH + 1];
  }

  /** @param {number} form */
  form(form) {
    const row = this.formWords.subarray(form * FORM_WIDTH, (form + 1) * FORM_WIDTH);
    const measures = asFloats(row);
    const [type, kind, material] = Array.from(row.subarray(FORM_WORDS), (text) => this.header.texts[text]);
    return { size: Array.from(measures.subarray(0, 3)), axes: threeAxes(measures, 3), volume: measures[12], area: measures[13], type, kind, material };
  }

  /** @param {number} form @param {"kind" | "material"} word */
  wordOf(form, word) {
    return this.header.texts[this.formWords[form * FORM_WIDTH + FORM_WORDS + (word === "kind" ? 1 : 2)]];
  }

  /** @param {number} terminal */
  centre(terminal) {
    const rough = asFloats(this.terminals.subarray(terminal * TERMINAL_WIDTH + 2, (terminal + 1) * TERMINAL_WIDTH));
    return Array.from(rough, (part, axis) => part + (this.remainders[3 * terminal + axis] ?? 0));
  }

  /** For each terminal, whether it passes. @param {(terminal: number) => boolean} passes */
  where(passes) {
    const members = new Uint8Array(this.terminalCount);
    for (let terminal = 0; terminal < members.length; terminal++) members[terminal] = Number(passes(terminal));
    return members;
  }

  /** For each terminal, whether it is at or below a node that passes. Parents are asked first. @param {(node: number) => boolean} passes */
  below(passes) {
    const nodes = new Uint8Array(this.nodeCount);
    for (let node = 0; node < this.nodeCount; node++) {
      const parent = this.parent(node);
      nodes[node] = Number(passes(node) || (parent !== NONE && nodes[parent] === 1));
    }
    return this.where((terminal) => nodes[this.nodeOf(terminal)] === 1);
  }
}
