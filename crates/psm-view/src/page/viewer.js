// Shows one model after another, each with what is hidden, found and selected.

import { fillCard, placeCard } from "./card.js";
import { Coloring } from "./coloring.js";
import { Daylight } from "./daylight.js";
import { byId, input } from "./dom.js";
import { Model } from "./model.js";
import { showAbsences, showOutOfView, showTrouble } from "./notices.js";
import { Picture } from "./picture.js";
import { Places } from "./places.js";
import { CLICK_SLACK, followKeys, followPointer } from "./pointer.js";
import { showQuantities } from "./quantities.js";
import { Search } from "./search.js";
import { Section } from "./section.js";
import { HIDDEN, MATCHED, SELECTED } from "./shaders.js";
import { Tree } from "./tree.js";
import { Viewpoints } from "./viewpoints.js";

/** What a click can select: a terminal, or the element that it is a part of. @typedef {{ terminal: number, isWhole: boolean }} Stop */

/** From the front. Each element comes once, before the first of its parts. @param {import("./facts.js").Facts} facts @param {number[]} terminals @returns {Stop[]} */
function stopsAmong(facts, terminals) {
  /** @type {Set<unknown>} */
  const seen = new Set([null]);
  return terminals.flatMap((terminal) => {
    const isNew = seen.size < seen.add(facts.elementOf(terminal)).size;
    return (isNew ? [true, false] : [false]).map((isWhole) => ({ terminal, isWhole }));
  });
}

export class Viewer {
  picture = new Picture();
  places = new Places();
  section = new Section(() => this.readSwitches());
  search = new Search(() => this.update((model) => this.uncoverFound(model)));
  tree = new Tree(this.places, () => this.update(), (place) => this.selectBranch(place));
  viewpoints = new Viewpoints(this.picture);
  coloring = new Coloring(() => this.update());
  daylight = new Daylight((sun) => this.picture.change({ sun }));
  /** What the camera was last fitted to by itself. */
  framedSubject = "";
  areVoidsOnForSearch = false;
  /** The last click on the picture, while what it chose is selected. @type {{ pixel: number[], position: number, stops: Stop[] } | null} */
  click = null;

