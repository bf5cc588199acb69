// Controls for the params and the seed.

import { byId, figure, input, make } from "./dom.js";
import { sendSettings } from "./source.js";

/** @typedef {import("./source.js").Param} ParamState */

const DEGREES = 180 / Math.PI;

/** As `-D` takes it. @param {unknown} value @returns {string} */
function written(value, isInList = false) {
  if (Array.isArray(value)) return `{${value.map((item) => written(item, true)).join(", ")}}`;
  return typeof value === "string" && isInList ? JSON.stringify(value) : String(value);
}

export class Controls {
  /** @type {Map<string, string> | null} */
  defines = null;
  /** What the controls were made for; they are made again only when it changes. */
  layout = "";

  constructor() {
    const seed = input("seed");
    seed.oninput = () => this.send();
    byId("next-seed").onclick = () => {
      seed.stepUp();
      this.send();
    };
    byId("reset").onclick = () => {
      this.defines?.clear();
      seed.value = "";
      this.layout = "";
      this.send();
    };
    byId("copy").onclick = () => navigator.clipboard.writeText(byId("command").textContent ?? "");
  }

  send() {
    const seed = input("seed").valueAsNumber;
    sendSettings({ seed: Number.isSafeInteger(seed) && seed >= 0 ? seed : null, defines: [...(this.defines ?? [])] });
  }

  /** @param {import("./source.js").Status} status */
  update({ settings, model }) {
    byId("settings").hidden = !settings;
    if (!settings) return;
    if (!this.defines) input("seed").value = String(settings.seed ?? "");
    const defines = (this.defines ??= new Map(settings.defines));
    byId("command").textContent = model?.command ?? "";
    const params = model?.params ?? [];
    // A value that a control has set must not come back to move it.
    const layout = JSON.stringify(params.map((param) => ({ ...param, value: defines.has(param.name) ? null : param.value })));
    const isInUse = byId("params").contains(document.activeElement) && document.hasFocus();
    if (layout === this.layout || (isInUse && params.length === byId("params").childElementCount)) return;
    this.layout = layout;
    byId("params").replaceChildren(...params.map((param) => this.control(param)));
  }

  /** @param {ParamState} param */
  control(param) {
    /** @param {string} value */
    const set = (value) => {
      this.defines?.set(param.name, value);
      this.send();
    };
    const [field, ...more] = fields(param, set);
    field.id = `param-${param.name}`;
    const label = make("label", { htmlFor: field.id }, param.isAngle ? `${param.name} (°)` : param.name);
    const doc = make("div", { className: "doc" }, param.doc ?? "");
    return make("div", { className: "param" }, make("div", { className: "row" }, label, field), ...more, doc);
  }
}

/** @param {ParamState} param @param {(value: string) => void} set @returns {HTMLElement[]} */
function fields(param, set) {
  const { value, options } = param;
  if (options) {
    const entries = options.map((option) => make("option", { selected: written(option) === written(value) }, written(option)));
    const menu = make("select", { onchange: () => set(written(options[menu.selectedIndex])) }, ...entries);
    return [menu];
  }
  if (typeof value === "number") return numberFields(param, value, set);
  if (typeof value === "boolean") {
    const box = make("input", { type: "checkbox", checked: value, onchange: () => set(String(box.checked)) });
    return [box];
  }
  const text = make("input", { type: "text", value: written(value), onchange: () => set(text.value) });
  return [text];
}

/** @param {ParamState} param @param {number} value @param {(value: string) => void} set */
function numberFields({ name, type, range, isAngle }, value, set) {
  const [factor, unit] = isAngle ? [DEGREES, "deg"] : [1, ""];
  const [shown, min, max] = [value, ...(range ?? [])].map((number) => figure(number * factor));
  const step = type === "int" ? "1" : range ? figure(10 ** Math.floor(Math.log10((Number(max) - Number(min)) / 50 || 1))) : "any";
  const box = make("input", { type: "number", step, value: shown });
  const slider = make("input", { type: "range", min, max, step, ariaLabel: name });
  slider.value = shown;
  box.onchange = () => {
    slider.value = box.value;
    if (box.value) set(box.value + unit);
  };
  slider.oninput = () => {
    box.value = slider.value;
    set(slider.value + unit);
  };
  return range ? [box, slider] : [box];
}
