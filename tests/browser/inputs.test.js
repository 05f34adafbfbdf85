// Pages of other formats, and of awkward profiles.
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { test } from "node:test";
import {
  assertMatchesTop,
  boxColor,
  clickBox,
  corpus,
  crumbs,
  DATA,
  dragRange,
  fact,
  hoverBox,
  openPage,
  SCRATCH,
  stackreel,
  tableRows,
  writeScratch,
} from "./harness.js";

const PERF = writeScratch(
  "workers.txt",
  Array.from(
    { length: 2130 },
    (
      _,
      index,
    ) => `${index % 710 < 10 ? "reader" : "worker"} ${1000 + (index % 710)} ${(50 + index / 100).toFixed(6)}: ${100 + index} cycles:
\tffffffff81000010 copy_${index % 3} ([kernel.kallsyms])
\t          401000 step_${index % 7} (/usr/bin/server)
\t          400000 main (/usr/bin/server)
`,
  ).join("\n"),
);

test("names stay text in every part of the page", async (t) => {
  const input = join(DATA, "tachyon", "names.bin");
  const page = await openPage(t, ["convert", input, "--sources"]);
  const hostile = "a</script><b id=probe>X</b>";
  await assertMatchesTop(page, input);
  await page.fill("#search", "</script>");
  await page.keyboard.press("Enter");
  assert.deepEqual(await crumbs(page), ["All", "main", hostile]);
  assert.ok((await hoverBox(page, 0.5, 2)).startsWith(hostile));
  await page.click("#calls >> text=Source");
  assert.ok(await page.isVisible(".line-detail"));
  assert.equal(await page.locator("#probe").count(), 0);
});

for (const format of ["flamegraph", "heatmap"]) {
  test(`the ${format} of an empty profile says that it is empty`, async (t) => {
    const page = await openPage(t, ["convert", join(DATA, "tachyon", "empty.bin"), "-f", format]);
    assert.match(await page.innerText("main:visible"), /has no samples|No source file has samples/);
    for (const key of ["ArrowDown", "Enter", "i", "r", "e", "/", "x", "Enter"])
      await page.keyboard.press(key);
    assert.equal(await fact(page, "Samples"), "0");
  });
}

test("a stack 10,000 deep can be scrolled to its end, searched and inverted", async (t) => {
  const frames = Array.from({ length: 10000 }, (_, depth) => `level${depth}`);
  const input = writeScratch("deep.folded", `${frames.join(";")} 3\nlevel0 1\n`);
  const page = await openPage(t, ["convert", input]);
  await assertMatchesTop(page, input);
  await page.$eval("#graph", (graph) => (graph.scrollTop = 9990 * 20));
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const lastRow = await page.$eval("#graph", (graph) => graph.clientHeight / 20 - 1);
  assert.match(await hoverBox(page, 0.5, lastRow), /^level9999 Total 75.0% 3 samples Self 75.0%/);
  await page.fill("#search", "level9000");
  await page.keyboard.press("Enter");
  await page.reload();
  assert.equal((await crumbs(page)).at(-1), "level9000");
  assert.match(await hoverBox(page, 0.5, 3), /^level9000 /);
  await page.click("text=Inverted");
  assert.match(await hoverBox(page, 0.5, 2), /^level9998 /);
});

test("calls too narrow to draw are shown as one box, and can be reached", async (t) => {
  const lines = Array.from(
    { length: 5000 },
    (_, index) => `main;f${index} ${index === 77 ? 2 : 1}\n`,
  );
  const page = await openPage(t, ["convert", writeScratch("flat.folded", lines.join(""))]);
  assert.match(await hoverBox(page, 0.5, 2), /^5,000 calls too narrow/);
  await clickBox(page, 0.5, 2);
  assert.deepEqual(await crumbs(page), ["All", "main", "f77"]);
});

