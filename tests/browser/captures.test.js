// Pages of several captures: picking by property, label and time of day.
import assert from "node:assert/strict";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertMatchesTop,
  DATA,
  DEMO,
  dragRange,
  fact,
  focused,
  goBack,
  hoverBox,
  openPage,
  SCRATCH,
  stackreel,
  top,
  writeScratch,
} from "./harness.js";

/** Twelve captures of perf, ten minutes apart, whose samples have the label "cpu". */
function writeFleet(folder, extension) {
  for (let index = 0; index < 12; index++) {
    const samples = Array.from({ length: 30 + index }, (_, at) => {
      const frames = `\t10 f${(at * index) % 7} (/bin/app)\n\t20 main (/bin/app)\n`;
      return `app 7 [00${at % 3}] ${50 + at * 9}.25: cycles:\n${frames}\n`;
    });
    const tags = `release=1.${Math.floor(index / 6)}/host=web-${index % 2}`;
    const path = writeScratch(`${folder}/${tags}/${index}.${extension}`, "");
    const start = new Date(Date.UTC(2026, 11, 22, 14, 10 * index, 0, 7)).toISOString();
    stackreel("convert", writeScratch("run.txt", samples.join("")), "--start", start, "-o", path);
  }
  return [join(SCRATCH, folder), "--recursive"];
}

async function pick(page, key, value) {
  await page.click(`.facet[data-name=${key}]`);
  await page.click(`#picker-list button:text-is("${value}")`);
  return ["--where", `${key}=${value}`];
}

for (const [kind, extension] of [
  ["without sample times", "pb.gz"],
  ["with sample times", "reel"],
]) {
  test(`captures ${kind} are picked by property, label and time of day`, async (t) => {
    const input = writeFleet(extension, extension);
    const page = await openPage(t, ["convert", ...input], { timezoneId: "Asia/Kolkata" });
    assert.equal(await fact(page, "Captures"), "12");
    const flags = [...(await pick(page, "release", "1.1")), ...(await pick(page, "cpu", "2"))];
    await assertMatchesTop(page, ...input, ...flags);
    const whole = top(...input, ...flags).total;
    flags.push(...(await dragRange(page, 0.3, 0.8)));
    assert.match(await page.innerText("#range"), /^2026-12-22 20:0\d[\d:]* – 2[01]:[\d:]+$/);
    const part = top(...input, ...flags).total;
    assert.ok(part > 0 && part < whole);
    await page.reload();
    await assertMatchesTop(page, ...input, ...flags);
    await page.click(".facet[data-name=host]");
    const shown = await page.innerText("#picker-list .row:has-text('web-1') .faint");
    assert.equal(Number(shown), top(...input, ...flags, "--where", "host=web-1").total);

    const late = await openPage(t, ["convert", ...input, "--from", "2026-12-22T15:12:00Z"]);
    const range = await dragRange(late, 0.2, 0.7);
    await assertMatchesTop(late, ...input, ...range);
  });
}

test("a filter that rules out captures does not claim to have kept everything", async (t) => {
  for (const host of "ab") writeScratch(`hosts/host=${host}/0.folded`, "main 10\n");
  const input = [join(SCRATCH, "hosts"), "--recursive"];
  const page = await openPage(t, ["convert", ...input, "--where", "host=a"]);
  assert.doesNotMatch(await page.innerText("#notices"), /100%/);
  const sides = ["--base-where", "host=a", "--new-where", "host=b"];
  assert.ok(await (await openPage(t, ["diff", ...input, ...sides])).isHidden("#notices"));
  const titled = await openPage(t, ["diff", ...input, ...sides, "--title", "Hosts"]);
  assert.equal(await titled.innerText("#notices"), `Filtered with ${sides.join(" ")}.`);
});

test("captures of one name are told apart by their folders' properties", async (t) => {
  for (const host of "ab") writeScratch(`named/host=${host}/0.folded`, "main 10\n");
  const page = await openPage(t, ["convert", join(SCRATCH, "named"), "--recursive"]);
  await page.click(".facet[data-name=capture]");
  assert.deepEqual(await page.locator("#picker-list button").allTextContents(), [
    "1. host=a/0.folded",
    "2. host=b/0.folded",
  ]);
});

test("captures that follow one another leave no gaps in the timeline", async (t) => {
  const sample = (time) => `app 7 ${time}: cycles:\n\t10 main (/bin/app)\n\n`;
  const minute = writeScratch("minute.txt", sample("1.0") + sample("60.9"));
  for (let index = 0; index < 5; index++) {
    const path = writeScratch(`minutes/${index}.pb.gz`, "");
    stackreel("convert", minute, "--start", `2026-12-22T14:0${index}:00Z`, "-o", path);
  }
  const page = await openPage(t, ["convert", join(SCRATCH, "minutes")]);
  await dragRange(page, 0.28, 0.38);
  assert.equal(await fact(page, "Samples"), "2 of 10");
});

