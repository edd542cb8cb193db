// The level from above, with its objects and pawns.
const FILLS = { water: '#4aa3df88', ladder: '#b0811a', volume: '#7b3fc422', cover: '#0b8a78' };
// In a run that is longer than this many seconds, a pawn's trail shows only the latest few.
const LONG_RUN = 20;
const TRAIL = 2;
// A trail breaks where its pawn went further than this many metres between two samples, as in a respawn.
const LONGEST_STRIDE = 4;
// The narrowest that the map can be, in metres.
const NARROWEST = 2;
// The height of a line of text, in fiftieths of the map's width.
const LINE = 1.2;

// The middle and the width of what the map shows, in metres, and of what it shows at first.
let view, wholeView;
// A fiftieth of the map's width, by which marks keep their size on the screen.
const mapUnit = () => view.width / 50;

function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const half = list => list.reduce((kept, point) => {
    while (kept.length > 1 && turn(kept.at(-2), kept.at(-1), point) <= 0) kept.pop();
    return [...kept, point];
  }, []);
  return [...half(sorted), ...half(sorted.reverse())];
}

// Shows an element only on some ticks. It is touched only when that changes, since a map has thousands.
function showWhen(element, isShown) {
  let wasShown = true;
  updates.map.push(tick => {
    const shown = Boolean(isShown(tick));
    if (shown !== wasShown) element.style.display = shown ? '' : 'none';
    wasShown = shown;
  });
}

function drawOutline(svg, { corners, top, kind, prop, present_with }, ground) {
  const grey = `hsl(215 14% ${top < ground - 0.05 ? 98 : 94 - Math.min(top - ground, 6) * 7}%)`;
  const fill = FILLS[kind] ?? (prop ? '#e0b070' : grey);
  const shape = add(svg, 'polygon', { points: hull(corners).join(' '), fill, stroke: kind === 'solid' ? '#8b95a5' : fill });
  add(shape, 'title', {}, `${prop ?? kind}, top at ${short(top)} m`);

  const isThere = tick => isOn(run.trace.present[present_with], tick);
  showWhen(shape, isThere);
  if (!prop) return;

  // An object's volume, such as a turret's reach, must not hide what is in it.
  const opacity = kind === 'volume' ? 0.4 : 1;
  shape.setAttribute('stroke-opacity', opacity);
  updates.map.push(tick => {
    if (!isThere(tick)) return;
    const [, x, z, yaw, pivotX, pivotZ] = latest(run.trace.routes[prop] ?? [], tick) ?? [0, 0, 0, 0, 0, 0];
    const team = latest(run.trace.object_teams[prop] ?? [], tick)?.[1];

    shape.setAttribute('fill-opacity', isOn(run.trace.props[prop], tick) ? opacity : 0.1);
    shape.setAttribute('transform', `translate(${x} ${z}) rotate(${-yaw} ${pivotX} ${pivotZ})`);
    shape.style.stroke = team ? colourOfTeam(team) : '';
  });
}

// The path of a pawn's trail over some samples.
function trailOf(samples) {
  return samples.map(([, x, , z], index) => {
    const before = samples[index - 1];
    const isJoined = before && Math.hypot(x - before[1], z - before[3]) < LONGEST_STRIDE;
    return `${isJoined ? 'L' : 'M'}${x} ${z}`;
  }).join('');
}

function drawTrail(svg, pawn) {
  const isLong = run.ticks > LONG_RUN * run.trace.hertz;
  if (!isLong) {
    add(svg, 'path', { d: trailOf(pawn.path), fill: 'none', stroke: colourOf(pawn, pawn.last_tick), 'stroke-dasharray': '3 4', opacity: 0.5 });
  }

  const trail = add(svg, 'path', { fill: 'none', 'stroke-width': 2.5, opacity: 0.7, class: 'trail' });
  updates.map.push(tick => {
    const from = isLong ? tick - TRAIL * run.trace.hertz : 0;
    const isShown = isChosen(pawn) && (!isLong || isPresent(pawn, tick));
    trail.setAttribute('d', isShown ? trailOf(between(pawn.path, from, tick)) : '');
    trail.setAttribute('stroke', colourOf(pawn, tick));
  });
}

// Where a label goes so that it covers none of those in `placed`, which gains it. Boxes are [left, top, right].
function placeLabel(x, z, text, placed) {
  const unit = mapUnit();
  const right = x + text.length * unit * 0.6;
  const covers = top => placed.some(box => x < box[2] && box[0] < right && Math.abs(box[1] - top) < unit * LINE);

  const lines = [0, 1, -1, 2, -2, 3].find(count => !covers(z + count * unit * LINE));
  if (lines === undefined) return undefined;
  placed.push([x, z + lines * unit * LINE, right]);
  return lines * unit * LINE;
}

