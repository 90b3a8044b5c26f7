// Small repairs to the theme, for every page. It runs before the other scripts.

/** An element, for the site's other scripts. Strings among the children stay plain text. */
function makeElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// A browser may refuse storage, and the theme does not expect that. So it gets one that forgets.
try {
  localStorage.length;
} catch {
  const value = {
    isStandIn: true,
    getItem: (key) => value[key] ?? null,
    setItem: (key, text) => (value[key] = `${text}`),
    removeItem: (key) => delete value[key],
  };
  Object.defineProperty(window, "localStorage", { value });
}

// MathJax obeys choices that were once made in its menu, though the menu is off, and some of them
// ask for scripts that the site does not have.
localStorage.removeItem("MathJax-Menu-Settings");

// On a phone the Contents are a drawer, which would stay open over the section that was chosen.
document.addEventListener("click", ({ target }) => {
  if (target.closest("a[href^='#']")) target.closest("dialog[open]")?.close();
});

// A result of the search names its passage, which may be folded away, and the words to highlight.
document.addEventListener("DOMContentLoaded", () => {
  const passage = document.getElementById(location.hash.slice(1));
  if (!passage || !new URLSearchParams(location.search).has("highlight")) return;
  for (const code of document.querySelectorAll("script, style, .math, .exercise"))
    code.classList.add("nohighlight");
  SphinxHighlight.highlightSearchWords();
  for (const fold of document.querySelectorAll("details")) fold.open ||= fold.contains(passage);
  // Formulas, pictures and labs push it down as they appear, so follow it until the reader moves.
  const follow = new ResizeObserver(() => passage.scrollIntoView({ behavior: "instant" }));
  follow.observe(document.querySelector("article"));
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => follow.disconnect());
});

// Some controls are labelled with other words than they show, so a reader could not call them by
// voice. And the bibliography's entries have a role that screen readers no longer know.
document.addEventListener("DOMContentLoaded", () => {
  for (const entry of document.querySelectorAll("[role=doc-biblioentry]")) entry.role = "listitem";
  for (const control of document.querySelectorAll("summary, .search-button-field"))
    control.removeAttribute("aria-label");
  for (const icon of document.querySelectorAll(".theme-switch")) {
    icon.removeAttribute("title");
    icon.querySelector("title")?.remove(); // if it has already been made a picture
  }
});

// A formula that is a little wider than its column shrinks to fit. Anything else that is too wide
// says so, and can be scrolled by the keyboard.
document.addEventListener("DOMContentLoaded", () => {
  function fit(box) {
    if (box.matches(".math")) {
      box.style.fontSize = "";
      const share = box.clientWidth / box.scrollWidth;
      const size = parseFloat(getComputedStyle(box).fontSize);
      if (0.8 < share && share < 1) box.style.fontSize = `${0.99 * share * size}px`;
    }
    const isWide = box.scrollWidth > box.clientWidth + 2;
    box.classList.toggle("wide", isWide);
    if (isWide) box.tabIndex = 0;
  }
  const watch = new ResizeObserver((changes) => {
    for (const { target } of changes) requestAnimationFrame(() => fit(target));
  });
  const boxes = ".book-table, div.math, .pst-scrollable-table-container, .highlight pre";
  for (const box of document.querySelectorAll(boxes)) watch.observe(box);
});

// If a lab has not appeared, because a script failed or long after the page loaded, its still does.
{
  const giveUp = () => document.documentElement.classList.add("labs-are-late");
  addEventListener("error", ({ target }) => target.tagName === "SCRIPT" && giveUp(), true);
  addEventListener("load", () => setTimeout(giveUp, 10_000));
}