test("too many captures cost the page its list of them and its finest slots, but no sample", async (t) => {
  for (let index = 0; index < 120; index++) {
    const lines = Array.from(
      { length: 2400 },
      (_, at) => `main;f${at} ${1 + ((at * index) % 97)}\n`,
    );
    const path = writeScratch(`many/host=web-${index % 3}/${index}.folded`, lines.join(""));
    utimesSync(path, 1.8e9 + index * 60, 1.8e9 + index * 60);
  }
  const input = [join(SCRATCH, "many"), "--recursive", "--start", "mtime"];
  const page = await openPage(t, ["convert", ...input]);
  assert.match(await page.innerText("#notices"), /no room to pick samples by capture;/);
  assert.deepEqual(await page.locator(".facet").allTextContents(), ["host: all 3"]);
  const flags = [...(await pick(page, "host", "web-1")), ...(await dragRange(page, 0.2, 0.6))];
  await assertMatchesTop(page, ...input, ...flags);
});

if (process.env.STACKREEL_CORPUS) {
  test("corpus: a release, a route and a time range of the fleet", async (t) => {
    const input = [join(process.env.STACKREEL_CORPUS, "fleet"), "--recursive"];
    const page = await openPage(t, ["convert", ...input]);
    const flags = [
      ...(await pick(page, "release", "1.1")),
      ...(await pick(page, "route", "render")),
    ];
    flags.push(...(await dragRange(page, 0.55, 0.85)));
    assert.ok(top(...input, ...flags).total > 0);
    await assertMatchesTop(page, ...input, ...flags);
  });
}

test("a range's flags stay inside the page's own cuts", async (t) => {
  const cuts = "--from 0.1003s --to 0.3007s --from 0.5001s --to 0.7003s".split(" ");
  const page = await openPage(t, ["convert", DEMO, ...cuts]);
  await assertMatchesTop(page, DEMO, ...(await dragRange(page, 0.1, 0.999)));
});

function writeReleases() {
  for (const [release, work] of Object.entries({ r1: 10, r2: 60, r10: 100 }))
    writeScratch(`releases/release=${release}/0.folded`, `main;work ${work}\nmain;rest 140\n`);
  return ["convert", join(SCRATCH, "releases"), "--recursive"];
}

test("a picker shows the searched or selected function's figure for each value", async (t) => {
  const page = await openPage(t, writeReleases());
  const figures = async (release) => {
    await page.click(".facet[data-name=release]");
    const row = await page.innerText(`#picker-list .row:has(:text-is("${release}"))`);
    await page.keyboard.press("Escape");
    return row.split(/\s+/).slice(1);
  };
  await page.click("#table-rows .row:has-text('rest')");
  assert.deepEqual(await figures("r2"), ["140", "70.0%"]);
  await page.fill("#search", "work ");
  assert.deepEqual(await figures("r2"), ["60", "30.0%"]);
});

test("Enter in a picker keeps the ticks, and prefers the value that was typed in full", async (t) => {
  const page = await openPage(t, writeReleases());
  await page.click(".facet[data-name=release]");
  await page.check("#picker-list [aria-label=r2]");
  await page.fill("#picker-filter", "r1 ");
  await page.keyboard.press("Enter");
  assert.equal(await fact(page, "Samples"), "350 of 590");
});

test("the saved image names the picked values, and the zone of its times", async (t) => {
  const page = await openPage(t, ["convert", ...writeFleet("image", "reel")], {
    timezoneId: "Asia/Kolkata",
  });
  await page.click(".facet[data-name=cpu]");
  for (const cpu of "02") await page.check(`#picker-list [aria-label="${cpu}"]`);
  await page.keyboard.press("Escape");
  await dragRange(page, 0.3, 0.8);
  await page.evaluate(() => {
    window.painted = "";
    CanvasRenderingContext2D.prototype.fillText = (text) => (window.painted += text);
  });
  await page.click("#export");
  assert.match(await page.evaluate(() => window.painted), /cpu: 0, 2 .* UTC\+05:30/);
});

test("the focus survives Back", async (t) => {
  const page = await openPage(t, writeReleases());
  await page.click(".facet[data-name=release]");
  await page.check("#picker-list [aria-label=r2]");
  await goBack(page);
  assert.match(await focused(page), /^graph:/);
});

