// The timeline, threads, states, table and summary, each checked against `stackreel top`.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  amount,
  assertMatchesTop,
  DEMO,
  dragRange,
  fact,
  linkRows,
  openPage,
  rangeFlags,
  tableRows,
  top,
  writeCapture,
} from "./harness.js";

const open = (t, ...flags) => openPage(t, ["convert", DEMO, ...flags]);

test("scrolling the table reaches every function", async (t) => {
  const page = await open(t);
  const count = top(DEMO).rows.length;
  assert.ok(count > 100);
  await page.waitForFunction((wanted) => {
    document.querySelector("#table").scrollTop = 1e6;
    return document.querySelectorAll("#table-rows .row").length === wanted;
  }, count);
  await assertMatchesTop(page, DEMO);
  assert.equal(await page.innerText("#table-rows .meter.self"), "69.3%\n19,229");
  assert.ok(await page.isHidden("#notices"));
});

test("the table sorts by each column, both ways", async (t) => {
  const page = await open(t);
  const totals = top(DEMO, "--sort", "total").rows.map((row) => row.total);
  const shown = async (column) => (await tableRows(page)).slice(0, 50).map((row) => row[column]);
  await page.click("#table-head >> text=Total");
  assert.deepEqual(await shown(2), totals.slice(0, 50));
  await page.click("#table-head >> text=Total");
  assert.deepEqual(await shown(2), totals.toReversed().slice(0, 50));
  await page.click("#table-head >> text=Function");
  const names = top(DEMO).rows.map((row) => row.name);
  assert.deepEqual(await shown(0), names.sort(new Intl.Collator("en").compare).slice(0, 50));
});

test("a selected function shows the callers and callees that top does", async (t) => {
  const page = await open(t);
  const assertLinks = async (name) => {
    const [row] = top(DEMO, "--callers", `^${name}$`).rows;
    for (const list of ["callers", "callees"]) {
      const expected = row[list].map((link) => [link.name, link.total]);
      assert.deepEqual((await linkRows(page, `#calls .${list}`)).sort(), expected.sort());
    }
    return row;
  };
  await page.click("#table-rows .row");
  const { callers } = await assertLinks("Condition.wait");
  await page.click("#calls .callers .row");
  await assertLinks(callers[0].name);
});

test("time, threads and state narrow the numbers together, and survive a reload", async (t) => {
  const page = await open(t);
  const range = await dragRange(page, 0.7, 0.2);
  assert.ok(parseFloat(range[1]) > 0.3 && parseFloat(range[3]) < 1.5, String(range));
  await assertMatchesTop(page, DEMO, ...range);
  await page.click("text=Running only");
  await assertMatchesTop(page, DEMO, ...range, "--state", "running");
  assert.equal(await fact(page, "GIL held"), "100%");

  await page.click(".facet");
  const flags = [...range, "--state", "running"];
  for (const row of (await page.locator("#picker-list .row").all()).slice(0, 2)) {
    const thread = ["--thread", (await row.locator("button").innerText()).replace("Thread ", "")];
    const weight = top(DEMO, ...range, "--state", "running", ...thread).total;
    assert.equal(amount(await row.locator(".faint").innerText()), weight);
    await row.locator("input").check();
    flags.push(...thread);
  }
  await assertMatchesTop(page, DEMO, ...flags);
  await page.reload();
  assert.equal(await page.innerText(".facet"), "2 of 33 threads");
  await assertMatchesTop(page, DEMO, ...flags);
  assert.equal(
    amount((await page.innerText("#status")).replace("All: ", "")),
    top(DEMO, ...flags).total,
  );
});

test("a whole drag is one step of history, and the keys move the range", async (t) => {
  const page = await open(t);
  const first = await dragRange(page, 0.1, 0.3);
  await dragRange(page, 0.5, 0.9);
  await page.goBack();
  assert.deepEqual(await rangeFlags(page), first);
  await page.press("#timeline", "Shift+ArrowRight");
  const longer = await rangeFlags(page);
  assert.ok(longer[1] === first[1] && parseFloat(longer[3]) > parseFloat(first[3]));
  await assertMatchesTop(page, DEMO, ...longer);
  await page.click("#range");
  await assertMatchesTop(page, DEMO);
});

test("the summary has the capture's facts and the shares of states", async (t) => {
  const page = await open(t);
  const facts = {
    Samples: "27,737",
    Duration: "2.05 s",
    Rate: "1 kHz",
    Mode: "wall",
    Failed: "12.3%",
    Missed: "0%",
  };
  for (const [label, value] of Object.entries(facts)) assert.equal(await fact(page, label), value);
  const states = { "GIL held": "gil", "GIL wait": "gil-wait", GC: "gc", Exception: "exception" };
  for (const [label, state] of Object.entries(states)) {
    const share = (100 * top(DEMO, "--state", state).total) / 27737;
    const shown = parseFloat((await fact(page, label)).replace("<", ""));
    assert.ok(Math.abs(shown - share) <= (share < 1 ? 0.01 : 0.05), `${label}: ${shown}, ${share}`);
  }
});

test("the command's filters are named, with how much they kept", async (t) => {
  const page = await open(t, "--state", "running", "--no-lines");
  const kept = top(DEMO, "--state", "running").total;
  assert.match(
    await page.innerText("#notices"),
    RegExp(`--state running --no-lines, which kept ${kept} of 27,737 samples`),
  );
  await assertMatchesTop(page, DEMO, "--state", "running");
});

test("a page made with --from spends all its time slots on that part", async (t) => {
  const page = await open(t, "--from", "1.9s");
  const range = await dragRange(page, 0.5, 0.52);
  const [from, to] = [range[1], range[3]].map(parseFloat);
  assert.ok(from > 1.9 && to - from < 0.004, String(range));
  await assertMatchesTop(page, DEMO, ...(await dragRange(page, 0.2, 0.7)));
});

test("the GC share counts collections whose frames a filter or pruning removed", async (t) => {
  const [main, gc] = [
    ["/app/main.py", "main", 1],
    ["~", "<GC>", 0],
  ];
  const library = (index) => ["/usr/lib/python3.15/json/decoder.py", `decode${index}`, 1];
  const small = Array.from({ length: 12 }, (_, index) => [5, [main, library(index), gc]]);
  const capture = writeCapture("gc.bin", [[940, [main]], ...small]);
  for (const flags of [["--app"], ["--min-percent", "1"], ["--hide", "GC"]]) {
    const page = await openPage(t, ["convert", capture, ...flags]);
    assert.equal(await fact(page, "GC"), "6.0%", String(flags));
    await page.keyboard.type("/<GC>");
    assert.equal(await page.innerText("#matched"), "No match");
  }
});
