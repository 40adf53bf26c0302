// Paths are from the workspace's root, where `.ci/browser` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["halloween/**", "tests/**"], languageOptions: { globals: globals.browser } },
  { files: [".ci/**", "tests/**"], languageOptions: { globals: globals.node } },
];
