import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import globals from "globals";
import ts from "typescript-eslint";

// The page keeps nothing, reaches nothing, and leaves every question to a native dialog.
const forbidden = [
  ...["localStorage", "sessionStorage", "indexedDB", "caches"],
  ...["fetch", "XMLHttpRequest", "WebSocket", "EventSource"],
  ...["alert", "confirm", "prompt", "open"],
];

export default [
  { ignores: ["dist", "src/lib/types.ts"] },
  js.configs.recommended,
  ...ts.configs.strict,
  ...svelte.configs.recommended,
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
  {
    languageOptions: { globals: globals.browser },
    rules: {
      "no-console": "error",
      "no-restricted-globals": ["error", ...forbidden],
      "no-restricted-properties": [
        "error",
        ...forbidden.map((property) => ({ object: "window", property })),
        { object: "document", property: "cookie" },
        { object: "document", property: "title" },
        { property: "innerHTML" },
      ],
    },
  },
];
