// The model is drawn with its colours, normals and terminals into three pictures; a last pass adds the outlines.

import { SUNLIGHT } from "./sunlight.js";

export const HIDDEN = 1;
export const MATCHED = 2;
export const SELECTED = 4;
export const STATES_WIDTH = 4096;

/** With a colouring, a draw may take only the terminals that it makes opaque, or only the rest. */
export const [ANY_OPACITY, ONLY_OPAQUE, ONLY_CLEAR] = [0, 1, 2];
/** Of glass and voids without a value, and of voids with one among solids that have it too, as in a `.png`. */
const [NO_VALUE_ALPHA, VOID_ALPHA] = [0.2, 0.35];

export const HEAD = `#version 300 es
precision highp float;
precision highp int;
precision highp usampler2D;
precision highp sampler2DArrayShadow;

uvec4 ofTerminal(usampler2D numbers, uint terminal) {
  return texelFetch(numbers, ivec2(terminal % ${STATES_WIDTH}u, terminal / ${STATES_WIDTH}u), 0);
}
`;

/** The same shader with some of its `#ifdef`s on, so that what does not need them does not pay for them. @param {string} source @param {string[]} names */
export const defining = (source, names) => source.replace("\n", `\n${names.map((name) => `#define ${name}\n`).join("")}`);

/** One triangle over the whole picture. */
export const SCREEN_VERTEX = `${HEAD}
void main() {
  gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0.0, 1.0);
}`;

/** A `View` of `camera.js`. */
export const VIEW = `
uniform vec3 start, back, ahead, across, upward;
uniform float isPlan;
uniform vec2 frameSize;

// From the start to what a pixel shows at some depth.
vec3 seenAt(vec2 pixel, float depth) {
  vec2 shares = 2.0 * pixel / frameSize - 1.0;
  return ahead * depth + (across * shares.x + upward * shares.y) * (isPlan > 0.0 ? 1.0 : depth);
}`;

/** What the model's vertices and those of the cut faces have in common. */
const PLACING = `${HEAD}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in float vertexGirth;
layout(location = 3) in vec4 vertexColour;
layout(location = 4) in uint vertexTerminal;
layout(location = 5) in vec3 translation;
layout(location = 6) in uint look;
layout(location = 7) in uint instanceTerminal;
uniform usampler2D looks;
uniform mat4 projection;
uniform usampler2D states;
uniform float pixel;
uniform float isSearching;
// If it is not 0, only what has this state is drawn.
uniform float ghost;
flat out vec4 colour;
flat out uint terminal;
flat out float ink;
#ifdef TEXTURED
// How strongly its texture shows.
flat out float vividness;
#endif
#ifdef COLOURED
// Each terminal's colour, and whether it has a value.
uniform usampler2D tints;
uniform float opacityWanted;
// Whether one with a value is opaque, whatever it was before.
uniform float hardens;
#endif

vec4 rotation;
vec3 scale;
float instanceGirth;
vec4 instanceColour;

void readLook() {
  int width = textureSize(looks, 0).x;
  ivec2 first = ivec2(3 * int(look) % width, 3 * int(look) / width);
  uvec3 a = texelFetch(looks, first, 0).rgb, b = texelFetch(looks, first + ivec2(1, 0), 0).rgb, c = texelFetch(looks, first + ivec2(2, 0), 0).rgb;
  rotation = uintBitsToFloat(uvec4(a, b.x));
  scale = uintBitsToFloat(uvec3(b.yz, c.x));
  instanceGirth = uintBitsToFloat(c.y);
  instanceColour = vec4((uvec4(c.z) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}

vec3 turned(vec3 axis, vec3 v) {
  return v + 2.0 * cross(axis, cross(axis, v) + rotation.w * v);
}

void show(vec3 point, bool isWanted) {
  terminal = vertexTerminal + instanceTerminal + 1u;
  uint state = ofTerminal(states, terminal).r;
  colour = vertexColour * instanceColour;
#ifdef COLOURED
  if (terminal != 0u) {
    vec4 tint = vec4(ofTerminal(tints, terminal)) / 255.0;
    colour = vec4(tint.rgb, tint.a == 0.0 ? ${NO_VALUE_ALPHA} : hardens > 0.0 ? 1.0 : ${VOID_ALPHA});
    isWanted = isWanted && opacityWanted != (colour.a == 1.0 ? ${ONLY_CLEAR}.0 : ${ONLY_OPAQUE}.0);
  }
#endif
  if ((state & ${SELECTED}u) != 0u) colour.rgb = vec3(0.15, 0.55, 1.0);
  else if ((state & ${MATCHED}u) != 0u) colour.rgb = vec3(1.0, 0.72, 0.1);
  else colour.rgb = mix(colour.rgb, vec3(0.88), 0.7 * isSearching);
#ifdef TEXTURED
  vividness = (state & ${SELECTED | MATCHED}u) != 0u ? 0.0 : 1.0 - 0.7 * isSearching;
#endif
  bool shows = isWanted && (state & ${HIDDEN}u) == 0u && (state & uint(ghost)) == uint(ghost);
  gl_Position = shows ? projection * vec4(point, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
  gl_PointSize = 5.0;
  // Outlines fade where they would be all that is left of a brick.
  ink = smoothstep(1.5, 14.0, vertexGirth * instanceGirth / (pixel * gl_Position.w));
}`;

export const MODEL_VERTEX = `${PLACING}
out vec3 place;
out vec3 facing;
#ifdef TEXTURED
layout(location = 8) in vec2 coordinates;
layout(location = 9) in vec3 gradientU;
layout(location = 10) in vec3 gradientV;
out vec2 uv;
#endif

void main() {
  readLook();
  place = turned(rotation.xyz, position * scale) + translation;
  facing = turned(rotation.xyz, normal * (min(scale.x, min(scale.y, scale.z)) / scale));
#ifdef TEXTURED
  uv = coordinates + vec2(dot(gradientU, place), dot(gradientV, place));
#endif
  show(place, true);
}`;

/** Presses a mesh flat onto the plane. Of a cube, the fragments then keep what lies inside it. */
export const CAP_VERTEX = `${PLACING}
uniform vec3 cutAxis;
uniform float cutAt;
uniform float isCube;
uniform float tolerance;
out vec3 place;
out vec3 inCube;

void main() {
  readLook();
  place = turned(rotation.xyz, position * scale) + translation;
  place = mix(place, vec3(cutAt), cutAxis);
  vec3 reach = scale / 2.0 + tolerance / 16.0;
  inCube = isCube * turned(-rotation.xyz, place - translation) / reach;
  show(place, isCube * abs(dot(translation, cutAxis) - cutAt) <= dot(abs(turned(-rotation.xyz, cutAxis)), reach));
}`;

/** Only what lies between two places along the axis of the section is kept. */
const CLIPPING = `
uniform vec3 cutAxis;
uniform vec2 kept;
in vec3 place;

bool isCutAway() {
  float along = dot(cutAxis, place);
  return along < kept.x || along > kept.y;
}`;

/** All samples are taken before any fragment is discarded, since they need their neighbours. */
const OPACITY = `
#ifdef TEXTURED
uniform sampler2D opacityMap;
uniform vec2 keptOpacity;
in vec2 uv;

bool isLeftOut(float opacity) {
  return opacity < keptOpacity.x || opacity >= keptOpacity.y;
}
#endif`;

const PICTURES = `${VIEW}
flat in vec4 colour;
flat in uint terminal;
flat in float ink;
layout(location = 0) out vec4 shaded;
layout(location = 1) out vec4 surface;
layout(location = 2) out uvec2 owner;

void paint(vec3 normal, vec3 light) {
  shaded = vec4(colour.rgb * pow(light, vec3(1.0 / 2.2)), colour.a);
  surface = vec4(normal * 0.5 + 0.5, ink);
  owner = uvec2(terminal, floatBitsToUint(dot(start - place, back)));
}`;

export const SHADOW_FRAGMENT = `${HEAD}${CLIPPING}${OPACITY}
void main() {
#ifdef TEXTURED
  if (isLeftOut(texture(opacityMap, uv).r)) discard;
#endif
  if (isCutAway()) discard;
}`;

export const MODEL_FRAGMENT = `${HEAD}${CLIPPING}${OPACITY}${PICTURES}${SUNLIGHT}
uniform float ghost;
#ifdef CLOSE
uniform float deepest;
uniform float lift;
#endif
in vec3 facing;

#ifdef TEXTURED
uniform sampler2D textureMap;
uniform sampler2D normalsMap;
uniform vec2 normalScale;
uniform float normalWeight;
uniform float fades;
flat in float vividness;

// By how much the normal map tilts the normal. Its axes follow from how the coordinates change on the screen.
vec3 tilt() {
  vec3 mapped = texture(normalsMap, uv * normalScale).rgb * 2.0 - 1.0;
  vec3 x = dFdx(place), y = dFdy(place), plane = normalize(cross(x, y));
  vec3 alongX = cross(y, plane), alongY = cross(plane, x);
  vec3 right = alongX * dFdx(uv.x) + alongY * dFdy(uv.x), down = alongX * dFdx(uv.y) + alongY * dFdy(uv.y);
  if (normalWeight == 0.0 || length(right) == 0.0 || length(down) == 0.0) return vec3(0.0);
  return (normalize(right) * mapped.x - normalize(down) * mapped.y) * normalWeight / max(mapped.z, 0.05);
}
#endif

vec3 lightOn(vec3 normal, vec3 lit) {
#ifdef COLOURED
  // Just enough to tell the sides apart, so that each colour can be found in the legend.
  return vec3(min(1.0, 0.87 + 0.13 * normal.y + dot(normal.xz, vec2(-0.05, 0.09))));
#else
  float headlight = abs(dot(lit, isPlan > 0.0 ? back : normalize(start - place)));
  vec3 sky = mix(vec3(0.24, 0.23, 0.22), vec3(0.42, 0.44, 0.48), lit.y * 0.5 + 0.5) + 0.16 * headlight;
  if (sun == vec3(0.0)) return 1.5 * sky;
  float direct = incidence(lit);
  return sky + SUN_COLOUR * direct * (ghost == 0.0 && direct > 0.0 ? sunlight(place, normal) : 1.0);
#endif
}

void main() {
#ifdef CLOSE
  // Even steps of depth allow a near plane that clips nothing. They need their own polygon offset.
  float depth = 1.0 / (gl_FragCoord.w * deepest);
  gl_FragDepth = depth - lift * (fwidth(depth) / 4.0 + 1e-6);
#endif
#ifdef TEXTURED
  vec3 texel = texture(textureMap, uv).rgb, tilted = tilt();
  float opacity = texture(opacityMap, uv).r;
  if (isLeftOut(opacity)) discard;
#else
  const vec3 tilted = vec3(0.0);
#endif
  if (isCutAway()) discard;
  // Lines and points of the model are dark, or they would vanish against the background.
  vec3 normal = vec3(0.0), light = vec3(terminal == 0u || ghost != 0.0 ? 1.0 : 0.2);
  if (facing != vec3(0.0) && ghost != ${SELECTED}.0) {
    normal = normalize(gl_FrontFacing ? facing : -facing);
    // Outlines go by the normal of the surface itself.
    vec3 lit = tilted == vec3(0.0) ? normal : normalize(normal + tilted);
    light = lightOn(normal, lit);
  }
  paint(normal, light);
#ifdef TEXTURED
  shaded *= vec4(mix(vec3(1.0), texel, vividness), mix(1.0, opacity, fades));
#endif
  if (ghost != 0.0) shaded.a = ghost == ${SELECTED}.0 ? 0.3 : 0.65;
}`;

/** All cut faces lie in one plane, so depth is free to say which shows where they overlap: the one derived last. */
export const CAP_FRAGMENT = `${HEAD}
in vec3 place;${PICTURES}
uniform vec3 cutAxis;
uniform float terminalCount;
uniform float light;
uniform vec4 average;
in vec3 inCube;

void main() {
  if (any(greaterThan(abs(inCube), vec3(1.0)))) discard;
  gl_FragDepth = 1.0 - float(terminal) / (terminalCount + 1.0);
#ifdef COLOURED
  paint(cutAxis, vec3(colour.a == 1.0 ? 1.0 : light));
#else
  paint(cutAxis, vec3(light));
  shaded *= average;
#endif
}`;
