// The world's axes and a north arrow, as the camera sees them.

import { dot, viewAxes } from "./camera.js";
import { byId } from "./dom.js";

/** Seen from eye level, the level needles would lie on one line. */
const LEAST_PITCH = 0.45;

/** Each with its direction and its length in pixels. @param {number} north @returns {[string, number[], number][]} */
const needles = (north) => [["axis-x", [1, 0, 0], 24], ["axis-y", [0, 1, 0], 24], ["axis-z", [0, 0, 1], 24], ["north", [-Math.sin(north), 0, -Math.cos(north)], 30]];

/** @param {import("./camera.js").Camera} camera @param {number} north From the plan's north to true north, anticlockwise. */
export function turnCompass({ axes, isPlan, yaw, pitch }, north) {
  const [right, up] = isPlan ? axes : viewAxes(yaw, pitch < -LEAST_PITCH ? pitch : Math.max(pitch, LEAST_PITCH));
  for (const [id, direction, length] of needles(north)) {
    const [x, y] = [dot(direction, right) * length, -dot(direction, up) * length];
    const seen = Math.hypot(x, y);
    // Seen end on, it points nowhere.
    byId(id).style.display = seen < 4 ? "none" : "";
    const beyondTip = (/** @type {number} */ along, aside = 0) => [x + (along * x - aside * y) / (seen || 1), y + (along * y + aside * x) / (seen || 1)];
    const head = id === "north" ? `L${beyondTip(-8, 3.5)}L${beyondTip(-8, -3.5)}L${x},${y}` : "";
    const [line, letter] = byId(id).children;
    line.setAttribute("d", `M0,0L${x},${y}${head}`);
    letter.setAttribute("transform", `translate(${beyondTip(8)})`);
  }
}
