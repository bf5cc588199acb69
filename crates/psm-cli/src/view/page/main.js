// Ties the page together: follows the source, and keeps what is hidden, matched and selected.

import { Camera } from "./camera.js";
import { describeShape } from "./details.js";
import { byId, figure, grouped, input } from "./dom.js";
import { Facts, NONE } from "./facts.js";
import { Controls } from "./params.js";
import { followPointer } from "./pointer.js";
import { downloadButtons, quantityTables } from "./quantities.js";
import { Renderer } from "./renderer.js";
import { HIDDEN, MATCHED, SELECTED } from "./shaders.js";
import { fetchParcel, fetchStatus, isLive } from "./source.js";
import { fillTree } from "./tree.js";

const RETRY_MILLISECONDS = 1000;
/** A run that is quicker than this shows no sign of being busy. */
const PATIENCE_MILLISECONDS = 200;

/** @param {string} text */
function showError(text) {
  Object.assign(byId("errors"), { textContent: text, hidden: text === "" });
}

class Viewer {
  renderer = new Renderer(/** @type {HTMLCanvasElement} */ (byId("canvas")), new Camera());
  controls = new Controls();
  /** That of the model on show. */
  number = 0;
  hasFitted = false;
  busyTimer = 0;
  /** Fetched when they are first needed. @type {Promise<Facts | null> | null} */
  facts = null;
  /** @type {Set<number>} */
  hidden = new Set();
  isolated = NONE;
  selected = { node: NONE, terminal: NONE };

  constructor() {
    const { renderer } = this;
    followPointer(renderer, (terminal) => this.withFacts((facts) => this.select(facts, terminal < 0 ? NONE : facts.nodeOf(terminal), terminal)));
    byId("fit").onclick = () => renderer.fit();
    byId("plan").onchange = () => {
      renderer.camera.isPlan = input("plan").checked;
      renderer.fit();
    };
    for (const id of ["voids", "field", "cut-axis", "cut"]) byId(id).oninput = () => this.readSwitches();
    byId("query").oninput = () => this.withFacts((facts) => this.paint(facts));
    byId("tree-panel").ontoggle = () => this.showTree();
    byId("show-all").onclick = () => this.showAll();
    byId("download-panel").hidden = !isLive;
    byId("downloads").append(...downloadButtons(() => document.title, showError));
  }

  /** @param {(facts: Facts) => void} act */
  async withFacts(act) {
    const { number } = this;
    this.facts ??= fetchParcel("facts", number).then((parcel) => parcel && new Facts(parcel));
    const facts = await this.facts;
    if (facts && number === this.number) act(facts);
  }

  readSwitches() {
    const { renderer } = this;
    const { origin, min, max } = renderer.scene;
    const [isCut, axis] = [input("cut-axis").value !== "", Number(input("cut-axis").value)];
    const at = origin[axis] + min[axis] + (max[axis] - min[axis]) * input("cut").valueAsNumber;
    renderer.section = isCut ? { axis, at } : null;
    renderer.showsVoids = input("voids").checked;
    renderer.showsDrawings = input("field").checked;
    byId("cut").hidden = !isCut;
    byId("cut-at").textContent = isCut ? `${figure(Number(at.toFixed(3)))} m` : "";
    renderer.request(true);
  }

  /** @param {Facts} facts @param {number} node @param {number} terminal */
  select(facts, node, terminal) {
    this.selected = { node, terminal };
    byId("details").hidden = node === NONE;
    if (node !== NONE) byId("details").replaceChildren(...describeShape(facts, node, terminal));
    this.paint(facts);
  }

