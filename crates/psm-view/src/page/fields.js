// Boxes and sliders that show a value which is kept elsewhere, and ask for another.

/** @param {number} number */
const withoutNoise = (number) => String(Number.isInteger(number) ? number : Number(number.toPrecision(14)));

export class TextBox {
  /** While it holds typing that has not been handed in, it shows nothing else. */
  isEdited = false;
  text = "";
  /** What the up and down arrows add to a number, if anything. */
  step = 0;

  /** @param {HTMLInputElement} element @param {(typed: string) => void} onCommit */
  constructor(element, onCommit) {
    this.element = element;
    const commit = () => {
      if (!this.isEdited) return;
      this.isEdited = false;
      onCommit(element.value);
    };
    element.addEventListener("input", () => (this.isEdited = true));
    for (const event of ["change", "blur"]) element.addEventListener(event, commit);
    element.addEventListener("keydown", (event) => {
      const stepped = Number(element.value || NaN) + this.step * ({ ArrowUp: 1, ArrowDown: -1 }[event.key] ?? NaN);
      if (this.step && Number.isFinite(stepped)) {
        event.preventDefault();
        [element.value, this.isEdited] = [withoutNoise(stepped), true];
        commit();
      }
      if (event.key === "Enter") commit();
      if (event.key !== "Escape" || !this.isEdited) return;
      event.stopPropagation();
      this.isEdited = false;
      this.show(this.text);
    });
  }

  /** @param {string} text */
  show(text) {
    this.text = this.element.title = text;
    if (!this.isEdited && this.element.value !== text) this.element.value = text;
  }
}

/** It stops at round numbers, and at the very ends of its range. */
export class Slider {
  range = [0, 1];

  /** @param {HTMLInputElement} element @param {(value: number) => void} onMove */
  constructor(element, onMove) {
    this.element = element;
    element.addEventListener("input", () => onMove(Math.max(this.range[0], Math.min(this.range[1], element.valueAsNumber))));
  }

  /** @param {number} value @param {number[]} range @param {number} step */
  show(value, range, step) {
    this.range = range;
    const [min, max] = [Math.floor(range[0] / step + 1e-9), Math.ceil(range[1] / step - 1e-9)].map((steps) => withoutNoise(steps * step));
    Object.assign(this.element, { min, max, step: String(step) });
    this.element.value = value <= range[0] ? min : value >= range[1] ? max : String(value);
  }
}

/** The power of ten that gives a range at least so many steps. @param {number[]} range @param {number} steps */
export const roundStep = ([low, high], steps) => Number(`1e${Math.floor(Math.log10((high - low) / steps > 0 ? (high - low) / steps : 1))}`);
