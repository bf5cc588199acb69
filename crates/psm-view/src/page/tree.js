// The derivation tree, as one flat list of the rows that are open.

import { byId, grouped, make } from "./dom.js";
import { NONE } from "./facts.js";

/**
 * A row is a place, or else a way to list more of its parent's children.
 * @typedef {import("./places.js").Place} TreePlace
 * @typedef {{ depth: number, parent: TreePlace, place: TreePlace | null, more?: { count: number, isBefore: boolean }, isUnseen: boolean }} TreeRow
 */

const PAGE = 100;
/** In pixels: for one level, and for all together, so that the deepest row still has room for its name. */
const WIDEST_INDENT = 12;
const ALL_INDENTS = 80;

export class Tree {
  element = byId("tree");
  /** @type {TreeRow[]} */
  rows = [];
  /** The one that takes the keys. @type {TreePlace | null} */
  current = null;
  /** @type {unknown[]} */
  drawnMarks = [];

  /** @param {import("./places.js").Places} places @param {() => void} onMark @param {(place: TreePlace) => void} onSelect */
  constructor(places, onMark, onSelect) {
    this.places = places;
    this.onMark = onMark;
    this.onSelect = onSelect;
    this.element.onclick = ({ target }) => {
      const button = /** @type {HTMLElement} */ (target).closest("[data-does]");
      const at = this.positionOf(target);
      if (at >= 0) this.act(this.rows[at], /** @type {HTMLElement | null} */ (button)?.dataset.does ?? "select");
    };
    this.element.onkeydown = (event) => this.press(event);
  }

  get isOpen() {
    return byId("tree-panel").hasAttribute("open");
  }

  /** @param {EventTarget | null} target */
  positionOf(target) {
    return [...this.element.children].findIndex((row) => row.contains(/** @type {Node | null} */ (target)));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const at = this.positionOf(target);
    const row = this.rows[at];
    if (!row || ctrlKey || metaKey || altKey || (target instanceof HTMLButtonElement && ["Enter", " "].includes(key))) return;
    const isOpen = row.place?.isOpen;
    const isFolded = this.element.children[at].ariaExpanded === "false";
    /** @type {Record<string, number | string | undefined>} A row to go to, or something to do. */
    const meanings = {
      ArrowDown: at + 1,
      ArrowUp: at - 1,
      Home: 0,
      End: this.rows.length - 1,
      ArrowRight: isFolded ? "fold" : isOpen ? at + 1 : at,
      ArrowLeft: isOpen ? "fold" : this.rows.findIndex((other) => other.place === row.parent),
      Enter: "select",
      " ": "select",
      h: "hide",
      i: "isolate",
    };
    const meaning = meanings[key] ?? meanings[key.toLowerCase()];
    if (meaning === undefined) return;
    event.preventDefault();
    if (typeof meaning === "string") this.act(row, meaning);
    else this.goTo(meaning);
  }

  /** @param {number} at */
  goTo(at) {
    if (!this.rows[at]) return;
    this.current = this.rows[at].place ?? this.current;
    this.giveTabStop(at);
    /** @type {HTMLElement} */ (this.element.children[at]).focus();
  }

  /** Tab stops at one row and its buttons. @param {number} at */
  giveTabStop(at) {
    for (const stop of this.element.querySelectorAll("[tabindex='0']")) stop.setAttribute("tabindex", "-1");
    const row = this.element.children[at];
    for (const stop of row ? [row, ...row.querySelectorAll("button")] : []) stop.setAttribute("tabindex", "0");
  }

  /** @param {TreeRow} row @param {string} what */
  act({ parent, place, more }, what) {
    if (!place) {
      const [first, end] = parent.listed ?? [0, PAGE];
      parent.listed = more?.isBefore ? [Math.max(0, first - PAGE), end] : [first, end + PAGE];
      return this.draw();
    }
    this.current = place;
    if (what === "select") return this.onSelect(place);
    if (what === "fold") {
      place.isOpen = !place.isOpen;
      return this.draw();
    }
    if (what === "hide") this.places.toggleHidden(place);
    else this.places.toggleIsolated(place);
    this.onMark();
  }

  /** Opens the way to a place, and scrolls to it. @param {import("./facts.js").Facts} facts @param {TreePlace} place */
  reveal(facts, place) {
    for (let child = place; child.parent; child = child.parent) {
      const { parent } = child;
      const [position, [first, end]] = [facts.children(parent.node).indexOf(child.node), parent.listed ?? [0, PAGE]];
      const page = position - (position % PAGE);
      if (position < first || position >= end) parent.listed = [page, page + PAGE];
      parent.isOpen = true;
    }
    this.current = place;
    byId("tree-panel").setAttribute("open", "");
    this.draw();
    const row = /** @type {HTMLElement | undefined} */ (this.element.children[this.rows.findIndex((one) => one.place === place)]);
    if (row) this.element.scrollTop += row.getBoundingClientRect().top - this.element.getBoundingClientRect().top - 0.6 * this.element.clientHeight;
  }

