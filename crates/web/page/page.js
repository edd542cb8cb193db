// Loads the game with a progress bar, and gives it what only a page has. The sandbox's `browser.rs` is the other side.

import startModule from "./game.js";

const [canvas, hint, cover, progress, status] = ["game", "hint", "cover", "progress", "status"].map((id) => document.getElementById(id));

// A token goes after the `#`, so that it is sent to no server and is in no log.
const link = new URLSearchParams([...new URLSearchParams(location.search), ...new URLSearchParams(location.hash.slice(1))]);
const server = link.get("join") || undefined;

// Each key of the link that the game takes, as the option of that name. Others are left alone, since sites add their own.
const OPTIONS = ["token", "transport", "players", "net"];
const FLAGS = ["plain", "trace"];

let bundle;
let isPointerWanted = false;
let wasPointerLocked = false;

function options() {
    const given = OPTIONS.filter((name) => link.has(name)).map((name) => `--${name}=${link.get(name)}`);
    const flags = FLAGS.filter((name) => link.has(name)).map((name) => `--${name}`);
    const joining = link.has("join") ? ["--join", `--server=${server ?? "/"}`] : [];
    return ["sandbox", link.get("game") ?? "course", ...given, ...flags, ...joining];
}

function fail(message) {
    cover.hidden = false;
    progress.hidden = true;
    status.textContent = message;
    document.exitPointerLock();
}

function showHint() {
    hint.hidden = !isPointerWanted || document.pointerLockElement === canvas;
}

function lockPointer() {
    // A browser refuses a lock that no click or key asked for. The hint then stays.
    if (navigator.userActivation?.isActive ?? true) {
        canvas.requestPointerLock()?.catch(() => {});
    }
}

function wantPointer(isWanted) {
    isPointerWanted = isWanted;
    if (isWanted) {
        lockPointer();
    } else {
        document.exitPointerLock();
    }
    showHint();
}

canvas.addEventListener("pointerdown", () => isPointerWanted && lockPointer());

// The browser keeps the Escape that frees the pointer, so the game is given one, and opens its menu.
document.addEventListener("pointerlockchange", () => {
    const isLocked = document.pointerLockElement === canvas;
    const isFreed = wasPointerLocked && !isLocked;
    wasPointerLocked = isLocked;
    showHint();

    if (isFreed && isPointerWanted && document.hasFocus()) {
        const escape = { key: "Escape", code: "Escape", bubbles: true };
        canvas.dispatchEvent(new KeyboardEvent("keydown", escape));
        requestAnimationFrame(() => requestAnimationFrame(() => canvas.dispatchEvent(new KeyboardEvent("keyup", escape))));
    }
});

// Fetches a file, and tells `onProgress` how many of its bytes have come.
async function download(url, onProgress = () => {}) {
    const response = await fetch(url).catch(() => {
        throw new Error(`${url} cannot be reached. The server is not there, or it does not allow this page.`);
    });
    if (!response.ok) {
        throw new Error(`${url} could not be fetched: ${response.status} ${await response.text()}`);
    }

    let received = 0;
    const counter = new TransformStream({
        transform(chunk, output) {
            received += chunk.length;
            onProgress(received);
            output.enqueue(chunk);
        },
    });
    return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

function showProgress(received) {
    progress.value = received / Number(canvas.dataset.moduleBytes);
    status.textContent = `Loading, ${Math.round(progress.value * 100)}%`;
}

globalThis.sinewPage = {
    options,
    bundle: () => bundle,
    started() {
        cover.hidden = true;
        canvas.focus();
    },
    fail,
    print: (line) => console.log(line),
    wantPointer,
    stored: (name) => localStorage.getItem(name) ?? undefined,
    store: (name, text) => localStorage.setItem(name, text),
};

// A panic ends the module with a trap, and its message is in the console.
addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError) {
        fail("The game has stopped. It needs WebGL 2, and the browser's console says more.");
    }
});

try {
    // A server is asked for its own pack, so the content cannot differ.
    const packUrl = server ? new URL("/pack.sinew", server) : "pack.sinew";
    let module;
    [bundle, module] = await Promise.all([download(packUrl), download("game_bg.wasm", showProgress)]);

    status.textContent = "Starting";
    await startModule({ module_or_path: module });
} catch (error) {
    fail(error.message);
}
