// Names come from packs, so they only ever enter the page as text nodes.
const byId = id => document.getElementById(id);
const runs = JSON.parse(byId('data').textContent);
const PAWN_COLOURS = ['#1f6feb', '#d9480f', '#7b3fc4', '#0b8a78', '#b0811a', '#c2308a', '#3d5a1e', '#8a2b2b'];
const LANE_COLOURS = { behaviors: '#7b3fc4', inputs: '#7a8699', movement: '#0b8a78', abilities: '#1f6feb', effects: '#d9822b' };
const FILLS = { water: '#4aa3df88', ladder: '#b0811a', volume: '#7b3fc422', cover: '#0b8a78' };
// In a run that is longer than this many seconds, a pawn's trail shows only the latest few.
const LONG_RUN = 60, TRAIL = 4;
const LEFT = 170, WIDTH = 700, RIGHT = 76;
let run, updates, timer;

function add(parent, name, attributes, text) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  if (text !== undefined) element.textContent = text;
  parent.append(element);
  return element;
}

const pawns = () => Object.values(run.trace.pawns).map((pawn, i) => ({ ...pawn, colour: PAWN_COLOURS[i % PAWN_COLOURS.length] }));
const hasLanes = holder => ['abilities', 'effects', 'attributes'].some(group => Object.keys(holder[group]).length);
const holders = () => Object.values(run.trace.holders).filter(hasLanes).map(holder => ({ ...holder, colour: '#566173' }));
const isOn = (lane, tick) => (lane ?? []).some(([from, to]) => from <= tick && tick <= to);
const latest = (series, tick) => series.findLast(point => point[0] <= tick);
const extent = numbers => numbers.reduce(([low, high], n) => [Math.min(low, n), Math.max(high, n)], [Infinity, -Infinity]);
const short = number => String(Number(number.toPrecision(4)));

function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const half = list => list.reduce((kept, point) => {
    while (kept.length > 1 && turn(kept.at(-2), kept.at(-1), point) <= 0) kept.pop();
    return [...kept, point];
  }, []);
  return [...half(sorted), ...half(sorted.reverse())];
}

function drawOutline(svg, { corners, top, kind, prop, present_with }, ground) {
  const grey = `hsl(215 14% ${top < ground - 0.05 ? 98 : 94 - Math.min(top - ground, 6) * 7}%)`;
  const fill = FILLS[kind] ?? (prop ? '#e0b070' : grey);
  const shape = add(svg, 'polygon', { points: hull(corners).join(' '), fill, stroke: kind === 'solid' ? '#8b95a5' : fill });
  add(shape, 'title', {}, `${prop ?? kind}, top at ${short(top)} m`);
  updates.push(tick => { shape.style.display = isOn(run.trace.present[present_with], tick) ? '' : 'none'; });
  if (prop) updates.push(tick => {
    const on = isOn(run.trace.props[prop], tick);
    const [, x, z, yaw, pivotX, pivotZ] = latest(run.trace.routes[prop] ?? [], tick) ?? [0, 0, 0, 0, 0, 0];
    shape.setAttribute('fill-opacity', on ? 1 : 0.1);
    shape.setAttribute('transform', `translate(${x} ${z}) rotate(${-yaw} ${pivotX} ${pivotZ})`);
  });
}

