// The page's side of the worker. It checks one text at a time; of those that wait, only the last is kept.

export class Engine {
  #worker = null;
  #running = null;
  #waiting = null;

  // `listener` has the methods loading(bytes), checking(share), answered(request, answer) and failed(cause).
  constructor(listener) {
    this.listener = listener;
  }

  check(request) {
    if (this.#running) {
      this.#waiting = request;
      return;
    }
    this.#running = request;
    (this.#worker ??= this.#start()).postMessage(request);
  }

  // Python cannot be interrupted from here, so its worker is ended. The next check starts another.
  stop() {
    this.#worker?.terminate();
    this.#worker = this.#running = this.#waiting = null;
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    let bytes = 0;
    worker.onerror = (error) => this.#fail(error.message ?? "its files could not be loaded");
    worker.onmessage = ({ data }) => {
      if (data.loaded) this.listener.loading((bytes += data.loaded));
      if ("checked" in data) this.listener.checking(data.checked);
      if (data.answer) this.#finish(data.answer);
      if (data.failure) this.#fail(data.failure);
    };
    this.listener.loading(0);
    return worker;
  }

  #finish(answer) {
    const [done, next] = [this.#running, this.#waiting];
    this.#running = this.#waiting = null;
    if (next) this.check(next);
    else this.listener.answered(done, answer);
  }

  #fail(cause) {
    this.stop();
    this.listener.failed(cause);
  }
}
