// The main path through the page and the picture, in Firefox.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { launchFirefox } from "./firefox.js";
import { amount, DEMO, SCRATCH, top, writePage } from "./harness.js";

describe("Firefox", () => {
  let tab;
  before(async () => (tab = await launchFirefox(join(SCRATCH, "firefox"))));
  afterEach(() => assert.deepEqual(tab.problems, []));
  after(() => tab.close());

  const read = (selector, property = "textContent") =>
    tab.evaluate((s, p) => [...document.querySelectorAll(s)].map((e) => e[p]), selector, property);
  const point = async (selector, fraction, down) => {
    const box = await tab.evaluate(
      (s) => document.querySelector(s).getBoundingClientRect(),
      selector,
    );
    return [box.x + box.width * fraction, box.y + down];
  };
  const assertFirstRows = async (...flags) => {
    const selves = (await read("#table-rows .meter.self", "title")).slice(0, 20).map(amount);
    assert.deepEqual(
      selves,
      top(DEMO, ...flags)
        .rows.slice(0, 20)
        .map((row) => row.self),
    );
  };

  test("the page opens, zooms, searches, goes back and selects a range", async () => {
    await tab.open(writePage(["convert", DEMO]));
    await assertFirstRows();
    const alpha = () =>
      document.querySelector("#flames").getContext("2d").getImageData(99, 42, 1, 1).data[3];
    assert.equal(await tab.evaluate(alpha), 255);
    await tab.drag(await point("#flames", 0.1, 50));
    assert.deepEqual(await read("#crumbs button"), [
      "All",
      "Thread._bootstrap",
      "Thread._bootstrap_inner",
    ]);
    await tab.drag(await point("#search", 0.5, 10));
    await tab.type("Queue.get");
    const [matched] = await read("#matched", "title");
    assert.equal(amount(matched), top(DEMO, "--focus", "Queue.get").total);
    await tab.evaluate(
      () =>
        new Promise((done) => {
          addEventListener("popstate", () => done());
          history.back();
        }),
    );
    assert.deepEqual(await read("#search", "value"), [""]);
    await tab.drag(await point("#timeline", 0.2, 35), await point("#timeline", 0.6, 35));
    const [range] = await read("#range", "title");
    await assertFirstRows(...range.split("\n")[0].split(" "));
  });

  test("the picture zooms", async () => {
    await tab.open(writePage(["convert", DEMO, "--merge-threads"], "svg"));
    assert.deepEqual(await read(".caller text"), []);
    await tab.drag(await point("#frames rect", 0.5, 2 * 16 + 8));
    assert.deepEqual(await read(".caller:not(.hidden) text"), [
      "all",
      "Thread._bootstrap threading.py:1180",
    ]);
  });
});
