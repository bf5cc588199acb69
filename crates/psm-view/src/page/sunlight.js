// The part of a shader that tells how much sun a point gets.

import { MAP_SIZE } from "./cascades.js";

/** The whole model's, and at most two for each slice of the view. */
const MOST_MAPS = 9;

/** It takes the uniforms of `Shadows`. */
export const SUNLIGHT = `
const float MAP_SIZE = ${MAP_SIZE}.0;
const vec3 SUN_COLOUR = vec3(0.66, 0.62, 0.55);
// With the sun itself, these are the axes of every shadow map.
uniform vec3 sun, sunRight, sunUp;
// From the coarsest. Each is a centre, and the reach from there.
uniform vec4 windows[${MOST_MAPS}];
uniform float mapCount;
uniform vec2 sunDepths;
uniform float shadowBias;
uniform sampler2DArrayShadow shadows;

// A low sun counts for more than its cosine, as the eye would have it, or its shadows on the ground would hardly show.
float incidence(vec3 normal) {
  return pow(max(dot(normal, sun), 0.0), min(1.0, 0.4 + 0.8 * sun.y));
}

// So many texels aside, on the same plane. The ground may lie beyond the greatest depth.
float tap(vec4 middle, vec2 aside, vec2 rise) {
  return texture(shadows, vec4(middle.xy + aside / MAP_SIZE, middle.z, min(middle.w - dot(rise, aside), 1.0)));
}

float sunlight(vec3 point, vec3 normal) {
  mat3 axes = mat3(sunRight, sunUp, sun);
  vec3 place = point * axes, facing = normal * axes;
  vec4 window = windows[0];
  float layer = 0.0;
  for (int map = 1; map < int(mapCount); map++) {
    if (any(greaterThan(abs(place.xy - windows[map].xy), windows[map].zw * (1.0 - 12.0 / MAP_SIZE)))) continue;
    window = windows[map];
    layer = float(map);
  }
  if (any(greaterThan(abs(place.xy - window.xy), window.zw))) return 1.0;
  vec2 texel = 2.0 * window.zw / MAP_SIZE;
  vec2 slope = -facing.xy / max(facing.z, 0.02);
  // A tap compares texels up to one away with a single depth, so the point moves towards the sun until it is clear of its
  // own surface. That leaves the edges of shadows where they are. A little along the normal is for the facets of curves.
  place += facing * (0.5 * min(texel.x, texel.y) + shadowBias / 16.0);
  place.z += dot(abs(slope), texel) + shadowBias;
  // Four taps, so placed and weighed that they make a tent over four texels each way.
  vec2 spot = ((place.xy - window.xy) / window.zw * 0.5 + 0.5) * MAP_SIZE, share = fract(spot + 0.5);
  vec2 first = 3.0 - 2.0 * share, second = 1.0 + 2.0 * share;
  vec2 low = (2.0 - share) / first - 1.0 - share, high = share / second + 1.0 - share;
  vec4 middle = vec4(spot / MAP_SIZE, layer, (sunDepths.x - place.z) / sunDepths.y * 0.5 + 0.5);
  vec2 rise = slope * texel / sunDepths.y * 0.5;
  float sum = first.y * (first.x * tap(middle, low, rise) + second.x * tap(middle, vec2(high.x, low.y), rise));
  sum += second.y * (first.x * tap(middle, vec2(low.x, high.y), rise) + second.x * tap(middle, high, rise));
  return sum / 16.0;
}`;
