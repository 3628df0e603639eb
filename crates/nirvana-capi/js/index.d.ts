/** A SPIR-V module, in either byte order. */
export type Spirv = Uint32Array | Uint8Array | ArrayBuffer;

/** Compiles the WebAssembly. Without a source, it loads the `nirvana.wasm` of this package. */
export function load(source?: BufferSource | WebAssembly.Module): Promise<Nirvana>;

export interface Nirvana {
  /** Optimises a module with flags of `nirvana opt`; the default is `["-O"]`. */
  optimize(spirv: Spirv, flags?: string[]): Uint32Array;
  /** Reads and optimises a module once, to make specialised variants of it. */
  prepare(spirv: Spirv, flags?: string[]): Prepared;
  /** Describes a module as `nirvana info --json` does. */
  reflect(spirv: Spirv): Record<string, unknown>;
}

export interface Prepared {
  /** Freezes the constants with these ids, leaves the others open, and optimises. */
  variant(values: Record<number, boolean | number | bigint>): Uint32Array;
  /** Releases its memory, which the garbage collector cannot. */
  free(): void;
}

/** What every method throws. An internal error also ends each `Prepared` of that `Nirvana`. */
export class NirvanaError extends Error {
  readonly kind: "argument" | "invalid" | "refused" | "internal";
}
