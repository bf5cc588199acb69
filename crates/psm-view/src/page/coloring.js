// The choice of an attribute to colour by. It goes by name, so that it lasts from one model to the next.

import { byId, input, offer, say } from "./dom.js";
import { showLegend } from "./legend.js";
import { knownAs } from "./source.js";

/** @typedef {import("./model.js").Model} Coloured */

export class Coloring {
  /** @type {string | null} */
  wanted = null;
  /** The one in the legend. @type {import("./scales.js").Scale | null} */
  scale = null;

  /** @param {() => void} onChange */
  constructor(onChange) {
    // Values have a prefix, since an attribute may have any name, also an empty one.
    input("color-by").oninput = ({ target }) => {
      const { value } = /** @type {HTMLSelectElement} */ (target);
      this.wanted = value ? value.slice(1) : null;
      onChange();
    };
  }

  /** As the model spells it, if it has it. @param {Coloured} model */
  nameIn(model) {
    return this.wanted === null ? undefined : knownAs(this.wanted, model.description.attributes);
  }

  /** @param {Coloured} model */
  lacks(model) {
    const name = this.nameIn(model);
    return name !== undefined && !model.scales.has(name);
  }

  /** @param {Coloured} model */
  fetch(model) {
    return model.fetchScales(this.nameIn(model) ?? "");
  }

  /** @param {Coloured} model */
  scalesIn(model) {
    const name = this.nameIn(model);
    return name === undefined ? undefined : model.scales.get(name);
  }

  /** Whether it is about to show an attribute that only voids have, and did not before. @param {Coloured} model */
  turnsToVoids(model) {
    const [next, last] = [this.scalesIn(model)?.[0], this.scale];
    return Boolean(next?.isOfVoids && !(last?.isOfVoids && last.name === next.name));
  }

  /** Draws the chooser and the legend, and gives the scale for the picture. @param {Coloured} model @param {boolean} showsVoids */
  show(model, showsVoids) {
    const [{ wanted }, { attributes }, name, scales] = [this, model.description, this.nameIn(model), this.scalesIn(model)];
    const isGone = wanted !== null && name === undefined;
    const choices = [...attributes, ...(isGone ? [wanted] : [])].map((one) => [`=${one}`, `By ${one}`]);
    offer(byId("color-by"), [["", "Own colours"], ...choices], wanted === null ? "" : `=${name ?? wanted}`);
    const scale = scales?.at(showsVoids ? -1 : 0) ?? null;
    if (scale !== this.scale) showLegend(scale);
    const notes = [
      isGone && `No shape has an attribute “${wanted}”, so all have their own colours.`,
      scales?.length === 0 && `This page had no room for “${name}”. Save one with --color-by to have it.`,
      scale?.isOfVoids && !showsVoids && `Only voids have “${name}”. Switch on Voids to see it.`,
    ];
    say(byId("color-note"), notes.find(Boolean) || "");
    return (this.scale = scale);
  }
}
