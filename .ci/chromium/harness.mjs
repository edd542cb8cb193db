// What both browser tests need: Chromium, the `sinew` command, and waiting.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_SECONDS = 120;
const children = [];
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));

// Starts Chromium with no way out of this machine. `insecure.test` is loopback under a name that is no secure context.
export function launchChromium(...extraArguments) {
    const { chromium } = createRequire(`${process.env.PLAYWRIGHT_FOLDER}/`)("playwright-core");
    const rules = "--host-resolver-rules=MAP insecure.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
    return chromium.launch({ executablePath: process.env.CHROMIUM, args: [rules, "--no-proxy-server", ...extraArguments] });
}

// Waits until `test` gives something true, and returns that. The machine may be slow, so nothing is timed.
export async function until(what, test) {
    for (let tries = 0; tries < PATIENCE_SECONDS * 20; tries += 1) {
        const result = await test();
        if (result) {
            return result;
        }
        await sleep(50);
    }
    throw new Error(`waited ${PATIENCE_SECONDS} s until ${what}`);
}

// Runs the `sinew` command with `--json`. `stop` ends it, and `result` waits for it to end. Both give its JSON.
export function sinew(...commandLine) {
    const child = spawn(process.env.SINEW, [...commandLine, "--json"]);
    children.push(child);

    const run = { log: "", output: "" };
    child.stderr.on("data", (text) => (run.log += text));
    child.stdout.on("data", (text) => (run.output += text));

    const closed = once(child, "close");
    run.result = () => closed.then(() => JSON.parse(run.output));
    run.stop = () => (child.kill("SIGINT"), run.result());
    run.logged = (pattern) => until(`sinew logged ${pattern}, after:\n${run.log}`, () => run.log.match(pattern));
    return run;
}

// Starts a server on free ports. It gains `url` for browsers, and `address` for UDP.
export async function serve(pack, ...options) {
    const server = sinew("serve", pack, "--listen", "0", ...(options.includes("--web") ? [] : ["--web", "0"]), ...options);
    [, server.address] = await server.logged(/serving .* on (\S+)/);
    [server.url] = server.log.match(/https?:\/\/127[^/\s]+/);
    return server;
}
