// The controls of the section. Its plane is kept in metres, so it stays where it is when the model changes.

import { byId, input, rounded, say } from "./dom.js";
import { Slider, TextBox, roundStep } from "./fields.js";

const SLIDER_STEPS = 200;
/** @type {Record<string, number | undefined>} */
const METRES = { "": 1, m: 1, cm: 0.01, mm: 0.001, km: 1000, in: 0.0254, ft: 0.3048 };

export class Section {
  /** @type {import("./source.js").Cut | null} */
  cut = null;
  /** For each axis, where it was last cut. @type {number[]} */
  places = [];
  bounds = { min: [0, 0, 0], max: [1, 1, 1] };
  slider = new Slider(input("cut"), (at) => this.moveTo(at));
  box = new TextBox(input("cut-at"), (typed) => {
    const [, digits, unit] = /^\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*([a-z]*)\s*$/.exec(typed.toLowerCase()) ?? [];
    const at = Number(digits) * (METRES[unit] ?? NaN);
    if (Number.isFinite(at)) return this.moveTo(at);
    this.draw();
    say(byId("cut-note"), "Give the place of the section as a number, such as 1.2 or 1200mm.");
  });

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    input("cut-axis").oninput = () => {
      const axis = Number.parseInt(input("cut-axis").value);
      this.set(Number.isNaN(axis) ? null : { axis, at: this.places[axis] ?? this.middle(axis) });
    };
  }

  /** @param {number} axis */
  range(axis) {
    return [this.bounds.min[axis], this.bounds.max[axis]];
  }

  /** @param {number} axis */
  middle(axis) {
    const [[low, high], step] = [this.range(axis), roundStep(this.range(axis), SLIDER_STEPS)];
    return Math.round((low + high) / 2 / step) * step;
  }

  /** @param {number} at */
  moveTo(at) {
    this.set(this.cut && { ...this.cut, at });
  }

  /** @param {import("./source.js").Cut | null} cut */
  set(cut) {
    this.cut = cut;
    if (cut) this.places[cut.axis] = cut.at;
    say(byId("cut-note"), "");
    this.draw();
    this.onChange();
  }

  /** @param {import("./camera.js").Box | null} bounds */
  setBounds(bounds) {
    this.bounds = bounds ?? this.bounds;
    this.draw();
  }

  draw() {
    const { cut } = this;
    input("cut-axis").value = String(cut?.axis ?? "");
    input("cut").disabled = input("cut-at").disabled = !cut;
    this.box.show(cut ? rounded(cut.at, 6) : "");
    if (!cut) return;
    this.box.step = roundStep(this.range(cut.axis), SLIDER_STEPS);
    this.slider.show(cut.at, this.range(cut.axis), this.box.step);
  }
}
