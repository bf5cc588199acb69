// What a download is told of the screen. `screen.rs` reads it.

import { plus } from "./camera.js";

const COLOURED_FORMATS = ["png", "pdf", "svg", "dxf", "glb", "html"];
/** In metres: the longest that a camera can have, which is next to parallel. */
const LONGEST_LENS = 2;
/** So much of the width of a `.png` goes to its legend. */
const LEGEND_SHARE = 0.15;

/** @param {import("./viewer.js").Viewer} viewer @param {string} format */
export function screenQuery({ picture, viewpoints, daylight }, format) {
  const { camera, display: { cut, showsVoids, scale } } = picture;
  const query = new URLSearchParams({
    voids: String(showsVoids),
    cut: cut ? `${"xyz"[cut.axis]}=${cut.at}` : "",
    colorBy: (COLOURED_FORMATS.includes(format) && scale?.name) || "",
    view: camera.isPlan && (format === "png" || format === "html") ? "top" : "iso",
  });
  const setPerspective = (/** @type {import("./camera.js").Perspective} */ { eye, at, lens }) => query.set("perspective", String([...eye, ...at, lens]));
  if (format === "html") {
    query.set("sun", daylight.flag);
    if (viewpoints.chosen) query.set("camera", viewpoints.chosen.name);
    else setPerspective(camera.perspective);
  }
  if (format === "png") {
    query.set("sun", daylight.pictureFlag);
    query.set("aspect", String(camera.aspect() / (scale ? 1 - LEGEND_SHARE : 1)));
    // The top view always frames the whole model, so a part of a plan is taken from far above.
    const { target: at, distance, lens } = camera;
    if (!camera.isPlan) setPerspective(camera.perspective);
    else if (!showsWhole(picture)) setPerspective({ eye: plus(at, [0, 1, 0], (distance * LONGEST_LENS) / lens), at, lens: LONGEST_LENS });
  }
  return query;
}

/** @param {import("./picture.js").Picture} picture */
function showsWhole(picture) {
  const [bounds, { clientWidth, clientHeight }] = [picture.model?.description.summary.bounds, picture.element];
  const seen = bounds && picture.covered(bounds);
  return !seen || [clientWidth, clientHeight].every((length, axis) => seen.min[axis] >= 0 && seen.max[axis] <= length);
}