test("fractions and counts past 2^32 are exact, and what is not recorded is left out", async (t) => {
  const page = await openPage(t, [
    "convert",
    writeScratch("large.folded", "a;b 5000000000\na;c 0.25\n"),
  ]);
  assert.deepEqual(await tableRows(page), [
    ["b", 5e9, 5e9],
    ["c", 0.25, 0.25],
    ["a", 0, 5e9 + 0.25],
  ]);
  assert.deepEqual(await page.locator("#summary dt").allTextContents(), ["Samples", "Format"]);
  assert.ok(await page.isHidden("#selection"));
});

test("perf: periods are weights, and 710 threads can be filtered by name", async (t) => {
  const page = await openPage(t, ["convert", PERF]);
  await assertMatchesTop(page, PERF);
  assert.match(await page.innerText("#status"), /^All: [\d,]+ cycles/);
  assert.equal(await page.innerText(".facet"), "All 710 threads");
  await page.keyboard.type("pread");
  await page.keyboard.press("Enter");
  assert.equal(await page.innerText(".facet"), "10 of 710 threads");
  await assertMatchesTop(page, PERF, "--thread", "reader");
  await page.click(".facet");
  await page.fill("#picker-filter", "1555");
  await page.click("text=worker (tid 1555)");
  await page.selectOption("#metric", { label: "samples" });
  await assertMatchesTop(page, PERF, "--thread", "1555", "--metric", "samples");
  await page.click(".facet");
  await page.fill("#picker-filter", "");
  await page.click("text=Show all");
  await assertMatchesTop(page, PERF, ...(await dragRange(page, 0.3, 0.6)), "--metric", "samples");
});

async function assertEveryMetric(page, input) {
  await assertMatchesTop(page, input);
  const metrics = await page.locator("#metric option").allTextContents();
  for (const label of metrics.length > 1 ? metrics : []) {
    await page.selectOption("#metric", { label });
    await assertMatchesTop(page, input, "--metric", label);
  }
  return metrics;
}

test("pprof: each metric has its own numbers", async (t) => {
  const input = join(SCRATCH, "workers.pb.gz");
  stackreel("convert", PERF, "-o", input);
  const metrics = await assertEveryMetric(await openPage(t, ["convert", input]), input);
  assert.deepEqual(metrics, ["samples", "cycles"]);
});

const REAL_FILES = [
  ...corpus("tachyon", /\.bin$/),
  ...corpus("pprof", /\.gz$/),
  ...corpus("perf/public", /(java|rust).*\.txt$/),
];
for (const input of REAL_FILES) {
  test(`corpus: ${basename(input)}`, async (t) => {
    const page = await openPage(t, ["convert", input]);
    assert.equal((await boxColor(page, 0.01, 1))[3], 255);
    await assertEveryMetric(page, input);
  });
}

test("a perf page names its event and its warnings, and none of Python's facts", async (t) => {
  const samples = ["instructions", "instructions", "cycles"].map(
    (event, index) => `app 7 1.${index}: ${event}:\n\t10 f (/bin/app)\n\n`,
  );
  const text = `${samples.join("")}noise\n\n`;
  const page = await openPage(t, ["convert", writeScratch("two/events.txt", text)]);
  assert.equal(await fact(page, "event"), "instructions");
  assert.match(await page.innerText("#notices"), /^Warning: events.txt: skipped 1 .* line 10/);
  assert.doesNotMatch(await page.innerText("#summary"), /unknown|GIL|Exception|Failed/);
  await page.keyboard.press("?");
  assert.doesNotMatch(await page.innerText("#keys"), /Running only|lines|source/);
});

test("an empty selection says why in every pane", async (t) => {
  const page = await openPage(t, ["convert", PERF, "--focus", "nothing"]);
  for (const pane of ["#no-samples", "#no-rows"])
    assert.equal(await page.innerText(pane), "No sample is left by --focus nothing.");
  const heatmap = await openPage(t, ["convert", PERF, "-f", "heatmap"]);
  assert.match(await heatmap.innerText("#listing"), /name no source files/);
});

test("with negative weights, shares are of the sum of magnitudes", async (t) => {
  const page = await openPage(t, [
    "convert",
    writeScratch("signed.folded", "a;load 70\na;free -50\n"),
  ]);
  assert.equal(await page.innerText("#table-rows .meter.self"), "58.3%\n70");
});
