// What the exercises and the race share: an editor, Python in a worker, and a place to keep code.
// The first two are loaded only when they are needed.
window.inPage = (() => {
  const here = document.currentScript.src;
  const { stem, megabytes } = document.currentScript.dataset;
  const loaded = new Map();
  let downloaded = null; // kept, so that Python starts again quickly after it has been stopped

  /** The value that a script of the site hands over. One that failed is tried again next time. */
  function payload(path) {
    const src = new URL(path, here).href;
    const load = (resolve, reject) => {
      const script = makeElement("script", { src });
      script.onload = () => resolve(script.payload);
      script.onerror = () => (loaded.delete(src), reject(new Error("a file did not load")));
      document.head.append(script);
    };
    if (!loaded.has(src)) loaded.set(src, new Promise(load));
    return loaded.get(src);
  }

  /** An editor, once `place` comes near the screen. editor.js has its options. */
  async function editor(place, options) {
    await new Promise((resolve) => {
      function arrived(entries, observer) {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        resolve();
      }
      new IntersectionObserver(arrived, { rootMargin: "1200px" }).observe(place);
    });
    return (await payload("vendor/editor.js"))(options);
  }

  /** The worker's script, and the archive that holds Python. */
  async function download(report) {
    let arrived = 0;
    const progress = () =>
      report(`Loading Python: ${arrived} of ${megabytes} MB`, arrived / megabytes);
    const piece = async (_, i) => {
      const bytes = await fetch(`data:;base64,${await payload(`python/${stem}-${i + 1}.js`)}`);
      arrived++;
      progress();
      return bytes.arrayBuffer();
    };
    progress();
    const all = [payload(`python/${stem}-0.js`), ...Array.from({ length: megabytes }, piece)];
    const [script, ...pieces] = await Promise.all(all);
    return [script, await new Blob(pieces).arrayBuffer()];
  }

  /**
   * A Python of its own. `work` is the source of the function that in_page/worker.js calls.
   *
   * Returns `ask(job, { signal, report, print })`, which resolves to what `work` returned. While
   * Python loads, it calls `report(text, share)`. To abort the signal ends the worker, which is the
   * only sure way out of an endless loop, and the next job starts another.
   */
  function python(work) {
    let worker = null;

    const send = (message, print) =>
      new Promise((resolve, reject) => {
        worker.onerror = ({ message }) => reject(new Error(message ?? "its worker failed"));
        worker.onmessage = ({ data }) => {
          if ("printed" in data) print(data.printed);
          else if ("failed" in data) reject(new Error(data.failed));
          else resolve(data.reply);
        };
        worker.postMessage(message);
      });

    async function start({ signal, report }) {
      downloaded ??= await download((...news) => signal.aborted || report(...news));
      const [script, archive] = downloaded;
      signal.throwIfAborted();
      report("Starting Python…", 1);
      // From the disk, Chromium refuses a module worker that is made from a blob.
      const source = encodeURIComponent(`${script}\n${work}`);
      worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
      await send(archive, () => {});
    }

    return async (job, { signal, report, print }) => {
      const stopped = new Promise((_, reject) => (signal.onabort = reject));
      let trouble = "Python could not start in this browser";
      try {
        if (!worker) await Promise.race([start({ signal, report }), stopped]);
        trouble = "Python crashed, and will start afresh";
        report("");
        return await Promise.race([send(job, print), stopped]);
      } catch (error) {
        worker?.terminate();
        worker = null;
        signal.throwIfAborted();
        throw new Error(`${trouble} (${error.message.slice(0, 120)}).`);
      } finally {
        signal.onabort = null;
      }
    };
  }

  /** The reader's code under a name, on this page. `set` says whether the browser kept it. */
  function kept(name) {
    const key = `stdrl/${location.pathname.match(/([^/]+?)(\.html)?$/)[1]}/${name}`;
    return {
      get: () => localStorage.getItem(key),
      set(code) {
        try {
          code === null ? localStorage.removeItem(key) : localStorage.setItem(key, code);
          return !localStorage.isStandIn;
        } catch {
          return false; // it is full
        }
      },
    };
  }

  return { editor, kept, megabytes, payload, python };
})();
