/** The bundler turns an imported wasm file into a function that gives its bytes. The query says how it is embedded. */
declare module "*.wasm?packed" {
  export default function bytes(): Uint8Array<ArrayBuffer>;
}

declare module "*.wasm?zstd" {
  export default function bytes(): Uint8Array<ArrayBuffer>;
}
