// The Web Worker in which Python runs. Its first message is the archive of page_python.py. Each
// later one goes to `work(job, inPage)`, which the page appends, with the module kit/in_page.py.

const MOST_PRINTED = 5000; // characters in one job, since an endless loop may print
let inPage = null;
let room = 0;

function printed(bytes) {
  if (room > 0) {
    const text = new TextDecoder().decode(bytes);
    const end = text.length < room ? "" : "\n(The rest is not shown.)";
    postMessage({ printed: text.slice(0, room) + end });
    room -= text.length;
  }
  return bytes.length;
}

/** The archive's files, by name. */
async function unpacked(archive) {
  const stream = new Response(archive).body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let start = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  const files = {};
  for (const [name, size] of Object.entries(sizes))
    files[name] = bytes.slice(start, (start += size));
  return files;
}

async function startPython(archive) {
  const files = await unpacked(archive);
  const text = (name) => new TextDecoder().decode(files[name]);
  const module = (name) => import(`data:text/javascript,${encodeURIComponent(text(name))}`);
  // Pyodide fetches its parts, so it is given a `fetch` that only looks them up.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(files[`${url}`.split("/").at(-1)], { headers });
  const nowhere = "https://python.invalid/";
  const { loadPyodide } = await module("pyodide.mjs");
  const pyodide = await loadPyodide({
    createPyodideModule: (await module("pyodide.asm.mjs")).default,
    lockFileContents: text("pyodide-lock.json"),
    indexURL: nowhere,
    packageBaseUrl: nowhere,
    env: { PYTHONUNBUFFERED: "1" },
  });
  pyodide.setStdout({ write: printed });
  pyodide.setStderr({ write: printed });
  pyodide.setStdin({ stdin: () => null });
  const sitePackages = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(files["packages.zip"], "zip", { extractDir: sitePackages });
  inPage = pyodide.pyimport("stdrl_lib.book.kit.in_page");
}

onmessage = async ({ data }) => {
  room = MOST_PRINTED;
  try {
    postMessage({ reply: inPage ? work(data, inPage) : await startPython(data) });
  } catch (error) {
    postMessage({ failed: `${error.message ?? error}` });
  }
};
// Pyodide logs some failures of its start, and then waits for ever.
console.warn = (...parts) => inPage || postMessage({ failed: parts.join(" ") });