// A living pawn is a disc with a nose, and a dead one a cross.
function drawPawn(svg, pawn, placed) {
  const marker = add(svg, 'g', { class: 'pawn', 'data-name': pawn.name });
  const body = add(marker, 'g', { class: 'alive' });
  add(body, 'circle', { r: 1, fill: 'currentColor', stroke: '#fff' });
  add(body, 'line', { y2: -2.2, stroke: 'currentColor', 'stroke-width': 2 });
  const cross = add(marker, 'path', { class: 'cross', d: 'M-1 -1L1 1M-1 1L1 -1', stroke: 'currentColor', 'stroke-width': 2.5 });
  const label = add(marker, 'text', { 'font-size': 13, fill: 'currentColor' });
  marker.onclick = () => choose(chosenId() === pawn.id ? '' : pawn.id);

  showWhen(marker, tick => isPresent(pawn, tick));
  updates.map.push(tick => {
    if (!isPresent(pawn, tick)) return;
    const [, x, height, z, yaw] = latest(pawn.path, tick);
    const unit = mapUnit();
    const radius = Math.max(pawn.radius, unit * 0.4);

    marker.setAttribute('transform', `translate(${x} ${z})`);
    marker.setAttribute('color', colourOf(pawn, tick));
    marker.classList.toggle('dead', isOn(pawn.dead, tick));
    marker.classList.toggle('faint', !isChosen(pawn));
    body.setAttribute('transform', `rotate(${-yaw}) scale(${radius})`);
    cross.setAttribute('transform', `scale(${radius})`);

    const text = Math.abs(height) > 0.05 ? `${pawn.name}, ${height.toFixed(1)} m up` : pawn.name;
    const aside = radius + unit * 0.4;
    const drop = isChosen(pawn) ? placeLabel(x + aside, z, text, placed) : undefined;
    label.textContent = drop === undefined ? '' : text;
    label.setAttribute('transform', `translate(${aside} ${(drop ?? 0) + unit * 0.4}) scale(${unit / 12})`);
  });
}

function drawScale(svg) {
  const group = add(svg, 'g', {});
  const bar = add(group, 'line', { stroke: '#1f2733', 'stroke-width': 2 });
  const label = add(group, 'text', { 'font-size': 14, fill: '#1f2733' });

  updates.map.push(() => {
    const unit = mapUnit();
    const metres = 10 ** Math.floor(Math.log10(view.width / 3));
    group.setAttribute('transform', `translate(${view.x - view.width / 2 + unit} ${view.z + view.width * 3 / 8 - unit * 1.5})`);
    bar.setAttribute('x2', metres);
    label.setAttribute('transform', `translate(${metres + unit / 2} ${unit * 0.4}) scale(${unit / 12})`);
    label.textContent = `${metres} m; up is −Z`;
  });
}

function drawMap() {
  const svg = byId('map');
  svg.replaceChildren();
  updates.map = [];

  const walked = pawns().flatMap(pawn => pawn.path);
  const points = walked.length ? walked : [...meshPoints(), ...run.trace.query, [0, 0, 0]].map(point => [0, ...point]);
  const [[x0, x1], [z0, z1]] = [1, 3].map(axis => extent(points.map(point => point[axis])));
  wholeView = { x: (x0 + x1) / 2, z: (z0 + z1) / 2, width: Math.max(x1 - x0 + 8, (z1 - z0 + 8) * 4 / 3) };
  view = wholeView;
  updates.map.push(() => {
    const height = view.width * 3 / 4;
    svg.setAttribute('viewBox', [view.x - view.width / 2, view.z - height / 2, view.width, height].join(' '));
  });

  const ground = walked.length
    ? extent(pawns().map(pawn => pawn.path[0][2]))[0]
    : points.map(point => point[2]).sort((a, b) => a - b)[points.length >> 1];

  // The mesh on a ramp is below the ramp's top, so with a mesh the shapes are stacked by their lowest corners.
  const hasMesh = Object.keys(run.trace.meshes).length > 0;
  const shapes = run.trace.outlines.map(outline => ({
    top: hasMesh ? outline.bottom + outline.top / 1000 : outline.top,
    floor: outline.bottom,
    draw: parent => drawOutline(parent, outline, ground),
  }));
  for (const layer of [...shapes, ...meshLayers()].sort((a, b) => a.top - b.top)) {
    layer.draw(add(svg, 'g', { 'data-floor': layer.floor }));
  }
  drawLinks(svg, mapUnit());
  drawQuery(svg, mapUnit());

  const placedLabels = [];
  updates.map.push(() => { placedLabels.length = 0; });
  for (const pawn of pawns()) {
    drawWaypoints(svg, pawn);
    drawTrail(svg, pawn);
  }
  for (const pawn of pawns()) drawPawn(svg, pawn, placedLabels);
  drawScale(svg);
}

function setView(wanted) {
  view = wanted;
  updates.map.forEach(update => update(shownTick));
}

// Makes the map so many times larger, and keeps a point of it where it is on the screen.
function zoomMap(factor, about = view) {
  const width = clamp(view.width / factor, NARROWEST, wholeView.width * 4);
  const share = width / view.width;
  setView({ x: about.x + (view.x - about.x) * share, z: about.z + (view.z - about.z) * share, width });
}

// The wheel zooms the map, and dragging moves it.
function listenToMap() {
  const svg = byId('map');
  svg.addEventListener('wheel', event => {
    event.preventDefault();
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    zoomMap(event.deltaY < 0 ? 1.25 : 0.8, { x: point.x, z: point.y });
  }, { passive: false });

  let pointer;
  svg.onpointerdown = event => { pointer = event; };
  svg.onpointermove = event => {
    if (!pointer || !event.buttons) return;
    const metresPerPixel = view.width / svg.clientWidth;
    setView({ ...view, x: view.x - (event.clientX - pointer.clientX) * metresPerPixel, z: view.z - (event.clientY - pointer.clientY) * metresPerPixel });
    pointer = event;
  };
  svg.onpointerleave = () => { pointer = undefined; };

  byId('zoom-in').onclick = () => zoomMap(2, placeOfChosen() ?? view);
  byId('zoom-out').onclick = () => zoomMap(0.5);
  byId('zoom-fit').onclick = () => setView(wholeView);
}

function placeOfChosen() {
  const sample = latest(run.trace.pawns[chosenId()]?.path ?? [], shownTick);
  return sample && { x: sample[1], z: sample[3] };
}
