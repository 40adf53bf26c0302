// The page that `halloween show --html` writes, in a headless Chromium.
// HALLOWEEN is the program. CHROMIUM is the browser, unless it is `chromium` on the PATH.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const program = resolve(process.env.HALLOWEEN ?? assert.fail("set HALLOWEEN to the program"));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
const folder = mkdtempSync(join(tmpdir(), "halloween-"));
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

/** Ghost a must go right and b left, and the siding is below (2,0). */
const TEE = "5 2 2\nBa.bA\n##.##\n";
const PLAN = "0:(1,0),(3,0),\n1:(2,0),(3,0),\n2:(2,1),(2,0),\n3:(2,0),(1,0),\n4:(3,0),(0,0),\n5:(4,0),(0,0),\n";
const [BLUE, RED, CORRIDOR, ALARM] = ["22,89,182", "182,22,44", "246,240,228", "255,32,32"];

/** Writes the files, runs `show` on them, and opens its page. Any error or request fails the test. */
async function open(context, files, words, status = 0) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const run = spawnSync(program, ["show", "--html", "page.html", ...words], { cwd: folder, encoding: "utf8" });
  assert.equal(run.status, status, run.stderr);
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 }, offline: true });
  const [url, trouble] = [pathToFileURL(join(folder, "page.html")).href, []];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("request", (request) => request.url() === url || trouble.push(request.url()));
  context.after(() => page.close().then(() => assert.deepEqual(trouble, [])));
  await page.goto(url);
  return page;
}

const frame = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const text = (page, id) => frame(page).then(() => page.textContent(`#${id}`));

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The place in the window of a point of TEE, when all of it is shown. */
async function pointAt(page, x, y) {
  const box = await page.locator("canvas").boundingBox();
  return [box.x + box.width / 2 + (x - 2.5) * 96, box.y + box.height / 2 + (y - 1) * 96];
}

/** The colours of the canvas, each with how many pixels have it and the middle of those, in the window. */
async function colours(page) {
  await frame(page);
  return page.locator("canvas").evaluate((canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const [{ top }, sums] = [canvas.getBoundingClientRect(), {}];
    for (let at = 0; at < data.length / 4; at++) {
      const sum = (sums[`${data[4 * at]},${data[4 * at + 1]},${data[4 * at + 2]}`] ??= [0, 0, 0]);
      [1, at % width, top + Math.floor(at / width)].forEach((value, index) => (sum[index] += value));
    }
    const entry = ([colour, [count, x, y]]) => [colour, { count, x: x / count, y: y / count }];
    return Object.fromEntries(Object.entries(sums).map(entry));
  });
}

function assertNear({ x, y }, [wantedX, wantedY]) {
  assert.ok(Math.hypot(x - wantedX, y - wantedY) < 6, `${x},${y} is not ${wantedX},${wantedY}`);
}

const openTee = (context) => open(context, { tee: TEE, plan: PLAN }, ["tee", "--plans", "plan"]);

test("it steps and scrubs by keys and by the mouse, and draws each ghost on its cell", async (context) => {
  const page = await openTee(context);
  assertNear((await colours(page))[BLUE], await pointAt(page, 1.5, 0.5));
  await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
  assert.equal(await text(page, "step"), "step 2 of 5");
  const drawn = await colours(page);
  assertNear(drawn[BLUE], await pointAt(page, 2.5, 1.5));
  assertNear(drawn[RED], await pointAt(page, 2.5, 0.5));
  await press(page, "End", "ArrowRight");
  await page.click("#back");
  assert.equal(await text(page, "step"), "step 4 of 5");
  await press(page, "Home");
  await page.click("#forward");
  assert.equal(await text(page, "step"), "step 1 of 5");
  const { width } = await page.locator("#scrubber").boundingBox();
  await page.click("#scrubber", { position: { x: 0.6 * width, y: 5 } });
  await press(page, "ArrowRight");
  assert.equal(await text(page, "step"), "step 4 of 5");
});

test("it plays to the end, and pauses", async (context) => {
  const page = await openTee(context);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const after = async (milliseconds) => {
    await page.clock.runFor(milliseconds);
    return `${await page.textContent("#play")}, ${await page.textContent("#step")}`;
  };
  await press(page, "Space");
  assert.equal(await after(850), "Pause, step 2 of 5");
  await press(page, "Space");
  assert.equal(await after(1000), "Play, step 2 of 5");
  await page.dispatchEvent("#play", "click");
  assert.equal(await after(2000), "Play, step 5 of 5");
});

