// Making elements. Text only ever becomes text nodes.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {(Node | string)[]} cells
 * @param {"td" | "th"} tag
 */
export const tableRow = (cells, tag = "td") => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));

/** With as many digits as single precision holds. @param {number} number */
export const figure = (number) => String(Math.abs(number) < 1e-12 ? 0 : Number(number.toPrecision(6)));

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en");
