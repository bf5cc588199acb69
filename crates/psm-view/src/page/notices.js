// What the page says about the run, and about having nothing to show.

import { byId, grouped, make, say } from "./dom.js";
import { MATCHED } from "./shaders.js";
import { Unavailable } from "./source.js";

/** A run that is quicker than this shows no sign of being busy. */
const PATIENCE_MILLISECONDS = 200;

let busyTimer = 0;

/** @param {import("./source.js").Status | null} status Missing if the server has stopped. @param {boolean} hasModel */
export function showRun(status, hasModel) {
  if (!status?.busy) {
    clearTimeout(busyTimer);
    [busyTimer, byId("busy").hidden] = [0, true];
  } else {
    busyTimer ||= window.setTimeout(() => (byId("busy").hidden = false), PATIENCE_MILLISECONDS);
  }
  say(byId("trouble"), status ? "" : `psm has stopped, so this is its last model, and clicks and queries may go unanswered. To go on in this tab, start it with --port ${location.port}.`);
  if (!status) return;
  const { errors, warnings, prints } = status.messages;
  showErrors(errors, Boolean(status.failed && (status.model || hasModel)));
  byId("warning-panel").hidden = warnings.length === 0;
  say(byId("warning-count"), warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`);
  say(byId("warnings"), warnings.join("\n"));
  byId("print-panel").hidden = prints.length === 0;
  say(byId("prints"), prints.join("\n"));
}

/** @param {string[]} errors @param {boolean} isModelOld */
function showErrors(errors, isModelOld) {
  const [text, box] = [errors.join("\n"), byId("error-text")];
  byId("errors").hidden = errors.length === 0;
  const remarks = [errors.length > 1 && `${errors.length - 1} more below`, isModelOld && "this is the last model that worked"].filter(Boolean);
  say(byId("error-summary"), text.split("\n", 1)[0] + (remarks.length > 0 ? ` (${remarks.join("; ")})` : ""));
  const rest = text.slice(text.indexOf("\n") + 1 || text.length);
  if (rest === box.textContent) return;
  // It stays folded until there is something new in it. That may be far along a line.
  byId("errors").setAttribute("open", "");
  const lines = rest.split(/(?<=\n)/);
  box.replaceChildren(make("div", {}, ...lines.map((line) => make("span", { className: line.includes("│") ? "" : "prose" }, line))));
  const marked = lines.find((line) => line.includes("╰─"))?.length ?? 0;
  const longest = lines.reduce((most, line) => Math.max(most, line.length), 1);
  box.scrollLeft = (marked / longest) * box.scrollWidth - box.clientWidth;
}

/** Says why the picture is empty, if it is, and how much of what is found it lacks. @param {import("./picture.js").Picture} picture */
export function showAbsences(picture) {
  const { model, display } = picture;
  say(byId("nothing"), emptiness(picture));
  let unseen = 0;
  if (model && display.usedStates & MATCHED) {
    const isShown = picture.shownIn(model);
    for (let terminal = 0; terminal < model.terminalCount; terminal++) unseen += Number(picture.isFound(terminal) && !isShown(terminal));
  }
  say(byId("unseen-note"), unseen > 0 ? `${grouped(unseen)} of those found ${unseen === 1 ? "is" : "are"} hidden or cut away.` : "");
}

/** @param {import("./picture.js").Picture} picture */
export function showOutOfView(picture) {
  const [bounds, { clientWidth, clientHeight }] = [picture.model?.description.summary.bounds, picture.element];
  const seen = bounds && picture.covered(bounds);
  const isOut = seen && [clientWidth, clientHeight].some((length, axis) => seen.max[axis] < 0 || seen.min[axis] > length);
  say(byId("out-of-view"), isOut ? "The model is out of view. Fit brings it back." : "");
}

/** @param {import("./picture.js").Picture} picture */
function emptiness(picture) {
  const { model, display } = picture;
  if (!model) return "";
  if (model.meshes.length === 0) return model.description.isSelection ? "--select finds nothing in this model." : "The model is empty: no rule has left a terminal.";
  if (!display.showsVoids && model.meshes.every((mesh) => mesh.layer === "void")) return "This model has only voids. Switch on Voids to see them.";
  if (model.terminalCount === 0 || (!display.cut && display.usedStates === 0)) return "";
  const isShown = picture.shownIn(model);
  for (let terminal = 0; terminal < model.terminalCount; terminal++) if (isShown(terminal)) return "";
  return display.cut ? "Nothing is left to see: the section takes away all that is beyond it." : "Nothing is left to see: all is hidden, or a void.";
}

/** @param {unknown} error */
export function showTrouble(error) {
  if (!(error instanceof Unavailable)) say(byId("trouble"), String(error));
}