  /** @param {Facts} facts */
  paint(facts) {
    const { hidden, isolated, selected } = this;
    const states = new Uint8Array(facts.terminalCount);
    /** @param {Uint8Array} members @param {number} state */
    const mark = (members, state, wanted = 1) => members.forEach((member, at) => (states[at] |= member === wanted ? state : 0));
    if (hidden.size > 0) mark(facts.below((node) => hidden.has(node)), HIDDEN);
    if (isolated !== NONE) mark(facts.below((node) => node === isolated), HIDDEN, 0);
    if (selected.node !== NONE && selected.terminal === NONE) mark(facts.below((node) => node === selected.node), SELECTED);
    else if (selected.node !== NONE) states[selected.terminal] |= SELECTED;
    const query = input("query").value.trim();
    let found = 0;
    try {
      const matches = query ? facts.matching(query) : new Uint8Array(0);
      mark(matches, MATCHED);
      found = matches.reduce((sum, member) => sum + member, 0);
      byId("matches").textContent = query && `${grouped(found)} found`;
    } catch {
      byId("matches").textContent = "not a query";
    }
    byId("show-all").hidden = hidden.size === 0 && isolated === NONE;
    this.renderer.isSearching = found > 0;
    this.renderer.setStates(states);
  }

  showAll() {
    this.hidden.clear();
    this.isolated = NONE;
    document.querySelectorAll(".node.off").forEach((row) => row.classList.remove("off"));
    this.withFacts((facts) => this.paint(facts));
  }

  showTree() {
    if (!byId("tree-panel").hasAttribute("open") || byId("tree").hasChildNodes()) return;
    this.withFacts((facts) => {
      fillTree(byId("tree"), facts, {
        select: (node) => this.select(facts, node, facts.weights[node] === 1 ? facts.ownTerminals[node] : NONE),
        toggle: (node) => {
          if (!this.hidden.delete(node)) this.hidden.add(node);
          this.paint(facts);
        },
        isolate: (node) => {
          this.isolated = this.isolated === node ? NONE : node;
          this.paint(facts);
        },
      });
    });
  }

  /** @param {number} number @param {import("./source.js").Description} model */
  async load(number, model) {
    /** @type {import("./source.js").Parcel<import("./renderer.js").SceneHeader> | null} */
    const parcel = await fetchParcel("scene", number);
    if (!parcel) return;
    if (this.number === 0) input("voids").checked = model.voids;
    this.renderer.load(parcel);
    Object.assign(this, { number, facts: null, hidden: new Set(), isolated: NONE, selected: { node: NONE, terminal: NONE } });
    if (!this.hasFitted) this.renderer.fit();
    this.hasFitted ||= parcel.header.batches.length > 0;
    document.title = byId("title").textContent = model.title;
    byId("field-switch").hidden = !parcel.header.batches.some((batch) => batch.layer === "drawing");
    byId("details").hidden = byId("show-all").hidden = true;
    byId("tree").replaceChildren();
    const find = (/** @type {string} */ label) => {
      input("query").value = input("query").value === label ? "" : label;
      this.withFacts((facts) => this.paint(facts));
    };
    byId("quantities").replaceChildren(...quantityTables(model.summary, find));
    this.readSwitches();
    this.showTree();
    if (input("query").value) this.withFacts((facts) => this.paint(facts));
    this.renderer.canvas.dispatchEvent(new CustomEvent("loaded", { detail: parcel.header.terminals }));
  }

  /** @param {import("./source.js").Status} status */
  async show(status) {
    clearTimeout(this.busyTimer);
    if (status.busy) this.busyTimer = window.setTimeout(() => (byId("busy").hidden = false), PATIENCE_MILLISECONDS);
    else byId("busy").hidden = true;
    if (status.model && status.number !== this.number) await this.load(status.number, status.model);
    const { errors, warnings, prints } = status.messages;
    showError(errors.join("\n"));
    byId("warning-panel").hidden = warnings.length === 0;
    byId("warning-count").textContent = warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`;
    byId("warnings").textContent = warnings.join("\n");
    byId("prints").textContent = prints.join("\n");
    this.controls.update(status);
  }

  async follow() {
    let version = 0;
    do {
      const status = await fetchStatus(version).catch(() => null);
      version = status?.version ?? 0;
      if (status) {
        await this.show(status).catch((error) => showError(String(error)));
      } else {
        showError("psm has stopped, so this is the last model.");
        // A server that starts again counts its models from the start.
        this.number = -1;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      }
    } while (isLive);
  }
}

try {
  new Viewer().follow();
} catch (error) {
  showError(String(error));
}
