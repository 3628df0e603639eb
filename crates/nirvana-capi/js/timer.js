// What nirvana-timer is to the Rust library: node timer.js ROUNDS FLAGS... < FILES
// Node has no clock of a thread's CPU time, so this takes the least wall time.

import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { load, NirvanaError } from "./index.js";

// Optimised code from the first call, rather than whenever a background thread has made it.
setFlagsFromString("--no-liftoff");
const WARM_UP_ROUNDS = 2;
const [rounds, ...flags] = process.argv.slice(2);
const modules = readFileSync(0, "utf8").split("\n").filter(Boolean).map((path) => readFileSync(path));
const nirvana = await load();
const best = modules.map(() => ({ time: Infinity }));
for (let round = 0; round < WARM_UP_ROUNDS + Number(rounds); round++) {
  modules.forEach((module, index) => {
    try {
      const start = process.hrtime.bigint();
      const size = nirvana.optimize(module, flags).byteLength;
      best[index] = { size, time: Math.min(best[index].time, Number(process.hrtime.bigint() - start)) };
    } catch (error) {
      if (!(error instanceof NirvanaError)) throw error;
    }
  });
}
console.log(best.map(({ time, size }) => (size ? `${time} ${size}` : "failed")).join("\n"));
