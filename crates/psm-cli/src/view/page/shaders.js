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

export const MODEL_VERTEX = `${HEAD}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in float vertexGirth;
layout(location = 3) in vec4 vertexColour;
layout(location = 4) in uint vertexTerminal;
layout(location = 5) in vec3 translation;
layout(location = 6) in vec4 rotation;
layout(location = 7) in vec3 scale;
layout(location = 8) in float instanceGirth;
layout(location = 9) in vec4 instanceColour;
layout(location = 10) in uint instanceTerminal;
uniform mat4 projection;
uniform usampler2D states;
uniform float pixel;
uniform float isSearching;
out vec3 place;
out vec3 facing;
flat out vec4 colour;
flat out uint terminal;
flat out float ink;

vec3 turned(vec3 v) {
  return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
  terminal = vertexTerminal + instanceTerminal + 1u;
  uint state = texelFetch(states, ivec2(terminal % ${STATES_WIDTH}u, terminal / ${STATES_WIDTH}u), 0).r;
  place = turned(position * scale) + translation;
  facing = turned(normal * (min(scale.x, min(scale.y, scale.z)) / scale));
  colour = vertexColour * instanceColour;
  if ((state & ${SELECTED}u) != 0u) colour.rgb = vec3(0.15, 0.55, 1.0);
  else if ((state & ${MATCHED}u) != 0u) colour.rgb = vec3(1.0, 0.72, 0.1);
  else colour.rgb = mix(colour.rgb, vec3(0.88), 0.7 * isSearching);
  gl_Position = (state & ${HIDDEN}u) != 0u ? vec4(2.0, 2.0, 2.0, 1.0) : projection * vec4(place, 1.0);
  gl_PointSize = 5.0;
  // Outlines fade where they would be all that is left of a brick.
  ink = smoothstep(1.5, 14.0, vertexGirth * instanceGirth / (pixel * gl_Position.w));
}`;

export const SHADOW_FRAGMENT = `${HEAD}
uniform vec4 cut;
in vec3 place;

void main() {
  if (dot(cut, vec4(place, 1.0)) > 0.0) discard;
}`;

export const MODEL_FRAGMENT = `${HEAD}
uniform vec4 cut;
uniform vec4 eye;
uniform vec3 sun;
uniform mat4 sunProjection;
uniform float shadowTexel;
uniform sampler2DShadow shadows;
uniform float isCap;
in vec3 place;
in vec3 facing;
flat in vec4 colour;
flat in uint terminal;
flat in float ink;
layout(location = 0) out vec4 shaded;
layout(location = 1) out vec4 surface;
layout(location = 2) out vec4 owner;

float sunlight(vec3 normal) {
  vec3 seen = (sunProjection * vec4(place + (normal * 2.5 + sun) * shadowTexel, 1.0)).xyz * 0.5 + 0.5;
  float step = 0.6 / float(textureSize(shadows, 0).x), sum = 0.0;
  for (int corner = 0; corner < 4; corner++) {
    sum += texture(shadows, seen + vec3(corner % 2 * 2 - 1, corner / 2 * 2 - 1, 0) * step);
  }
  return sum / 4.0 * max(dot(normal, sun), 0.0);
}

void main() {
  if (dot(cut, vec4(place, 1.0)) > 0.0) discard;
  vec3 normal = vec3(0.0), light = vec3(0.3);
  if (isCap > 0.0) {
    normal = cut.xyz;
  } else if (facing != vec3(0.0)) {
    normal = normalize(gl_FrontFacing ? facing : -facing);
    float headlight = abs(dot(normal, normalize(eye.xyz - place * eye.w)));
    light = mix(vec3(0.24, 0.23, 0.22), vec3(0.42, 0.44, 0.48), normal.y * 0.5 + 0.5) + 0.16 * headlight;
    light += vec3(0.66, 0.62, 0.55) * sunlight(normal);
  } else {
    light = vec3(1.0);
  }
  shaded = vec4(colour.rgb * pow(light, vec3(1.0 / 2.2)), colour.a);
  surface = vec4(normal * 0.5 + 0.5, ink);
  owner = vec4((uvec4(terminal) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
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
