// The last pass: a line wherever the terminal or the normal changes, but for the seams that drawings hide too.

import { HEAD, VIEW } from "./shaders.js";

export const OUTLINE_FRAGMENT = `${HEAD}${VIEW}
uniform sampler2D shaded;
uniform sampler2D surfaces;
uniform usampler2D owners;
uniform usampler2D seams;
uniform usampler2D states;
uniform float hasSeams;
uniform float pixel;
uniform float tolerance;
out vec4 result;

struct Point { ivec2 at; uint terminal; float depth; vec3 normal; float ink; uint seam; };

Point read(ivec2 wanted) {
  ivec2 at = clamp(wanted, ivec2(0), ivec2(frameSize) - 1);
  uvec2 owner = texelFetch(owners, at, 0).xy;
  vec4 surface = texelFetch(surfaces, at, 0);
  return Point(at, owner.x, uintBitsToFloat(owner.y), surface.xyz * 2.0 - 1.0, surface.w, 0u);
}

// What is found or selected keeps its outline.
Point withSeam(Point point) {
  point.seam = ofTerminal(states, point.terminal).r == 0u ? ofTerminal(seams, point.terminal).r : 0u;
  return point;
}

float pixelAt(Point point) {
  return pixel * (isPlan > 0.0 ? 1.0 : point.depth);
}

bool differ(Point a, Point b) {
  return a.terminal != b.terminal || distance(a.normal, b.normal) > 0.4;
}

// Whether two terminals make one surface there.
bool areJoined(Point a, Point b) {
  vec3 way = seenAt(vec2(a.at) + 0.5, a.depth) - seenAt(vec2(b.at) + 0.5, b.depth);
  bool isFlush = abs(dot(way, a.normal + b.normal)) / 2.0 < tolerance + 0.01 * length(way) + 0.5 * pixelAt(a);
  return a.seam != 0u && a.seam == b.seam && a.terminal != b.terminal && distance(a.normal, b.normal) < 0.1 && isFlush;
}

// Rounding leaves cracks along a seam, one pixel wide, in which the ends of the two show, or what is far behind them.
bool isCrack(Point before, Point point, Point after) {
  bool isBehind = point.terminal == 0u || point.depth > max(before.depth, after.depth) + 8.0 * pixelAt(before);
  return (isBehind || point.seam == before.seam) && areJoined(before, after);
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy), shown = at;
  Point here = read(at), right = read(at + ivec2(1, 0)), above = read(at + ivec2(0, 1));
  bvec2 isEdge = bvec2(differ(here, right), differ(here, above));
  // Most pixels never enter this loop. A browser that draws without a graphics card skips a loop, but not a branch.
  int end = hasSeams == 0.0 ? 0 : isEdge.y ? 2 : int(isEdge.x);
  for (int axis = isEdge.x ? 0 : 1; axis < end; axis++) {
    ivec2 step = ivec2(1 - axis, axis);
    Point before = withSeam(read(at - step)), own = withSeam(here), next = withSeam(read(at + step)), after = withSeam(read(at + 2 * step));
    if (areJoined(own, next) || isCrack(own, next, after)) {
      isEdge = axis == 0 ? bvec2(false, isEdge.y) : bvec2(isEdge.x, false);
    } else if (isCrack(before, own, next)) {
      isEdge = bvec2(false);
      shown = before.at;
    }
  }
  float darkness = min(here.ink, max(isEdge.x ? right.ink : 0.0, isEdge.y ? above.ink : 0.0));
  result = vec4(texelFetch(shaded, shown, 0).rgb * (1.0 - 0.55 * darkness), 1.0);
}`;
