// Markdown to a small tree of harmless elements. The tree has no way to hold an address, a script or raw HTML.

import { Marked, type MarkedToken, type Token, type Tokens } from "marked";

type Tag =
  | ("p" | "h3" | "blockquote" | "pre" | "ul" | "ol" | "li" | "hr" | "br")
  | ("strong" | "em" | "s" | "code" | "small")
  | ("table" | "thead" | "tbody" | "tr" | "th" | "td");

export type Citation = { document: number; page: number };
export type Element = { tag: Tag; children: Node[]; start?: number; align?: "left" | "center" | "right" };
export type Node = string | Citation | Element;

/** Anything nested deeper shows as it was written. */
const MAX_DEPTH = 24;
const CITATION = /(\[D\d{1,9},? ?p\.? ?\d{1,6}\])/;
/** The lexer leaves named references to the browser. These are the ones that models write. */
const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&nbsp;": "\u00a0",
};

// With these rules off, HTML and link definitions are ordinary text, and so stay visible.
const off = () => undefined;
const marked = new Marked({ breaks: true, tokenizer: { html: off, tag: off, def: off } });

const element = (tag: Tag, children: Node[] = []): Element => ({ tag, children });

function withCitations(text: string): Node[] {
  return text.split(CITATION).map((part, index) => {
    if (index % 2 === 0) return part;
    const [document = 0, page = 0] = part.match(/\d+/g)?.map(Number) ?? [];
    return { document, page };
  });
}

function convert(token: MarkedToken, depth: number): Node[] {
  if (depth > MAX_DEPTH) return [token.raw];
  const inner = (tokens: Token[]) => tokens.flatMap((it) => convert(it as MarkedToken, depth + 1));
  const cell = ({ header, text, tokens, align }: Tokens.TableCell) => ({
    ...element(header && text ? "th" : "td", inner(tokens)),
    align: align ?? undefined,
  });
  const row = (cells: Tokens.TableCell[]) => element("tr", cells.map(cell));

  switch (token.type) {
    case "space":
      return [];
    case "text":
      return token.tokens
        ? inner(token.tokens)
        : withCitations(token.text.replace(/&\w+;/g, (name) => ENTITIES[name] ?? name));
    case "escape":
      return [token.text];
    case "checkbox":
      return [token.checked ? "☑ " : "☐ "];
    case "paragraph":
      return [element("p", inner(token.tokens))];
    case "heading":
      return token.text ? [element("h3", inner(token.tokens))] : [];
    case "blockquote":
    case "strong":
    case "em":
      return [element(token.type, inner(token.tokens))];
    case "del":
      return [element("s", inner(token.tokens))];
    case "hr":
    case "br":
      return [element(token.type)];
    case "code":
      return [element("pre", [token.text])];
    case "codespan":
      return [element("code", [token.text])];
    case "list":
      return [
        {
          ...element(token.ordered ? "ol" : "ul", inner(token.items)),
          start: token.start === "" ? undefined : token.start,
        },
      ];
    case "list_item":
      return [element("li", inner(token.tokens))];
    case "table":
      return [
        element("table", [element("thead", [row(token.header)]), element("tbody", token.rows.map(row))]),
      ];
    case "link":
      if (token.autolink) return [token.text];
      if (CITATION.test(`[${token.text}]`)) return withCitations(token.raw);
      return [...inner(token.tokens), element("small", [` (${token.href})`])];
    case "image":
      return [element("small", [`Image not loaded: ${token.text} (${token.href})`])];
    default:
      return [token.raw];
  }
}

/** Parses a text that grows. Finished blocks are parsed once and keep their identity, so they aren't drawn again. */
export function makeParser() {
  let settled = "";
  let blocks: Node[] = [];

  return (markdown: string): Node[] => {
    const source = markdown.replace(/\r\n?/g, "\n");
    if (!source.startsWith(settled)) [settled, blocks] = ["", []];
    let tokens: MarkedToken[];
    try {
      tokens = marked.lexer(source.slice(settled.length)) as MarkedToken[];
    } catch {
      // Thousands of nested quotes overflow the lexer's stack.
      return [...blocks, element("pre", [source.slice(settled.length)])];
    }
    // The last block may yet turn out to continue the one before it, as "2" does once it becomes "2.".
    const gaps = tokens.flatMap((token, index) => (token.type === "space" ? [index + 1] : []));
    const finished = tokens.slice(0, gaps.at(-2) ?? 0);
    const raw = finished.map((token) => token.raw).join("");
    if (source.startsWith(raw, settled.length)) {
      settled += raw;
      blocks.push(...finished.flatMap((token) => convert(token, 0)));
      tokens = tokens.slice(finished.length);
    }
    return [...blocks, ...tokens.flatMap((token) => convert(token, 0))];
  };
}

export const parse = (markdown: string) => makeParser()(markdown);

const escape = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** For the clipboard, so that Word and mail keep the formatting. */
export function toHtml(nodes: Node[], cite: (citation: Citation) => string): string {
  const write = (node: Node) => {
    if (typeof node === "string") return escape(node);
    if (!("tag" in node)) return escape(`[${cite(node)}]`);
    const { tag, children, start, align } = node;
    if (tag === "br" || tag === "hr") return `<${tag}>`;
    const attributes = [
      tag === "table" ? ' border="1" cellspacing="0" cellpadding="4"' : "",
      start === undefined ? "" : ` start="${start}"`,
      align ? ` align="${align}"` : "",
    ];
    return `<${tag}${attributes.join("")}>${toHtml(children, cite)}</${tag}>`;
  };
  return nodes.map(write).join("");
}

/** The Markdown itself, with its citations spelt out. */
export const toText = (markdown: string, cite: (citation: Citation) => string) =>
  withCitations(markdown)
    .map((node) => (typeof node === "string" ? node : `[${cite(node as Citation)}]`))
    .join("");
