// The params, the seed, and what is copied and downloaded.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { serve } from "../browser.js";
import { Tab, allowDownloads, eventually, file, folder, live, save } from "./tab.js";

/** Its volume is 10 × width. */
const HOUSE = `/// How <b>wide</b> it is.
param double width = 7 range(5, 14);
param double pitch = 38deg range(20deg, 55deg);
print("pitch " + round(pitch / 1deg));
rules { house :: I("box", {width, 2, 5}) appearance("material", "<img src=x>") body.; }
`;
const volume = (width) => new RegExp(`body 1 ${10 * width}\\.000`);
const control = (id) => `.param:has(#${id})`;
const WIDTH = control("param-width");

test("a typed value stays when the mouse goes elsewhere", async (context) => {
  const tab = await live(context, HOUSE);
  await tab.shows({ [`${WIDTH} .doc`]: "How <b>wide</b> it is.", "#quantities": /<img src=x>/ });
  await tab.type("#param-width", "12");
  await tab.click("#title");
  await tab.shows({ "#quantities": volume(12), "#param-width": "12", [`${WIDTH} [type=range]`]: "12", "#command": / -D width=12$/ });
  await tab.type("#param-width", "8500mm\n");
  await tab.shows({ "#quantities": volume(8.5), "#param-width": "8.5" });
  await tab.type("#param-width", "6");
  await tab.press("Escape", "Tab");
  await tab.shows({ "#param-width": "8.5", "#command": / -D width=8500mm$/ });
  await tab.click("#param-width");
  await tab.press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown");
  await tab.shows({ "#command": / -D width=8\.7$/ });
});

test("a slow click is not lost to the note of a refusal", async (context) => {
  const tab = await live(context, HOUSE);
  await tab.type("#param-width", "99");
  await tab.page.click("#next-seed", { delay: 300 });
  await tab.shows({ "#seed": "1", [`${WIDTH} .note`]: /99/ });
});

test("typing is not disturbed by a save", async (context) => {
  const tab = await live(context, HOUSE);
  await tab.type("#param-width", "1");
  save(`param int first = 1;\n${HOUSE.replace("= 7", "= 9")}`);
  await tab.shows({ "#quantities": volume(9), "#param-first": "1" });
  await tab.page.keyboard.type("3\n");
  await tab.shows({ "#quantities": volume(13) });
});

test("Copy gives the value that was just typed, and says that it has", async (context) => {
  const tab = await live(context, HOUSE);
  await tab.type("#param-width", "12");
  await tab.click("#copy");
  await tab.shows({ "#copy": "Copied" });
  await tab.click("#query");
  await tab.chord("Control", "v");
  await tab.shows({ "#query": `psm run '${file}' -D width=12` });
});

test("a download waits for the model of the values in force, or says why there is none", async (context) => {
  const slow = `${HOUSE}double sum = 0; if (width > 10) for (int i = 0; i < 30000000; i++) sum += i; assert(width != 6, "not six");`;
  const tab = await live(context, slow, "--cut", "y=-5");
  await allowDownloads();
  await tab.click("#download-panel summary");
  const download = () => tab.click("#downloads button:nth-last-child(2)");
  await tab.type("#param-width", "12");
  await download();
  await eventually(() => assert.equal(JSON.parse(fs.readFileSync(path.join(folder, "model.json"))).solids.volume, 120));
  await tab.click("#downloads button:nth-child(6)");
  await tab.shows({ "#download-note": /^model\.svg is empty: the cut takes away/ });
  await tab.type("#param-width", "6\n");
  await download();
  await tab.shows({ "#download-note": /No \.json was made: .*give no model/, "#errors": /not six.*last model that worked/ });
  await tab.type("#param-width", "7\n");
  await tab.shows({ "#download-note": "", "#errors": "" });
  await tab.server.stop();
  await download();
  await tab.shows({ "#download-note": "No .json was made: psm has stopped." });
});

