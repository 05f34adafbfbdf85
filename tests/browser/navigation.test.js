// Getting about: the browser's history, keeping one's place, and the keyboard.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertMatchesTop,
  clickBox,
  crumbs,
  DEMO,
  focused,
  goBack,
  graphPoint,
  openPage,
  top,
  writeCapture,
} from "./harness.js";

const call = (name, line = 1) => ["/app/main.py", name, line];
const chain = ["a", "b", "c", "d", "e", "f", "g", "h"].map((name) => call(name));
const CAPTURE = writeCapture("navigation.bin", [
  [1, [call("main", 1), call("work", 10)]],
  [300, [call("main", 2), call("work", 10), ...chain]],
  [590, [call("main", 2), call("work", 20)]],
  [109, [call("main", 3), call("other")]],
]);
const open = (t, options) => openPage(t, ["convert", CAPTURE], options);

test("Back retraces a search, a table click and a caller, and ends on the opening view", async (t) => {
  const page = await open(t);
  await page.keyboard.type("/work");
  await page.click("#table-rows >> text=work");
  await page.click("#calls .callers >> text=main");
  assert.equal(await page.innerText("#calls b"), "main");
  await goBack(page);
  assert.equal(await page.innerText("#calls b"), "work");
  assert.equal(await goBack(page), "#search=work");
  assert.ok(await page.isHidden("#calls"));
  assert.equal(await goBack(page), "");
  assert.equal(await page.inputValue("#search"), "");
  await page.goForward();
  assert.equal(await page.inputValue("#search"), "work");
});

test("Lines keeps the zoom on the function's widest box, in both directions", async (t) => {
  const page = await open(t);
  await clickBox(page, 0.5, 2);
  await page.click("#detail >> text=Lines");
  assert.equal(await page.innerText("#status"), "work: 590 samples, 59.0%");
  assert.match(await page.innerText("#calls .bar"), /main.py:20/);
  await goBack(page);
  assert.equal(await page.innerText("#status"), "work: 891 samples, 89.1%");
  await page.click("text=Inverted");
  await clickBox(page, 0.2, 1);
  await page.click("#detail >> text=Lines");
  assert.deepEqual(await crumbs(page), ["All", "work"]);
  await page.mouse.move(0, 0);
  assert.equal(await page.innerText("#status"), "work: 590 samples, 59.0%");
});

test("a double click zooms once, and the active direction keeps the zoom", async (t) => {
  const page = await open(t, { viewport: { width: 1366, height: 400 } });
  await page.mouse.dblclick(...(await graphPoint(page, 0.1, 5)));
  assert.equal((await crumbs(page)).at(-1), "c");
  await page.click("text=Top down");
  assert.equal((await crumbs(page)).at(-1), "c");
});

test("the keys reach Callers in a few Tabs, and keep the focus along the way", async (t) => {
  const page = await openPage(t, ["convert", DEMO]);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return focused(page);
  };
  const second = top(DEMO).rows[1].name;
  assert.ok(
    (await press("Tab", "Tab", "Tab", "Tab", "ArrowDown")).startsWith(`table-rows: ${second}`),
  );
  assert.match(await press("Enter", "Tab", "Tab", "Tab"), /^links callers/);
  assert.match(await press("Enter"), /^links callers/);
  assert.notEqual(await page.innerText("#calls b"), second);
  assert.match(await press("Shift+Tab", "Enter"), /^table-rows/);
});

test("Esc leaves the search as it is, and the graph shows that it has the focus", async (t) => {
  const page = await open(t);
  await page.keyboard.type("/other");
  await page.keyboard.press("Escape");
  assert.equal(await page.inputValue("#search"), "other");
  assert.match(await focused(page), /^graph/);
  assert.equal(
    await page.$eval("#graph", (graph) => getComputedStyle(graph).outlineStyle),
    "solid",
  );
  await page.keyboard.press("Escape");
  assert.equal(await page.inputValue("#search"), "");
});

test("the picker keeps its pick when nothing matches, and always leads back to all", async (t) => {
  const page = await openPage(t, ["convert", DEMO]);
  await page.click(".facet");
  const busiest = await page.innerText("#picker-list button");
  await page.keyboard.type(busiest);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await page.keyboard.type("no such thread");
  await page.keyboard.press("Enter");
  assert.ok(await page.isVisible("text=Nothing matches"));
  assert.equal(await page.innerText(".facet"), busiest);
  await page.click("text=Show all");
  await assertMatchesTop(page, DEMO);
});

test("the picker's figures follow the selection, and unticking keeps the focus", async (t) => {
  const page = await openPage(t, ["convert", DEMO]);
  for (const key of ["p", "ArrowDown", "ArrowDown", "Space", "Space"])
    await page.keyboard.press(key);
  assert.equal(await page.innerText(".facet"), "All 33 threads");
  assert.match(await focused(page), /^picker-list: Thread/);
  await page.keyboard.press("r");
  const row = page.locator("#picker-list .row").first();
  const thread = (await row.locator("button").innerText()).replace("Thread ", "");
  const running = top(DEMO, "--state", "running", "--thread", thread).total;
  assert.equal(await row.locator(".faint").innerText(), String(running));
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#picker"));
  assert.equal(await focused(page), "filters: All 33 threads");
});
