// The controls of the sun.

import { byId, input, rounded, say } from "./dom.js";
import { STUDIO_SUN, anglesOf, realSun, sunAt } from "./sun.js";

const NO_LOCATION = "The real sun needs a location. Add a line such as location(51.5deg, -0.1deg); or start psm with a --site file that is on the map.";

export class Daylight {
  /** @type {import("./sun.js").Place | null} */
  place = null;
  kind = "studio";
  date = "2025-06-21";
  /** Since midnight, in solar time. */
  minutes = 15 * 60;
  angles = { azimuth: 0, altitude: 90 };
  isMuted = false;

  /** @param {(direction: number[] | null) => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    const follow = (/** @type {string} */ id, /** @type {(field: HTMLInputElement) => void} */ read) => {
      input(id).oninput = () => {
        read(input(id));
        this.draw();
        onChange(this.direction);
      };
    };
    follow("sun", ({ value }) => (this.kind = value));
    follow("hour", ({ valueAsNumber }) => (this.minutes = valueAsNumber));
    // While a date is half typed, the last whole one holds.
    follow("date", ({ value, validity }) => (this.date = validity.valid ? value : this.date));
    input("date").onblur = () => (input("date").value = this.date);
  }

  /** For a new model. @param {import("./sun.js").Place | null} place @param {import("./sun.js").Sun} [sun] The one to change to. */
  show(place, sun) {
    this.place = place;
    if (sun?.kind === "real") [this.date, this.minutes] = [new Date(`${sun.date} 12:00 UTC`).toISOString().slice(0, 10), sun.minutes];
    if (sun?.kind === "angles") {
      this.angles = sun;
      Object.assign(byId("sun-angles"), { hidden: false, disabled: false, textContent: `Sun ${rounded(sun.azimuth, 1)}°, ${rounded(sun.altitude, 1)}°` });
    }
    if (sun) [this.kind, input("sun").value, input("date").value, input("hour").value] = [sun.kind, sun.kind, this.date, String(this.minutes)];
    this.draw();
    this.onChange(this.direction);
  }

  /** @param {boolean} isMuted Whether the picture has no use for a sun just now. */
  mute(isMuted) {
    this.isMuted = isMuted;
    this.draw();
  }

  /** That of the real sun, by day or night, if it is chosen and can be known. */
  get real() {
    return this.kind === "real" && this.place ? realSun(this.place, this.date, this.minutes) : null;
  }

  /** Missing if no sun shines. */
  get direction() {
    const { kind, real } = this;
    if (kind === "angles") return sunAt(this.angles, this.place?.north ?? 0);
    return real ? (real[1] > 0 ? real : null) : kind === "off" ? null : STUDIO_SUN;
  }

  /** Hours, minutes and seconds. */
  get clock() {
    const seconds = Math.round(60 * this.minutes);
    return [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
  }

  /** As `--sun` takes it; empty for the studio's. */
  get flag() {
    if (this.kind === "angles") return `${this.angles.azimuth},${this.angles.altitude}`;
    return this.real ? `${this.date} ${this.clock}` : this.kind === "off" ? "off" : "";
  }

  /** The same for a `.png`, which has another studio and refuses the night. */
  get pictureFlag() {
    const { direction } = this;
    return direction ? String(anglesOf(direction, this.place?.north ?? 0)) : "off";
  }

  draw() {
    const { real, isMuted } = this;
    for (const id of ["sun", "date", "hour"]) input(id).disabled = isMuted;
    byId("sun").title = isMuted ? "Colours by attribute have no shadows" : this.place ? "" : NO_LOCATION;
    byId("sun-time").hidden = !real;
    byId("clock").textContent = input("hour").ariaValueText = this.clock.slice(0, 5);
    const night = real && real[1] <= 0 ? `There is no sun at that time: it is ${rounded(-anglesOf(real, 0)[1], 1)}° below the horizon.` : "";
    say(byId("sun-note"), isMuted ? "" : this.kind === "real" && !real ? NO_LOCATION : night);
  }
}