test("two tabs, and a tab that outlives its psm, show the values in force", async (context) => {
  const one = await live(context, HOUSE);
  await one.type("#param-width", "12\n");
  const other = await Tab.open(context, one.server.address);
  await other.type("#param-pitch", "50\n");
  const both = { "#param-width": "12", "#param-pitch": "50", "#quantities": volume(12), "#prints": "pitch 50" };
  await other.shows(both);
  await one.shows(both);

  await one.server.stop();
  const { port } = new URL(one.server.address);
  await other.shows({ "#trouble": new RegExp(`psm has stopped.*--port ${port}`) });
  await other.type("#param-width", "10\n");
  await other.shows({ "#param-width": "12", [`${WIDTH} .note`]: /psm has stopped/ });
  context.after((await serve(["view", file, "--port", port, "-D", "width=6"])).stop);
  for (const tab of [one, other]) await tab.shows({ "#param-width": "6", "#param-pitch": "38", "#quantities": volume(6), "#prints": "pitch 38", "#trouble": "" });
});

test("more tabs than a browser has connections all follow", async (context) => {
  const first = await live(context, HOUSE);
  let last = first;
  for (let count = 1; count < 8; count++) last = await Tab.open(context, first.server.address);
  await last.type("#param-width", "9\n");
  await first.shows({ "#quantities": volume(9) });
});

test("a value that was set is marked, and each reset goes back one step", async (context) => {
  const tab = await live(context, HOUSE, "-D", "pitch=40deg");
  const pitchReset = `${control("param-pitch")} .reset`;
  await tab.shows({ [`${WIDTH} .reset`]: "", [pitchReset]: "drop" });
  await tab.click("#param-width");
  await tab.press("Tab", "ArrowRight", "ArrowLeft");
  await tab.shows({ "#command": / -D width=7$/ });
  save(HOUSE.replace("= 7", "= 9").replace('"pitch "', '"saved "'));
  await tab.shows({ "#prints": "saved 40", "#param-width": "7", [`${WIDTH} .reset`]: "reset" });
  await tab.click(`${WIDTH} .reset`);
  await tab.shows({ "#param-width": "9", "#quantities": volume(9), [`${WIDTH} .reset`]: "" });

  for (const [act, pitch] of [
    [() => tab.type("#param-pitch", "25\n"), "25"],
    [() => tab.click(pitchReset), "40"],
    [() => tab.click(pitchReset), "38"],
    [() => tab.click("#reset"), "40"],
  ]) {
    await act();
    await tab.shows({ "#param-pitch": pitch, "#prints": `saved ${pitch}` });
  }
});

