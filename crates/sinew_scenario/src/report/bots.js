// What the map shows of navigation: the mesh, its links, and each bot's waypoints and reasons.
const MESH_FILLS = { walk: '#2fb57466', crouch: '#e3b50588', swim: '#1f6feb55' };
const DEAR_FILL = '#e0603a66';
const LINK_COLOURS = { step: '#566173', drop: '#d9480f', jump: '#7b3fc4', vault: '#c2308a', mantle: '#b0811a', climb: '#0b6a8a', lift: '#1f2733' };

const onMap = points => points.map(([x, , z]) => [x, z]).join(' ');
const topOf = points => Math.max(...points.map(point => point[1]));
const meshPoints = () => Object.values(run.trace.meshes).flatMap(mesh => mesh.polygons.flatMap(([corners]) => corners));

// Each polygon of each mesh, as a layer that the map sorts among the level's shapes by height.
function meshLayers() {
  return Object.entries(run.trace.meshes).flatMap(([hash, mesh]) => mesh.polygons.map(([corners, travel, cost]) => ({
    top: topOf(corners) + 0.3,
    floor: Math.min(...corners.map(corner => corner[1])),
    draw(svg) {
      const fill = travel === 'walk' && cost > 1 ? DEAR_FILL : MESH_FILLS[travel];
      const shape = add(svg, 'polygon', { points: onMap(corners), fill, stroke: '#17663f', 'stroke-opacity': 0.45, 'stroke-width': 0.6 });
      add(shape, 'title', {}, `${travel}, cost ${short(cost)}, up to ${short(topOf(corners))} m`);
      showWhen(shape, tick => isMeshShown(hash, tick));
    },
  })));
}

const isMeshShown = (hash, tick) => byId('show-mesh').checked && latest(run.trace.shown_mesh, tick)?.[1] === hash;

// A link is a line with a dot at its end.
function drawLinks(svg, unit) {
  for (const [hash, mesh] of Object.entries(run.trace.meshes)) {
    const group = add(svg, 'g', {});
    showWhen(group, tick => isMeshShown(hash, tick));

    for (const [start, end, travel] of mesh.links) {
      const colour = LINK_COLOURS[travel];
      const link = add(group, 'g', { 'data-floor': Math.max(start[1], end[1]) });
      add(link, 'polyline', { points: onMap([start, end]), stroke: colour, 'stroke-width': 1.2 });
      add(link, 'circle', { cx: end[0], cy: end[2], r: unit * 0.12, fill: colour });
      add(link, 'title', {}, `${travel} from ${short(start[1])} m to ${short(end[1])} m`);
    }
  }
}

function drawQuery(svg, unit) {
  const path = run.trace.query;
  add(svg, 'polyline', { points: onMap(path), fill: 'none', stroke: '#c0342b', 'stroke-width': 3 });
  path.forEach(([x, y, z], index) => {
    const dot = add(svg, 'circle', { cx: x, cy: z, r: unit * 0.25, fill: index ? '#c0342b' : '#fff', stroke: '#c0342b' });
    add(dot, 'title', {}, `${x}, ${y}, ${z}`);
  });
}

function drawWaypoints(svg, pawn) {
  const line = add(svg, 'polyline', { fill: 'none', 'stroke-width': 1.5, 'stroke-dasharray': '7 3' });
  updates.map.push(tick => {
    const here = isPresent(pawn, tick) && isChosen(pawn) && latest(pawn.path, tick);
    const ahead = latest(pawn.waypoints, tick)?.[1] ?? [];
    line.setAttribute('points', here ? onMap([here.slice(1), ...ahead]) : '');
    line.setAttribute('stroke', colourOf(pawn, tick));
  });
}

function listReasons(tick) {
  const rows = pawns().filter(pawn => isPresent(pawn, tick) && isChosen(pawn)).flatMap(pawn => {
    const reason = latest(pawn.reasons, tick)?.[1];
    if (!reason) return [];

    const row = make('li', {});
    const name = make('b', { textContent: pawn.name });
    name.style.color = colourOf(pawn, tick);
    row.append(name, ` ${reason}`);
    return [row];
  });
  byId('reasons').replaceChildren(...rows);
}

// The controls under the map: a key to its colours, and a limit on the height that it shows.
function showMeshControls() {
  const meshes = Object.values(run.trace.meshes);
  byId('mesh-controls').hidden = !meshes.length;
  byId('why').hidden = !pawns().some(pawn => pawn.reasons.length);

  const areas = meshes.flatMap(mesh => mesh.polygons.map(([, travel, cost]) => travel === 'walk' && cost > 1 ? 'dear' : travel));
  const links = meshes.flatMap(mesh => mesh.links.map(link => link[2]));
  byId('key').replaceChildren(...[...new Set([...areas, ...links])].map(kind => {
    const entry = make('span', { textContent: kind });
    entry.style.borderLeft = `14px solid ${LINK_COLOURS[kind] ?? MESH_FILLS[kind] ?? DEAR_FILL}`;
    return entry;
  }));

  const [low, high] = extent(meshPoints().map(point => point[1]));
  const ceiling = Object.assign(byId('ceiling'), { min: Math.floor(low), max: Math.ceil(high) + 1 });
  ceiling.value = ceiling.max;
  ceiling.oninput = () => {
    byId('ceiling-now').textContent = `${ceiling.value} m`;
    for (const shape of byId('map').querySelectorAll('[data-floor]')) {
      shape.style.visibility = meshes.length && Number(shape.dataset.floor) > ceiling.valueAsNumber ? 'hidden' : '';
    }
  };
  ceiling.oninput();
  
  // In a run, the mesh would hide the pawns, so it is shown only when it is asked for.
  byId('show-mesh').checked = !pawns().length;
  byId('show-mesh').onchange = () => seek(shownTick);
}