test("it shows the way and the goal of the ghost that is picked", async (context) => {
  const page = await openTee(context);
  const alone = (await colours(page))[BLUE];
  await page.mouse.click(...(await pointAt(page, 1.5, 0.5)));
  assert.equal(await text(page, "picked"), "a is on (1,0); from (1,0) to (4,0), home from step 5");
  const withWay = (await colours(page))[BLUE];
  assert.ok(withWay.count > 2 * alone.count && withWay.x > alone.x + 96);
  await press(page, "n");
  assert.match(await text(page, "picked"), /^b is on \(3,0\).*from step 4$/);
  await page.mouse.click(...(await pointAt(page, 4.5, 0.5)));
  assert.match(await text(page, "picked"), /^a /);
  await press(page, "Escape");
  assert.equal(await text(page, "picked"), "");
  await page.fill("#name", "B");
  assert.match(await text(page, "picked"), /^b /);
});

test("it zooms about the pointer, and pans", async (context) => {
  const rows = Array.from({ length: 60 }, (_, y) => (y === 20 ? `${"#".repeat(20)}..${"#".repeat(38)}` : "#".repeat(60)));
  rows[59] = `aA${"#".repeat(58)}`;
  const page = await open(context, { wide: `60 60 1\n${rows.join("\n")}\n` }, ["wide"]);
  await press(page, "+", "+");
  const room = async () => (await colours(page))[CORRIDOR];
  const before = await room();
  await page.mouse.move(before.x, before.y);
  await page.mouse.wheel(0, -277);
  await frame(page);
  const zoomed = await room();
  assertNear(zoomed, [before.x, before.y]);
  assert.equal(Math.round(zoomed.count / before.count), 4);
  await page.mouse.down();
  await page.mouse.move(before.x + 100, before.y + 50);
  await page.mouse.up();
  await press(page, "a", "w");
  assertNear(await room(), [before.x + 180, before.y + 130]);
  await page.click("#fit");
  assert.ok((await room()).count < before.count / 2);
});

test("it jumps to a broken rule, and marks its ghosts", async (context) => {
  const plan = "0:(1,0),(3,0),\n1:(2,0),(3,0),\n2:(3,0),(2,0),\n3:(4,0),(1,0),\n4:(4,0),(0,0),\n";
  const page = await open(context, { tee: TEE, plan }, ["tee", "--plans", "plan"], 1);
  assert.match(await text(page, "fault"), /^step 2: ghosts a and b swap/);
  assert.equal((await colours(page))[ALARM], undefined);
  await page.click("#fault");
  assert.equal(await text(page, "step"), "step 2 of 4");
  assertNear((await colours(page))[ALARM], await pointAt(page, 3, 0.5));
  await press(page, "Home", "f");
  assert.equal(await text(page, "step"), "step 2 of 4");
});

test("a file's name stays text, and a floor with no plan is shown too", async (context) => {
  const name = `<!--<script><img src=x onerror=alert(1)>"&amp;{data}`;
  const page = await open(context, { [name]: "3 1 1\na#A\n" }, [name]);
  assert.equal(await text(page, "title"), `${name}, floor 1`);
  assert.equal(await page.title(), `${name}, floor 1`);
  assert.match(await text(page, "summary"), /no plan$/);
  assert.equal(await page.locator("img").count(), 0);
});

test("each of a thousand ghosts on 256x256 cells is drawn", async (context) => {
  const map = `type octile\nheight 256\nwidth 256\nmap\n${`${".".repeat(256)}\n`.repeat(256)}`;
  const rows = Array.from({ length: 1000 }, (_, at) => [(at % 32) * 8, (at >> 5) * 8]);
  const scen = rows.map(([x, y]) => `0 hall.map 256 256 ${x} ${y} ${255 - x} ${255 - y} 0\n`).join("");
  const page = await open(context, { "hall.map": map, scen }, ["--map", "hall.map", "--scen", "scen", "--first"]);
  const { height } = await page.locator("canvas").boundingBox();
  const covered = height * height - (await colours(page))[CORRIDOR].count;
  assert.ok(covered > 1000 * 12 && covered < 1000 * 40, `${covered} pixels`);
  await press(page, "End", "p");
  assert.match(await text(page, "picked"), /^1000 is on \(199,7\)/);
});
