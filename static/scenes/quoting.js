// Quote puts a post, or what is selected of it, into the box for a new one.

const LONG_ENOUGH = 400;
const MARKS = { EM: "*", STRONG: "**", S: "~~", CODE: "`" };

// Back to Markdown, so that a spoiler stays one. A quote within it, or a picture, is left out.
function markdownOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data.replaceAll("\n", "").replace(/[\\*_`|[]/g, "\\$&");
  if (node.nodeName === "BLOCKQUOTE") return "";
  if (node.nodeName === "BR") return "\n";
  if (node.nodeName === "CODE") return `\`${node.textContent.replace(/\s+/g, " ")}\``;
  const inner = [...node.childNodes].map(markdownOf).join("");
  const mark = node.classList?.contains("spoiler") ? "||" : MARKS[node.nodeName] ?? "";
  const after = /^(P|H\d|PRE|UL|OL)$/.test(node.nodeName) ? "\n\n" : { LI: "\n", TR: "\n", TD: " ", TH: " " }[node.nodeName] ?? "";
  return inner.trim() ? `${mark}${inner}${mark}${after}` : inner;
}

function selectedIn(story) {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  const around = range?.commonAncestorContainer;
  if (!around || !story.contains(around)) return "";
  const text = markdownOf(range.cloneContents()).trim();
  return text && (around.closest ? around : around.parentElement).closest(".spoiler") ? `||${text.replaceAll("||", "")}||` : text;
}

function beginningOf(story) {
  let text = "";
  for (const block of story.children) {
    if (text.length >= LONG_ENOUGH) return `${text.trim()} …`;
    text += markdownOf(block);
  }
  return text.trim();
}

// A press on the button may clear the selection before its click.
let selected;
document.addEventListener("pointerdown", ({ target }) => {
  const post = target.closest(".post");
  const text = post && target.closest("header, .slot") && storyOf(post) && selectedIn(storyOf(post));
  if (text) selected = { post, text };
  else if (!target.closest(".slot")) selected = null;
});

const storyOf = (post) => post.querySelector(".body .story:not(.overruled)");

document.addEventListener("click", ({ target }) => {
  const post = target.closest("[data-quote]")?.closest(".post");
  const box = document.querySelector("#composer-text, #remark-text");
  if (!post || !box) return;
  const story = storyOf(post);
  const text = selectedIn(story) || (selected?.post === post && selected.text) || beginningOf(story);
  const speaker = markdownOf(post.querySelector(".speaker"));
  const quote = `**${speaker}:** ${text}`.split("\n").map((line) => `> ${line}`.trimEnd()).join("\n");
  selected = null;
  box.value = `${box.value.trimEnd()}\n\n${quote}\n\n`.trimStart();
  box.dispatchEvent(new Event("input", { bubbles: true }));
  post.querySelector(".slot > .more")?.remove();
  box.focus();
});
