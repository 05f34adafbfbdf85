// Drives the system's Firefox over WebDriver BiDi. Playwright works only with its own build of it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "./launch.js";

/** @param {import("node:child_process").ChildProcess} child @returns {Promise<string>} */
function readAddress(child) {
  return new Promise((resolve, reject) => {
    let said = "";
    child.stderr.on("data", (text) => {
      const address = /BiDi listening on (ws:\S+)\s/.exec((said += text));
      if (address) resolve(`${address[1]}/session`);
    });
    child.on("exit", () => reject(new Error(`Firefox ended: ${said}`)));
  });
}

/** @param {WebSocket} socket @param {string[]} problems gets the errors that pages log */
function makeSender(socket, problems) {
  const pending = [];
  socket.onmessage = ({ data }) => {
    const { id, type, result, message, params } = JSON.parse(data);
    if (type === "success") pending[id].resolve(result);
    else if (type === "error") pending[id].reject(new Error(message));
    else if (params.level === "error") problems.push(params.text);
  };
  socket.onclose = () => pending.forEach(({ reject }) => reject(new Error("Firefox has gone")));
  return (method, params = {}) => {
    const id = pending.push(Promise.withResolvers()) - 1;
    socket.send(JSON.stringify({ id, method, params }));
    return pending[id].promise;
  };
}

/** One tab, with a real pointer and keyboard. @param {string} profile a new folder for its files */
export async function launchFirefox(profile) {
  mkdirSync(profile);
  writeFileSync(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);\n');
  const words = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"];
  const child = spawn(findProgram("firefox-esr", "firefox"), words, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, HOME: profile },
  });
  const ended = once(child, "exit");
  process.on("exit", () => child.kill());
  const socket = new WebSocket(await readAddress(child));
  await once(socket, "open");
  const problems = [];
  const send = makeSender(socket, problems);
  await send("session.new", { capabilities: {} });
  await send("session.subscribe", { events: ["log.entryAdded"] });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: { width: 1366, height: 768 } });
  const act = (type, actions) =>
    send("input.performActions", { context, actions: [{ type, id: type, actions }] });
  const move = ([x, y]) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) });
  return {
    problems,
    open: (url) => send("browsingContext.navigate", { context, url, wait: "complete" }),
    /** Runs a function in the page, with arguments and a result that JSON can carry. */
    async evaluate(action, ...values) {
      const { result, exceptionDetails } = await send("script.evaluate", {
        expression: `(async () => JSON.stringify(await (${action})(...${JSON.stringify(values)})))()`,
        target: { context },
        awaitPromise: true,
      });
      if (exceptionDetails) throw new Error(exceptionDetails.text);
      return result.value && JSON.parse(result.value);
    },
    /** With one point, it is a click. */
    drag: (from, ...rest) =>
      act("pointer", [
        move(from),
        { type: "pointerDown", button: 0 },
        ...rest.map(move),
        { type: "pointerUp", button: 0 },
      ]),
    type: (text) =>
      act(
        "key",
        [...text].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value }))),
      ),
    async close() {
      await send("browser.close").catch(() => child.kill());
      await ended;
    },
  };
}
