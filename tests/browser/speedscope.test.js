// The speedscope export, opened in speedscope itself.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, DEMO, SCRATCH, stackreel, top } from "./harness.js";

const APP = join(import.meta.dirname, "../node_modules/speedscope/dist/release/index.html");

test("speedscope shows our totals", async (context) => {
  const filters = ["--state", "running", "--merge-threads"];
  const path = join(SCRATCH, "demo.speedscope.json");
  stackreel("convert", DEMO, "-o", path, ...filters);
  const page = await chromium.newPage();
  context.after(() => page.close());
  await page.goto(pathToFileURL(APP).href);
  await page.setInputFiles("input[type=file]", path);
  await page.getByText("Sandwich").click();
  const hottest = top(DEMO, ...filters).rows[0];
  const row = page.locator("tr", { hasText: hottest.name }).first();
  const [total, self] = (await row.innerText()).matchAll(/([\d.]+)(ms|s) \(([\d.]+)%\)/g);
  for (const [[, amount, unit, percent], key] of [
    [total, "total"],
    [self, "self"],
  ]) {
    const seconds = Number(amount) / (unit === "ms" ? 1000 : 1);
    assert.ok(Math.abs(seconds - hottest[`${key}_seconds`]) < 0.006, `${key}: ${amount}${unit}`);
    assert.ok(Math.abs(Number(percent) - hottest[`${key}_percent`]) <= 0.5, `${key}: ${percent}%`);
  }
});
