/** The bundler embeds an imported wasm file as base64. */
declare module "*.wasm?base64" {
  const base64: string;
  export default base64;
}