function drawMap(svg) {
  const walked = pawns().flatMap(pawn => pawn.path);
  const points = walked.length ? walked : [...meshPoints(), ...run.trace.query, [0, 0, 0]].map(point => [0, ...point]);
  const [[x0, x1], [z0, z1]] = [1, 3].map(axis => extent(points.map(point => point[axis])));
  const width = Math.max(x1 - x0 + 8, (z1 - z0 + 8) * 4 / 3), height = width * 3 / 4, unit = width / 50;
  const left = (x0 + x1 - width) / 2, top = (z0 + z1 - height) / 2;
  svg.setAttribute('viewBox', [left, top, width, height].join(' '));
  const heights = points.map(point => point[2]).sort((a, b) => a - b);
  const ground = walked.length ? Math.min(...pawns().map(pawn => pawn.path[0][2])) : heights[heights.length >> 1];
  // The mesh on a ramp is below the ramp's top, so with a mesh the shapes are stacked by their lowest corners.
  const hasMesh = Object.keys(run.trace.meshes).length > 0;
  const order = ({ top, bottom }) => hasMesh ? bottom + top / 1000 : top;
  const shapes = run.trace.outlines.map(outline => ({ top: order(outline), floor: outline.bottom, draw: parent => drawOutline(parent, outline, ground) }));
  for (const layer of [...shapes, ...meshLayers()].sort((a, b) => a.top - b.top)) layer.draw(add(svg, 'g', { 'data-floor': layer.floor }));
  drawLinks(svg, unit);
  drawQuery(svg, unit);
  const isLong = run.ticks > LONG_RUN * run.trace.hertz;
  const metres = 10 ** Math.floor(Math.log10(width / 3)), base = top + height - unit * 1.5;
  add(svg, 'line', { x1: left + unit, x2: left + unit + metres, y1: base, y2: base, stroke: '#1f2733', 'stroke-width': 2 });
  const label = (parent, x, y, text, fill) => add(parent, 'text', { transform: `translate(${x} ${y}) scale(${unit / 12})`, 'font-size': 14, fill }, text);
  label(svg, left + unit * 1.5 + metres, base + unit * 0.4, `${metres} m; up is −Z`, '#1f2733');
  for (const pawn of pawns()) {
    const isInTrail = (point, tick) => point[0] <= tick && (!isLong || point[0] > tick - TRAIL * run.trace.hertz);
    const line = tick => pawn.path.filter(point => isInTrail(point, tick)).map(point => [point[1], point[3]]).join(' ');
    drawWaypoints(svg, pawn);
    add(svg, 'polyline', { points: line(Infinity), fill: 'none', stroke: pawn.colour, 'stroke-dasharray': '3 4', opacity: 0.6 });
    const trail = add(svg, 'polyline', { fill: 'none', stroke: pawn.colour, 'stroke-width': 2.5 });
    const marker = add(svg, 'g', {});
    add(marker, 'circle', { r: pawn.radius, fill: pawn.colour, stroke: '#fff' });
    const nose = add(marker, 'line', { y2: -pawn.radius * 2.5, stroke: pawn.colour, 'stroke-width': 2 });
    const name = label(marker, pawn.radius + unit * 0.4, unit * 1.2, '', pawn.colour);
    updates.push(tick => {
      const now = tick <= pawn.last_tick && latest(pawn.path, tick);
      trail.setAttribute('points', line(tick));
      marker.style.display = now ? '' : 'none';
      if (!now) return;
      marker.setAttribute('transform', `translate(${now[1]} ${now[3]})`);
      nose.setAttribute('transform', `rotate(${-now[4]})`);
      name.textContent = Math.abs(now[2]) > 0.05 ? `${pawn.name}, ${now[2].toFixed(1)} m up` : pawn.name;
    });
  }
}

function drawPlot(svg, x, y, name, series, pawn) {
  const [low, high] = extent(series.map(point => point[1])), height = high > low ? 44 : 14;
  const level = value => y + height - 2 - (high > low ? (value - low) / (high - low) * (height - 4) : 5);
  add(svg, 'text', { x: 16, y: y + height / 2 + 4 }, name);
  if (high > low) for (const value of [low, high]) {
    add(svg, 'text', { x: LEFT - 4, y: level(value) + 3, 'text-anchor': 'end', 'font-size': 10, fill: '#566173' }, short(value));
  }
  add(svg, 'rect', { x: LEFT, y, width: WIDTH - LEFT - RIGHT, height, fill: '#f4f5f7' });
  const steps = series.map(([tick, value], i) => (i ? `H${x(tick)}V` : `M${x(tick)} `) + level(value)).join('');
  add(svg, 'path', { d: `${steps}H${x(pawn.last_tick + 1)}`, fill: 'none', stroke: pawn.colour, 'stroke-width': 1.5 });
  const reading = add(svg, 'text', { x: WIDTH - RIGHT + 6, y: y + height / 2 + 4 });
  updates.push(tick => { const now = latest(series, tick); reading.textContent = now ? short(now[1]) : ''; });
  return height + 6;
}

