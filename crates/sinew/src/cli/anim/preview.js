// Places are millimetres, with Y up. `#N` in the address opens paused on frame N.
const part = id => document.getElementById(id);
const data = JSON.parse(part("data").textContent);
const { frames, parents, shown } = data;
const SIDES = ["#1f6fd6", "#e07b12"];
const GROUPS = ["#4e79a7", "#76b7b2", "#b07aa1", "#edc948", "#59a14f", "#ff9da7", "#e15759"];

const joint = (frame, at) => frame.joints.slice(3 * at, 3 * at + 3);
const isUnder = (at, top) => at !== null && (at === top || isUnder(parents[at], top));
const shownAbove = at => parents[at] === null || shown.includes(parents[at]) ? parents[at] : shownAbove(parents[at]);
const bones = shown.map(at => [shownAbove(at), at]).filter(([from]) => from !== null);
const colors = parents.map((_, at) => SIDES[(data.limbs ?? []).findIndex(limb => limb.some(top => isUnder(at, top)))] ?? "#1c2330");
const size = Math.max(300, ...shown.map(at => Math.hypot(...joint(frames[0], at).map((value, axis) => value - frames[0].root[axis]))));
let [position, orbit, playing, before] = [Math.min(Number(location.hash.slice(1)) || 0, frames.length - 1), 2.2, !location.hash, 0];

function drawBody(frame) {
    const pen = part("view").getContext("2d");
    const { width, height } = pen.canvas;
    const scale = 0.55 * height / Math.max(size, data.limbs ? 1400 : 0);
    const seen = ([x, y, z]) => {
        [x, z] = [x - frame.root[0], z - frame.root[2]];
        const [across, away] = [x * Math.cos(orbit) - z * Math.sin(orbit), x * Math.sin(orbit) + z * Math.cos(orbit)];
        return [width / 2 + across * scale, 0.74 * height + (0.35 * away - 0.94 * y) * scale];
    };
    const line = (points, color, thickness) => {
        pen.beginPath();
        points.forEach(point => pen.lineTo(...seen(point)));
        Object.assign(pen, { strokeStyle: color, lineWidth: thickness, lineCap: "round" }).stroke();
    };
    const ring = ([x, , z], radius, color) =>
        line(Array.from({ length: 17 }, (_, at) => [x + radius * Math.cos(at * Math.PI / 8), 0, z + radius * Math.sin(at * Math.PI / 8)]), color, 2);

    pen.clearRect(0, 0, width, height);
    const [x, , z] = frame.root.map(value => Math.round(value / 1000) * 1000);
    for (let by = -9000; by <= 9000; by += 1000) {
        line([[x + by, 0, z - 9000], [x + by, 0, z + 9000]], "#d9dee6", 1);
        line([[x - 9000, 0, z + by], [x + 9000, 0, z + by]], "#d9dee6", 1);
    }
    line(frame.path.map(([at]) => at), "#9ccf9a", 2);
    for (const [[x, , z], degrees] of frame.path) {
        const yaw = degrees * Math.PI / 180;
        ring([x, 0, z], 35, "#2f9e44");
        line([[x, 0, z], [x - 200 * Math.sin(yaw), 0, z - 200 * Math.cos(yaw)]], "#2f9e44", 2);
    }
    (data.limbs ?? []).forEach(([sole], side) => frame.down[side] && ring(joint(frame, sole), 110, SIDES[side]));
    bones.forEach(([from, to]) => line([joint(frame, from), joint(frame, to)], colors[to], shown.length > 40 ? 3 : 5));
}

/** The groups are stacked, and a tick along the top is a transition. */
function drawCosts(now) {
    const pen = part("costs").getContext("2d");
    const { width, height } = pen.canvas;
    const totals = frames.map(frame => frame.costs.reduce((sum, cost) => sum + cost)).sort((a, b) => a - b);
    const [each, scale] = [width / frames.length, (height - 12) / (totals[Math.floor(totals.length * 0.98)] || 1)];
    const block = (color, ...place) => Object.assign(pen, { fillStyle: color }).fillRect(...place);
    pen.clearRect(0, 0, width, height);
    frames.forEach((frame, at) => frame.costs.reduce((top, cost, group) => {
        block(GROUPS[group], at * each, top - cost * scale, each + 0.5, cost * scale);
        return top - cost * scale;
    }, height));
    data.jumps.forEach(at => block("#1c2330", at * each, 0, 1, 7));
    block("#d6336c", now * each, 0, 2, height);
    part("legend").replaceChildren(...data.groups.map((name, group) => {
        const [item, swatch] = ["span", "i"].map(tag => document.createElement(tag));
        swatch.style.background = GROUPS[group];
        item.append(swatch, `${name.replace("_", " ")} ${frames[now].costs[group].toFixed(2)}`);
        return item;
    }));
}

function draw() {
    const now = Math.floor(position);
    drawBody(frames[now]);
    if (data.groups) drawCosts(now);
    part("slider").value = now;
    part("play").textContent = playing ? "Pause" : "Play";
    part("playing").textContent = `Frame ${now}: ${frames[now].clip}, at ${(frames[now].time / 1000).toFixed(2)} s`;
}

function advance(time) {
    if (playing) {
        position = (position + Math.min(time - before, 100) / 1000 * data.rate * part("pace").value) % frames.length;
        draw();
    }
    before = time;
    requestAnimationFrame(advance);
}

part("title").textContent = data.title;
part("summary").textContent = data.summary;
part("slider").max = frames.length - 1;
part("costs").style.display = data.groups ? "" : "none";
part("slider").oninput = event => { [position, playing] = [Number(event.target.value), false]; draw(); };
part("play").onclick = () => { playing = !playing; draw(); };
part("view").onpointermove = event => { if (event.buttons) { orbit -= event.movementX / 150; draw(); } };
draw();
requestAnimationFrame(advance);
