// The files to take away.

import { byId, make, say } from "./dom.js";

const FORMATS = ["glb", "ifc", "stl", "png", "pdf", "svg", "dxf", "geojson", "csv", "xlsx", "json", "html"];
/** Some browsers read the file only after they have asked where to put it. */
const KEEP_MILLISECONDS = 60_000;

/** @param {import("./connection.js").Connection} connection @param {(format: string) => URLSearchParams} queryFor */
export function offerDownloads(connection, queryFor) {
  const tell = (/** @type {string} */ text, isFailure = false) => {
    say(byId("download-note"), text);
    byId("download-note").classList.toggle("refusal", isFailure);
    byId("download-note").scrollIntoView({ block: "nearest" });
  };
  /** Whether the note is about an error in the run. */
  let blamesRun = false;
  connection.news.addEventListener("status", () => {
    if (!blamesRun || connection.status?.failed !== false) return;
    blamesRun = false;
    say(byId("download-note"), "");
  });
  /** @param {string} format */
  const download = async (format) => {
    tell(`Making the .${format}…`);
    // The server in turn waits for the model of the values that it has.
    await connection.allShown;
    try {
      const response = await fetch(`/model.${format}?${queryFor(format)}`);
      blamesRun = response.status === 409;
      if (!response.ok) return tell(`No .${format} was made: ${await response.text()}.`, true);
      const href = URL.createObjectURL(await response.blob());
      make("a", { href, download: `${document.title.replace(/\.psm$/i, "")}.${format}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
      tell(decodeURIComponent(response.headers.get("psm-warnings") ?? ""), true);
    } catch {
      tell(`No .${format} was made: psm has stopped.`, true);
    }
  };
  byId("download-panel").hidden = false;
  byId("downloads").append(...FORMATS.map((format) => make("button", { onclick: () => download(format) }, `.${format}`)));
}
