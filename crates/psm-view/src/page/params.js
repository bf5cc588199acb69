// Controls for the params and the seed. They keep no values: they show the server's, and ask it for others.

import { byId, make, say } from "./dom.js";
import { Slider, TextBox, roundStep } from "./fields.js";

/**
 * @typedef {object} Setting
 * @property {string} name
 * @property {"number" | "menu" | "switch" | "text"} kind
 * @property {string} text The value in force.
 * @property {keyof typeof RESETS} origin
 * @property {string | null} [refusal] Why the value that was set is not in force.
 * @property {string | null} [doc]
 * @property {string | null} [group]
 * @property {string | null} [color] The value as `#rrggbb`, if it is a colour.
 * @property {boolean} [isAngle]
 * @property {boolean} [isWhole]
 * @property {number[] | null} [range]
 * @property {string[] | null} [options]
 */

/** @typedef {{ params: Setting[], seed: Setting, strays: string[][], command: string }} Controls `strays` are the names of refused values that have no control, each with the cause. */

const PARAM_STEPS = 50;
const COPIED_MILLISECONDS = 2000;
/** By where a value comes from: the text of its button, and where that leads. */
const RESETS = {
  file: ["", ""],
  commandLine: ["drop", "is set by the command line; use the file's value"],
  page: ["reset", "is set here; go back to the file's value"],
  pageOverCommandLine: ["reset", "is set here; go back to the command line's value"],
};

/** A control is made anew only when this changes, so it keeps its focus. @param {Setting} setting */
const layoutOf = ({ kind, range, options, color }) => JSON.stringify([kind, Boolean(range), options, Boolean(color)]);

class Control {
  /** While a change is on its way, the server's value is older than the one that shows. */
  unanswered = 0;
  /** Why the last change was refused. @type {string | null} */
  complaint = null;

  /** @param {Setting} setting @param {string} id @param {(typed: string | null) => Promise<string | null>} send Nothing typed is a reset. */
  constructor(setting, id, send) {
    this.setting = setting;
    this.send = send;
    const { field, slider, picker, show } = fieldsFor(setting, (typed) => this.ask(typed));
    this.showValue = show;
    this.label = make("label", { htmlFor: id });
    this.reset = make("button", { className: "reset" });
    this.reset.onclick = () => {
      field.focus();
      this.ask(null);
    };
    this.doc = make("div", { className: "doc" });
    this.note = make("div", { className: "note refusal", role: "alert" });
    const row = make("div", { className: "row" }, this.label, this.reset, ...(picker ? [picker] : []), Object.assign(field, { id }));
    this.element = make("div", { className: "param" }, row, ...(slider ? [slider] : []), this.doc, this.note);
  }

  /** @param {string | null} typed */
  async ask(typed) {
    this.unanswered++;
    this.complaint = await this.send(typed);
    this.unanswered--;
    this.draw(this.setting);
  }

  /** @param {Setting} setting */
  draw(setting) {
    const { name, origin, doc, isAngle } = setting;
    if (JSON.stringify(setting) !== JSON.stringify(this.setting)) this.complaint = null;
    this.setting = setting;
    if (this.unanswered === 0) this.showValue(setting);
    const refusal = this.complaint ?? setting.refusal;
    say(this.label, isAngle ? `${name} (°)` : name);
    say(this.reset, RESETS[origin][0]);
    this.reset.title = this.reset.ariaLabel = `${name} ${RESETS[origin][1]}`;
    say(this.doc, doc ?? "");
    say(this.note, refusal ? `Not used: ${refusal}.` : "");
    this.element.classList.toggle("overridden", origin !== "file");
    this.element.classList.toggle("refused", Boolean(refusal));
  }
}

/**
 * @param {Setting} setting
 * @param {(typed: string) => void} ask
 * @returns {{ field: HTMLElement, slider?: HTMLElement, picker?: HTMLElement, show: (setting: Setting) => void }}
 */
function fieldsFor({ name, kind, range, options, color }, ask) {
  if (kind === "menu") {
    const menu = make("select", { onchange: () => ask(menu.value) }, ...(options ?? []).map((value) => make("option", { value }, value)));
    return { field: menu, show: ({ text }) => (menu.value = text) };
  }
  if (kind === "switch") {
    const tick = make("input", { type: "checkbox", onchange: () => ask(String(tick.checked)) });
    return { field: tick, show: ({ text }) => (tick.checked = text === "true") };
  }
  const box = new TextBox(make("input", { type: "text", spellcheck: false, autocomplete: "off" }), ask);
  box.step = Number(kind === "number");
  if (color) {
    const picker = make("input", { type: "color", ariaLabel: name, oninput: () => ask(picker.value) });
    const show = (/** @type {Setting} */ setting) => {
      box.show(setting.text);
      picker.value = setting.color ?? color;
    };
    return { field: box.element, picker, show };
  }
  if (!range) return { field: box.element, show: ({ text }) => box.show(text) };
  const slider = new Slider(make("input", { type: "range", ariaLabel: name }), (value) => {
    box.show(String(value));
    ask(String(value));
  });
  const show = (/** @type {Setting} */ { text, isWhole, range: ends }) => {
    const [low, high] = ends ?? range;
    box.show(text);
    box.step = isWhole ? 1 : roundStep([low, high], PARAM_STEPS);
    slider.show(Number(text), isWhole ? [Math.ceil(low), Math.floor(high)] : [low, high], box.step);
  };
  return { field: box.element, slider: slider.element, show };
}

