// The derivation tree and what is known of its terminals.

/**
 * @typedef {import("./source.js").Section} Place
 * @typedef {{ file: string, line: number, text: string }} Origin
 * @typedef {{ nodes: Place, terminals: Place, forms: Place, texts: string[], sources: (Origin | null)[] }} FactsHeader
 */

export const NONE = 0xffffffff;
const NODE_WIDTH = 3;
const TERMINAL_WIDTH = 5;
const FORM_WIDTH = 17;
const MOST_PARTS = 31;

/** @param {Uint32Array} numbers */
const asFloats = (numbers) => Array.from(new Float32Array(numbers.buffer, numbers.byteOffset, numbers.length));

export class Facts {
  /** @param {import("./source.js").Parcel<FactsHeader>} parcel */
  constructor({ header, section }) {
    this.header = header;
    this.nodes = section(header.nodes);
    /** @type {Uint32Array} */
    this.terminals = section(header.terminals);
    this.forms = section(header.forms);
    this.nodeCount = this.nodes.length / NODE_WIDTH;
    this.terminalCount = this.terminals.length / TERMINAL_WIDTH;
    /** How many terminals are at or below each node. */
    this.weights = new Uint32Array(this.nodeCount);
    /** One terminal that each node labels. */
    this.ownTerminals = new Uint32Array(this.nodeCount).fill(NONE);
    for (let terminal = 0; terminal < this.terminalCount; terminal++) {
      const node = this.nodeOf(terminal);
      if (node === NONE) continue;
      this.weights[node]++;
      this.ownTerminals[node] = terminal;
    }
    for (let node = this.nodeCount - 1; node >= 0; node--) {
      if (this.parent(node) !== NONE) this.weights[this.parent(node)] += this.weights[node];
    }
  }

  /** @param {number} node */
  parent(node) {
    return this.nodes[node * NODE_WIDTH];
  }

  /** Missing for a node that is no part of the tree. @param {number} node @returns {string | undefined} */
  name(node) {
    return this.header.texts[this.nodes[node * NODE_WIDTH + 1]];
  }

  /** @param {number} node */
  origin(node) {
    return this.header.sources[this.nodes[node * NODE_WIDTH + 2]];
  }

  /** @param {number} terminal */
  nodeOf(terminal) {
    return this.terminals[terminal * TERMINAL_WIDTH];
  }

  /** The roots are the children of `NONE`. @param {number} parent */
  children(parent) {
    const children = [];
    for (let node = parent === NONE ? 0 : parent + 1; node < this.nodeCount; node++) {
      if (this.parent(node) === parent && this.name(node) !== undefined) children.push(node);
    }
    return children;
  }

  /** From the root down. @param {number} node */
  ancestry(node) {
    const nodes = [];
    for (let at = node; at !== NONE; at = this.parent(at)) nodes.push(at);
    return nodes.reverse();
  }

  /** @param {number} terminal */
  shape(terminal) {
    const row = this.terminals.subarray(terminal * TERMINAL_WIDTH, (terminal + 1) * TERMINAL_WIDTH);
    const form = this.forms.subarray(row[1] * FORM_WIDTH, (row[1] + 1) * FORM_WIDTH);
    const measures = asFloats(form);
    const [type, kind, material] = Array.from(form.subarray(14), (text) => this.header.texts[text]);
    const axes = [3, 6, 9].map((first) => measures.slice(first, first + 3));
    const [volume, area] = measures.slice(12);
    return { centre: asFloats(row.subarray(2)), size: measures.slice(0, 3), axes, volume, area, type, kind, material };
  }

  /** For each terminal, whether it is at or below a node that passes. @param {(node: number) => boolean} passes */
  below(passes) {
    const nodes = new Uint8Array(this.nodeCount);
    for (let node = 0; node < this.nodeCount; node++) {
      const parent = this.parent(node);
      nodes[node] = Number(passes(node) || (parent !== NONE && nodes[parent] === 1));
    }
    const terminals = new Uint8Array(this.terminalCount);
    for (let terminal = 0; terminal < terminals.length; terminal++) {
      if (this.nodeOf(terminal) !== NONE) terminals[terminal] = nodes[this.nodeOf(terminal)];
    }
    return terminals;
  }

  /** As `terminals(query)` in the language, which a saved page cannot ask. Throws if it is no query. @param {string} query */
  matching(query) {
    const groups = query.trim().replace(/^\//, "").split("/");
    const parts = groups.flatMap((group) => group.split(">").map((text, at) => ({ text: text.trim(), isAdjacent: at > 0 })));
    if (parts.length > MOST_PARTS) throw new SyntaxError("too many parts");
    const patterns = parts.map(({ text }) => new RegExp(`^(?:${text || ".*"})$`));
    /** A bit for each part. @param {(at: number) => boolean} holds */
    const mask = (holds) => parts.reduce((bits, _, at) => bits | (Number(holds(at)) << at), 0);
    const adjacent = mask((at) => parts[at].isAdjacent);
    const partsByName = this.header.texts.map((name) => mask((at) => patterns[at].test(name)));
    /** For each node, the parts that one of its children may match next. */
    const states = new Int32Array(this.nodeCount);
    return this.below((node) => {
      const open = this.parent(node) === NONE ? 1 : states[this.parent(node)];
      const matched = open & (partsByName[this.nodes[node * NODE_WIDTH + 1]] ?? 0);
      states[node] = (open & ~adjacent) | (matched << 1);
      return matched >>> (parts.length - 1) === 1;
    });
  }
}
