// Fresh V8 and py-spy recordings, read by stackreel and by speedscope's importer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { SCRATCH, corpus, stackreel, top, writeScratch } from "./harness.js";
import { launchChromium } from "./launch.js";

const APP = join(import.meta.dirname, "../node_modules/speedscope/dist/release/index.html");
const NANOSECONDS = { nanoseconds: 1, microseconds: 1e3, milliseconds: 1e6, seconds: 1e9 };
const WORK = `function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
globalThis.kept = [];
for (let round = 0; round < 30; round++) {
  fib(27);
  kept.push(Array.from({ length: 20000 }, (_, index) => ({ index })));
}`;
const PYTHON = `import threading, time
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def work():
    while time.process_time() < 0.5: fib(15)
threading.Thread(target=work).start()
work()`;

const browser = await launchChromium();
after(() => browser.close());

/** The self weight of each function, from what speedscope saves after it has imported a file. */
async function importInSpeedscope(path) {
  const page = await browser.newPage({ viewport: { width: 800, height: 160 } }); // less to draw
  await page.goto(pathToFileURL(APP).href);
  await page.setInputFiles("input[type=file]", path);
  await page.getByText("Sandwich").waitFor();
  const download = page.waitForEvent("download");
  await page.keyboard.press("Control+s");
  const saved = await (await download).path();
  const file = JSON.parse(readFileSync(saved, "utf8"));
  await page.close();
  const weights = new Map();
  for (const profile of file.profiles) {
    const open = [];
    let last = 0;
    for (const { type, frame, at } of profile.events) {
      const name = file.shared.frames[open.at(-1)]?.name;
      const weight = (at - last) * (NANOSECONDS[profile.unit] ?? 1);
      if (name !== undefined) weights.set(name, (weights.get(name) ?? 0) + weight);
      if (type === "O") open.push(frame);
      else open.pop();
      last = at;
    }
  }
  return { weights, file };
}

function selfWeights(path) {
  const { metrics } = JSON.parse(stackreel("info", "--json", path));
  const { name, unit } = metrics.at(-1);
  const weights = new Map();
  for (const row of top(path, "--metric", name, "--full-names").rows)
    weights.set(row.name, (weights.get(row.name) ?? 0) + row.self * (NANOSECONDS[unit] ?? 1));
  return weights;
}

function rounded(weights, rename = (name) => name) {
  const sums = {};
  for (const [name, weight] of weights) sums[rename(name)] = (sums[rename(name)] ?? 0) + weight;
  for (const idle of ["(idle)", "[no stack]"]) delete sums[idle]; // which speedscope leaves out
  const pairs = Object.entries(sums).map(([name, weight]) => [name, Math.round(weight)]);
  return Object.fromEntries(pairs.filter(([, weight]) => weight));
}

/** Returns our weights. What speedscope saves, which is evented, must read the same too. */
async function assertSameSelfWeights(path) {
  const { weights, file } = await importInSpeedscope(path);
  // In a heap profile, speedscope counts lines from 0.
  const rename = path.endsWith(".heapprofile")
    ? (name) => name.replace(/^(\(anonymous .*):\d+\)$/, "$1)")
    : undefined;
  const ours = rounded(selfWeights(path), rename);
  assert.deepEqual(ours, rounded(weights, rename));
  const saved = writeScratch("saved.json", JSON.stringify(file));
  assert.deepEqual(rounded(selfWeights(saved), rename), ours);
  return ours;
}

test("node --cpu-prof", async () => {
  const script = writeScratch("work.js", WORK);
  const flags = ["--cpu-prof", "--cpu-prof-name=node.cpuprofile", "--cpu-prof-interval=200"];
  execFileSync(process.execPath, [...flags, script], { cwd: SCRATCH });
  assert.ok((await assertSameSelfWeights(join(SCRATCH, "node.cpuprofile"))).fib > 0);
});

test("node --heap-prof", async () => {
  const script = writeScratch("work.js", WORK);
  const flags = ["--heap-prof", "--heap-prof-name=node.heapprofile", "--heap-prof-interval=4096"];
  execFileSync(process.execPath, [...flags, script], { cwd: SCRATCH });
  const weights = await assertSameSelfWeights(join(SCRATCH, "node.heapprofile"));
  assert.ok(Object.values(weights).some((bytes) => bytes > 1e6));
});

async function traceChromium(name, categories) {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(writeScratch("page.html", "<!doctype html>")).href);
  await browser.startTracing(page, { categories });
  await page.addScriptTag({ url: pathToFileURL(writeScratch("work.js", WORK)).href });
  const path = writeScratch(name, await browser.stopTracing());
  await page.close();
  return path;
}

test("a Chromium trace", async () => {
  const categories = ["devtools.timeline", "v8.execute", "disabled-by-default-v8.cpu_profiler"];
  const path = await traceChromium("trace.json", categories);
  assert.ok((await assertSameSelfWeights(path)).fib > 0);
  const fib = top(path, "--thread", "CrRendererMain").rows.find((row) => row.name === "fib");
  assert.equal(fib.file, join(SCRATCH, "work.js"));
});

test("a Chromium trace without samples is told apart", async () => {
  const path = await traceChromium("plain.json", ["devtools.timeline"]);
  assert.throws(() => top(path), /a Chrome trace with no JavaScript samples/);
});

test("py-spy", async (context) => {
  const path = join(SCRATCH, "py-spy.json");
  const command = ["record", "-f", "speedscope", "-o", path, "--idle", "--nonblocking", "--"];
  try {
    execFileSync("py-spy", [...command, "python3.11", "-c", PYTHON], { stdio: "pipe" });
  } catch (error) {
    // It also fails when its child has ended before it looks, though the file is then whole.
    if (/ermi/.test(error.stderr) && !process.env.STACKREEL_REQUIRE_TOOLS)
      return context.skip("py-spy may not record here");
    if (!/No child process/.test(error.stderr)) throw error;
  }
  assert.ok((await assertSameSelfWeights(path)).fib > 0);
});

for (const path of [...corpus("v8", /./), ...corpus("speedscope", /./)])
  test(basename(path), async () => {
    assert.notDeepEqual(await assertSameSelfWeights(path), {});
  });