export class ParamPanel {
  /** @type {Map<string, Control>} */
  params = new Map();
  /** They are kept, so that one that is folded stays so. @type {Map<string, { box: HTMLElement, list: HTMLElement }>} */
  groups = new Map();
  /** @type {Control | null} */
  seed = null;
  strays = "";
  copiedTimer = 0;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.connection = connection;
    byId("next-seed").onclick = async () => {
      const complaint = await connection.send({ do: "nextSeed" });
      if (this.seed) Object.assign(this.seed, { complaint }).draw(this.seed.setting);
    };
    byId("reset").onclick = () => {
      for (const control of [...this.params.values(), this.seed]) if (control) control.complaint = null;
      connection.send({ do: "resetAll" });
    };
    byId("copy").onclick = () => this.copy();
  }

  /** @param {Controls | null | undefined} controls */
  draw(controls) {
    byId("settings").hidden = !controls;
    if (!controls) return;
    const { connection } = this;
    const controlFor = (/** @type {Setting} */ setting) => {
      const { name } = setting;
      const send = (/** @type {string | null} */ typed) => connection.send(typed === null ? { do: "resetParam", name } : { do: "setParam", name, typed });
      const old = this.params.get(name);
      const control = old && layoutOf(old.setting) === layoutOf(setting) ? old : new Control(setting, `param-${name}`, send);
      control.draw(setting);
      return control;
    };
    this.params = new Map(controls.params.map((setting) => [setting.name, controlFor(setting)]));
    this.drawGroups([...this.params.values()]);
    this.seed ??= new Control(controls.seed, "seed", (typed) => connection.send(typed === null ? { do: "resetSeed" } : { do: "setSeed", typed }));
    this.seed.draw(controls.seed);
    arrange(byId("seed-control"), [this.seed.element]);
    this.drawStrays(controls.strays);
    say(byId("command"), controls.command);
  }

  /** Those in no group come first, and then each group where its first param is. @param {Control[]} controls */
  drawGroups(controls) {
    const within = (/** @type {string} */ name) => controls.filter(({ setting }) => (setting.group ?? "") === name).map((control) => control.element);
    const newGroup = (/** @type {string} */ name) => {
      const list = make("div", {});
      return { list, box: make("details", { className: "group", open: true }, make("summary", {}, name), list) };
    };
    const names = new Set(controls.flatMap(({ setting }) => setting.group || []));
    this.groups = new Map(Array.from(names, (name) => [name, this.groups.get(name) ?? newGroup(name)]));
    for (const [name, { list }] of this.groups) arrange(list, within(name));
    arrange(byId("params"), [...within(""), ...Array.from(this.groups.values(), ({ box }) => box)]);
  }

  /** @param {string[][]} strays */
  drawStrays(strays) {
    if (String(strays) === this.strays) return;
    this.strays = String(strays);
    byId("strays").replaceChildren(...strays.map(([name, cause]) => {
      const drop = make("button", { className: "reset", onclick: () => this.connection.send({ do: "resetParam", name }) }, "drop");
      return make("div", { className: "param row" }, make("span", { className: "note refusal" }, `-D ${name}: ${cause}.`), drop);
    }));
  }

  async copy() {
    const button = byId("copy");
    // The click may itself have handed in a value. Some browsers allow copying only during the click, so it starts now.
    const command = this.connection.allShown.then(() => new Blob([byId("command").textContent ?? ""], { type: "text/plain" }));
    try {
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": command })]);
      button.textContent = "Copied";
    } catch {
      await command;
      getSelection()?.selectAllChildren(byId("command"));
      button.textContent = "Copy it below";
    }
    clearTimeout(this.copiedTimer);
    this.copiedTimer = window.setTimeout(() => (button.textContent = "Copy"), COPIED_MILLISECONDS);
  }
}

/** Leaves alone those that are in order already, since moving one takes its focus. @param {HTMLElement} parent @param {Element[]} children */
function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  children.forEach((child, at) => parent.children[at] === child || parent.insertBefore(child, parent.children[at] ?? null));
}
