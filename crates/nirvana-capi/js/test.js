import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { load } from "./index.js";

const shader = readFileSync(new URL("../../nirvana/shaders/lit.frag.spv", import.meta.url));
const nirvana = await load();
const specIds = (spirv) => nirvana.reflect(spirv).spec_constants.map(({ id }) => id).sort();

test("optimising shrinks a module, whichever way its bytes are held", () => {
  const optimised = nirvana.optimize(shader);
  assert.equal(optimised[0], 0x07230203);
  assert.ok(optimised.byteLength < shader.byteLength);
  const unaligned = Uint8Array.of(0, ...shader).subarray(1);
  assert.deepEqual(nirvana.optimize(unaligned), optimised);
  assert.deepEqual(nirvana.optimize(unaligned.slice().buffer), optimised);
});

test("flags are those of the command", () => {
  assert.ok(nirvana.optimize(shader, ["-O", "--strip-debug"]).length < nirvana.optimize(shader).length);
  assert.throws(() => nirvana.optimize(shader, ["--strip-debg"]), { kind: "argument", message: /--strip-debug/ });
});

test("bad input throws, and the next call works", () => {
  assert.throws(() => nirvana.optimize(shader.subarray(0, 400)), { kind: "invalid" });
  assert.throws(() => nirvana.optimize(shader.subarray(0, 401)), { kind: "invalid" });
  assert.throws(() => nirvana.optimize("void main() {}"), { kind: "argument" });
  assert.ok(nirvana.optimize(shader).length > 5);
});

test("a variant freezes only what it names", () => {
  const prepared = nirvana.prepare(shader);
  assert.deepEqual(specIds(prepared.variant({ 0: false, 2: 1.5 })), [1]);
  assert.deepEqual(specIds(prepared.variant({})), [0, 1, 2]);
  assert.throws(() => prepared.variant({ 1: 1.5 }), { kind: "refused" });
  prepared.free();
  assert.throws(() => prepared.variant({}), { kind: "argument" });
});
