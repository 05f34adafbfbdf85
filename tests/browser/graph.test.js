// The graph: zoom, search, direction, detail, colours, keys, themes and export.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertMatchesTop,
  boxColor,
  clickBox,
  crumbs,
  hoverBox,
  openPage,
  stackreel,
  tableRows,
  top,
  writeCapture,
  writeScratch,
} from "./harness.js";

const main = (line) => ["/app/main.py", "main", line];
const parse = ["/lib/site-packages/parser/core.py", "parse", 5];
const render = (line) => ["/app/view.py", "render", line];
const escape = ["/lib/site-packages/markup/text.py", "escape", 9];
const CAPTURE = writeCapture("graph.bin", [
  [400, [main(1), render(20)]],
  [200, [main(2), render(21), escape]],
  [200, [main(3), parse, parse]],
  [100, [main(3), parse, escape]],
  [100, [main(4)]],
]);
const open = (t, options) => openPage(t, ["convert", CAPTURE], options);

test("a tooltip has the path, line, total, self and time", async (t) => {
  const page = await open(t);
  assert.equal(
    await hoverBox(page, 0.3, 2),
    "render /app/view.py, most on line 20 Total 60.0% 600 samples 600 ms Self 40.0% 400 samples 400 ms",
  );
  assert.match(
    await hoverBox(page, 0.1, 3),
    /^escape \S+text.py:9 Total 20.0% .* In all stacks 30.0% 300 samples/,
  );
  await hoverBox(page, 0.95, 2);
  assert.ok(await page.isHidden("#tooltip"));
});

test("a zoom has breadcrumbs, and follows back, forward and reload", async (t) => {
  const page = await open(t);
  await clickBox(page, 0.7, 2);
  assert.deepEqual(await crumbs(page), ["All", "main", "parse"]);
  assert.match(await hoverBox(page, 0.9, 3), /^escape .* Total 10.0%/);
  await clickBox(page, 0.9, 3);
  await page.goBack();
  assert.deepEqual(await crumbs(page), ["All", "main", "parse"]);
  await page.goForward();
  await page.reload();
  assert.deepEqual(await crumbs(page), ["All", "main", "parse", "escape"]);
  await page.click("#crumbs >> text=main");
  assert.deepEqual(await crumbs(page), ["All", "main"]);
});

test("a search shows its share, counting recursion once, and steps through its boxes", async (t) => {
  const page = await open(t);
  const unmatched = await boxColor(page, 0.1, 3);
  await page.keyboard.type("/^(parse|escape)$");
  assert.equal(await page.innerText("#matched"), "50.0%");
  assert.equal(top(CAPTURE, "--focus", "^(parse|escape)$").total, 500);
  assert.deepEqual(await tableRows(page), [
    ["escape", 300, 300],
    ["parse", 200, 300],
  ]);
  assert.notDeepEqual(await boxColor(page, 0.1, 3), unmatched);
  assert.deepEqual(await boxColor(page, 0.1, 3), await boxColor(page, 0.7, 2));
  await page.keyboard.press("Enter");
  assert.deepEqual(await crumbs(page), ["All", "main", "parse"]);
  await page.click("#next");
  assert.deepEqual(await crumbs(page), ["All", "main", "render", "escape"]);
  assert.equal(await page.innerText("#matched"), "2 of 2 · 50.0%");
  await page.click("#previous");
  assert.equal(await page.innerText("#matched"), "1 of 2 · 50.0%");
  await page.fill("#search", "VIEW");
  assert.equal(await page.innerText("#matched"), "No match");
  await page.fill("#search", "view.py");
  assert.equal(await page.innerText("#matched"), "60.0%");
  await page.fill("#search", "render(");
  assert.equal(await page.innerText("#matched"), "No match");
});

