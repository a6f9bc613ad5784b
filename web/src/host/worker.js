// A worker is given the compiled engine, says whether it has started, and then answers requests.

import { start } from "./engine.js";

self.onmessage = async ({ data: module }) => {
  try {
    const engine = await start(module, (text) => self.postMessage(text));
    self.onmessage = ({ data }) => engine.answer(data);
    self.postMessage(true);
  } catch {
    self.postMessage(false);
  }
};
