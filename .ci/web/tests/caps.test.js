// Filling the outline of a cut face, which needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

globalThis.document = { getElementById: () => null };
const { fillOutline } = await import("../../../crates/psm-view/src/page/caps.js");

const twiceArea = (ring) => ring.reduce((sum, [x, y], at) => sum + (ring.at(at - 1)[0] * y - x * ring.at(at - 1)[1]), 0);
const sidesOf = (ring) => ring.map((to, at) => [ring.at(at - 1), to]);

test("triangles fill a ragged ring with holes exactly, and leave no crack along a level", () => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  for (let round = 0; round < 200; round++) {
    // On a coarse grid, many corners are level with each other.
    const grid = round % 2 ? 2 : 1e9;
    const star = (x, radius, turn) => Array.from({ length: 12 }, (_, at) => {
      const [angle, reach] = [(turn * at * Math.PI) / 6, radius * (1 + random())];
      return [x + reach * Math.cos(angle), reach * Math.sin(angle)].map((part) => Math.round(part * grid) / grid);
    });
    const rings = [star(0, 40, 1), star(-15, 6, -1), star(15, 6, -1), star(15, 2, 1)];
    const slanted = rings.flatMap(sidesOf).filter(([from, to]) => from[1] !== to[1]);
    const points = fillOutline(slanted.map(([from, to]) => (from[1] < to[1] ? { low: from, high: to, winding: 1 } : { low: to, high: from, winding: -1 })));
    const triangles = Array.from({ length: points.length / 6 }, (_, at) => [0, 2, 4].map((corner) => points.slice(6 * at + corner, 6 * at + corner + 2)));
    assert.ok(triangles.every((triangle) => twiceArea(triangle) > -1e-9));
    const sum = (polygons) => polygons.reduce((total, polygon) => total + twiceArea(polygon), 0);
    assert.ok(Math.abs(sum(triangles) - sum(rings)) < 1e-6, `round ${round}`);
    const level = triangles.flatMap(sidesOf).filter(([from, to]) => from[1] === to[1]);
    const known = new Set(level.map(String));
    assert.ok(round % 2 || level.every(([from, to]) => from[1] === 0 || known.has(String([to, from]))), `round ${round}`);
  }
});
