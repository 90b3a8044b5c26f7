// Small repairs to the theme, for every page.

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

// Sphinx leaves a search's words for the next page to highlight, but this theme never asks it to.
document.addEventListener("DOMContentLoaded", () => {
  if (!document.querySelector("article.bd-article") || !localStorage.sphinx_highlight_terms) return;
  for (const code of document.querySelectorAll("script, style, .math"))
    code.classList.add("nohighlight");
  SphinxHighlight.highlightSearchWords();
});
