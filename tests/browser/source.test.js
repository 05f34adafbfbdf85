// The source heatmap.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  amount,
  DEMO,
  dragRange,
  linkRows,
  openPage,
  SCRATCH,
  top,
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