test("the inverted graph starts from self weight and grows into callers", async (t) => {
  const page = await open(t);
  await page.click("text=Inverted");
  assert.match(await hoverBox(page, 0.2, 1), /^render .* Total 40.0% .* Self 40.0%/);
  assert.match(await hoverBox(page, 0.65, 2), /^parse .* Total 10.0% 100 samples/);
  await clickBox(page, 0.65, 2);
  await page.reload();
  assert.deepEqual(await crumbs(page), ["All", "escape", "parse"]);
  await page.fill("#search", "^main$");
  await page.keyboard.press("Enter");
  assert.equal(await page.innerText("#matched"), "1 of 5 · 100%");
  assert.deepEqual(await crumbs(page), ["All", "render", "main"]);
});

test("lines split functions", async (t) => {
  const page = await open(t);
  await page.click("#detail >> text=Lines");
  assert.match(await hoverBox(page, 0.5, 1), /^main \/app\/main.py:3 Total 30.0%/);
  await assertMatchesTop(page, CAPTURE, "--by", "line");
});

test("the largest package has the same colour on every page", async (t) => {
  const page = await open(t);
  const other = await openPage(t, ["convert", CAPTURE, "--focus", "render"]);
  assert.deepEqual(await boxColor(page, 0.3, 2), await boxColor(other, 0.5, 2));
  assert.deepEqual(await page.locator("#legend > span").allTextContents(), [
    "app",
    "markup",
    "parser",
  ]);
  await page.click("text=Kind");
  assert.deepEqual(await page.locator("#legend > span").allTextContents(), ["interpreted"]);
});

test("the keys move, zoom, switch views and open the help", async (t) => {
  const page = await open(t);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await page.innerText("#status"), "parse: 300 samples, 30.0%");
  await page.keyboard.press("Enter");
  assert.deepEqual(await crumbs(page), ["All", "main", "parse"]);
  await page.keyboard.press("Backspace");
  assert.deepEqual(await crumbs(page), ["All", "main"]);
  await page.keyboard.press("Escape");
  await page.keyboard.type("ilt");
  const fragment = await page.evaluate(() => location.hash);
  assert.equal(fragment, "#direction=up&detail=lines&table=false");
  assert.ok(await page.isHidden("#table"));
  await page.keyboard.press("?");
  assert.match(await page.innerText("#help"), /Zoom out one level/);
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#help"));
});

test("a damaged fragment gives the plain view", async (t) => {
  const page = await open(t);
  await page.goto(
    `${page.url()}#zoom=1e9&depth=-1&metric=7&view=x&selected=NaN&sort=%&from=9&to=2`,
  );
  await page.reload();
  assert.deepEqual(await crumbs(page), ["All"]);
  await assertMatchesTop(page, CAPTURE);
});

test("the theme follows the system until the reader picks one", async (t) => {
  const page = await open(t, { colorScheme: "dark" });
  const isDark = async () => (await boxColor(page, 0.5, 0))[0] < 128;
  assert.ok(await isDark());
  await page.click("#theme");
  assert.ok(!(await isDark()));
  await page.reload();
  assert.ok(!(await isDark()));
});

test("a narrow, dense screen gets a sharp graph and no sideways scrolling", async (t) => {
  const page = await open(t, { viewport: { width: 380, height: 800 }, deviceScaleFactor: 2 });
  const [pixels, width] = await page.$eval("#flames", (canvas) => [
    canvas.width,
    canvas.clientWidth,
  ]);
  assert.ok(width > 300);
  assert.equal(pixels, 2 * width);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
});

test("the view is saved as an image, named by the title", async (t) => {
  const page = await openPage(t, ["convert", CAPTURE, "--title", "Nightly </title> run"]);
  assert.equal(await page.innerText("h1"), "Nightly </title> run");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  assert.equal(download.suggestedFilename(), "Nightly-title-run.png");
  const saved = await page.evaluate(
    async (base64) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return [...context.getImageData(image.width / 2, image.height - 2 * (16 + 38), 1, 1).data];
    },
    readFileSync(await download.path(), "base64"),
  );
  assert.deepEqual(saved, await boxColor(page, 0.5, 2));
});

