// Passes glTF files through Khronos's validator, and fails if any has an error: node gltf.js FILE...
import { readFile } from "node:fs/promises";
import process from "node:process";
import { validateBytes } from "gltf-validator";

const ERROR = 0;

/**
 * @param {string} path
 * @returns {Promise<boolean>} whether the file is free of errors
 */
async function validate(path) {
  const { issues } = await validateBytes(new Uint8Array(await readFile(path)));
  for (const { code, message, pointer } of issues.messages.filter(({ severity }) => severity === ERROR)) {
    process.stderr.write(`${path}: ${code} at ${pointer ?? "/"}: ${message}\n`);
  }
  return issues.numErrors === 0;
}

const paths = process.argv.slice(2);
let valid = 0;
for (const path of paths) {
  valid += Number(await validate(path));
}
process.stdout.write(`${valid} of ${paths.length} glTF files are valid\n`);
process.exitCode = paths.length > 0 && valid === paths.length ? 0 : 1;
