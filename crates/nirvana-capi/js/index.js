// nirvana for JavaScript: a thin layer over its C interface, compiled to WebAssembly.

const KINDS = [undefined, "argument", "invalid", "refused", "internal"];

export class NirvanaError extends Error {
  name = "NirvanaError";

  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

export async function load(source) {
  if (source === undefined) {
    const url = new URL("nirvana.wasm", import.meta.url);
    source = url.protocol === "file:"
      ? await (await import("node:fs/promises")).readFile(url)
      : await (await fetch(url)).arrayBuffer();
  }
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  return new Nirvana(module, await WebAssembly.instantiate(module));
}

/** One instance of the WebAssembly module, with its memory. */
class Instance {
  #reserved = [];

  constructor(instance) {
    this.api = instance.exports;
    // Room for the result of a call, which takes up to two words, and for its message.
    this.out = this.api.nirvana_reserve(3) >>> 0;
  }

  /** Views are made anew each time, since growing the memory detaches them. */
  words(at, count) {
    return new Uint32Array(this.api.memory.buffer, at, count);
  }

  #put(bytes) {
    const count = Math.ceil(bytes.length / 4);
    const at = this.api.nirvana_reserve(count) >>> 0;
    new Uint8Array(this.api.memory.buffer, at).set(bytes);
    this.#reserved.push([at, count]);
    return at;
  }

  putModule(spirv) {
    if (!ArrayBuffer.isView(spirv) && !(spirv instanceof ArrayBuffer)) {
      throw new NirvanaError("argument", "a module is a Uint32Array, a Uint8Array or an ArrayBuffer");
    }
    if (spirv.byteLength % 4 !== 0) {
      throw new NirvanaError("invalid", "the module is not a whole number of 32-bit words");
    }
    const bytes = new Uint8Array(spirv.buffer ?? spirv, spirv.byteOffset ?? 0, spirv.byteLength);
    return [this.#put(bytes), bytes.length / 4];
  }

  putStrings(strings) {
    const list = Uint32Array.from(strings, (text) => this.#put(new TextEncoder().encode(`${text}\0`)));
    return [this.#put(new Uint8Array(list.buffer)), list.length];
  }

  /** Calls a function that returns a status, and returns the first word of its result. */
  call(name, ...values) {
    const status = this.api[name](...values, this.out, this.out + 8);
    for (const [at, count] of this.#reserved.splice(0)) this.api.nirvana_release(at, count);
    const [result, , message] = this.words(this.out, 3);
    if (status !== 0) throw new NirvanaError(KINDS[status], this.takeString(message));
    return result;
  }

  callForWords(name, ...values) {
    const words = this.words(this.call(name, ...values), this.words(this.out, 2)[1]).slice();
    this.api.nirvana_words_free(this.out);
    return words;
  }

  takeString(at) {
    const bytes = new Uint8Array(this.api.memory.buffer, at);
    const text = new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
    this.api.nirvana_string_free(at);
    return text;
  }
}

class Nirvana {
  #module;
  #instance;
  /** The flags of the last call, and the optimiser that was made for them. */
  #last;

  constructor(module, instance) {
    this.#module = module;
    this.#instance = new Instance(instance);
  }

  optimize(spirv, flags = ["-O"]) {
    return this.#guarded((wasm) =>
      wasm.callForWords("nirvana_optimizer_run", this.#optimizer(flags), ...wasm.putModule(spirv)));
  }

  reflect(spirv) {
    return this.#guarded((wasm) =>
      JSON.parse(wasm.takeString(wasm.call("nirvana_reflect", ...wasm.putModule(spirv)))));
  }

  prepare(spirv, flags = ["-O"]) {
    let owner = this.#instance;
    const handle = this.#guarded((wasm) =>
      wasm.call("nirvana_prepared_new", this.#optimizer(flags), ...wasm.putModule(spirv)));
    return {
      variant: (values) => this.#guarded((wasm) => {
        if (wasm !== owner) throw new NirvanaError("argument", "the prepared module is gone");
        const pairs = Object.entries(values).map(([id, value]) => `${id}=${value}`);
        return wasm.callForWords("nirvana_prepared_variant", handle, ...wasm.putStrings(pairs));
      }),
      free: () => {
        if (owner === this.#instance) owner.api.nirvana_prepared_free(handle);
        owner = undefined;
      },
    };
  }

  #optimizer(flags) {
    if (!Array.isArray(flags)) throw new NirvanaError("argument", "flags are an array of strings");
    const [wasm, key] = [this.#instance, flags.join("\0")];
    if (this.#last?.key !== key) {
      const handle = wasm.call("nirvana_optimizer_new", ...wasm.putStrings(flags));
      wasm.api.nirvana_optimizer_free(this.#last?.handle ?? 0);
      this.#last = { key, handle };
    }
    return this.#last.handle;
  }

  /** WebAssembly cannot unwind, so a panic is a trap, after which the instance is replaced. */
  #guarded(work) {
    try {
      return work(this.#instance);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      this.#instance = new Instance(new WebAssembly.Instance(this.#module));
      this.#last = undefined;
      throw new NirvanaError("internal", `internal error (${error.message})`);
    }
  }
}
