// Runs the `main` of a WebAssembly module. It is given no imports, so one that needs any fails to load.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
