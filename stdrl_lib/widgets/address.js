// Keeps a lab's settings in the page's address, so that a link can be shared.
//
// The labs write "?v=2&…&end=1", so that a link which has lost its end can be told from a short one.
// Links of version 1, and links that are typed, have neither mark.
import { status, write } from "./draw.js";

const WHOLE = ["cells", "seed"];
const NUMBER = /^\d*\.?\d+(e-?\d+)?$/;
const CUT = "This link seems to have lost its end, so some settings may be the defaults.";

/** Only in the book: JupyterLab has its own uses for the address. */
const inBook = () => document.querySelector(".bd-article") !== null;

/** The [name, text] pairs of the address, less what mail programs add: escapes, breaks and quoting. */
function pairs() {
  const query = (inBook() ? location.search.slice(1) : "")
    .replace(/%(?:25)*(26|3B|3D|3F|0A|0D|09|20|3E)/gi, (_, code) =>
      String.fromCharCode(parseInt(code, 16)),
    )
    .replace(/[\r\n][\s>+]*/g, "")
    .replace(/&(amp;)+|\?/gi, "&");
  const found = [...new URLSearchParams(query.toLowerCase())];
  return found.map(([name, text]) => [name.replace(/\W/g, ""), text.trim()]);
}

/** The pairs that are surely whole, and whether any were lost. */
function intact(limits) {
  const found = pairs();
  const names = found.map(([name]) => name);
  const [lastName, lastText] = found.at(-1) ?? [];
  const endsInAName = lastText === "" && Object.keys(limits).some((x) => x.startsWith(lastName));
  if (names.includes("v") && !names.includes("end"))
    return { found: found.slice(0, -1), cut: true };
  if (endsInAName && !Object.hasOwn(limits, lastName)) return { found, cut: true };
  // Version 1 wrote all the pendulum's settings, from these two to the seed.
  const firstVersion = names.join().includes("alpha,alpha_plain") && "seed" in limits;
  return { found, cut: firstVersion && !names.includes("seed") };
}

/** The settings in the address. If one is malformed there are none. `problem` says what is wrong. */
export function readAddress(limits) {
  const given = {};
  const { found, cut } = intact(limits);
  for (const [name, text] of found) {
    if (!Object.hasOwn(limits, name)) continue; // another lab's, or a mail program's tag
    const [low, high] = limits[name];
    const whole = WHOLE.includes(name);
    const wellFormed = (whole ? /^\d+$/ : NUMBER).test(text);
    if (!(wellFormed && low <= +text && +text <= high) || name in given) {
      const wanted = `${whole ? "whole number" : "number"} from ${low} to ${high}`;
      const problem = `In this link, ${name} must be one ${wanted}. Showing the defaults.`;
      return { given: {}, problem };
    }
    given[name] = +text;
  }
  return { given, problem: cut ? CUT : "" };
}

function writeAddress(settings) {
  const others = intact({}).found.filter(
    ([name, text]) => NUMBER.test(text) && !["v", "end"].includes(name),
  );
  const query = new URLSearchParams({ v: 2, ...Object.fromEntries(others), ...settings, end: 1 });
  if (inBook()) history.replaceState(null, "", `?${query}`);
}

/**
 * Call `apply(given)` now, and whenever Back or Forward changes the address. It may return a notice.
 * The page opens at the lab if the link has settings for it, unless it also has `rival`'s.
 * Returns the element for notices, and `save(settings)`, which writes to the address.
 */
export function followAddress({ el, signal }, limits, apply, rival = "") {
  const notice = status("p.aside.notice");
  let applying = false;
  function read() {
    const { given, problem } = readAddress(limits);
    applying = true;
    const remark = apply(given);
    applying = false;
    write(notice, problem || remark || "");
    return problem || (Object.keys(given).length && !pairs().some(([name]) => name === rival));
  }
  if (read()) {
    new ResizeObserver((_, once) => {
      if (!el.clientWidth) return;
      el.parentElement.scrollIntoView({ behavior: "instant" });
      once.disconnect();
    }).observe(el);
  }
  if (inBook()) addEventListener("popstate", read, { signal });
  const save = (settings) => applying || (writeAddress(settings), write(notice, ""));
  return { notice, save };
}
