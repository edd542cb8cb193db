// Runs the WebAssembly build of `hashes`, and prints the text that it leaves in its memory.
import { readFileSync } from "node:fs";

// The module imports a browser's calls, which no scenario may reach.
const module = await WebAssembly.compile(readFileSync(process.argv[2]));
const imports = {};
for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    imports[group] ??= {};
    imports[group][name] = () => {
        throw new Error(`a scenario called ${name}`);
    };
}

const instance = await WebAssembly.instantiate(module, imports);
process.exitCode = instance.exports.main(0, 0);
const [memory, mark] = [Buffer.from(instance.exports.memory.buffer), "\u0002HASHES"];
const texts = [];
for (let at = memory.indexOf(mark); at >= 0; at = memory.indexOf(mark, at + 1)) {
    texts.push(memory.toString("utf8", at + mark.length, memory.indexOf(0, at)));
}
// The mark may also be left in memory that has been freed.
process.stdout.write(texts.reduce((a, b) => (b.length > a.length ? b : a)));
