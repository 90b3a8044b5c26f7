// How a lab talks to its Web Workers.

/** An address for the lab's `worker` script, which lasts as long as the view does. */
export function scriptAddress({ model, signal }) {
  const url = URL.createObjectURL(new Blob([model.get("worker")], { type: "text/javascript" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/** Start a worker. `ask` sends it a job, and resolves to its reply. Replies come in order. */
export function startWorker(url) {
  const [worker, waiting] = [new Worker(url), []];
  worker.onmessage = ({ data }) => waiting.shift()(data);
  const ask = (job) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      worker.postMessage(job);
    });
  return { ask, stop: () => worker.terminate() };
}

/**
 * One network in a worker of its own. `restart` begins it afresh. `request` hands the reply to a
 * job to `use`, unless there has been a restart since. While it is `busy`, a frame should not ask.
 */
export function liveNetwork(view) {
  const worker = startWorker(scriptAddress(view));
  let [starts, pending] = [0, 0];
  view.signal.addEventListener("abort", worker.stop);
  return {
    busy: () => pending > 0,
    restart(world) {
      starts++;
      worker.ask({ job: "start", ...world });
    },
    async request(job, use) {
      const mine = starts;
      pending++;
      const reply = await worker.ask(job);
      pending--;
      if (mine === starts) use(reply);
    },
  };
}