  /** @param {import("./facts.js").Facts} facts */
  listRows(facts) {
    const { places } = this;
    const isolated = places.isolated?.node ?? NONE;
    const wayToIsolated = new Set(facts.ancestry(isolated).slice(0, -1));
    /** @returns {TreeRow[]} */
    const rowsBelow = (/** @type {TreePlace} */ parent, depth = 0, isUnseen = false) => {
      const children = facts.children(parent.node);
      if ((parent.listed?.[0] ?? 0) >= children.length) parent.listed = null;
      const [first, end] = parent.listed ?? [0, PAGE];
      const leadsToIsolated = parent === places.top ? isolated !== NONE : wayToIsolated.has(parent.node);
      const row = (/** @type {number} */ node) => {
        const place = places.of(facts, node);
        const isAside = leadsToIsolated && node !== isolated && !wayToIsolated.has(node);
        return { depth, parent, place, isUnseen: isUnseen || isAside || places.hidden.has(place) };
      };
      const more = (/** @type {number} */ count, isBefore = false) => (count > 0 ? [{ depth, parent, place: null, more: { count, isBefore }, isUnseen }] : []);
      return [...more(first, true), ...children.slice(first, end).map(row), ...more(children.length - end)];
    };
    const [rows, waiting] = [/** @type {TreeRow[]} */ ([]), rowsBelow(places.top).reverse()];
    for (let row = waiting.pop(); row; row = waiting.pop()) {
      rows.push(row);
      if (row.place?.isOpen) rowsBelow(row.place, row.depth + 1, row.isUnseen).reverse().forEach((below) => waiting.push(below));
    }
    return rows;
  }

  /** All that its rows depend on, besides its own folding. */
  marks() {
    const { facts, selected, isolated, hidden } = this.places;
    return [facts, selected, isolated, hidden.size, this.isOpen];
  }

  drawIfChanged() {
    if (this.marks().some((mark, at) => mark !== this.drawnMarks[at])) this.draw();
  }

  draw() {
    this.drawnMarks = this.marks();
    const { element } = this;
    const { facts } = this.places;
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const focusedAt = this.positionOf(focused);
    const focusedPlace = this.rows[focusedAt]?.place;
    this.rows = facts && this.isOpen ? this.listRows(facts) : [];
    const deepest = this.rows.reduce((depth, row) => Math.max(depth, row.depth), 1);
    element.style.setProperty("--indent", `${Math.min(WIDEST_INDENT, ALL_INDENTS / deepest)}px`);
    const list = new DocumentFragment();
    if (facts) for (const row of this.rows) list.append(this.rowElement(facts, row));
    element.replaceChildren(list);
    const positionOf = (/** @type {TreePlace | null | undefined} */ place) => (place ? this.rows.findIndex((row) => row.place === place) : -1);
    this.giveTabStop(Math.max(0, positionOf(this.current)));
    if (focusedAt < 0) return;
    const at = positionOf(focusedPlace) >= 0 ? positionOf(focusedPlace) : Math.min(focusedAt, this.rows.length - 1);
    const row = /** @type {HTMLElement | undefined} */ (element.children[at]);
    this.giveTabStop(at);
    row?.focus({ preventScroll: true });
    /** @type {HTMLElement | null | undefined} */ (row?.querySelector(`button[data-does="${focused?.dataset.does}"]`))?.focus({ preventScroll: true });
  }

  /** @param {import("./facts.js").Facts} facts @param {TreeRow} row */
  rowElement(facts, { depth, place, more, isUnseen }) {
    const row = make("div", { className: "node", role: "treeitem", tabIndex: -1, ariaLevel: depth + 1 });
    row.style.setProperty("--depth", String(depth));
    const toggle = make("span", { className: "toggle", ariaHidden: "true" });
    if (!place) {
      row.classList.add("more");
      row.append(toggle, `${grouped(more?.count ?? 0)} ${more?.isBefore ? "before" : "more"}…`);
      return row;
    }
    const { node, isOpen } = place;
    const { hidden, isolated, selected } = this.places;
    if (facts.firstChildren[node] !== NONE) {
      Object.assign(toggle, { textContent: isOpen ? "▾" : "▸" }).dataset.does = "fold";
      row.ariaExpanded = String(isOpen);
    }
    const action = (/** @type {string} */ does, /** @type {string} */ done, /** @type {boolean} */ isOn) => {
      const button = make("button", { className: "plain action", tabIndex: -1, ariaPressed: String(isOn) }, isOn ? done : does);
      button.dataset.does = does;
      return button;
    };
    row.ariaSelected = String(selected?.place === place);
    row.classList.toggle("off", hidden.has(place));
    row.classList.toggle("unseen", isUnseen);
    row.append(
      toggle,
      make("span", { className: "name", title: facts.name(node) }, facts.name(node)),
      make("span", { className: "ordinal" }, facts.ordinals[node] ? `#${facts.ordinals[node]}` : ""),
      make("span", { className: "count", title: "terminals" }, facts.weights[node] > 1 ? grouped(facts.weights[node]) : ""),
      action("hide", "hidden", hidden.has(place)),
      action("isolate", "isolated", isolated === place),
    );
    return row;
  }
}
