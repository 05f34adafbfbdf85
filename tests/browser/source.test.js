// The source heatmap.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  amount,
  DEMO,
  dragRange,
  focused,
  linkRows,
  openPage,
  SCRATCH,
  top,
  warnings,
  writeCapture,
  writeScratch,
} from "./harness.js";

const [LOAD_FAST, CALL] = [83, 50];
const HOSTILE_LINE = `    page = "</script><b id=probe>" + '<!--' # ]]>`;
const filler = (count) => Array.from({ length: count }, (_, index) => `x = ${index}`);
writeScratch("moved/main.py", "def main():\n    work()\n    gone()\n");
writeScratch(
  "moved/lib/work.py",
  `\ufeff${["def work():", HOSTILE_LINE, ...filler(50), "    return work()"].join("\r\n")}\r\n`,
);
const main = (line) => ["/srv/app/main.py", "main", line, CALL];
const work = (line, opcode) => ["/srv/app/lib/work.py", "work", line, opcode];
const CAPTURE = writeCapture("source.bin", [
  [50, [main(2), work(2, LOAD_FAST)]],
  [20, [main(2), work(53, CALL), work(53, CALL), work(2, CALL)]],
  [20, [main(2), work(53, CALL)]],
  [10, [main(3), ["/srv/app/gone.py", "gone", 7, CALL]]],
]);
const MAP = ["--source-map", `/srv/app=${join(SCRATCH, "moved")}`];
const open = (t) => openPage(t, ["convert", CAPTURE, "-f", "heatmap", ...MAP]);

/** The number, self and total of each sampled line. */
async function sampledLines(page) {
  const lines = await page.$$eval("button.line", (elements) =>
    elements.map(({ children: [self, total, number] }) => [
      number.textContent,
      self.title || "0",
      total.title,
    ]),
  );
  return lines.map((line) => line.map(amount));
}

test("it opens on the hottest file, with self and total for each line", async (t) => {
  const page = await open(t);
  assert.match(await page.innerText("#file-name"), /^work.py/);
  assert.deepEqual(await sampledLines(page), [
    [2, 70, 70],
    [53, 20, 40],
  ]);
  assert.equal(await page.textContent("button.line code"), HOSTILE_LINE);
  assert.equal(await page.textContent("div.line code"), "def work():");
  assert.equal(await page.locator("#probe").count(), 0);
  assert.ok(await page.isHidden("#file-note"));
});

test("lines without samples are folded until asked for", async (t) => {
  const page = await open(t);
  assert.equal(await page.locator(".line code").count(), 9);
  await page.click("text=44 lines");
  assert.equal(await page.locator(".line code").count(), 53);
  await page.reload();
  await page.click("text=Whole file");
  assert.equal(await page.locator(".line code").count(), 53);
});

test("a line has opcodes, and jumps to its callers and callees", async (t) => {
  const page = await open(t);
  assert.deepEqual(await linkRows(page, ".opcodes"), [
    ["LOAD_FAST", 50],
    ["CALL", 20],
  ]);
  assert.deepEqual(await linkRows(page, ".line-detail .callers"), [
    ["main", 50],
    ["work", 20],
  ]);
  await page.click(".callers >> text=main.py:2");
  assert.equal(await page.textContent("[aria-expanded=true] code"), "    work()");
  await page.click(".callees >> text=work.py:53");
  assert.equal(await page.textContent("[aria-expanded=true] code"), "    return work()");
  await page.goBack();
  assert.match(await page.innerText("#file-name"), /^main.py/);
});

test("a missing source still shows its line counts", async (t) => {
  const page = await open(t);
  await page.click("#files >> text=gone.py");
  assert.match(await page.innerText("#file-note"), /was not found; --source-map/);
  assert.deepEqual(await sampledLines(page), [[7, 10, 10]]);
});

test("the graph leads to a function's hottest line, and says how to get its text", async (t) => {
  const page = await openPage(t, ["convert", CAPTURE]);
  await page.click("#table-rows .row");
  await page.click("#calls >> text=Source");
  assert.match(await page.innerText(".line[aria-expanded=true]"), /^70\s*70.0%/);
  assert.match(await page.innerText("#file-note"), /--sources/);
});