test("a wrong value is refused, and blocks nothing", async (context) => {
  const tab = await live(context, HOUSE);
  for (const [typed, cause] of [["20", /20, outside its range of 5 to 14/], ["", /give a number/], ["12", /^$/], ["12,5", /give a number/]]) {
    await tab.type("#param-width", `${typed}\n`);
    await tab.shows({ [`${WIDTH} .note`]: cause, "#param-width": typed.startsWith("12") ? "12" : "7", "#errors": "" });
  }
  save(HOUSE.replace("5, 14", "5, 10"));
  await tab.shows({ [`${WIDTH} .note`]: /12, outside its range of 5 to 10/, "#param-width": "7", "#quantities": volume(7), "#errors": "", "#command": /psm'$/ });
  save(HOUSE);
  await tab.shows({ [`${WIDTH} .note`]: "", "#param-width": "12", "#quantities": volume(12) });
});

test("a slip on the command line can be dropped", async (context) => {
  const tab = await live(context, HOUSE);
  await tab.server.stop();
  context.after((await serve(["view", file, "--port", new URL(tab.server.address).port, "-D", "widht=9"])).stop);
  await tab.shows({ "#errors": /no param `widht`.*last model that worked/, "#strays": /^-D widht: there is no param/ });
  await tab.click("#strays button");
  await tab.shows({ "#errors": "", "#strays": "", "#param-width": "7" });
});

test("angles are in degrees, wherever the unit is written", async (context) => {
  const tab = await live(context, `param double chosen = 30deg options(30deg, 45deg);
    param double[] several = {10deg, 20deg};
    param double tilt = 0 range(0, 45deg);
    param double half = chosen / 2;
    for (double one : {chosen, several[0], several[1], tilt, half}) print(round(one / 1deg));`);
  await tab.shows({ "#params": /^chosen \(°\).* several \(°\) tilt \(°\) half \(°\)$/, "#param-chosen": "30", "#param-several": "{10, 20}", "#param-half": "15" });
  await tab.type("#param-several", "{15, 25}\n");
  await tab.shows({ "#prints": "30 15 25 0 15" });
  await tab.chord("Shift", "Tab");
  await tab.chord("Shift", "Tab");
  await tab.press("ArrowDown");
  await tab.click("#param-tilt");
  await tab.press("Tab", "End");
  await tab.shows({ "#prints": "45 15 25 45 23", "#param-several": "{15, 25}", "#param-tilt": "45", "#param-half": "22.5" });
});

test("a default follows the slider that it is made from, during the drag", async (context) => {
  const tab = await live(context, "param double w = 2 range(1, 5); param double twice = w * 2; param boolean on = false; print(on);");
  const slider = await tab.box("#params [type=range]");
  const { mouse } = tab.page;
  await mouse.move(slider.x + slider.width / 4, slider.y + slider.height / 2);
  await mouse.down();
  await mouse.move(slider.right + 20, slider.y + slider.height / 2, { steps: 20 });
  await tab.shows({ "#param-w": "5", "#param-twice": "10" });
  await mouse.move(slider.x - 10, slider.y + slider.height / 2, { steps: 20 });
  await mouse.up();
  await tab.click("#param-on");
  await tab.shows({ "#param-w": "1", "#param-twice": "2", "#prints": "true" });
});

test("the seed is the one in force, with every digit", async (context) => {
  const tab = await live(context, `defaultSeed(7);\n${HOUSE}`, "--seed", "18446744073709551614");
  const seed = control("seed");
  await tab.shows({ "#seed": "18446744073709551614" });
  await tab.click("#next-seed");
  await tab.shows({ "#seed": "18446744073709551615", "#command": /--seed 18446744073709551615$/ });
  await tab.click("#next-seed");
  await tab.shows({ [`${seed} .note`]: /a seed is a whole number/ });
  await tab.click(`${seed} .reset`);
  await tab.shows({ [`${seed} .reset`]: "drop", [`${seed} .note`]: "" });
  await tab.click(`${seed} .reset`);
  for (const typed of ["-1", "1.5", "1e30"]) {
    await tab.shows({ "#seed": "7" });
    await tab.type("#seed", `${typed}\n`);
    await tab.shows({ "#seed": "7", [`${seed} .note`]: /a seed is a whole number/, "#command": /psm'$/ });
  }
  await tab.click("#next-seed");
  await tab.shows({ "#seed": "8" });
});

test("a slider reaches the very ends of its range, and a box shows every digit", async (context) => {
  const tab = await live(context, "param double share = 0.5 range(1/3, 2/3); param double east = 512345.678; print(3 * share);");
  await tab.shows({ "#param-east": "512345.678" });
  await tab.click("#param-share");
  await tab.press("Tab", "Home");
  await tab.shows({ "#prints": "1", "#param-share": /^0\.3{12,}$/, "#errors": "" });
  await tab.press("End");
  await tab.shows({ "#prints": "2", "#errors": "" });
});

test("params stand in their groups, and a colour has a picker", async (context) => {
  const tab = await live(context, `param double width = 7 range(5, 14) group("<b>Mass</b>");
param String paint = "tan" group("Look");
param String word = "face";
param double depth = 5 group("<b>Mass</b>") range(4, 6);
print(paint);
rules { house :: I("box", {width, 2, depth}) appearance("color", paint) body.; }
`);
  await tab.shows({ ".group:has(#param-width):has(#param-depth) summary": "<b>Mass</b>", ".group:has(#param-paint) summary": "Look" });
  await tab.shows({ [`${control("param-paint")} [type=color]`]: "#d2b48c", "#params > .param label": "word" });
  assert.equal((await tab.page.$$("#params [type=color]")).length, 1);
  await tab.click(".group:has(#param-width) summary");
  await tab.page.$eval("#params [type=color]", (picker) => {
    picker.value = "#204060";
    picker.dispatchEvent(new Event("input"));
  });
  await tab.shows({ "#param-paint": "#204060", "#command": /paint=#204060/ });
  assert.equal((await tab.page.$$(".group[open]")).length, 1);
});
