// The sky, and the level ground under a model. That has the colour of the background, so only its shadows show.

import { cross, plus } from "./camera.js";
import { HEAD, VIEW } from "./shaders.js";
import { SUNLIGHT } from "./sunlight.js";

/** In metres. */
const SAME_HEIGHT = 1e-3;

/** @type {WeakMap<import("./model.js").Model, number | null>} */
const groundHeights = new WeakMap();

/** In the scene. As in a `.png`, there is none under terrain: a sloping sheet above height 0 that is the lowest part. @param {import("./model.js").Model} model */
export function groundHeight(model) {
  if (!groundHeights.has(model)) {
    const { shapes } = model;
    const bottom = shapes.bounds((terminal) => !model.isVoid(terminal)).min[1];
    let hasGround = Number.isFinite(bottom);
    for (let terminal = 0; hasGround && bottom + model.origin[1] > SAME_HEIGHT && terminal < shapes.count; terminal++) {
      hasGround = shapes.lows[3 * terminal + 1] > bottom + SAME_HEIGHT || !isSlope(model, terminal);
    }
    groundHeights.set(model, hasGround ? bottom : null);
  }
  return groundHeights.get(model) ?? null;
}

/** @param {import("./model.js").Model} model @param {number} terminal */
function isSlope({ shapes, tolerance }, terminal) {
  const { isClosed, mode } = shapes.meshOf(terminal);
  if (isClosed || mode !== "TRIANGLES" || shapes.highs[3 * terminal + 1] - shapes.lows[3 * terminal + 1] <= tolerance) return false;
  return shapes.corners(terminal).some((corner, at, corners) => {
    const normal = at % 3 === 0 && cross(plus(corners[at + 1], corner, -1), plus(corners[at + 2], corner, -1));
    return normal && Math.abs(normal[1]) > 1e-3 * Math.hypot(...normal);
  });
}

/** @param {import("./camera.js").View} view */
export const showsHorizon = ({ isPlan, ahead, upward }) => !isPlan && ahead[1] + upward[1] > 0;

export const BACKDROP_FRAGMENT = `${HEAD}${VIEW}${SUNLIGHT}
uniform float hasGround;
uniform float ground;
uniform vec4 background;
out vec4 shaded;

void main() {
  const vec3 UP = vec3(0.0, 1.0, 0.0), SKYLIGHT = vec3(0.52, 0.54, 0.58), LOW_SKY = vec3(0.93, 0.95, 0.97), HIGH_SKY = vec3(0.8, 0.87, 0.95);
  vec3 way = isPlan > 0.0 ? -UP : seenAt(gl_FragCoord.xy, 1.0);
  shaded = way.y < 0.0 ? background : vec4(mix(LOW_SKY, HIGH_SKY, sqrt(normalize(way).y)), 1.0);
  if (way.y >= 0.0 || hasGround == 0.0 || (isPlan == 0.0 && start.y < ground)) return;
  vec3 point = start + seenAt(gl_FragCoord.xy, (ground - start.y) / way.y), direct = SUN_COLOUR * incidence(UP);
  shaded.rgb *= pow((SKYLIGHT + direct * sunlight(vec3(point.x, ground, point.z), UP)) / (SKYLIGHT + direct), vec3(1.0 / 2.2));
}`;
