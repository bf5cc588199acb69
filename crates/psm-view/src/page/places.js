// What is hidden, isolated, opened and selected in the tree. It is kept by path, so that it outlives the model.

import { NONE } from "./facts.js";

/** The nth child of some name, of another place. */
export class Place {
  /** @type {Map<string, Place>} */
  children = new Map();
  /** In the model on show; `NONE` while that has no such node. */
  node = NONE;
  isOpen = false;
  /** Which of its children the tree lists. @type {[first: number, end: number] | null} */
  listed = null;

  /** @param {Place | null} parent */
  constructor(parent) {
    this.parent = parent;
  }
}

/** @param {import("./facts.js").Facts} facts @param {number} node */
const keyOf = (facts, node) => `${facts.ordinals[node] || 1} ${facts.name(node)}`;

export class Places {
  /** Above the roots. */
  top = new Place(null);
  /** @type {Map<number, Place>} */
  byNode = new Map();
  /** @type {import("./facts.js").Facts | null} */
  facts = null;
  /** @type {Set<Place>} */
  hidden = new Set();
  /** @type {Place | null} */
  isolated = null;
  /**
   * `part` counts among the terminals that it labels; without one, the whole branch is meant.
   * With `isWhole`, the element is meant that this terminal is a part of.
   * @type {{ place: Place, part: number | null, isWhole?: boolean } | null}
   */
  selected = null;

  get marksSomething() {
    return this.hidden.size > 0 || this.isolated !== null || this.selected !== null;
  }

  /** Finds each place in another model. @param {import("./facts.js").Facts | null} facts */
  attach(facts) {
    if (facts === this.facts) return;
    this.byNode.forEach((place) => (place.node = NONE));
    this.byNode.clear();
    this.facts = facts;
    const parents = [this.top];
    for (let parent = parents.pop(); facts && parent; parent = parents.pop()) {
      for (const node of parent.children.size > 0 ? facts.children(parent.node) : []) {
        const place = parent.children.get(keyOf(facts, node));
        if (!place) continue;
        this.byNode.set((place.node = node), place);
        parents.push(place);
      }
    }
  }

  /** @param {import("./facts.js").Facts} facts @param {number} node */
  of(facts, node) {
    const missing = [];
    for (; node !== NONE && !this.byNode.has(node); node = facts.parent(node)) missing.push(node);
    return missing.reduceRight((parent, child) => {
      const place = Object.assign(new Place(parent), { node: child });
      parent.children.set(keyOf(facts, child), place);
      this.byNode.set(child, place);
      return place;
    }, this.byNode.get(node) ?? this.top);
  }

  /** @param {Place} place */
  toggleHidden(place) {
    if (!this.hidden.delete(place)) this.hidden.add(place);
  }

  /** @param {Place} place */
  toggleIsolated(place) {
    this.isolated = this.isolated === place ? null : place;
  }

  showAll() {
    this.hidden.clear();
    this.isolated = null;
  }

  /** The selected node, and its terminal or its element if one is meant. Missing while the model has no such shape. */
  selection() {
    const { facts, selected } = this;
    if (!facts || !selected || selected.place.node === NONE) return null;
    const { node } = selected.place;
    const own = facts.ownTerminals(node);
    const terminal = own[selected.part ?? (facts.weights[node] === 1 ? 0 : -1)] ?? null;
    const element = selected.isWhole && terminal !== null ? facts.elementOf(terminal) : null;
    if (element) return { node: element.node, terminal: null, element, members: facts.where((one) => facts.elementOf(one) === element) };
    return { node, terminal, element, members: terminal === null ? facts.below((one) => one === node) : facts.where((one) => one === terminal) };
  }

  /** For each terminal, whether it is hidden; missing if none is. */
  unseen() {
    const { facts } = this;
    const hidden = new Set(Array.from(this.hidden, (place) => place.node).filter((node) => node !== NONE));
    const isolated = this.isolated?.node ?? NONE;
    if (!facts || (hidden.size === 0 && isolated === NONE)) return null;
    const [gone, kept] = [facts.below((node) => hidden.has(node)), facts.below((node) => isolated === NONE || node === isolated)];
    return facts.where((terminal) => gone[terminal] === 1 || kept[terminal] === 0);
  }
}
