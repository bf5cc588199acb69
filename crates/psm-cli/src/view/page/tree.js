// The derivation tree as a list that grows as it is opened.

import { grouped, make } from "./dom.js";
import { NONE } from "./facts.js";

/**
 * @typedef {import("./facts.js").Facts} TreeFacts
 * @typedef {{ select: (node: number) => void, toggle: (node: number) => void, isolate: (node: number) => void }} TreeActions
 */

const PAGE = 100;

/** @param {HTMLElement} list @param {TreeFacts} facts @param {TreeActions} actions @param {number} parent */
export function fillTree(list, facts, actions, parent = NONE) {
  const children = facts.children(parent);
  /** @param {number} first */
  const addPage = (first) => {
    list.append(...children.slice(first, first + PAGE).map((node) => treeItem(node, facts, actions)));
    const left = children.length - first - PAGE;
    if (left <= 0) return;
    const onclick = () => {
      more.remove();
      addPage(first + PAGE);
    };
    const more = make("li", {}, make("button", { onclick }, `${grouped(left)} more`));
    list.append(more);
  };
  list.replaceChildren();
  addPage(0);
}

/** @param {number} node @param {TreeFacts} facts @param {TreeActions} actions */
function treeItem(node, facts, actions) {
  const below = make("ul", { hidden: true });
  const isLeaf = facts.weights[node] === Number(facts.ownTerminals[node] !== NONE);
  const toggle = make("button", { className: "toggle", disabled: isLeaf, ariaLabel: "Open" }, isLeaf ? "" : "▸");
  toggle.onclick = () => {
    if (!below.hasChildNodes()) fillTree(below, facts, actions, node);
    below.hidden = !below.hidden;
    toggle.textContent = below.hidden ? "▸" : "▾";
  };
  const hide = () => {
    row.classList.toggle("off");
    actions.toggle(node);
  };
  const row = make(
    "div",
    { className: "node" },
    toggle,
    make("button", { className: "name", onclick: () => actions.select(node) }, facts.name(node) ?? ""),
    make("span", { className: "count" }, isLeaf ? "" : grouped(facts.weights[node])),
    make("button", { className: "action", onclick: hide }, "hide"),
    make("button", { className: "action", onclick: () => actions.isolate(node) }, "isolate"),
  );
  return make("li", {}, row, below);
}