test("files and lines follow the selection, as in top", async (t) => {
  const page = await openPage(t, ["replay", "--heatmap", DEMO]);
  const flags = [...(await dragRange(page, 0.1, 0.8)), "--state", "running"];
  await page.click("text=Running only");
  const shown = await page.$$eval("#files button", (rows) =>
    rows.map((row) => [...row.children].map((cell) => cell.title)),
  );
  const files = top(DEMO, "--by", "file", ...flags).rows.filter((row) => row.file !== "~");
  assert.deepEqual(
    shown.map(([path, self, total]) => [path, amount(self), amount(total)]).sort(),
    files.map((row) => [row.file, row.self, row.total]).sort(),
  );
  const lines = top(DEMO, "--by", "line", ...flags).rows.filter(
    (row) => row.file === files[0].file,
  );
  assert.deepEqual(
    (await sampledLines(page)).sort(),
    lines.map((row) => [row.line, row.self, row.total]).sort(),
  );
});

const SUMS = [
  "def squares(n):",
  "    return sum(x * x for x in range(n))",
  "",
  "def main():",
  "    squares(9)",
  "    rest()",
  "",
];
const at = (name, line) => ["/srv/sums/sums.py", name, line];
const spread = Array.from({ length: 5 }, (_, line) => [
  20,
  [["/srv/sums/flat.py", "<module>", line + 1]],
]);
const NATIVE = ["~", "<native>", 0];
writeScratch("sums/sums.py", SUMS.join("\n"));
writeScratch("sums/flat.py", "x = 1\n".repeat(5));
writeScratch("edited/sums.py", `import os\nimport re\n\n${SUMS.join("\n")}`);
const SUMS_CAPTURE = writeCapture("sums.bin", [
  [60, [at("main", 5), NATIVE, at("squares", 2), NATIVE, at("squares.<locals>.<genexpr>", 2)]],
  [10, [at("main", 5), NATIVE, at("squares", 2)]],
  [5, [at("main", 6)]],
  ...spread,
]);
const sums = (folder, ...flags) => [
  "convert",
  SUMS_CAPTURE,
  "-f",
  "heatmap",
  "--source-map",
  `/srv/sums=${join(SCRATCH, folder)}`,
  ...flags,
];

test("it opens on the hottest line, though another file is hotter, and lists the rest", async (t) => {
  const page = await openPage(t, sums("sums"));
  assert.equal(await page.textContent(".line[aria-expanded=true] code"), SUMS[1]);
  assert.ok(await page.isHidden("#notices"));
  const hot = await page.locator("#hot-lines .place").allTextContents();
  assert.deepEqual([hot[0], hot.at(-1), hot.length], ["sums.py:2", "sums.py:6", 7]);
  await page.click("#hot-lines .row:last-child");
  assert.equal(await page.textContent(".line[aria-expanded=true] code"), SUMS[5]);
  assert.match(await page.innerText(".line-detail .callers"), /stacks start here/);
  await page.fill("#search", "no such file");
  assert.equal(await page.innerText("#files"), "No file matches the search.");
});

test("a line's callers lead past native frames, and a generator does not call itself", async (t) => {
  const page = await openPage(t, sums("sums"));
  assert.deepEqual(await linkRows(page, ".line-detail .callers"), [["main", 70]]);
  await page.press(".line-detail .callers .row", "Enter");
  assert.match(await focused(page), /^listing: .*squares\(9\)$/);
});

test("a source that was edited after the capture is doubted on the page and the terminal", async (t) => {
  const doubt = /sums.py has changed since the capture, as line \d has samples but is/;
  assert.match(warnings(...sums("edited", "-o", "-")), doubt);
  const page = await openPage(t, sums("edited"));
  assert.match(await page.innerText("#notices"), doubt);
  assert.match(await page.innerText("#file-note"), /^The counts may be on the wrong lines/);
  await page.click("#files >> text=flat.py");
  assert.doesNotMatch(await page.innerText("#file-note"), /wrong lines/);
  assert.match(await page.innerText("#files"), /sums.py ⚠/);
});

test("without lines, each function of a file keeps a row of its own", async (t) => {
  const page = await openPage(t, sums("sums", "--no-lines"));
  await page.click("#files >> text=sums.py");
  assert.deepEqual(await page.locator("button.line code").allTextContents(), [
    "in squares.<locals>.<genexpr>",
    "in squares",
    "in main",
  ]);
  assert.match(await page.innerText("#file-note"), /no line numbers/);
});