test("--min-percent folds small calls, keeps every total, and says so", async (t) => {
  const page = await openPage(t, ["convert", CAPTURE, "--min-percent", "25"]);
  assert.match(
    await page.innerText("#notices"),
    /below 25% are folded into \[pruned\], as --min-percent/,
  );
  const expected = [
    ["[pruned]", 500, 500],
    ["render", 400, 600],
    ["main", 100, 1000],
    ["parse", 0, 300],
  ];
  assert.deepEqual(await tableRows(page), expected);
});

test("a name is found as it is shown, whatever it would mean as a regular expression", async (t) => {
  const shares = {
    "[unknown]": "1.0%",
    "slices.partitionOrdered[go.shape.int]": "2.0%",
    "java.util.HashMap$Node.hash": "4.0%",
    "net.(*conn).Read": "8.0%",
    "operator+": "16.0%",
    operator_new: "69.0%",
  };
  const lines = Object.entries(shares).map(([name, share]) => `run;${name} ${parseInt(share)}\n`);
  const page = await openPage(t, ["convert", writeScratch("shown.folded", lines.join(""))]);
  for (const [name, share] of Object.entries(shares)) {
    await page.fill("#search", "");
    await page.keyboard.type(name);
    assert.equal(await page.innerText("#matched"), share, name);
    assert.ok(await page.isHidden("#is-regex"));
  }
  await page.fill("#search", "[kernel]");
  assert.equal(await page.innerText("#matched"), "No match");
  await page.fill("#search", "hash$|read$");
  assert.equal(await page.innerText("#matched"), "12.0%");
  assert.ok(await page.isVisible("#is-regex"));
});

test("a file and line are found as they are shown", async (t) => {
  const page = await open(t);
  await page.keyboard.type("/view.py:21");
  assert.equal(await page.innerText("#matched"), "20.0%");
  assert.deepEqual(await tableRows(page), [["render", 400, 600]]);
});

test("the largest packages all differ plainly in colour", async (t) => {
  const stacks = [..."abcdefgh"].map((name, index) => [
    125,
    [[`/lib/site-packages/${name}/x.py`, "f", index]],
  ]);
  const page = await openPage(t, ["convert", writeCapture("packages.bin", stacks)]);
  const colors = [];
  for (const index of stacks.keys()) colors.push(await boxColor(page, (index + 0.5) / 8, 1));
  for (const [index, color] of colors.entries())
    for (const other of colors.slice(0, index))
      assert.ok(
        Math.hypot(...color.map((part, at) => part - other[at])) > 25,
        `${color}; ${other}`,
      );
});

test("a long caller keeps its line number", async (t) => {
  const caller = [`/app/${"long_module_".repeat(5)}.py`, `Outer.${"long_name_".repeat(9)}`, 4321];
  const page = await openPage(t, ["convert", writeCapture("long.bin", [[5, [caller, parse]]])]);
  await page.click("#detail >> text=Lines");
  await page.click("#table-rows >> text=parse");
  const number = await page.locator("#calls .callers >> text=:4321").boundingBox();
  const room = await page.locator("#calls .callers .link").boundingBox();
  assert.ok(number.width > 20 && number.x + number.width <= room.x + room.width + 1);
});

test("the saved image names the metric, the filters and the colours", async (t) => {
  const input = writeScratch("cycles.pb.gz", "");
  const perf = "app 7 1.5: 4000 cycles:\n\t10 f (/lib/libz.so)\n\t20 main (/bin/app)\n\n";
  stackreel("convert", writeScratch("cycles.txt", perf), "-o", input);
  const page = await openPage(t, ["convert", input, "--focus", "main"]);
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      if (!this.canvas.isConnected) window.written.push(text);
      fillText.call(this, text, ...place);
    };
  });
  await Promise.all([page.waitForEvent("download"), page.click("#export")]);
  const [, caption, legend] = await page.evaluate(() => window.written);
  assert.match(caption, /metric: cycles +· +--focus main/);
  assert.equal(legend, "libz.so");
});
