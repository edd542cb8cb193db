// A browser's connection to a Sinew server: WebTransport if it can be had, and otherwise WebSocket.

// The most frames that wait to be read. A hidden tab reads none, and needs only the newest when it is back.
const MAX_WAITING = 256;
// The most frames that WebTransport may have left to send. More are dropped, since they would be stale.
const MAX_UNSENT_FRAMES = 64;
// The same for a WebSocket, in bytes.
const MAX_UNSENT_BYTES = 16384;
// How long WebTransport has to open. A network that blocks UDP gives no error.
const OPENING_MILLISECONDS = 3000;

export class Socket {
    #server;
    #only;
    #isStarted = false;
    #isClosed = false;
    #waiting = [];
    #send = () => {};
    #close = () => {};
    #failure;

    // `server` is a URL. `only` names the one transport to try, or is empty.
    constructor(server, only) {
        this.#server = new URL(server, globalThis.location.href);
        this.#only = only;
    }

    // Sends a frame. The first call opens the connection, and frames are dropped until it is open.
    send(frame) {
        if (!this.#isStarted) {
            this.#isStarted = true;
            this.#open().catch((error) => this.#fail(`${this.#server.origin} cannot be reached: ${error.message}`));
        }
        this.#send(frame.slice());
    }

    receive() {
        return this.#waiting.shift();
    }

    failure() {
        return this.#failure;
    }

    close() {
        this.#isClosed = true;
        this.#close();
    }

    #fail(reason) {
        this.#failure ??= reason;
        this.#send = () => {};
    }

    #take(frame) {
        if (this.#waiting.push(frame) > MAX_WAITING) {
            this.#waiting.shift();
        }
    }

    async #open() {
        if (this.#only === "websocket") {
            await this.#openWebSocket();
        } else if (this.#only === "webtransport") {
            await this.#openWebTransport();
        } else {
            await this.#openWebTransport().catch(() => this.#openWebSocket());
        }

        if (this.#isClosed) {
            this.#close();
        }
    }

    async #openWebTransport() {
        if (!globalThis.WebTransport) {
            throw new Error("this page has no WebTransport");
        }

        const transport = new WebTransport(`https://${this.#server.host}/sinew`, await this.#certificateOptions());
        transport.closed.catch(() => {});
        const timer = setTimeout(() => transport.close(), OPENING_MILLISECONDS);
        await transport.ready.finally(() => clearTimeout(timer));

        const datagrams = transport.datagrams;
        const writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
        let written = Promise.resolve();
        let unsent = 0;
        this.#send = (frame) => {
            if (unsent < MAX_UNSENT_FRAMES) {
                unsent += 1;
                written = writer.write(frame).catch(() => {}).finally(() => (unsent -= 1));
            }
        };
        this.#close = () => written.then(() => transport.close());

        const closed = () => this.#fail("the connection closed");
        datagrams.readable.pipeTo(new WritableStream({ write: (frame) => this.#take(frame) })).then(closed, closed);
    }

    // A server that has made its own certificate gives the hash, by which the browser then trusts it.
    async #certificateOptions() {
        const response = await fetch(new URL("/sinew/certificate", this.#server));
        const hash = response.ok ? await response.text() : "";
        if (hash === "") {
            return {};
        }

        const value = Uint8Array.from(hash.match(/../g), (digits) => parseInt(digits, 16));
        return { serverCertificateHashes: [{ algorithm: "sha-256", value }] };
    }

    async #openWebSocket() {
        const scheme = this.#server.protocol === "https:" ? "wss" : "ws";
        const socket = new WebSocket(`${scheme}://${this.#server.host}/sinew/socket`);
        socket.binaryType = "arraybuffer";
        socket.onmessage = (message) => this.#take(new Uint8Array(message.data));

        await new Promise((resolve, reject) => {
            socket.onopen = resolve;
            socket.onclose = () => reject(new Error("no server is there, or it does not allow this page"));
        });

        socket.onclose = () => this.#fail("the connection closed");
        this.#send = (frame) => {
            if (socket.bufferedAmount < MAX_UNSENT_BYTES) {
                socket.send(frame);
            }
        };
        this.#close = () => socket.close();
    }
}
