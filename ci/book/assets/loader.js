// Points the widget manager at the site's own copies of its scripts and fonts.
(() => {
  const vendor = new URL("vendor", document.currentScript.src).href;
  // If one of them fails to load, the manager tries this address, which is otherwise a public one.
  document.currentScript.dataset.jupyterWidgetsCdn = `${vendor}/`;
  requirejs.config({
    waitSeconds: 0,
    paths: {
      anywidget: `${vendor}/anywidget`,
      "@jupyter-widgets": vendor,
      "@jupyter-widgets/html-manager/dist": vendor,
    },
  });
  // The manager calls MathJax 2's queue for each label. Ours are plain text, so it has no work.
  document.addEventListener("DOMContentLoaded", () => {
    if (window.MathJax) window.MathJax.Hub = { Queue() {} };
  });
  // anywidget gives up on kernel messages if a widget takes two seconds to load, as it may on a
  // slow phone. The book has no kernel, and the widget still appears, so nothing has gone wrong.
  addEventListener("unhandledrejection", (event) => {
    if (event.reason?.message === "[anywidget] Failed to initialize model.") event.preventDefault();
  });
})();