function drawLanes(svg) {
  const x = tick => LEFT + tick / run.ticks * (WIDTH - LEFT - RIGHT);
  const step = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 18000, 36000].find(size => run.ticks / size <= 10);
  add(svg, 'text', { x: LEFT - 16, y: 14, 'text-anchor': 'end', fill: '#566173' }, 'tick');
  for (let tick = 0; tick < run.ticks; tick += step) add(svg, 'text', { x: x(tick), y: 14, 'text-anchor': 'middle', fill: '#566173' }, tick);
  let y = 20;
  for (const pawn of [...pawns(), ...holders()]) {
    add(svg, 'text', { x: 8, y: y + 16, fill: pawn.colour, 'font-weight': 700, 'font-size': 14 }, pawn.name);
    y += 24;
    for (const [group, fill] of Object.entries(LANE_COLOURS)) {
      const lanes = Object.entries(pawn[group]).sort((a, b) => group === 'movement' ? a[1][0][0] - b[1][0][0] : 0);
      if (lanes.length < (group === 'movement' ? 2 : 1)) continue;
      add(svg, 'text', { x: WIDTH - RIGHT + 6, y: y + 11, fill }, group);
      for (const [name, stretches] of lanes) {
        add(svg, 'text', { x: 16, y: y + 11 }, name.length > 22 ? `${name.slice(0, 21)}…` : name);
        add(svg, 'rect', { x: LEFT, y, width: WIDTH - LEFT - RIGHT, height: 14, fill: '#f4f5f7' });
        for (const [from, to] of stretches) {
          const bar = add(svg, 'rect', { x: x(from), y, width: Math.max(x(to + 1) - x(from), 2), height: 14, fill });
          add(bar, 'title', {}, `${name}: ticks ${from} to ${to}`);
        }
        y += 17;
      }
      y += 5;
    }
    const heights = pawn.path.map(point => [point[0], point[2]]), [low, high] = extent(heights.map(point => point[1]));
    if (high - low > 0.05) y += drawPlot(svg, x, y, 'height', heights, pawn);
    // Many flat lines would bury the few that move.
    const all = Object.entries(pawn.attributes), flat = all.filter(([, series]) => series.length === 1);
    const folded = flat.length > 4 ? flat : [];
    for (const [name, series] of all.filter(entry => !folded.includes(entry))) y += drawPlot(svg, x, y, name, series, pawn);
    if (folded.length) {
      const note = add(svg, 'text', { x: 16, y: y + 11, fill: '#566173' }, `${folded.length} unchanged attributes (hover to see)`);
      add(note, 'title', {}, folded.map(([name, series]) => `${name} ${short(series[0][1])}`).join('\n'));
      y += 20;
    }
  }
  svg.setAttribute('viewBox', `0 0 ${WIDTH} ${y + 6}`);
  const cursor = add(svg, 'line', { y1: 18, y2: y, stroke: '#c0342b' });
  updates.push(tick => cursor.setAttribute('transform', `translate(${x(tick + 0.5)} 0)`));
  svg.onclick = event => {
    const box = svg.getBoundingClientRect();
    seek(Math.floor(((event.clientX - box.left) / box.width * WIDTH - LEFT) / (WIDTH - LEFT - RIGHT) * run.ticks));
  };
}

function seek(wanted) {
  const tick = Math.min(Math.max(wanted, 0), run.ticks - 1);
  byId('tick').value = tick;
  byId('now').textContent = `tick ${tick}, ${(tick / run.trace.hertz).toFixed(2)} s`;
  const recent = run.events.filter(event => event[0] <= tick).slice(-200);
  byId('events').textContent = recent.map(([at, text]) => `${String(at).padStart(5)}  ${text}`).join('\n');
  byId('events').scrollTop = byId('events').scrollHeight;
  listReasons(tick);
  updates.forEach(update => update(tick));
}

function play(on) {
  clearInterval(timer);
  byId('play').textContent = on ? 'Pause' : 'Play';
  byId('play').onclick = () => play(!on);
  if (!on) return;
  const from = byId('tick').valueAsNumber % (run.ticks - 1) || 0, start = performance.now();
  timer = setInterval(() => {
    const tick = from + Math.floor((performance.now() - start) / 1000 * run.trace.hertz);
    seek(tick);
    if (tick >= run.ticks - 1) play(false);
  }, 30);
}

function show(index) {
  [run, updates] = [runs[index], []];
  byId('run').value = index;
  byId('verdict').textContent = run.problems.length ? `${run.problems.length} failed` : run.verdict;
  byId('verdict').className = run.problems.length ? 'failed' : '';
  byId('facts').textContent = run.hash ? `${run.ticks} ticks at ${run.trace.hertz} Hz, hash ${run.hash}` : '';
  document.body.className = run.hash ? '' : 'still';
  byId('problems').replaceChildren(...run.problems.map(text => Object.assign(document.createElement('li'), { textContent: text })));
  byId('tick').max = run.ticks - 1;
  for (const [id, draw] of [['map', drawMap], ['lanes', drawLanes]]) {
    byId(id).replaceChildren();
    draw(byId(id));
  }
  showMeshControls();
  play(false);
  seek(run.ticks - 1);
}

runs.forEach((each, index) => byId('run').add(new Option((each.problems.length ? 'FAILED: ' : '') + each.name, index)));
byId('run').onchange = event => show(Number(event.target.value));
byId('tick').oninput = event => { play(false); seek(event.target.valueAsNumber); };
if (runs.length) show(Math.max(runs.findIndex(each => each.problems.length), 0));
