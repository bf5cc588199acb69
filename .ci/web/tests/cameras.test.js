// The file's cameras and the copied one, against the `.png` of the same camera.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUISH, GREENISH, REDDISH, assertSameBox, eventually, live, output, save, saved } from "./tab.js";

const POSTS = `rules {
    all :: { T(-3, 3, 0) I("box", {1, 6, 1}) appearance("color", "red") tower.,
             T(3, 1, 2) I("box", {2, 2, 2}) appearance("color", "blue") shed.,
             T(0, 0.5, -4) I("box", {1, 1, 1}) appearance("color", "#00c000") crate. };
}
`;
/** Level, looking up, half levelled, not levelled, and straight down and up. */
const CAMERAS = {
  street: "eye: {4, 1.6, 14}, at: {0, 1.6, 0}, lens: 28mm",
  "<b>up</b>": "eye: {-2, 1.6, 14}, at: {0, 5, 0}, lens: 20mm",
  balcony: "eye: {5, 10, 16}, at: {0, 2, 0}",
  aerial: "eye: {-30, 50, 40}, at: {0, 2, 0}, lens: 135mm",
  above: "eye: {0, 30, 0}, at: {0, 0, 0}",
  below: "eye: {0, -30, 0}, at: {0, 0, 0}",
};
const SOURCE = POSTS + Object.entries(CAMERAS).map(([name, rest]) => `camera("${name}", ${rest});\n`).join("");

async function assertShows(tab, ...options) {
  const page = await tab.image();
  const png = await tab.image(output("camera.png", "--size", page.size, ...options));
  for (const colour of [REDDISH, BLUISH, GREENISH]) assertSameBox(page, png, colour);
}

test("each camera shows what its .png shows, and a click takes what is seen", async (context) => {
  const tab = await saved(context, SOURCE);
  for (const name of Object.keys(CAMERAS)) {
    await tab.choose("#camera", name);
    await assertShows(tab, "--camera", name);
  }
  await tab.choose("#camera", "<b>up</b>");
  const [image, canvas] = [await tab.image(), await tab.box("#canvas")];
  const { left, top, right, bottom, count } = image.bounds(REDDISH);
  assert.ok(count > 0.85 * (right - left) * (bottom - top), "the tower is upright");
  await tab.page.mouse.click(canvas.x + (left + right) / 2, canvas.y + top + 5);
  await tab.shows({ "#details h2": "tower", "#camera": "<b>up</b>", "#lens": "20" });
  await tab.press("Escape");
  await tab.click("#fit");
  await tab.shows({ "#camera": "" });
  const fitted = await tab.image();
  assert.ok(fitted.bounds(REDDISH).top > 0 && fitted.bounds(BLUISH).bottom < fitted.height && fitted.count(REDDISH) > count);
});

test("the view starts at a camera and follows its edits until it is moved", async (context) => {
  const tab = await live(context, SOURCE, "--camera", "Street");
  await tab.shows({ "#camera": "street" });
  save(SOURCE.replace("{4, 1.6, 14}", "{2, 2, 16}").replace("28mm", "30mm"));
  await tab.shows({ "#lens": "30" });
  await assertShows(tab, "--camera", "street");
  await tab.page.focus("#picture");
  await tab.press("ArrowLeft");
  await tab.shows({ "#camera": "" });
  const moved = await tab.image();
  save(SOURCE.replace("crate.", "chest."));
  await tab.shows({ "#quantities": /chest/ });
  assertSameBox(await tab.image(), moved, REDDISH, { slack: 0 });
});

test("an unknown camera is explained over the model, until the file has it", async (context) => {
  const tab = await live(context, POSTS, "--camera", "garden");
  await tab.shows({ "#camera": "", "#camera-note": /no camera “garden”, nor any other/ });
  assert.ok((await tab.image()).count(REDDISH) > 1000);
  save(SOURCE);
  await tab.shows({ "#camera-note": /the cameras are “street”, “<b>up<\/b>”/ });
  save(`${SOURCE}camera("garden", eye: {0, 2, -20}, at: {0, 2, 0});`);
  await tab.shows({ "#camera": "garden", "#camera-note": "" });
});

test("the copied line gives the picture on the screen", async (context) => {
  const tab = await live(context, POSTS, "--eye", "4,1.6,20", "--at", "0,2,0", "--lens", "24mm");
  await assertShows(tab, "--eye", "4,1.6,20", "--at", "0,2,0", "--lens", "24mm");
  await tab.type("#lens", "3\n");
  await tab.shows({ "#lens": "24", "#camera-note": /from 4 to 2000/ });
  await tab.type("#lens", "30mm\n");
  let source = POSTS;
  // To where it is half levelled, and then as far as it goes.
  for (const [name, keys] of [["view 1", ["ArrowLeft", "-", "ArrowDown", "ArrowDown", "ArrowDown"]], ["view 2", Array(9).fill("ArrowDown")]]) {
    await tab.page.focus("#picture");
    await tab.press(...keys);
    await tab.chord("Shift", "ArrowRight");
    await tab.shows({ "#camera-line": "" });
    await tab.click("#copy-camera");
    await tab.shows({ "#camera-line": new RegExp(`^camera\\("${name}"(, (eye|at): \\{(-?\\d+(\\.\\d{1,4})?(, )?){3}\\}){2}, lens: 30mm\\);$`) });
    const line = await tab.read("#camera-line");
    await tab.click("#query");
    await tab.chord("Control", "v");
    await tab.shows({ "#query": line });
    await tab.type("#query", "");
    save((source += line));
    await eventually(() => tab.page.$eval(`#camera [value="${name}"]`, () => {}));
    await assertShows(tab, "--camera", name);
  }
});

test("in a large model, what is a hand away is not clipped, and what is far keeps its order", async (context) => {
  const source = `rules {
      all :: { T(-0.06, 1.6, -0.1) I("box", {0.1, 1, 0.02}) appearance("color", "red") jamb.,
               T(300, 0, -2000) I("box", {400, 400, 1}) appearance("color", "#00c000") behind.,
               T(300, 0, -1999.9) I("box", {500, 500, 1}) appearance("color", "blue") cliff. };
  }`;
  const image = await (await saved(context, source, "--eye", "0,1.6,0", "--at", "0,1.6,-500")).image();
  const [jamb, focal] = [image.bounds(REDDISH), (image.width * 35) / 36];
  assert.ok(jamb.left === 0 && Math.abs(jamb.right - (image.width / 2 - (focal * 0.01) / 0.11)) < 2);
  assert.ok(image.count(BLUISH) > 0.95 * (focal / 4) ** 2 && image.count(GREENISH) === 0);
});