test("samples become seconds by their own capture's rate", async (t) => {
  for (const [host, interval] of Object.entries({ fast: "1ms", slow: "10ms" })) {
    const text = writeScratch(`${host}.folded`, `${host} 1000\n`);
    const path = writeScratch(`rates/host=${host}/0.reel`, "");
    stackreel("convert", text, "--interval", interval, "-o", path);
  }
  const page = await openPage(t, [
    "convert",
    join(SCRATCH, "rates"),
    "--recursive",
    "--metric",
    "samples",
  ]);
  assert.match(await hoverBox(page, 0.5, 0), /2,000 samples 11 s/);
  await pick(page, "host", "slow");
  assert.match(await hoverBox(page, 0.5, 1), /^slow Total 100% 1,000 samples 10 s/);
});

for (const form of ["jfr", "reel"]) {
  test(`a page of a recording as ${form} switches to its other events`, async (t) => {
    const recording = join(DATA, "jfr/jdk17.jfr.zst");
    const input = form === "jfr" ? recording : writeScratch("recording.reel", "");
    if (form === "reel") stackreel("convert", recording, "-o", input);
    const page = await openPage(t, ["convert", input]);
    assert.doesNotMatch(await page.innerText("body"), /picks another/);
    await Promise.all([
      page.waitForEvent("load"),
      page.selectOption("#metric", { label: "alloc" }),
    ]);
    await assertMatchesTop(page, recording, "--metric", "alloc");
    await page.click("#table-rows .row");
    await page.reload();
    await assertMatchesTop(page, recording, "--metric", "alloc");
    await page.goBack();
    await Promise.all([page.waitForEvent("load"), page.evaluate(() => history.back())]);
    await assertMatchesTop(page, recording);
  });
}

const TWO_EVENTS = {
  "perf's text": [
    "app 7 1.0: 500 cycles:\n\t10 main (/bin/app)\n\napp 7 1.1: 3 faults:\n\t20 grow (/bin/app)\n\n",
    "faults",
  ],
  "a tracer's maps": ["@reads[\n    read+1\n]: 5\n\n@writes[\n    write+1\n]: 7\n", "@writes"],
};
for (const [form, [text, event]] of Object.entries(TWO_EVENTS)) {
  test(`a page of ${form} switches to the second event`, async (t) => {
    const input = writeScratch("events.txt", text);
    const page = await openPage(t, ["convert", input]);
    assert.doesNotMatch(await page.innerText("body"), /picks another/);
    await Promise.all([page.waitForEvent("load"), page.selectOption("#metric", { label: event })]);
    await assertMatchesTop(page, input, "--event", event);
  });
}

test("a metric that only some captures have says so", async (t) => {
  writeScratch("mixed/a.txt", "app 7 1.0: 500 cycles:\n\t10 main (/bin/app)\n\n");
  writeScratch("mixed/b.folded", "main;work 10\n");
  const page = await openPage(t, ["convert", join(SCRATCH, "mixed"), "--metric", "samples"]);
  await page.selectOption("#metric", { label: "cycles" });
  assert.match(await page.innerText("#notices"), /Only 1 of 2 captures measure cycles/);
});

test("a picker gives each host the mean of its own snapshots", async (t) => {
  for (const [path, selfSize] of Object.entries({ "a/0": 100, "a/1": 300, "b/0": 700 })) {
    const node = (functionName, rest) => ({ callFrame: { functionName }, children: [], ...rest });
    const head = node("(root)", { id: 1, selfSize: 0, children: [node("f", { id: 2, selfSize })] });
    writeScratch(`heaps/host=${path}.heapprofile`, JSON.stringify({ head, samples: [] }));
  }
  const page = await openPage(t, ["convert", join(SCRATCH, "heaps"), "--recursive"]);
  await page.click(".facet[data-name=host]");
  assert.deepEqual(await page.locator("#picker-list .faint").allTextContents(), ["700 B", "200 B"]);
});

test("a page averages the snapshots that are picked, and has block and mutex apart", async (t) => {
  const archive = join(DATA, "pprof/scrapes-without-kinds.reel");
  const heap = [archive, "--metric", "inuse_space"];
  const page = await openPage(t, ["convert", ...heap]);
  assert.match(await fact(page, "inuse_space"), /^40 B/);
  assert.match(await page.innerText("body"), /mean of 3 snapshots/);
  await pick(page, "capture", "3. heap-2.pb");
  assert.match(await fact(page, "inuse_space"), /^70 B/);
  await page.keyboard.press("Escape");
  await Promise.all([page.waitForEvent("load"), page.selectOption("#metric", { label: "mutex" })]);
  await assertMatchesTop(page, archive, "--metric", "mutex");
});
