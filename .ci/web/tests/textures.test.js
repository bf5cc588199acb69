// Where the page shows the quarters of a picture, and that glTF files with pictures are valid.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import { browser, eventually, folder, live, output, save, saved } from "./tab.js";

/** Has the browser draw a picture of four colours, as they are read. */
async function paint(name, colours) {
  const page = await browser.newPage();
  const address = await page.evaluate((colours) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
    const pen = canvas.getContext("2d");
    colours.forEach((fillStyle, at) => Object.assign(pen, { fillStyle }).fillRect(32 * (at % 2), 32 * (at >> 1), 32, 32));
    return canvas.toDataURL();
  }, colours);
  await page.close();
  fs.writeFileSync(path.join(folder, `${name}.new`), Buffer.from(address.split(",")[1], "base64"));
  fs.renameSync(path.join(folder, `${name}.new`), path.join(folder, name));
}

const QUARTERS = ["red", "lime", "blue", "yellow"];
await paint("quarters.png", QUARTERS);
await paint("half.png", ["white", "black", "white", "black"]);
await paint("veil.png", ["white", "grey", "white", "grey"]);
fs.writeFileSync(path.join(folder, "mat.mtl"), "newmtl label\nmap_Kd quarters.png\nnewmtl paint\nKd 0 1 0\n");
fs.writeFileSync(
  path.join(folder, "mat.obj"),
  "mtllib mat.mtl\nv 0 0 2\nv 2 0 2\nv 2 0 1\nv 0 0 1\nv 2 0 0\nv 0 0 0\nvt 1 1\nvt 0 1\nvt 0 0\nvt 1 0\nusemtl label\nf 1/1 2/2 3/3 4/4\nusemtl paint\nf 4 3 5 6\n",
);

/** Each is on a slab of 4 m by 4 m, with the colours that it has from above, metre by metre. */
const UPRIGHT = "R(-90deg, 0, 0) size(4, 4, 1)";
const CASES = [
  [`${UPRIGHT} project(4, 4) repeat("x", {2}) a.`, "rrgg rrgg bbyy bbyy"],
  [`${UPRIGHT} S(-1, 1, 1) project(4, 2, offset: {1, 0}) a.`, "grrg ybby grrg ybby"],
  // So many boxes share a mesh.
  [`${UPRIGHT} project(4, 4, offset: {1, 1}) repeat("x", {0.2}) repeat("y", {0.2}) a.`, "grrg ybby ybby grrg"],
  ['project(2, 4) repeat("x", {0.2}) repeat("z", {0.2}) a.', "byby rgrg rgrg byby"],
  ['appearance("texture", "quarters.png", 4) a.', "yybb yybb ggrr ggrr"],
  ['appearance("texture", "quarters.png", 4) repeat("x", {0.2}) repeat("z", {0.2}) a.', "yybb yybb ggrr ggrr"],
  ['project("fit") repeat("x", {2}) repeat("y", {5%}) S(-1, 1, 1) a.', "rgrg rgrg byby byby"],
  ['project("fit", tile: {1, 0, 2, 1}) repeat("z", {2}) a.', "gggg yyyy gggg yyyy"],
  ['comp("f") { top: appearance("opacitymap", "half.png") project("fit") a. }', "rr.. rr.. bb.. bb.."],
  ['comp("f") { top: appearance("opacitymap", "veil.png", "normalmap", "veil.png", "bumpweight", 0) project("fit") a. }', "rrgg rrgg bbyy bbyy"],
  ['repeat("x", {2}) loadModel("mat.obj", looks: true) R(0, 180deg, 0) a.', "rgrg byby gggg gggg"],
];
/** A grey plinth marks the square, whatever is cut out of what stands on it. */
const program = (chain) => `rules { all :: { T(0, -2, 0) I("box", {4, 1, 4}) appearance("color", "#999") plinth., I("box", {4, 1, 4}) appearance("texture", "quarters.png") ${chain} }; }`;

async function letters(tab) {
  const [plan, image] = [await tab.plan([-2, 2], [-2, 2]), await tab.image()];
  const letter = (colour) => ({ 100: "r", "010": "g", "001": "b", 110: "y" })[colour.map((part) => Number(part > Math.min(...colour) + 40)).join("")] ?? ".";
  const middles = [-1.5, -0.5, 0.5, 1.5];
  return middles.map((z) => middles.map((x) => letter(image.at(...plan.pixel(x, z)))).join("")).join(" ");
}

for (const [chain, expected] of CASES) {
  test(`a saved page shows ${chain}`, async (context) => {
    assert.equal(await letters(await saved(context, program(chain))), expected);
  });
}

test("the live view follows a picture and its program, and a click still takes a model", async (context) => {
  const tab = await live(context, program('appearance("texture", "") a.'));
  const shows = (expected) => eventually(async () => assert.equal(await letters(tab), expected));
  await shows(".... .... .... ....");
  save(program('loadModel("mat.obj", looks: true) mat.'));
  await shows("gggg gggg yybb ggrr");
  await paint("quarters.png", ["blue", "blue", "red", "red"]);
  await shows("gggg gggg rrrr bbbb");
  await paint("quarters.png", QUARTERS);
  await shows("gggg gggg yybb ggrr");
  const plan = await tab.plan([-2, 2], [-2, 2]);
  await plan.click(0, -1);
  await tab.shows({ "#details h2": "mat" });
});

test("a cut face has the average colour of its texture", async (context) => {
  await paint("blues.png", ["#00f", "#008", "#008", "#00f"]);
  for (const pieces of ["", 'repeat("x", {0.1})']) {
    const tab = await saved(context, program(`appearance("texture", "blues.png") project("fit") ${pieces} a.`), "--cut", "y=0");
    assert.equal(await letters(tab), "bbbb bbbb bbbb bbbb");
  }
});

test("glTF files with pictures are valid", async () => {
  const maps = 'appearance("roughnessmap", "veil.png", "bumpmap", "half.png", 3) { a., project("fit") comp("e") { all: edge. } }';
  for (const chain of [...CASES.map(([chain]) => chain), maps]) {
    save(program(chain));
    for (const options of [["--instancing", "on"], ["--instancing", "off"], ["--merge", "look"]]) {
      const { issues } = await validateBytes(new Uint8Array(fs.readFileSync(output("model.glb", ...options))));
      assert.equal(issues.numErrors, 0, `${chain}: ${JSON.stringify(issues.messages.slice(0, 3))}`);
    }
  }
});