  constructor() {
    const { picture } = this;
    for (const follow of [followPointer, followKeys]) follow(picture, (pixel) => this.selectAt(pixel).catch(showTrouble));
    picture.element.addEventListener("drawn", () => showOutOfView(picture));
    byId("fit").onclick = () => picture.fit();
    byId("plan").onchange = () => {
      picture.camera.isPlan = input("plan").checked;
      picture.fit();
      picture.request();
    };
    for (const id of ["voids", "field"]) byId(id).oninput = () => this.readSwitches();
    byId("voids").onchange = () => (this.areVoidsOnForSearch = false);
    byId("tree-panel").ontoggle = () => this.update();
    byId("show-all").onclick = () => {
      this.places.showAll();
      picture.element.focus();
      this.update();
    };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.deselect());
  }

  /** It takes the place of the last one only when all that is marked is known for it. @param {number} number @param {import("./source.js").Description} description */
  async load(number, description) {
    const model = await Model.fetch(number, description);
    const { picture, section } = this;
    const { title, subject, summary, voids, cut, view, colorBy, sun } = description;
    const before = picture.model?.description;
    // The command line has its say at the start, and again if psm is started with another.
    const isNew = (/** @type {keyof import("./source.js").Flags} */ flag) => JSON.stringify(description[flag]) !== JSON.stringify(before?.[flag]);
    if (isNew("colorBy")) this.coloring.wanted = colorBy;
    await this.prepare(model);
    picture.load(model);
    this.click = null;
    document.title = byId("title").textContent = title;
    byId("field-switch").hidden = !model.meshes.some((mesh) => mesh.layer === "drawing");
    showQuantities(summary, (counted) => this.search.toggleRow(counted));
    if (isNew("voids")) input("voids").checked = voids;
    this.daylight.show(description.location, isNew("sun") ? sun : undefined);
    this.draw(model);
    section.setBounds(summary.bounds);
    section.set(isNew("cut") ? cut : section.cut);
    const framed = model.meshes.length > 0 ? `${subject} ${title}` : "";
    this.viewpoints.show(description.cameras, isNew("view") ? view : null, framed !== "" && framed !== this.framedSubject);
    this.framedSubject = framed || this.framedSubject;
    picture.element.dispatchEvent(new CustomEvent("loaded", { detail: model.terminalCount }));
  }

  /** Fetches what `draw` needs. That can change while it waits. @param {Model} model */
  async prepare(model) {
    for (;;) {
      if (!model.facts && (this.places.marksSomething || this.tree.isOpen)) await model.fetchFacts();
      else if (!this.search.isAnswered(model)) await this.search.answer(model);
      else if (this.coloring.lacks(model)) await this.coloring.fetch(model);
      else return;
    }
  }

  /** Draws the marks of the model on show again. @param {(model: Model) => void} [then] */
  async update(then) {
    const { model } = this.picture;
    if (!model) return;
    // What the page can do by itself still works when psm has stopped.
    await this.prepare(model).catch(showTrouble);
    if (model !== this.picture.model) return;
    this.draw(model);
    then?.(model);
  }

  /** @param {Model} model */
  draw(model) {
    const { places, click } = this;
    places.attach(model.facts);
    const [unseen, selection] = [places.unseen(), places.selection()];
    const marked = /** @type {const} */ ([[HIDDEN, unseen], [MATCHED, this.search.foundIn(model)?.members], [SELECTED, selection?.members]]);
    const display = { states: new Uint8Array(model.terminalCount), usedStates: 0 };
    for (const [state, members] of marked) {
      if (!members?.includes(1)) continue;
      display.usedStates |= state;
      for (let terminal = 0; terminal < members.length; terminal++) display.states[terminal] |= members[terminal] * state;
    }
    this.picture.change(display);
    if (this.coloring.turnsToVoids(model)) [input("voids").checked, this.areVoidsOnForSearch] = [true, false];
    this.readSwitches();
    this.search.draw(model);
    this.tree.drawIfChanged();
    byId("show-all").hidden = !unseen;
    byId("details").hidden = !selection;
    const footnote = click && click.stops.length > 1 ? `${click.position + 1} of ${click.stops.length} here; click again for the ${selection?.element ? "part" : "next"}` : "";
    if (selection && model.facts) fillCard(model, model.facts, selection, footnote, () => this.deselect());
  }

  readSwitches() {
    const [{ model }, showsVoids] = [this.picture, input("voids").checked];
    const scale = model && this.coloring.show(model, showsVoids);
    this.picture.change({ cut: this.section.cut, showsVoids, showsDrawings: input("field").checked, scale });
    this.daylight.mute(scale !== null);
    showAbsences(this.picture);
  }

  /** @param {boolean} isOn */
  switchVoids(isOn) {
    input("voids").checked = isOn;
    this.readSwitches();
  }

  /** A void that is found switches the voids on. A half-typed query may do that, so a later one takes it back. @param {Model} model */
  uncoverFound(model) {
    const members = this.search.foundIn(model)?.members;
    const findsVoid = members?.some((member, terminal) => member && model.isVoid(terminal));
    if (findsVoid === undefined || (this.picture.display.showsVoids && !this.areVoidsOnForSearch)) return;
    this.switchVoids((this.areVoidsOnForSearch = findsVoid));
  }

  /** Another click on the same spot goes on from an element to its part, and then to what is behind. @param {number[]} pixel */
  async selectAt(pixel) {
    const { picture, places } = this;
    const { model } = picture;
    if (!model) return;
    const terminals = picture.terminalsAt(model, pixel);
    if (terminals.length === 0) return this.deselect();
    const facts = await model.fetchFacts();
    if (model !== picture.model) return;
    const [last, stops] = [this.click, stopsAmong(facts, terminals)];
    const isAgain = last?.stops[0].terminal === terminals[0] && Math.hypot(pixel[0] - last.pixel[0], pixel[1] - last.pixel[1]) < CLICK_SLACK;
    const isLast = (/** @type {Stop} */ stop) => stop.terminal === last?.stops[last.position].terminal && stop.isWhole === last.stops[last.position].isWhole;
    const position = isAgain ? (stops.findIndex(isLast) + 1) % stops.length : 0;
    const { terminal, isWhole } = stops[position];
    const node = facts.nodeOf(terminal);
    places.attach(facts);
    const place = places.of(facts, node);
    places.selected = { place, part: facts.ownTerminals(node).indexOf(terminal), isWhole };
    this.click = { pixel, position, stops };
    await this.update(() => {
      if (!isWhole) this.tree.reveal(facts, place);
      this.moveCardAside(model);
    });
  }

  /** @param {import("./places.js").Place} place */
  selectBranch(place) {
    [this.places.selected, this.click] = [{ place, part: null }, null];
    this.update((model) => {
      const members = this.places.selection()?.members;
      if (members?.every((member, terminal) => !member || model.isVoid(terminal))) this.switchVoids(true);
      this.moveCardAside(model);
    });
  }

  deselect() {
    if (!this.places.selected) return;
    if (byId("details").contains(document.activeElement)) this.picture.element.focus();
    [this.places.selected, this.click] = [null, null];
    this.update();
  }

  /** @param {Model} model */
  moveCardAside(model) {
    const { states } = this.picture.display;
    const box = model.inWorld(model.shapes.bounds((terminal) => (states[terminal] & SELECTED) > 0));
    placeCard(this.picture.covered(box), this.click?.pixel ?? null);
  }
}
