// An agent's reply, as Markdown. It may quote anything, so it can run nothing and load nothing.
import MarkdownIt from "./markdown-it.esm.min.mjs";
import { highlighted, make } from "./dom.js";

const WEB_ADDRESS = /^https?:\/\//i;
const parser = new MarkdownIt({ html: false, breaks: true });

// An image becomes a link to it.
parser.renderer.rules.image = (tokens, at) => {
  const address = parser.utils.escapeHtml(tokens[at].attrGet("src"));
  const label = parser.utils.escapeHtml(tokens[at].content || "no description");
  return `<a href="${address}">[image: ${label}]</a>`;
};

// The page allows no inline styles, so a column's alignment becomes a class.
parser.core.ruler.push("alignment", ({ tokens }) => {
  for (const token of tokens) {
    const style = token.attrGet("style");
    if (style) token.attrs = [["class", style.replace("text-align:", "to-")]];
  }
});

// Only a link to the web stays one. Most others name a file, which the page cannot open.
function settleLink(anchor) {
  const address = anchor.getAttribute("href");
  if (WEB_ADDRESS.test(address)) {
    Object.assign(anchor, { target: "_blank", rel: "noopener noreferrer", title: address });
  } else {
    anchor.replaceWith(make("span", { title: address }, [...anchor.childNodes]));
  }
}

function highlight(root, query) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts) text.replaceWith(...highlighted(text.data, query));
}

export function markdown(text, query) {
  const rendered = make("div", { className: "markdown", innerHTML: parser.render(text) });
  rendered.querySelectorAll("a").forEach(settleLink);
  if (query) highlight(rendered, query);
  return rendered;
}
