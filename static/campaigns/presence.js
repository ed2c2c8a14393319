// Marks who is here. It comes by the stream, so that no panel is drawn anew as people come and go.
let here = [];

function mark() {
  for (const each of document.querySelectorAll("[data-member]")) {
    each.toggleAttribute("data-here", here.includes(each.dataset.member));
  }
}

export function showPresence(members) {
  here = members;
  mark();
}

document.body.addEventListener("updated", mark);
