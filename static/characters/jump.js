// A way about a long sheet on a phone. The list is read from the page's headings as it opens.

const headings = () => [...document.querySelectorAll("#sections h2")].filter((each) => each.checkVisibility());
const sectionOf = (heading) => heading.closest(".panel") ?? heading;

function choice(title, go) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: title });
  button.addEventListener("click", () => {
    button.parentElement.hidePopover();
    go();
  });
  return button;
}

// The focus goes along, so that Tab and a screen reader carry on from there.
function arrive(heading) {
  const summary = heading.closest("summary");
  if (summary) summary.parentElement.open = true;
  else heading.tabIndex = -1;
  (summary ?? heading).focus({ preventScroll: true });
}

function jumpTo(heading) {
  arrive(heading);
  sectionOf(heading).scrollIntoView();
}

function toTheTop() {
  arrive(document.querySelector("main h1"));
  scrollTo(0, 0);
}

document.addEventListener("beforetoggle", ({ target: list, newState }) => {
  if (list.id !== "jump-list" || newState !== "open") return;
  const edge = list.parentElement.getBoundingClientRect().bottom;
  const here = headings().find((each) => sectionOf(each).getBoundingClientRect().bottom > edge + 20);
  const choices = headings().map((heading) => {
    const button = choice(heading.textContent.trim(), () => jumpTo(heading));
    if (heading === here) button.setAttribute("aria-current", "true");
    return button;
  });
  list.replaceChildren(choice("Top of the page", toTheTop), ...choices);
}, true);

// Notices stick to the top too, and the bar keeps below them.
function makeRoom() {
  const heights = [...document.querySelectorAll(".due-now, .viewing-as")]
    .map((each) => each.offsetHeight && each.offsetHeight + parseFloat(getComputedStyle(each).top) + 2);
  document.documentElement.style.setProperty("--notices", `${Math.max(0, ...heights)}px`);
}
makeRoom();
addEventListener("resize", makeRoom);
document.body.addEventListener("updated", makeRoom);
