'use strict';
// What every part of the page uses: the run that is shown, its series, and making elements.
// Names come from packs, so they only ever enter the page as text nodes.
const byId = id => document.getElementById(id);
const runs = JSON.parse(byId('data').textContent);

const TEAM_COLOURS = ['#566173', '#1f6feb', '#d9480f', '#0b8a78', '#7b3fc4', '#b0811a', '#c2308a', '#3d5a1e'];
const HOLDER_COLOUR = '#566173';

// The run that is shown, and the tick.
let run, shownTick;
// For the map and for the timeline, the functions that bring each to a tick.
const updates = { map: [], lanes: [] };

// Adds an element of SVG.
function add(parent, name, attributes, text) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  if (text !== undefined) element.textContent = text;
  parent.append(element);
  return element;
}

// Makes an element of HTML.
const make = (name, properties) => Object.assign(document.createElement(name), properties);

const extent = numbers => numbers.reduce(([low, high], n) => [Math.min(low, n), Math.max(high, n)], [Infinity, -Infinity]);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const short = number => String(Number(number.toPrecision(4)));

// A series is a list of lists, each of which starts with its tick. This counts those up to a tick.
function countUpTo(series, tick) {
  let low = 0;
  let high = series.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (series[middle][0] <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

const latest = (series, tick) => series[countUpTo(series, tick) - 1];
const isOn = (lane, tick) => latest(lane ?? [], tick)?.[1] >= tick;

// The entries of a series that are in force from one tick to another.
const between = (series, from, to) => series.slice(Math.max(countUpTo(series, from) - 1, 0), countUpTo(series, to));

const firstTick = () => run.trace.first_tick ?? 0;
const lastTick = () => firstTick() + Math.max(run.ticks, 1) - 1;

const withIds = holders => Object.entries(holders).map(([id, holder]) => ({ ...holder, id: Number(id) }));
const pawns = () => withIds(run.trace.pawns);
const hasLanes = holder => ['abilities', 'effects', 'attributes'].some(group => Object.keys(holder[group]).length);
const holders = () => withIds(run.trace.holders).filter(hasLanes);
const isPresent = (pawn, tick) => pawn.path[0][0] <= tick && tick <= pawn.last_tick;

const colourOfTeam = team => (team ? TEAM_COLOURS[1 + (team - 1) % (TEAM_COLOURS.length - 1)] : TEAM_COLOURS[0]);
const colourOf = (pawn, tick) => (pawn.path.length ? colourOfTeam(latest(pawn.teams, tick)?.[1]) : HOLDER_COLOUR);

// The id of the holder that the page is filtered to, if there is one.
const chosenId = () => (byId('holder').value === '' ? undefined : Number(byId('holder').value));
const isChosen = holder => chosenId() === undefined || chosenId() === holder.id;
