// Prints, as JSON, the milliseconds that a page takes to paint and to redraw each of several zooms.
import { pathToFileURL } from "node:url";
import { launchChromium } from "../browser/launch.js";

/** Runs in the page. Reading a pixel makes the browser finish drawing. */
function timeZooms() {
  const canvas = document.querySelector("#flames");
  const times = [];
  for (const fraction of [0.1, 0.5, 0.3, 0.7, 0.2, 0.6, 0.4]) {
    const { x, y, width } = canvas.getBoundingClientRect();
    const click = new MouseEvent("click", {
      clientX: x + width * fraction,
      clientY: y + 30 + (times.length % 3) * 20,
    });
    const start = performance.now();
    canvas.dispatchEvent(click);
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
    times.push(performance.now() - start);
    if (!location.hash.includes("zoom")) throw new Error("the click did not zoom");
    document.querySelector("#crumbs button").click();
  }
  return times;
}

const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  await page.goto(pathToFileURL(process.argv[2]).href);
  const paint = await page.evaluate(
    () =>
      new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now())))),
  );
  console.log(JSON.stringify({ paint, zooms: await page.evaluate(timeZooms) }));
} finally {
  await browser.close();
}
