// Site files, and the 3D Tiles that psm makes of them, in a folder that is removed after the tests.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { PSM } from "../browser.js";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const FOLDER = mkdtempSync(join(tmpdir(), "psm-tiles-"));
process.on("exit", () => rmSync(FOLDER, { recursive: true }));
copyFileSync(join(ROOT, "docs/textures/brick.png"), join(FOLDER, "brick.png"));

export const BAYS = `rules { lot :: extrude(9) bounds() mass; mass :: repeat("y", {3}) repeat("x", {~1}) bay.; }`;
/** Of every type, some missing, and some with names that a tile cannot have. */
export const ATTRIBUTES = [
  { id: "Töölö 1", floors: 4.5, listed: true, use: "shop", "addr:street": "東京 \"A\"", "2nd": 1, rare: 7, sold: true },
  { id: "b", floors: -2, listed: false, use: "home", "addr:street": "B", "2nd": 2, addr_street: "C" },
];

/** A feature of GeoJSON, from its south-western corner. */
export function plot([x, y], [width, depth], properties) {
  const ring = [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth], [x, y]];
  return { type: "Feature", properties, geometry: { type: "Polygon", coordinates: [ring] } };
}

/** Two plots of some 20 by 11 m, side by side. */
export const PAIR = ATTRIBUTES.map((properties, at) => plot([13.4 + 0.0005 * at, 52.5], [0.0003, 0.0001], properties));
/** So far apart that each is a leaf, and so many that the tree has a fifth level. */
export const COUNTY = Array.from({ length: 289 }, (_, at) =>
  plot([13.4 + 0.01 * (at % 17), 52.5 + 0.006 * Math.floor(at / 17)], [0.0003, 0.0001], { id: `plot ${at}` }),
);

export function middle({ geometry }) {
  const [low, , high] = geometry.coordinates[0];
  return low.map((part, axis) => (part + high[axis]) / 2);
}

let count = 0;

/** Gives the name of the new folder of tiles. */
export function run(...words) {
  const name = `${++count}.tiles`;
  execFileSync(PSM, ["run", ...words, "--quiet", "-o", name], { cwd: FOLDER, stdio: "pipe" });
  return name;
}

export function tiles(source, features, { code = 4326, words = [] } = {}) {
  const crs = { type: "name", properties: { name: `urn:ogc:def:crs:EPSG::${code}` } };
  writeFileSync(join(FOLDER, "sites.geojson"), JSON.stringify({ type: "FeatureCollection", crs, features }));
  writeFileSync(join(FOLDER, "main.psm"), source);
  return run("main.psm", "--site", "sites.geojson", ...words);
}
