import { createHash } from "node:crypto";

/** Put in by `scripts/build-web.js`. */
declare const PAGE: { script: string; style: string };

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#5b5bd6" stroke-width="4" stroke-linecap="round"><circle cx="12" cy="12" r="9" stroke-dasharray="12.2 6.65"/></svg>`;

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** The whole page in one response. It holds nothing of the workspace. */
export const DOCUMENT = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>rounds</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${PAGE.style}</style>
<body><noscript>The dashboard needs JavaScript. In a terminal, there is: rounds status</noscript>
<script>${PAGE.script}</script>`;

/** Only the page's own script runs, no text can become markup, and nothing is fetched from elsewhere. */
export const PAGE_POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(PAGE.script)}`,
  `style-src ${hashOf(PAGE.style)}`,
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

/** For every other response, should a browser ever show one as a page. */
export const INERT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox";
