// The sun: its direction against psm's own, and its shadows against their geometry.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { realSun } from "../../../crates/psm-view/src/page/sun.js";
import { PSM } from "../browser.js";
import { RED, file, live, save, saved } from "./tab.js";

const DEGREE = Math.PI / 180;

/** As `sunDirection` gives them, after this line. */
function directions(location, times) {
  save(`${location} ${times.map((time) => `{ var d = sunDirection("${time}"); print(round(d[0] * 1e6) + " " + round(d[1] * 1e6) + " " + round(d[2] * 1e6)); }`).join("")}`);
  return execFileSync(PSM, ["run", file, "--quiet"], { encoding: "utf8" }).trim().split("\n").map((line) => line.split(" ").map((part) => part / 1e6));
}

test("the page's sun is within a fiftieth of a degree of psm's", () => {
  const days = ["2025-03-21", "2025-06-21", "2025-09-30", "2028-02-29", "1600-11-05", "3000-04-01"];
  const times = days.flatMap((day) => [0, 6, 12, 17].map((hour) => [day, hour]));
  for (const degrees of [[51.5, -0.1, 0], [-33.9, 151.2, 40], [78, -170, -115], [0, 0, 0]]) {
    const [latitude, longitude, north] = degrees.map((angle) => angle * DEGREE);
    const expected = directions(`location(${degrees.map((angle) => `${angle}deg`)});`, times.map(([day, hour]) => `${day} ${hour}:20`));
    times.forEach(([day, hour], at) => {
      const own = realSun({ latitude, longitude, north }, day, 60 * hour + 20);
      assert.ok(Math.hypot(...own.map((part, axis) => part - expected[at][axis])) < DEGREE / 50, `${degrees} ${day} ${hour}`);
    });
  }
});

const LOCATION = "location(48deg, 16deg, 30deg);";
const MAST = 'rules { a :: T(0, 2, 0) I("box", {0.3, 4, 0.3}) appearance("color", "red") mast.; }';
const FROM_ABOVE = ["--eye", "0,30,0", "--at", "0,0,0", "--lens", "36mm"];
const isShade = ([red, green, blue]) => red < 228 && red > 120 && Math.abs(red - green) < 12 && blue >= green;

/** The middle of the mast's shadow is where the sun throws the middle of the mast. */
async function assertShadow(tab, [x, y, z]) {
  const image = await tab.image();
  const { left, top, right, bottom } = image.bounds(isShade);
  const middle = [(left + right - image.width) / 2, (top + bottom - image.height) / 2].map((pixels) => (pixels * 30) / image.width);
  assert.ok(Math.hypot(middle[0] + (2 * x) / y, middle[1] + (2 * z) / y) < 0.2, `${middle} for ${[x, y, z]}`);
}

test("the hour and the date move the shadow on the ground, and the night has none", async (context) => {
  const [start, later, spring] = directions(LOCATION, ["06-21 15:00", "06-21 16:00", "04-21 16:00"]);
  const tab = await saved(context, LOCATION + MAST, ...FROM_ABOVE, "--sun", "06-21 15:00");
  await tab.shows({ "#sun": "real", "#date": "2025-06-21", "#clock": "15:00", "#sun-note": "" });
  await assertShadow(tab, start);
  await tab.page.focus("#hour");
  await tab.press(...Array(12).fill("ArrowRight"));
  await tab.shows({ "#clock": "16:00" });
  await assertShadow(tab, later);
  // The order of its fields depends on the language.
  await tab.page.$eval("#date", (date) => Object.assign(date, { value: "2025-04-21" }).dispatchEvent(new Event("input")));
  await assertShadow(tab, spring);
  await tab.press("End");
  await tab.shows({ "#sun-note": /no sun at that time: it is 29\.\d° below/ });
  const night = await tab.image();
  assert.ok(night.count(isShade) === 0 && night.count(RED) > 10);
});

test("angles need no location, the real sun says that it does, and terrain has no level ground", async (context) => {
  const tab = await live(context, MAST, ...FROM_ABOVE, "--sun", "270,45");
  await assertShadow(tab, [-1, 1, 0]);
  await tab.choose("#sun", "Real sun");
  await tab.shows({ "#sun-note": /location\(.*--site/, "#hour": "" });
  const [afternoon] = directions(LOCATION, ["06-21 15:00"]);
  save(LOCATION + MAST);
  await tab.shows({ "#sun-note": "", "#clock": "15:00", "#quantities": /mast/ });
  await assertShadow(tab, afternoon);
  await tab.choose("#sun", "Sun 270°, 45°");
  await assertShadow(tab, [-Math.cos(30 * DEGREE), 1, Math.sin(30 * DEGREE)]);
  save(MAST.replace(":: T(0, 2, 0)", ':: { T(0, 1, 0) R(9deg, 0, 0) I("rect", {1, 1}) appearance("color", "red") land., T(0, 3, 0)').replace("mast.", "mast. }"));
  await tab.shows({ "#quantities": /land/ });
  assert.equal((await tab.image()).count(isShade), 0);
});

test("--sun off starts without shadows", async (context) => {
  const tab = await saved(context, MAST, ...FROM_ABOVE, "--sun", "off");
  await tab.shows({ "#sun": "off" });
  assert.equal((await tab.image()).count(isShade), 0);
});

for (const [ground, sheet] of [["the level ground", ""], ["a sheet", ', I("rect", {600, 600}) appearance("color", "white") land.']]) {
  test(`at eye level in a wide model, a low sun leaves a straight edge on ${ground}`, async (context) => {
    // The top of the wall throws its edge along x = z + 6. The speck only makes the model wide.
    const length = 3 / Math.tan(5 * DEGREE);
    const source = `rules { all :: { T(${6 - length}, 1.5, 0) R(0, 45deg, 0) I("box", {0.01, 3, 80}) wall., T(300, 0.5, 300) speck.${sheet} }; }`;
    const image = await (await saved(context, source, "--eye", "0,1.6,0", "--at", "0,1.6,-10", "--sun", "270,5")).image();
    const focal = (image.width * 35) / 36;
    let rows = 0;
    for (let y = image.height / 2 + 80; y < image.height - 1; y++) {
      const depth = (1.6 * focal) / (Math.round(y) + 0.5 - image.height / 2);
      const expected = image.width / 2 + (focal * (6 - depth)) / depth;
      if (expected < 40 || expected > image.width - 40) continue;
      const [dark, lit] = [image.at(expected - 30, y)[0], image.at(expected + 30, y)[0]];
      const shares = Array.from({ length: 60 }, (_, at) => (lit - image.at(Math.round(expected) - 30 + at, y)[0]) / (lit - dark));
      const [edge, blur] = [Math.round(expected) - 30 + shares.reduce((sum, share) => sum + share), shares.filter((share) => share > 0.15 && share < 0.85).length];
      // The edge is slanted, so four pixels along a row are about one across it.
      assert.ok(lit > dark + 12 && Math.abs(edge - expected) < 4 && blur < 12, `row ${y}: ${edge} for ${expected}, ${blur} wide`);
      rows++;
    }
    assert.ok(rows > 50);
  });
}
