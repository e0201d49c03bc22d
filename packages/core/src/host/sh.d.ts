// scripts/shell-scripts.js turns a .sh file into this module.
declare module '*.sh' {
  const script: { readonly name: string; readonly text: string };
  export default script;
}
