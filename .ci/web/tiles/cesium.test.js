// What CesiumJS shows of psm's tiles, and what a click on them finds.
/* global Cesium */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { launch } from "../browser.js";
import { openGlobe } from "../globe.js";
import { BAYS, COUNTY, FOLDER, PAIR, middle, plot, tiles } from "./folder.js";

const browser = await launch();
const globe = await openGlobe(browser, FOLDER);
after(() => globe.close().then(() => browser.close()));
afterEach(() => assert.deepEqual(globe.problems.splice(0), []));

/** Distances in metres, at which this window shows the detail and the masses. */
const [NEAR, FAR] = [60, 200];

/** In the page. What is drawn at a longitude, latitude and height: its properties, and the pixels about it. */
function inspect(place) {
  const { scene } = window;
  const pixel = scene.cartesianToCanvasCoordinates(Cesium.Cartesian3.fromDegrees(...place));
  const copy = new OffscreenCanvas(scene.canvas.width, scene.canvas.height).getContext("2d");
  copy.drawImage(scene.canvas, 0, 0);
  const { data } = copy.getImageData(pixel.x - 4, pixel.y - 4, 8, 8);
  const pixels = Array.from({ length: 64 }, (_, at) => [...data.slice(4 * at, 4 * at + 3)]);
  const feature = scene.pick(pixel, 1, 1);
  return { pixels, properties: feature && Object.fromEntries(feature.getPropertyIds().map((key) => [key, feature.getProperty(key)])) };
}

/** Looks down on a roof. */
async function visit(place, range) {
  const at = [...place, 9];
  return { ...(await globe.look({ at, range })), ...(await globe.page.evaluate(inspect, at)) };
}

for (const instancing of ["on", "off"]) {
  test(`masses show far away and detail near, and both have the attributes, with instancing ${instancing}`, async () => {
    const name = tiles(BAYS, PAIR, { words: ["--instancing", instancing] });
    assert.equal(readFileSync(join(FOLDER, name, "1.glb")).includes("EXT_instance_features"), instancing === "on");
    await globe.load(name);
    for (const range of [FAR, NEAR]) {
      const [first, second] = [await visit(middle(PAIR[0]), range), await visit(middle(PAIR[1]), range)];
      assert.deepEqual(first.tiles.map(({ isLeaf }) => isLeaf), [range === NEAR]);
      assert.equal(first.drawCalls, 1);
      const { id, floors, listed, use, rare, sold, _2nd, ...streets } = first.properties;
      assert.deepEqual([id, floors, listed, use, rare, sold, _2nd], ["Töölö 1", 4.5, true, "shop", 7, "true", 1]);
      assert.deepEqual(Object.values(streets), ['東京 "A"']);
      assert.deepEqual(Object.values(second.properties).sort(), [-2, 2, "B", "C", "b", false, "home"]);
    }
  });
}

test("a style colours buildings by an attribute", async () => {
  await globe.load(tiles(BAYS, PAIR));
  await globe.page.evaluate(() => {
    window.tileset.style = new Cesium.Cesium3DTileStyle({ color: "${floors} > 0 ? color('red') : color('blue')" });
  });
  for (const range of [FAR, NEAR]) {
    const [[red, , notBlue], [notRed, , blue]] = [(await visit(middle(PAIR[0]), range)).pixels[0], (await visit(middle(PAIR[1]), range)).pixels[0]];
    assert.ok(red > 2 * notBlue && blue > 2 * notRed);
  }
});

const difference = (a, b) => Math.max(...a.map((part, at) => Math.abs(part - b[at])));
const mean = (pixels) => [0, 1, 2].map((at) => pixels.reduce((sum, pixel) => sum + pixel[at], 0) / pixels.length);

test("--color-by tells buildings apart, alike from far and near", async () => {
  await globe.load(tiles(BAYS, PAIR, { words: ["--color-by", "floors"] }));
  const colours = [];
  for (const site of PAIR) {
    const [far, near] = [mean((await visit(middle(site), FAR)).pixels), mean((await visit(middle(site), NEAR)).pixels)];
    assert.ok(difference(far, near) < 12, `${far} from far, ${near} from near`);
    colours.push(near);
  }
  assert.ok(difference(...colours) > 60, colours.join(" and "));
});

