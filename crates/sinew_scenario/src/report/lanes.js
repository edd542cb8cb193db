// The timeline: the scores, and each holder's lanes and attributes.
const LANE_COLOURS = { behaviors: '#7b3fc4', inputs: '#7a8699', movement: '#0b8a78', abilities: '#1f6feb', effects: '#d9822b' };
const LEFT = 170;
const WIDTH = 700;
const RIGHT = 76;
const LANE_WIDTH = WIDTH - LEFT - RIGHT;
const GREY = '#566173';
// With more pawns than this and none chosen, each has only one lane, which shows when it was alive.
const MOST_DETAILED_PAWNS = 4;

// The first and the last tick that the timeline shows.
let span;
const xOf = tick => LEFT + clamp((tick - span[0]) / (span[1] + 1 - span[0]), 0, 1) * LANE_WIDTH;
const cut = name => (name.length > 22 ? `${name.slice(0, 21)}…` : name);

// Each of the `draw` functions draws at a height, and returns the height that it took.

function drawAxis(svg) {
  const ticks = span[1] + 1 - span[0];
  const step = [1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 18000, 36000].find(size => ticks / size <= 10) ?? Math.ceil(ticks / 10);

  add(svg, 'text', { x: LEFT - 24, y: 14, 'text-anchor': 'end', fill: GREY }, 'tick');
  for (let tick = Math.ceil(span[0] / step) * step; tick <= span[1]; tick += step) {
    add(svg, 'text', { x: xOf(tick), y: 14, 'text-anchor': 'middle', fill: GREY }, tick);
  }
  return 20;
}

function drawHeading(svg, y, text, fill) {
  add(svg, 'text', { x: 8, y: y + 16, fill, 'font-weight': 700, 'font-size': 14, class: 'heading' }, text);
  return 24;
}

// All of a lane's bars are one path, since a long match has thousands.
function addBars(svg, y, stretches, fill) {
  const shown = between(stretches, ...span).filter(([, to]) => to >= span[0]);
  const bars = shown.map(([from, to]) => `M${xOf(from).toFixed(1)} ${y}h${Math.max(xOf(to + 1) - xOf(from), 1).toFixed(1)}v14H${xOf(from).toFixed(1)}z`);
  return add(svg, 'path', { d: bars.join(''), fill });
}

function drawLane(svg, y, name, stretches, fill) {
  add(svg, 'text', { x: 16, y: y + 11 }, cut(name));
  add(svg, 'rect', { x: LEFT, y, width: LANE_WIDTH, height: 14, fill: '#f4f5f7' });

  const bars = addBars(svg, y, stretches, fill);
  const title = add(bars, 'title', {}, name);
  bars.onpointermove = event => {
    const [from, to] = latest(stretches, tickAt(event)) ?? stretches[0];
    title.textContent = `${name}: ticks ${from} to ${to}`;
  };
  return 17;
}

function drawPlot(svg, y, name, series, colour, endTick) {
  const [low, high] = extent(series.map(point => point[1]));
  const height = high > low ? 44 : 14;
  const level = value => y + height - 2 - (high > low ? (value - low) / (high - low) * (height - 4) : 5);

  add(svg, 'text', { x: 16, y: y + height / 2 + 4 }, cut(name));
  for (const value of high > low ? [low, high] : []) {
    add(svg, 'text', { x: LEFT - 4, y: level(value) + 3, 'text-anchor': 'end', 'font-size': 10, fill: GREY }, short(value));
  }
  add(svg, 'rect', { x: LEFT, y, width: LANE_WIDTH, height, fill: '#f4f5f7' });

  const steps = between(series, ...span).map(([tick, value], index) => (index ? `H${xOf(tick)}V` : `M${xOf(tick)} `) + level(value));
  if (steps.length) {
    add(svg, 'path', { d: `${steps.join('')}H${xOf(endTick + 1)}`, fill: 'none', stroke: colour, 'stroke-width': 1.5 });
  }

  const reading = add(svg, 'text', { x: WIDTH - RIGHT + 6, y: y + height / 2 + 4 });
  updates.lanes.push(tick => {
    const now = latest(series, tick);
    reading.textContent = now ? short(now[1]) : '';
  });
  return height + 6;
}

