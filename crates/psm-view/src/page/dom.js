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

/** With every digit before the point, and no zeros at the end. @param {number} number @param {number} decimals */
export const rounded = (number, decimals) => String(Number(number.toFixed(decimals)));

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en");

/** An empty text hides it. @param {HTMLElement} element @param {string} text */
export function say(element, text) {
  // Text that is set again loses its selection, and is read aloud again.
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}

/** Gives a chooser these values and texts. It is left alone if it has them, since it may be open. @param {HTMLElement} element @param {string[][]} choices @param {string} chosen */
export function offer(element, choices, chosen) {
  const select = /** @type {HTMLSelectElement} */ (element);
  if (JSON.stringify(Array.from(select.options, ({ value, textContent }) => [value, textContent])) !== JSON.stringify(choices)) {
    select.replaceChildren(...choices.map(([value, text]) => make("option", { value }, text)));
  }
  if (select.value !== chosen) select.value = chosen;
}
