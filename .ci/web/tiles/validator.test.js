// Cesium's validator of 3D Tiles, which also passes each tile through Khronos's validator of glTF.
// package.json gives it a newer `sharp`, since its own does not load without an install script.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Validators } from "3d-tiles-validator";
import { BAYS, COUNTY, FOLDER, PAIR, ROOT, plot, run, tiles } from "./folder.js";

/** The innermost causes of its errors and warnings. */
async function faults(name) {
  const causes = (issue) => (issue.causes?.length ? issue.causes.flatMap(causes) : [issue]);
  const { issues = [] } = (await Validators.validateTilesetFile(join(FOLDER, name, "tileset.json"))).toJson();
  return issues.flatMap(causes).filter(({ severity }) => severity !== "INFO").map(({ path, message }) => `${path}: ${message}`);
}

const example = (path, ...words) => run(join(ROOT, "examples", path), "--site", join(ROOT, "examples/study/plot.geojson"), ...words);
const at = (places) => places.map((place) => plot(place, [0.0003, 0.0001], {}));
const CASES = {
  "attributes of every type": () => tiles(BAYS, PAIR),
  "no instances, and colours by an attribute": () => tiles(BAYS, PAIR, { words: ["--instancing", "off", "--color-by", "floors"] }),
  "external tilesets": () => tiles(BAYS, COUNTY),
  "sites on both sides of the antimeridian": () => tiles(BAYS, at([[179.99, -16.8], [-179.99, -16.8], [179.98, -16.81]])),
  "sites on several continents": () => tiles(BAYS, at([[13.4, 52.5], [-74, 40.7], [151.2, -33.9], [-70.6, -33.4], [-157.8, 21.3]])),
  "only a sheet": () => tiles("rules { lot :: lawn.; }", PAIR),
  "mirrored pieces": () => tiles(BAYS.replace("bay.", "S(-1, 1, 1) I(\"ramp\", {2, 2, 2}) bay."), PAIR),
  "the district": () => example("district.psm"),
  "the study, with its voids and context": () => example("study.psm", "--voids"),
  "the textured street": () => example("street/street.psm"),
};

for (const [name, make] of Object.entries(CASES)) {
  test(`valid with ${name}`, async () => assert.deepEqual(await faults(make()), []));
}

test("the validator does look into the tiles", async () => {
  const name = tiles(BAYS, PAIR);
  const path = join(FOLDER, name, "1.glb");
  writeFileSync(path, readFileSync(path, "latin1").replace('"propertyTable":0', '"propertyTable":7'), "latin1");
  assert.match((await faults(name)).join(), /propertyTable/);
});
