// Where the model comes from: the server, or the page itself.

/**
 * @typedef {number | boolean | string | unknown[]} Value
 * @typedef {{ name: string, type: string, doc: string | null, value: Value, range: number[] | null, options: Value[] | null, isAngle: boolean }} Param
 * @typedef {{ label: string, kind: string, count: number, volume: number, area: number }} LabelRow
 * @typedef {{ labels: LabelRow[], materials: { material: string, count: number, volume: number }[], reports: Record<string, { count: number, sum: number }> }} Summary
 * @typedef {{ title: string, summary: Summary, params: Param[], command: string, voids: boolean }} Description
 * @typedef {{ seed: number | null, defines: [string, string][] }} Settings
 * @typedef {{ errors: string[], warnings: string[], prints: string[] }} Messages
 * @typedef {{ version: number, busy: boolean, settings: Settings | null, messages: Messages, number: number, model: Description | null }} Status
 * @typedef {[first: number, count: number]} Section
 */

/**
 * @template Header
 * @typedef {{ header: Header, section: (place: Section) => Uint32Array }} Parcel
 */

export const isLive = document.getElementById("inside-status") === null;

/**
 * Missing if a newer model has replaced the one with this number.
 * @param {string} name
 * @param {number} number
 * @returns {Promise<ArrayBuffer | null>}
 */
async function fetchPart(name, number) {
  if (isLive) {
    const response = await fetch(`/${name}?${number}`);
    return response.ok ? response.arrayBuffer() : null;
  }
  const text = atob(document.getElementById(`inside-${name}`)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

/** Waits for one that is newer than `version`. @param {number} version @returns {Promise<Status>} */
export async function fetchStatus(version) {
  return JSON.parse(new TextDecoder().decode((await fetchPart("status", version)) ?? undefined));
}

/**
 * @template Header
 * @param {string} name
 * @param {number} number
 * @returns {Promise<Parcel<Header> | null>}
 */
export async function fetchParcel(name, number) {
  const buffer = await fetchPart(name, number);
  if (!buffer) return null;
  const length = new DataView(buffer).getUint32(0, true);
  return {
    header: JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length))),
    section: ([first, count]) => new Uint32Array(buffer, 4 + length + 4 * first, count),
  };
}

let lastSent = Promise.resolve();

/** One after the other, so that the last one wins. @param {Settings} settings */
export function sendSettings(settings) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(settings) };
  const done = () => undefined;
  lastSent = lastSent.then(() => fetch("/settings", request).then(done, done));
}
