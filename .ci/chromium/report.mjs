// Works the report's controls in Chromium, and takes screenshots. `.ci/browser` runs it.

import assert from "node:assert/strict";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { launchChromium, sinew, until } from "./harness.mjs";

const [packs, out] = process.argv.slice(2);
const browser = await launchChromium("--disable-gpu");
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
page.on("pageerror", (error) => assert.fail(error));

const open = (name) => page.goto(pathToFileURL(`${out}/${name}.html`).href);
const shot = (name) => page.screenshot({ path: `${out}/${name}.png` });
const tick = async () => Number(await page.inputValue("#tick"));
const events = async () => (await page.textContent("#events")).split("\n");
const mapBox = async () => (await page.getAttribute("#map", "viewBox")).split(" ").map(Number);
const pawn = (name) => page.locator(`.pawn[data-name="${name}"]`);

console.log("A report opens at its first failure");
mkdirSync(`${out}/summons`, { recursive: true });
writeFileSync(
    `${out}/summons/pack.toml`,
    `pack = { version = 1, extends = ["${packs}/duel"] }
    ability_sets.Match = ["HitStop", "Summon"]
    abilities.Summon = { activation = "spawn", steps = [{ wait = "100 frames" }, { spawn = { type = "Fighter", at = { point = [-4, 0, 0] } } }] }`,
);
writeFileSync(
    `${out}/wrong.toml`,
    `version = 1
    pack = "summons"
    level = "Ring"
    ticks = 150
    pawns.hero = { type = "Fighter", player = 1, team = 1 }
    pawns.rival = { type = "Fighter", player = 2, team = 2, at = [1, 0, 0] }
    script = [
        { tick = 70, set_attribute = { pawn = "rival", attribute = "Health", value = 4 } },
        { tick = 80, tap = "J" },
    ]
    expect = [{ at = 120, tags = "State.Dead" }, { at = 40, tags = "State.Dead" }]`,
);
await sinew("run", `${packs}/duel/scenarios/block.toml`, `${out}/wrong.toml`, "--report", `${out}/failure.html`).result();
await open("failure");
assert.deepEqual([await page.textContent("#verdict"), await tick()], ["2 failed", 40]);
assert.deepEqual(await page.locator("#scores b").allTextContents(), ["Blue 0", "Red 0"]);

console.log("  marks the dead, colours teams, names a spawned pawn and shows the score");
await page.click("#problems li:nth-child(2) button");
assert.equal(await tick(), 120);
assert.deepEqual(await page.locator(".pawn.dead").evaluateAll((all) => all.map((each) => each.dataset.name)), ["rival"]);
assert.notEqual(await pawn("hero").getAttribute("color"), await pawn("rival").getAttribute("color"));
assert.ok(await pawn("Fighter 2").isVisible());
assert.deepEqual(await page.locator("#scores b").allTextContents(), ["Blue 1", "Red 0"]);
await shot("failure");

console.log("  filters by event and by pawn");
await page.selectOption("#kind", "died");
assert.match((await events()).join(), /^ +84 {2}rival: died[^,]*$/);
await page.click("#previous");
assert.deepEqual([await tick(), await page.isDisabled("#previous"), await page.isDisabled("#next")], [84, true, true]);
await page.selectOption("#kind", "");
await pawn("hero").locator("circle").click({ force: true });
assert.ok((await events()).every((line) => line.includes("  hero: ")));
assert.deepEqual(await page.locator("#lanes .heading").allTextContents(), ["Score", "hero"]);

console.log("  zooms, and plays");
const whole = await mapBox();
await page.click("#zoom-in");
assert.equal((await mapBox())[2], whole[2] / 2);
await page.hover("#map");
await page.mouse.wheel(0, -100);
await until("the wheel had zoomed", async () => (await mapBox())[2] < whole[2] / 2);
const [left] = await mapBox();
await page.mouse.down();
await page.mouse.move(100, 400);
await page.mouse.up();
assert.ok((await mapBox())[0] > left);
await page.click("#zoom-fit");
assert.deepEqual(await mapBox(), whole);

// The second around tick 84 starts on tick 54, and a click left of the lanes goes to its start.
await page.selectOption("#span", "1");
await page.click("#lanes", { position: { x: 5, y: 30 } });
assert.equal(await tick(), 54);
await page.click("#play");
await until("it had played to its end", async () => (await tick()) === 149 && (await page.textContent("#play")) === "Play");

console.log("A match of eight bots, from its replay");

const played = await sinew("match", `${packs}/skirmish`, "--level", "Deathmatch", "--seconds", "60", "--record", `${out}/match.replay`).result();
await sinew("replay", `${out}/match.replay`, "--report", `${out}/match.html`).result();
assert.ok(statSync(`${out}/match.html`).size < 700_000);
await open("match");
assert.deepEqual(await page.locator("#scores b").allTextContents(), played.scores.map(({ name, score }) => `${name} ${score}`));
assert.equal(await page.locator(".pawn:visible").count(), 8);
await shot("match");

await page.selectOption("#holder", { index: 1 });
await page.selectOption("#span", "10");
await page.check("#show-mesh");
assert.deepEqual([await page.locator(".pawn.faint").count(), await page.locator("#reasons li").count() <= 1], [7, true]);
await shot("one-bot");

await sinew("nav", `${packs}/skirmish`, "--report", `${out}/mesh.html`).result();
await open("mesh");
assert.ok(await page.isChecked("#show-mesh"));
await shot("mesh");

await browser.close();
console.log(`The report's controls work. Screenshots are in ${out}.`);