function drawScores(svg, top) {
  const scores = Object.values(run.trace.scores);
  let y = top + (scores.length ? drawHeading(svg, top, 'Score', GREY) : 0);
  for (const { name, team, series } of scores) y += drawPlot(svg, y, name, series, colourOfTeam(team), lastTick());
  return y - top;
}

// A pawn's one lane: its team's colour while it is alive, and black while it is dead.
function drawLife(svg, y, pawn) {
  const height = drawLane(svg, y, pawn.name, [[pawn.path[0][0], pawn.last_tick]], colourOf(pawn, pawn.last_tick));
  addBars(svg, y, pawn.dead, '#1f2733');
  return height;
}

function drawAttributes(svg, top, holder, colour) {
  let y = top;
  const heights = holder.path.map(point => [point[0], point[2]]);
  const [low, high] = extent(heights.map(point => point[1]));
  if (high - low > 0.05) y += drawPlot(svg, y, 'height', heights, colour, holder.last_tick);

  // Many flat lines would bury the few that move.
  const all = Object.entries(holder.attributes);
  const flat = all.filter(([, series]) => series.length === 1);
  const folded = flat.length > 4 ? flat : [];
  for (const [name, series] of all.filter(entry => !folded.includes(entry))) y += drawPlot(svg, y, name, series, colour, holder.last_tick);

  if (folded.length) {
    const note = add(svg, 'text', { x: 16, y: y + 11, fill: GREY }, `${folded.length} unchanged attributes (hover to see)`);
    add(note, 'title', {}, folded.map(([name, series]) => `${name} ${short(series[0][1])}`).join('\n'));
    y += 20;
  }
  return y - top;
}

function drawHolder(svg, top, holder) {
  const colour = colourOf(holder, holder.last_tick);
  let y = top + drawHeading(svg, top, holder.name, colour);
  if (holder.dead.length) y += drawLane(svg, y, 'dead', holder.dead, '#1f2733') + 5;

  for (const [group, fill] of Object.entries(LANE_COLOURS)) {
    const lanes = Object.entries(holder[group]).sort((a, b) => (group === 'movement' ? a[1][0][0] - b[1][0][0] : 0));
    if (lanes.length < (group === 'movement' ? 2 : 1)) continue;

    add(svg, 'text', { x: WIDTH - RIGHT + 6, y: y + 11, fill }, group);
    for (const [name, stretches] of lanes) y += drawLane(svg, y, name, stretches, fill);
    y += 5;
  }
  return y + drawAttributes(svg, y, holder, colour) - top;
}

// Draws so many seconds around the tick that is shown, or with none, the whole run.
function drawLanes() {
  const svg = byId('lanes');
  svg.replaceChildren();
  updates.lanes = [];

  const ticks = Math.min(Number(byId('span').value) * run.trace.hertz || Infinity, lastTick() + 1 - firstTick());
  const from = clamp(shownTick - (ticks >> 1), firstTick(), lastTick() + 1 - ticks);
  span = [from, from + ticks - 1];

  let y = drawAxis(svg);
  y += drawScores(svg, y);
  if (chosenId() === undefined && pawns().length > MOST_DETAILED_PAWNS) {
    y += drawHeading(svg, y, 'Pawns, black while dead. Choose one for its lanes.', GREY);
    for (const pawn of pawns()) y += drawLife(svg, y, pawn);
  } else {
    for (const holder of [...pawns(), ...holders()].filter(isChosen)) y += drawHolder(svg, y, holder);
  }

  svg.setAttribute('viewBox', `0 0 ${WIDTH} ${y + 6}`);
  const cursor = add(svg, 'line', { y1: 18, y2: y, stroke: '#c0342b' });
  updates.lanes.push(tick => cursor.setAttribute('transform', `translate(${xOf(tick + 0.5)} 0)`));
}

// The tick that a pointer is over.
function tickAt(event) {
  const box = byId('lanes').getBoundingClientRect();
  const share = ((event.clientX - box.left) / box.width * WIDTH - LEFT) / LANE_WIDTH;
  return span[0] + Math.floor(clamp(share, 0, 1) * (span[1] + 1 - span[0]));
}