test("a roof has its own colour from far away too", async () => {
  const source = `rules {
    lot  :: extrude(9) mass;
    mass :: split("y", {~1, 0.3}) { appearance("color", "red") walls., appearance("color", "blue") roof. };
  }`;
  await globe.load(tiles(source, PAIR));
  for (const range of [NEAR, FAR]) {
    const [red, , blue] = mean((await visit(middle(PAIR[0]), range)).pixels);
    assert.ok(blue > 2 * red, `red ${red} and blue ${blue} from ${range} m`);
  }
});

test("a texture shows near, and its mean colour far away", async () => {
  await globe.load(tiles(BAYS.replace("mass;", 'appearance("texture", "brick.png", 6) mass;'), PAIR));
  const [far, near] = [(await visit(middle(PAIR[0]), FAR)).pixels, (await visit(middle(PAIR[0]), NEAR)).pixels];
  const contrast = (pixels) => Math.max(...pixels.map((pixel) => difference(pixel, pixels[0])));
  assert.ok(contrast(near) > 15 && contrast(far) < 4, `${contrast(near)} near, ${contrast(far)} far`);
  assert.ok(difference(mean(far), mean(near)) < 25, `${mean(far)} from far, ${mean(near)} from near`);
});

/** Just within each corner there is the building, and just beyond it nothing. */
async function assertStandsOn(corners, id) {
  const centre = [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  assert.ok((await visit(centre, 35)).tiles.some(({ isLeaf }) => isLeaf));
  for (const corner of corners) {
    for (const [share, expected] of [[0.96, id], [1.04, undefined]]) {
      const place = corner.map((part, axis) => centre[axis] + share * (part - centre[axis]));
      assert.equal((await globe.page.evaluate(inspect, [...place, 9])).properties?.id, expected, `at ${place}`);
    }
  }
}

/** The south-western corner of a plot of 20 by 10 m, and all its corners in WGS 84 by pyproj 3.7. */
const GRIDS = {
  "on a turned grid with an old datum": [27700, [103000, 890000], [[-7.0011421, 57.8007584], [-7.0008069, 57.8007716], [-7.0008193, 57.8008611], [-7.0011545, 57.8008479]]],
  "in the southern hemisphere": [7856, [333570, 6247470], [[151.2000108, -33.9000302], [151.200227, -33.9000334], [151.2002289, -33.8999433], [151.2000127, -33.8999401]]],
  "across the antimeridian": [32760, [819779, 8140148], [[179.9999062, -16.8000047], [180.0000936, -16.8000019], [180.0000922, -16.7999117], [179.9999048, -16.7999144]]],
};

for (const [name, [code, corner, degrees]] of Object.entries(GRIDS)) {
  test(`a building stands in its place ${name}`, async () => {
    await globe.load(tiles(BAYS, [plot(corner, [20, 10], { id: "a" })], { code }));
    await assertStandsOn(degrees, "a");
  });
}

test("buildings on several continents each stand in their place", async () => {
  const sites = [[13.4, 52.5], [-74, 40.7], [151.2, -33.9], [-179.99, -16.8]].map((place) => plot(place, [0.0002, 0.0001], { id: `at ${place}` }));
  await globe.load(tiles(BAYS, sites));
  for (const { geometry, properties } of sites) await assertStandsOn(geometry.coordinates[0].slice(1), properties.id);
});

test("the detail in an external tileset is reached", async () => {
  await globe.load(tiles(BAYS, COUNTY));
  const whole = await globe.look({ range: 20_000 });
  assert.deepEqual([whole.drawCalls, whole.triangles], [1, 12 * COUNTY.length]);
  const { tiles: shown, properties } = await visit(middle(COUNTY.at(-1)), NEAR);
  assert.deepEqual([shown, properties], [[{ isLeaf: true, isExternal: true }], { id: "plot 288" }]);
});

test("a request to another origin would be refused and noticed", async () => {
  // The test's own server, by another name.
  const elsewhere = globe.page.url().replace("127.0.0.1", "localhost");
  await assert.rejects(globe.page.evaluate((address) => fetch(address, { mode: "no-cors" }), elsewhere));
  await globe.page.evaluate(() => new Promise(requestAnimationFrame));
  assert.match(globe.problems.splice(0).join(), /Content Security Policy/);
});
