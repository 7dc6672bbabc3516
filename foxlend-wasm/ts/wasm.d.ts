/** The bundler embeds an imported wasm file as text. */
declare module "*.wasm?packed" {
  const packed: import("./embedded.ts").Packed;
  export default packed;
}

declare module "*.wasm?zstd" {
  const base64: string;
  export default base64;
}
