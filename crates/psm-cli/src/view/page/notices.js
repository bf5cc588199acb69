// What the page says about the run, and about having nothing to show.

import { byId, say } from "./dom.js";
import { Unavailable } from "./source.js";

/** A run that is quicker than this shows no sign of being busy. */
const PATIENCE_MILLISECONDS = 200;

let busyTimer = 0;

/** @param {import("./source.js").Status | null} status Missing if the server has stopped. */
export function showRun(status) {
  if (!status?.busy) {
    clearTimeout(busyTimer);
    [busyTimer, byId("busy").hidden] = [0, true];
  } else {
    busyTimer ||= window.setTimeout(() => (byId("busy").hidden = false), PATIENCE_MILLISECONDS);
  }
  say(byId("trouble"), status ? "" : `psm has stopped, so this is its last model. To go on in this tab, start it with --port ${location.port}.`);
  if (!status) return;
  const { errors, warnings, prints } = status.messages;
  const text = errors.join("\n");
  // It stays folded until there is something new in it.
  if (text !== byId("error-text").textContent) byId("errors").setAttribute("open", "");
  byId("errors").hidden = errors.length === 0;
  const outcome = status.failed && status.model ? "; this is the last model that worked" : "";
  say(byId("error-summary"), `${counted(errors, "error")}${outcome}`);
  say(byId("error-text"), text);
  byId("warning-panel").hidden = warnings.length === 0;
  say(byId("warning-count"), counted(warnings, "warning"));
  say(byId("warnings"), warnings.join("\n"));
  byId("print-panel").hidden = prints.length === 0;
  say(byId("prints"), prints.join("\n"));
}

/** @param {unknown[]} things @param {string} noun */
const counted = ({ length }, noun) => `${length} ${noun}${length === 1 ? "" : "s"}`;

/** Says why the picture is empty, if it is. @param {import("./picture.js").Picture} picture */
export function showEmptiness(picture) {
  say(byId("nothing"), emptiness(picture));
}

/** @param {import("./picture.js").Picture} picture */
function emptiness(picture) {
  const { model, look } = picture;
  if (!model) return "";
  if (model.meshes.length === 0) return model.description.isSelection ? "--select finds nothing in this model." : "The model is empty: no rule has left a terminal.";
  if (!look.showsVoids && model.meshes.every((mesh) => mesh.layer === "void")) return "This model has only voids. Switch on Voids to see them.";
  if (model.terminalCount === 0 || (!look.cut && look.usedStates === 0)) return "";
  const isShown = picture.shownIn(model);
  for (let terminal = 0; terminal < model.terminalCount; terminal++) if (isShown(terminal)) return "";
  return look.cut ? "Nothing is left to see: the section takes away all that is beyond it." : "Nothing is left to see: all is hidden, or a void.";
}

/** @param {unknown} error */
export function showTrouble(error) {
  if (!(error instanceof Unavailable)) say(byId("trouble"), String(error));
}
