// node optimise.mjs IN OUT [FLAG...]
//
// First run crates/nirvana-capi/js/build. With the package installed, import from "nirvana-spirv".

import { readFile, writeFile } from "node:fs/promises";
import { load } from "../../crates/nirvana-capi/js/index.js";

const [input, output, ...flags] = process.argv.slice(2);
const nirvana = await load();
const words = nirvana.optimize(await readFile(input), flags.length > 0 ? flags : ["-O"]);
await writeFile(output, words);
