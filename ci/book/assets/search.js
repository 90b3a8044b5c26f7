// The search page. `PAGES` holds every passage of the book, as [anchor, text, its emphasised words].
(() => {
  const GREEK = {
    alpha: "α",
    gamma: "γ",
    delta: "δ",
    epsilon: "ε",
    kappa: "κ",
    lambda: "λ",
    mu: "μ",
    rho: "ρ",
    tau: "τ",
    omega: "ω",
  };
  const [EXCERPTS, AROUND] = [3, 90]; // for each page, and the characters on each side of a match

  /** The start of a word, with either spelling of a Greek letter, any dash, and no plural. */
  function pattern(word) {
    const parts = word
      .replace(/(?<=\p{L}{3})s$/u, "")
      .split(/[-‐–]/)
      .map((part) => {
        const letter = Object.entries(GREEK).find((both) => both.includes(part));
        if (letter) return `(?:${letter[0]}\\b|${letter[1]})`;
        return part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]");
      });
    return `(?<!\\p{L})${parts.join("[-‐– ]")}`;
  }

  /** The pages that have all the words, best first, each with its best passages. */
  function search(words) {
    const each = words.map((word) => new RegExp(pattern(word), "iu"));
    const phrase = new RegExp(words.map(pattern).join("\\p{L}*\\s"), "iu");
    const found = PAGES.filter(({ passages }) =>
      each.every((word) => passages.some(([, text]) => word.test(text))),
    );
    const ranked = found.map(({ page, title, passages }) => {
      const scored = passages.map(([anchor, text, stressed]) => {
        const share = each.filter((word) => word.test(text)).length / each.length;
        return {
          anchor,
          text,
          score: (share ** 3 + phrase.test(text)) * (phrase.test(stressed) ? 4 : 1),
        };
      });
      const hits = scored.filter(({ score }) => score).sort((a, b) => b.score - a.score);
      const score = hits.reduce((sum, hit, i) => sum + hit.score / (i + 1), 0); // later hits add less
      return { page, title, score, hits: hits.slice(0, EXCERPTS) };
    });
    return ranked.sort((a, b) => b.score - a.score);
  }

  /** A passage around its first match, with the matches marked, and a link to it. */
  function excerpt(page, { anchor, text }, anyWord) {
    const at = text.search(anyWord);
    const start = at > AROUND ? text.indexOf(" ", at - AROUND) + 1 : 0;
    const end = text.indexOf(" ", at + AROUND);
    const shown = `${start ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
    const parts = shown
      .split(anyWord)
      .map((part, i) => (i % 2 ? makeElement("mark", {}, part) : part));
    const highlight = [...new Set(text.split(anyWord).filter((_, i) => i % 2))].join(" ");
    const href = `${page}?${new URLSearchParams({ highlight })}#${anchor}`;
    const link = makeElement("a", { href }, "Go there");
    return { href, line: makeElement("p", {}, ...parts, " ", link) };
  }

  const query = (new URLSearchParams(location.search).get("q") ?? "").slice(0, 200);
  for (const box of document.querySelectorAll("input[name=q]")) box.value = query;
  const words = query
    .toLowerCase()
    .split(/[\s"“”,]+/)
    .filter((word) => /[\p{L}\d]/u.test(word));
  if (!words.length) return;
  const anyWord = new RegExp(`(${words.map(pattern).join("|")})`, "iu");
  const items = search(words).map(({ page, title, hits }) => {
    const excerpts = hits.map((hit) => excerpt(page, hit, anyWord));
    const heading = makeElement("h2", {}, makeElement("a", { href: excerpts[0].href }, title));
    return makeElement("li", {}, heading, ...excerpts.map(({ line }) => line));
  });
  const count = `${items.length || "No"} ${items.length > 1 ? "pages have" : "page has"} “${query}”.`;
  const list = makeElement("ul", { className: "found" }, ...items);
  document.getElementById("search-results").append(makeElement("p", {}, count), list);
})();
