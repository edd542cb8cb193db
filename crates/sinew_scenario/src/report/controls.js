// The page's controls, and its lists of problems, scores and events.
const MOST_LISTED_EVENTS = 200;

let timer;
// The events that pass the filters. Each is its tick, its holder's id, its kind and its fields.
let filteredEvents;

function nameOf(id) {
  return id === null ? 'world' : (run.trace.pawns[id] ?? run.trace.holders[id])?.name ?? run.names[id];
}

function listEvents(tick) {
  const end = countUpTo(filteredEvents, tick);
  const recent = filteredEvents.slice(Math.max(end - MOST_LISTED_EVENTS, 0), end);
  const lines = recent.map(([at, id, kind, fields]) => `${String(at).padStart(5)}  ${nameOf(id)}: ${kind}${fields}`);

  byId('events').textContent = lines.join('\n');
  byId('events').scrollTop = byId('events').scrollHeight;
  byId('previous').disabled = countUpTo(filteredEvents, tick - 1) === 0;
  byId('next').disabled = end === filteredEvents.length;
}

function listScores(tick) {
  byId('scores').replaceChildren(...Object.values(run.trace.scores).map(({ name, team, series }) => {
    const entry = make('b', { textContent: `${name} ${short(latest(series, tick)?.[1] ?? 0)}` });
    entry.style.color = colourOfTeam(team);
    return entry;
  }));
}

function seek(wanted) {
  shownTick = clamp(wanted, firstTick(), lastTick());
  byId('tick').value = shownTick;
  byId('now').textContent = `tick ${shownTick}, ${(shownTick / run.trace.hertz).toFixed(2)} s`;
  if (shownTick < span[0] || shownTick > span[1]) drawLanes();

  listEvents(shownTick);
  listScores(shownTick);
  listReasons(shownTick);
  for (const update of [...updates.map, ...updates.lanes]) update(shownTick);
}

function play(on) {
  clearInterval(timer);
  byId('play').textContent = on ? 'Pause' : 'Play';
  byId('play').onclick = () => play(!on);
  if (!on) return;

  const from = shownTick === lastTick() ? firstTick() : shownTick;
  const start = performance.now();
  timer = setInterval(() => {
    seek(from + Math.floor((performance.now() - start) / 1000 * run.trace.hertz));
    if (shownTick === lastTick()) play(false);
  }, 30);
}

function jump(tick) {
  play(false);
  seek(tick);
}

// Draws again all that depends on the chosen holder, kind of event and span of time.
function applyFilters() {
  const id = chosenId();
  const kind = byId('kind').value;
  filteredEvents = run.events.filter(event => (id === undefined || event[1] === id) && (!kind || event[2] === kind));

  drawLanes();
  seek(shownTick);
}

function choose(id) {
  byId('holder').value = id;
  applyFilters();
}

function listProblems() {
  byId('problems').replaceChildren(...run.problems.map(({ tick, text }) => {
    const item = make('li', {});
    item.append(make('button', { textContent: `tick ${tick}`, onclick: () => jump(tick) }), ` ${text}`);
    return item;
  }));
}

function listChoices() {
  const everyone = [...pawns(), ...holders()].map(holder => new Option(holder.name, holder.id));
  byId('holder').replaceChildren(new Option('Everyone', ''), ...everyone);

  const kinds = [...new Set(run.events.map(event => event[2]))].sort();
  byId('kind').replaceChildren(new Option('Every event', ''), ...kinds.map(kind => new Option(kind)));
}

// Shows a run, at its first failure or else at its end.
function show(index) {
  run = runs[index];
  shownTick = run.problems[0]?.tick ?? lastTick();

  byId('run').value = index;
  byId('verdict').textContent = run.problems.length ? `${run.problems.length} failed` : run.verdict;
  byId('verdict').className = run.problems.length ? 'failed' : '';
  byId('facts').textContent = run.hash ? `${run.ticks} ticks at ${run.trace.hertz} Hz, hash ${run.hash}` : '';
  document.body.className = run.hash ? '' : 'still';
  Object.assign(byId('tick'), { min: firstTick(), max: lastTick() });

  listProblems();
  listChoices();
  drawMap();
  showMeshControls();
  play(false);
  applyFilters();
}

runs.forEach((each, index) => byId('run').add(new Option((each.problems.length ? 'FAILED: ' : '') + each.name, index)));
byId('run').onchange = event => show(Number(event.target.value));
byId('tick').oninput = event => jump(event.target.valueAsNumber);
byId('lanes').onclick = event => jump(tickAt(event));
byId('previous').onclick = () => jump(latest(filteredEvents, shownTick - 1)[0]);
byId('next').onclick = () => jump(filteredEvents[countUpTo(filteredEvents, shownTick)][0]);
for (const id of ['holder', 'kind', 'span']) byId(id).onchange = applyFilters;
listenToMap();

if (runs.length) show(Math.max(runs.findIndex(each => each.problems.length), 0));
