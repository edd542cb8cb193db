// Plays the sandbox in Chromium, and takes screenshots. `.ci/web-sandbox` runs it.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { launchChromium, serve, sinew, until } from "./harness.mjs";

const [pack, pageFolder, out] = process.argv.slice(2);
const browser = await launchChromium("--use-angle=swiftshader", "--enable-unsafe-swiftshader");
const server = await serve(pack, "--page", pageFolder);
const errors = [];

// Chromium has no pad here, so the page is given one. `setStick` pushes its left stick forward.
function addPad() {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, touched: false, value: 0 }));
    const pad = { id: "Pad", index: 0, connected: true, mapping: "standard", timestamp: 0, axes: [0, 0, 0, 0], buttons };
    let isPlugged = false;

    navigator.getGamepads = () => (isPlugged ? [pad] : []);
    globalThis.setStick = (forward) => {
        isPlugged = true;
        pad.axes = [0, -forward, 0, 0];
    };
}

// Opens the sandbox. The page gains `player(number)`, which is that player's latest line of `--trace`.
async function open(query, beforeLoading = async () => {}) {
    const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
    const players = new Map();
    page.player = (number) => players.get(number) ?? {};
    page.shot = (name) => page.screenshot({ path: `${out}/${name}.png`, timeout: 120_000 });

    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
        const [, number, ...words] = message.text().match(/^player (\d+) at (\S+) (\S+) (\S+) (\S+) (\S+)/) ?? [];
        const [tick, x, y, z] = words.map(Number);
        if (number) {
            players.set(Number(number), { tick, x, y, z, state: words[4] });
        } else if (/panicked|ERROR/.test(message.text())) {
            errors.push(message.text());
            console.log(message.text());
        }
    });

    await page.addInitScript(addPad);
    await beforeLoading(page);
    await page.goto(`${server.url}/?trace&plain&${query}`, { waitUntil: "commit" });
    return page;
}

async function started(page) {
    await until("the game had started", async () => page.player(1).tick > 30 && (await page.locator("#cover").isHidden()));
}

async function hold(page, key, what, test) {
    await page.keyboard.down(key);
    await until(what, test);
    await page.keyboard.up(key);
}

async function frames(page, count) {
    for (let frame = 0; frame < count; frame += 1) {
        await page.evaluate(() => new Promise(requestAnimationFrame));
    }
}

const isLocked = (page) => page.evaluate(() => document.pointerLockElement?.id === "game");

console.log("Loading over a slow link");
const alone = await open("", async (page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Network.emulateNetworkConditions", { offline: false, latency: 0, downloadThroughput: 2e6, uploadThroughput: -1 });
});
await until("the bar was part of the way", () => alone.evaluate(() => document.getElementById("progress")?.value > 0.3));
await alone.shot("loading");
await started(alone);
await frames(alone, 20);
await alone.shot("start");

console.log("Locking the pointer, and walking by key and by pad");
await alone.mouse.click(480, 270);
await until("the pointer was locked", () => isLocked(alone));
await hold(alone, "w", "the pawn had walked", () => alone.player(1).z < 0);
await frames(alone, 10);
const walked = alone.player(1);
await alone.evaluate(() => setStick(0));
await frames(alone, 3);
await alone.evaluate(() => setStick(-1));
await until("the pad had moved the pawn back", () => alone.player(1).z > walked.z + 1);
await alone.evaluate(() => setStick(0));
await alone.shot("playing");

console.log("Freeing the pointer, which opens the menu");
await alone.evaluate(() => document.exitPointerLock());
await until("the game had paused", () => alone.player(1).state === "paused");
await frames(alone, 3);
await alone.shot("menu");
await alone.close();

console.log("Joining from a link with two players, beside a client on UDP");
const joined = await open("join&players=2");
await until("both had pawns", () => joined.player(1).tick > 0 && joined.player(2).tick > 0);
await started(joined);
const native = sinew("bots", server.address, "-n", "1", "--pack", pack);
await server.logged(/transport="udp"/);
assert.equal(server.log.match(/joined .*transport="webtransport"/g).length >= 2, true, server.log);
await hold(joined, "w", "the first player had walked", () => joined.player(1).z < 0);
await frames(joined, 10);
await joined.shot("split");
await native.stop();

console.log("Coming back from 15 s with no frames, which is past the server's time-out");
const before = joined.player(1);
const returns = server.log.split("came back").length;
await joined.evaluate(() => {
    const request = requestAnimationFrame;
    globalThis.requestAnimationFrame = (callback) => setTimeout(() => request(callback), 15_000);
    setTimeout(() => (globalThis.requestAnimationFrame = request), 14_000);
});
await sleep(15_000);
await until("the server had both players back", () => server.log.split("came back").length >= returns + 2);
await until("the game had caught up", () => joined.player(1).tick > before.tick + 15 * 60);
assert.ok(Math.abs(joined.player(1).z - before.z) < 0.1, "the player has their pawn again");
await frames(joined, 10);
await joined.shot("back");
await joined.close();

console.log("Saying what is wrong with a link");
const wrong = await open("join&token=12");
await until("the page said why", async () => (await wrong.locator("#status").textContent()).includes("this is not a token"));
await wrong.shot("wrong-link");

await server.stop();
await browser.close();
assert.deepEqual(errors, []);
console.log(`The sandbox plays in a browser. Screenshots are in ${out}.`);
