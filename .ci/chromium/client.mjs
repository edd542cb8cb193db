// Plays the client with no engine in Chromium, against a real server. `.ci/browser` runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { X509Certificate, createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { launchChromium, serve, sinew, until } from "./harness.mjs";

const [pack, folder] = process.argv.slice(2);
const pageFolder = `${folder}/page`;

// A certificate that stands in for a real one. Chromium is told to trust its key.
const [certificate, privateKey] = [`${folder}/certificate.pem`, `${folder}/key.pem`];
const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 90 -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1";
execFileSync("openssl", [...request.split(" "), "-out", certificate, "-keyout", privateKey], { stdio: "pipe" });
const publicKey = new X509Certificate(readFileSync(certificate)).publicKey.export({ type: "spki", format: "der" });
const trust = `--ignore-certificate-errors-spki-list=${createHash("sha256").update(publicKey).digest("base64")}`;
const browser = await launchChromium("--disable-gpu", trust, "--webtransport-developer-mode");

async function open(url) {
    const page = await browser.newPage();
    page.on("pageerror", (error) => assert.fail(error));
    await page.goto(url);
    await until("the module had started", () => page.evaluate(() => Boolean(globalThis.game)));
    return page;
}

const read = (page) =>
    page.evaluate(() => ({ status: game.status(), at: [...game.positions()], corrections: game.corrections(), activated: game.activated() }));

async function join(url) {
    const page = await open(url);
    await until("the client had joined", async () => (await read(page)).status !== "joining");
    assert.equal((await read(page)).status, "joined");
    return page;
}

// Walks, jumps and dashes with real key events, and returns the corrections that came of it.
async function play(page) {
    const before = await read(page);
    const walked = async () => {
        const { at } = await read(page);
        return Math.hypot(at[0] - before.at[0], at[2] - before.at[2]);
    };

    await page.keyboard.down("w");
    await until("the pawn had walked", async () => (await walked()) > 1.5);
    await page.keyboard.up("w");
    await page.keyboard.down("Space");
    await until("the pawn had jumped", async () => (await read(page)).at[1] > before.at[1] + 0.3);
    await page.keyboard.up("Space");
    await page.keyboard.press("ShiftLeft");
    await until("the pawn had dashed", async () => (await read(page)).activated.length > before.activated.length);

    // The server's word on all of that comes within this time.
    await sleep(1500);
    return (await read(page)).corrections - before.corrections;
}

// A machine that stalls makes a command late, which is corrected too. So the player has three tries.
async function playUncorrected(page) {
    const corrections = [];
    while (corrections.length < 3 && !corrections.includes(0)) {
        corrections.push(await play(page));
    }
    assert.ok(corrections.includes(0), `the player had ${corrections} corrections`);
}

async function leave(page) {
    await page.evaluate(() => game.leave());
    await sleep(200);
    await page.close();
}

const server = await serve(pack, "--page", pageFolder, "--origin", "http://insecure.test");
const native = sinew("bots", server.address, "-n", "1", "--pack", pack);
await server.logged(/joined .*transport="udp"/);

for (const [count, transport] of ["webtransport", "websocket"].entries()) {
    console.log(`Playing over ${transport}, beside a client on UDP`);
    const page = await join(`${server.url}/?transport=${transport}`);
    await server.logged(new RegExp(`joined .*transport="${transport}"`));
    await until("the other pawn was shown", async () => (await read(page)).at.length === 6);

    // The client's clock settles first.
    await sleep(2000);
    await playUncorrected(page);

    console.log("  and after three seconds with no frames, as in a hidden tab");
    await page.evaluate(() => {
        for (const start = performance.now(); performance.now() < start + 3000; );
    });
    await sleep(3000);
    await playUncorrected(page);

    await leave(page);
    await until("the server saw the client leave", () => server.log.split(" left ").length === count + 2);
}

console.log("Choosing a transport");
await leave(await join(server.url));
assert.equal(server.log.match(/transport="webtransport"/g).length, 2);
const insecure = await join(server.url.replace("127.0.0.1", "insecure.test"));
assert.equal(server.log.match(/transport="websocket"/g).length, 2);

console.log("Refusing another site's page");
const other = await serve(pack);
for (const transport of ["websocket", "any"]) {
    const page = await open(`${server.url.replace("127.0.0.1", "insecure.test")}/?server=${other.url}&transport=${transport}`);
    await until("the client had given up", async () => (await read(page)).status.includes("does not allow this page"));
    await page.close();
}
assert.equal((await other.stop()).refusals.wrong_origin, 2);

console.log("Stopping the server");
const totals = await server.stop();
assert.deepEqual([totals.joined, totals.refusals], [5, {}]);
await until("the client was told why", async () => (await read(insecure)).status === "the server has stopped");
assert.equal((await native.result()).dropped, 0);

console.log("Joining with tokens, under a given certificate");
const key = `${folder}/server.key`;
writeFileSync(key, (await sinew("key").result()).key);
const secure = await serve(pack, "--page", pageFolder, "--key", key, "--certificate", certificate, "--private-key", privateKey);
assert.match(secure.url, /^https:/);

for (const [client, transport] of ["webtransport", "websocket"].entries()) {
    const { token } = await sinew("token", secure.address, "--key", key, "--client", `${client}`).result();
    await leave(await join(`${secure.url}/?transport=${transport}&token=${token}`));
}
await open(secure.url);
await secure.logged(/wrong key/);
assert.equal((await secure.stop()).joined, 2);

await browser.close();
console.log("The browser test passed.");
