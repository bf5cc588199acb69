// The file's cameras, the lens, and the present view as a line for the file.

import { plus } from "./camera.js";
import { byId, input, offer, rounded, say } from "./dom.js";
import { TextBox } from "./fields.js";
import { knownAs } from "./source.js";

/** In millimetres, as `camera(…)` allows them. */
const LENSES = [4, 2000];
const MOST_NAMES_LISTED = 30;

/** With no more decimals than keep the picture still, to half a pixel in a thousand. @param {string} name @param {import("./camera.js").Perspective} perspective */
export function cameraLine(name, { eye, at, lens }) {
  const [x, y, z] = plus(eye, at, -1);
  const distance = Math.hypot(x, y, z);
  // Between 20° and 30° the optical axis turns fast, and from above the picture turns with the level part alone.
  const step = Math.min(Math.min(1, 0.036 / lens) * distance, Math.hypot(x, z) > 1e-9 * distance ? Math.hypot(x, z) : distance) / 2000;
  const decimals = Math.min(12, Math.max(2, Math.ceil(-Math.log10(step))));
  const point = (/** @type {number[]} */ parts) => `{${parts.map((part) => part.toFixed(decimals).replace(/\.?0+$/, "").replace(/^-0$/, "0")).join(", ")}}`;
  return `camera("${name}", eye: ${point(eye)}, at: ${point(at)}, lens: ${rounded(1000 * lens, 3)}mm);`;
}

export class Viewpoints {
  /** @type {import("./source.js").Offers["cameras"]} */
  cameras = [];
  /** What the view keeps to from one model to the next, until it is moved. @type {Partial<import("./source.js").FirstView>} */
  followed = {};
  /** How the camera stood when it was last looked at. */
  pose = "";
  lensBox = new TextBox(input("lens"), (typed) => {
    const millimetres = Number(typed.replace(/mm\s*$/i, ""));
    const isAllowed = millimetres >= LENSES[0] && millimetres <= LENSES[1];
    if (isAllowed) this.picture.camera.lens = millimetres / 1000;
    this.noticeMove();
    this.draw();
    if (!isAllowed) say(byId("camera-note"), `A lens is from ${LENSES[0]} to ${LENSES[1]} mm.`);
    this.picture.request();
  });

  /** @param {import("./picture.js").Picture} picture */
  constructor(picture) {
    this.picture = picture;
    this.lensBox.step = 1;
    picture.element.addEventListener("drawn", () => this.noticeMove());
    input("camera").oninput = () => {
      this.followed = { camera: input("camera").value || null };
      this.stand();
    };
    byId("copy-camera").onclick = () => this.copy();
  }

  /** The file's camera that the view is at. */
  get chosen() {
    const name = this.followed.camera && knownAs(this.followed.camera, this.cameras.map((one) => one.name));
    return this.cameras.find((one) => one.name === name);
  }

  /** For a new model. @param {Viewpoints["cameras"]} cameras @param {import("./source.js").FirstView | null} view One to change to. @param {boolean} needsFit */
  show(cameras, view, needsFit) {
    this.noticeMove();
    this.cameras = cameras;
    if (view) [this.followed, this.picture.camera.isPlan] = [view, view.isPlan];
    if (needsFit && !this.chosen && !this.followed.perspective) this.picture.fit();
    this.stand();
  }

  stand() {
    const [{ camera }, { perspective, isPlan = false }, { chosen }] = [this.picture, this.followed, this];
    if (perspective) camera.stand(perspective, isPlan);
    else if (chosen) camera.stand(chosen.perspective, false);
    input("plan").checked = camera.isPlan;
    this.takePose();
    this.draw();
    this.picture.request();
  }

  noticeMove() {
    if (!this.takePose()) return;
    this.followed = {};
    this.draw();
  }

  /** Gives whether it has changed. */
  takePose() {
    const [before, { perspective, isPlan }] = [this.pose, this.picture.camera];
    this.pose = JSON.stringify([perspective, isPlan]);
    if (this.pose !== before) byId("copied-camera").hidden = true;
    return this.pose !== before;
  }

  draw() {
    const [{ cameras, chosen, followed }, { isPlan, lens }] = [this, this.picture.camera];
    byId("camera").hidden = cameras.length === 0;
    offer(byId("camera"), [["", "Free view"], ...cameras.map(({ name }) => [name, name])], chosen?.name ?? "");
    input("lens").disabled = input("copy-camera").disabled = isPlan;
    this.lensBox.show(rounded(1000 * lens, 3));
    const names = cameras.slice(0, MOST_NAMES_LISTED).map(({ name }) => `“${name}”`).join(", ") + (cameras.length > MOST_NAMES_LISTED ? ", …" : "");
    const known = names ? `; the cameras are ${names}.` : ", nor any other. Copy camera gives a line for the file.";
    say(byId("camera-note"), followed.camera && !chosen ? `There is no camera “${followed.camera}”${known}` : "");
  }

  async copy() {
    const taken = new Set(this.cameras.map(({ name }) => name.toLowerCase()));
    let number = 1;
    while (taken.has(`view ${number}`)) number++;
    this.noticeMove();
    const line = cameraLine(`view ${number}`, this.picture.camera.perspective);
    const isCopied = await navigator.clipboard?.writeText(line).then(() => true, () => false);
    byId("camera-line").textContent = line;
    byId("copied-how").textContent = isCopied ? "Copied:" : "Copy this:";
    byId("copied-camera").hidden = false;
    if (!isCopied) getSelection()?.selectAllChildren(byId("camera-line"));
  }
}
