// The model is drawn with its colours, normals and terminals into three pictures; a last pass adds the outlines.

export const HIDDEN = 1;
export const MATCHED = 2;
export const SELECTED = 4;
export const STATES_WIDTH = 4096;

const HEAD = `#version 300 es
precision highp float;
precision highp int;
precision highp usampler2D;
precision highp sampler2DShadow;
`;

/** The same shader for a model that has pictures. Other models do not pay for them. @param {string} source */
export const withTextures = (source) => source.replace("\n", "\n#define TEXTURED\n");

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
  uint state = texelFetch(states, ivec2(terminal % ${STATES_WIDTH}u, terminal / ${STATES_WIDTH}u), 0).r;
  colour = vertexColour * instanceColour;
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
out vec3 inCube;

void main() {
  readLook();
  vec3 place = turned(rotation.xyz, position * scale) + translation;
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

const PICTURES = `
flat in vec4 colour;
flat in uint terminal;
flat in float ink;
layout(location = 0) out vec4 shaded;
layout(location = 1) out vec4 surface;
layout(location = 2) out vec4 owner;

void paint(vec3 normal, vec3 light) {
  shaded = vec4(colour.rgb * pow(light, vec3(1.0 / 2.2)), colour.a);
  surface = vec4(normal * 0.5 + 0.5, ink);
  owner = vec4((uvec4(terminal) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
}`;

export const SHADOW_FRAGMENT = `${HEAD}${CLIPPING}${OPACITY}
void main() {
#ifdef TEXTURED
  if (isLeftOut(texture(opacityMap, uv).r)) discard;
#endif
  if (isCutAway()) discard;
}`;

export const MODEL_FRAGMENT = `${HEAD}${CLIPPING}${OPACITY}${PICTURES}
uniform vec4 eye;
uniform vec3 sun;
uniform mat4 sunProjection;
uniform float shadowTexel;
uniform sampler2DShadow shadows;
uniform float ghost;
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

float sunlight(vec3 normal) {
  vec3 seen = (sunProjection * vec4(place + (normal * 2.5 + sun) * shadowTexel, 1.0)).xyz * 0.5 + 0.5;
  float step = 0.6 / float(textureSize(shadows, 0).x), sum = 0.0;
  for (int corner = 0; corner < 4; corner++) {
    sum += texture(shadows, seen + vec3(corner % 2 * 2 - 1, corner / 2 * 2 - 1, 0) * step);
  }
  return sum / 4.0;
}

void main() {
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
    float headlight = abs(dot(lit, normalize(eye.xyz - place * eye.w)));
    light = mix(vec3(0.24, 0.23, 0.22), vec3(0.42, 0.44, 0.48), lit.y * 0.5 + 0.5) + 0.16 * headlight;
    light += vec3(0.66, 0.62, 0.55) * (ghost == 0.0 ? sunlight(normal) : 1.0) * max(dot(lit, sun), 0.0);
  }
  paint(normal, light);
#ifdef TEXTURED
  shaded *= vec4(mix(vec3(1.0), texel, vividness), mix(1.0, opacity, fades));
#endif
  if (ghost != 0.0) shaded.a = ghost == ${SELECTED}.0 ? 0.3 : 0.65;
}`;

/** All cut faces lie in one plane, so depth is free to say which shows where they overlap: the one derived last. */
export const CAP_FRAGMENT = `${HEAD}${PICTURES}
uniform vec3 cutAxis;
uniform float terminalCount;
uniform float light;
uniform vec4 average;
in vec3 inCube;

void main() {
  if (any(greaterThan(abs(inCube), vec3(1.0)))) discard;
  gl_FragDepth = 1.0 - float(terminal) / (terminalCount + 1.0);
  paint(cutAxis, vec3(light));
  shaded *= average;
}`;

export const OUTLINE_VERTEX = `${HEAD}
void main() {
  gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0.0, 1.0);
}`;

export const OUTLINE_FRAGMENT = `${HEAD}
uniform sampler2D shaded;
uniform sampler2D surfaces;
uniform sampler2D owners;
out vec4 result;

float edge(ivec2 here, ivec2 step) {
  ivec2 there = min(here + step, textureSize(owners, 0) - 1);
  vec4 a = texelFetch(surfaces, here, 0), b = texelFetch(surfaces, there, 0);
  bool differs = texelFetch(owners, here, 0) != texelFetch(owners, there, 0) || distance(a.xyz, b.xyz) > 0.2;
  return differs ? min(a.w, b.w) : 0.0;
}

void main() {
  ivec2 here = ivec2(gl_FragCoord.xy);
  result = vec4(texelFetch(shaded, here, 0).rgb * (1.0 - 0.55 * max(edge(here, ivec2(1, 0)), edge(here, ivec2(0, 1)))), 1.0);
}`;
