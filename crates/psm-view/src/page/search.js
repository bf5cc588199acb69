// What is looked for: a query, or the terminals that a row of the quantities counts.

import { byId, grouped, input, say } from "./dom.js";
import { markRow } from "./quantities.js";
import { answerQuery } from "./saved_query.js";
import { decodeBase64, fetchJson, isLive } from "./source.js";

/** @typedef {import("./saved_query.js").Answer} Found */

export class Search {
  /** @type {import("./quantities.js").Counted | string} */
  wanted = "";
  /** The last answer for each model. @type {WeakMap<import("./model.js").Model, Found & { wanted: unknown }>} */
  answers = new WeakMap();

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    input("query").oninput = () => {
      this.wanted = input("query").value.trim();
      onChange();
    };
  }

  /** @param {import("./quantities.js").Counted} counted */
  toggleRow(counted) {
    this.wanted = JSON.stringify(counted) === JSON.stringify(this.wanted) ? "" : counted;
    input("query").value = "";
    this.onChange();
  }

  /** Missing if nothing is looked for, or while the answer is still to come. @param {import("./model.js").Model} model */
  foundIn(model) {
    const answer = this.answers.get(model);
    return answer?.wanted === this.wanted ? answer : null;
  }

  /** @param {import("./model.js").Model} model */
  isAnswered(model) {
    return this.wanted === "" || this.foundIn(model) !== null;
  }

  /** @param {import("./model.js").Model} model */
  async answer(model) {
    const { wanted } = this;
    const found = await find(model, wanted);
    if (wanted === this.wanted) this.answers.set(model, { ...found, wanted });
  }

  /** @param {import("./model.js").Model} model */
  draw(model) {
    const found = this.foundIn(model);
    const count = found?.members?.reduce((sum, member) => sum + member, 0);
    byId("matches").textContent = !found ? "" : count === undefined ? "not a query" : `${grouped(count)} found`;
    say(byId("query-note"), [found?.message, found?.hint].filter(Boolean).join("; "));
    markRow(typeof this.wanted === "string" ? null : this.wanted);
  }
}

/** @param {import("./model.js").Model} model @param {import("./quantities.js").Counted | string} wanted @returns {Promise<Found>} */
async function find(model, wanted) {
  if (typeof wanted === "string" && isLive) {
    const { bits, message, hint } = await fetchJson("found", { model: model.number, query: wanted });
    const bytes = bits === null ? null : decodeBase64(bits);
    return { members: bytes && new Uint8Array(model.terminalCount).map((_, at) => (bytes[at >> 3] >> (at & 7)) & 1), message, hint };
  }
  const facts = await model.fetchFacts();
  if (typeof wanted === "string") return answerQuery(facts, wanted);
  const { kind, label, material, type } = wanted;
  const members = facts.where((terminal) => {
    if (type !== undefined) return facts.elementOf(terminal)?.kind === kind && facts.elementOf(terminal)?.type === type;
    const form = facts.formOf(terminal);
    const isNamed = label === undefined || facts.name(facts.nodeOf(terminal)) === label;
    return isNamed && facts.wordOf(form, "kind") === kind && (material === undefined || facts.wordOf(form, "material") === material);
  });
  return { members, message: null, hint: null };
}
