// The viewer in the graph's HTML page. The repository's text reaches the page only as text nodes and canvas labels.
"use strict";

const MOST_INSIDE = 30, MOST_BETWEEN = 21, MOST_BESIDE = 9, MOST_COLUMNS = 5, STRONGEST = 2, FIRST_ROWS = 12, MORE_ROWS = 200;
const RED = "#c62828", GREY = "#b4bcc8", DARK = "#24569c";
const FILLS = { folder: "#d6e4f8", file: "#e0f1e2", symbol: "#fff3cf", outside: "#f3f4f6" };
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Folders, files and symbols form one tree. A place's index is its address in the page.

const places = [];

function addPlace(fields) {
  const place = { index: places.length, parent: null, children: [], violations: [], isSource: false, ...fields };
  places.push(place);
  return place;
}

function adopt(parent, child) {
  child.parent = parent;
  parent.children.push(child);
}

function lineage(place) {
  return place ? [...lineage(place.parent), place] : [];
}

const files = data.files.map(([id, module, isSource]) => addPlace({ kind: "file", id, module, isSource }));
for (const [parent, id, kind, line] of data.symbols) {
  const owner = places[parent], file = owner.file ?? owner;
  const name = owner.file && id.startsWith(owner.id + ".") ? id.slice(owner.id.length + 1) : id;
  adopt(owner, addPlace({ kind, id, name, line, file, isSource: file.isSource }));
}
const root = addPlace({ kind: "folder", id: "", name: data.centre === null ? data.title : "Modules" });

// The first level holds the modules. Below it, a folder that holds only one folder is passed over.
function fill(folder, prefix, members) {
  const shared = sharedFolder(members.map((file) => file.id));
  const parts = Map.groupBy(members, (file) => file.id.slice(0, file.id.indexOf("/", shared.length) + 1) || file.id);
  for (const [id, inside] of parts) addPart(folder, id, id.slice(prefix.length), inside);
}

function addPart(parent, id, name, members) {
  if (members.every((file) => file.id === id)) {
    return members.forEach((file) => adopt(parent, Object.assign(file, { name })));
  }
  const isSource = members.some((file) => file.isSource);
  const folder = addPlace({ kind: "folder", id, name, isSource, size: members.length });
  adopt(parent, folder);
  fill(folder, id.replace(/\*$/, ""), members);
}

function sharedFolder(ids) {
  let prefix = ids[0] ?? "";
  for (const id of ids) while (!id.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return prefix.slice(0, prefix.lastIndexOf("/") + 1);
}

{
  const modules = new Map(data.modules);
  const moduleOf = ({ id, module }) => {
    const folders = [...id.matchAll(/\//g)].map((slash) => id.slice(0, slash.index + 1));
    const rests = ["", ...folders].map((folder) => folder + "*").filter((rest) => rest !== "*" || !folders.length);
    const known = [...rests, ...folders].findLast((name) => modules.has(name));
    return module || known || folders[0] || id;
  };
  for (const [id, members] of Map.groupBy(files, moduleOf)) {
    addPart(root, id, (modules.get(id) ?? id).replace(/\*$/, "* (other files)"), members);
  }
}

const edges = data.edges.map(([from, to, kind, line, count, certain, forbidden]) => (
  { from: places[from], to: places[to], kind: data.kinds[kind], line, count, certain, forbidden }
));
for (const [index, line, rule, message, because] of data.violations) {
  const violation = { place: places[index], line, rule, message, because };
  for (const holder of lineage(violation.place)) holder.violations.push(violation);
}

const fileOf = (place) => place.file ?? place;
const isShown = (place) => place.isSource || place.violations.length || !current.isSource || byId("everything").checked;
root.isSource = true;

// What one view shows: a place's parts, and what they use and are used by.

function survey(centre) {
  const parts = centre.children.filter(isShown);
  const holders = new Array(places.length);
  const claim = (place, holder) => {
    holders[place.index] = holder;
    for (const child of place.children) claim(child, holder);
  };
  holders[centre.index] = centre;
  for (const part of centre.children) claim(part, part);

  const outwards = [], inwards = [], within = [];
  for (const edge of edges) {
    const from = holders[edge.from.index], to = holders[edge.to.index];
    if (from === to || !(edge.forbidden || (isShown(edge.from) && isShown(edge.to)))) continue;
    (from && to ? within : from ? outwards : inwards).push({ edge, from: from ?? edge.from, to: to ?? edge.to });
  }
  return { parts, within, inwards, outwards };
}

// Neighbours are drawn as symbols if they are few, else as their files, else as the folders beside this one.
function foldNeighbours(centre, uses, end) {
  const around = new Set(lineage(centre));
  const beside = (place) => lineage(place).find((holder) => !around.has(holder)) ?? place;
  const distinct = [...new Set(uses.map((use) => use[end]))];
  const folds = centre.file ? [(place) => place, fileOf] : centre.kind === "file" ? [fileOf] : [];
  const fold = folds.find((each) => new Set(distinct.map(each)).size <= MOST_BESIDE) ?? beside;
  const folded = new Map(distinct.map((place) => [place, fold(place)]));
  return uses.map((use) => ({ ...use, [end]: folded.get(use[end]) }));
}

function bundle(uses, fromSide, toSide) {
  const arrows = new Map();
  for (const { edge, from, to } of uses) {
    const id = `${fromSide}${from.index}>${toSide}${to.index}`;
    if (!arrows.has(id)) arrows.set(id, { id, from: fromSide + from.index, to: toSide + to.index, count: 0 });
    const arrow = arrows.get(id);
    arrow.count += edge.count;
    arrow.certain ||= edge.certain;
    arrow.forbidden ||= edge.forbidden;
  }
  return [...arrows.values()];
}

// A box is named by its place's index, after "in" or "out" if it stands outside.
const isOutside = (box) => /^\D/.test(box);
const placeOf = (box) => places[box.replace(/\D/g, "")];

function heaviest(boxes, arrows, most) {
  const weights = new Map(boxes.map((box) => [box, 0]));
  for (const arrow of arrows) {
    for (const box of [arrow.from, arrow.to]) {
      if (weights.has(box)) weights.set(box, weights.get(box) + arrow.count + (arrow.forbidden ? 1e9 : 0));
    }
  }
  const isMarked = (box) => Number(placeOf(box).violations.length > 0);
  return [...weights.keys()].sort((a, b) => isMarked(b) - isMarked(a) || weights.get(b) - weights.get(a)).slice(0, most);
}

// Users stand to the left of what they use, as far as cycles allow.
function columnsOf(boxes, arrows, most) {
  const order = [], left = new Set(boxes);
  while (left.size) {
    const live = arrows.filter((arrow) => left.has(arrow.from) && left.has(arrow.to));
    const flow = (box, end) => live.reduce((sum, arrow) => sum + (arrow[end] === box ? arrow.count : 0), 0);
    const usedShare = new Map([...left].map((box) => [box, flow(box, "to") / (flow(box, "from") + 0.5)]));
    const next = [...left].reduce((a, b) => (usedShare.get(b) < usedShare.get(a) ? b : a));
    order.push(next);
    left.delete(next);
  }
  const cut = (isFull) => order.reduce((columns, box) => {
    if (!columns.length || isFull(columns.at(-1), box)) columns.push([]);
    columns.at(-1).push(box);
    return columns;
  }, []);
  const layered = cut((column, box) => (
    column.length >= MOST_BESIDE || arrows.some((arrow) => arrow.to === box && column.includes(arrow.from))
  ));
  return layered.length <= most ? layered : cut((column) => column.length >= Math.ceil(order.length / most));
}

// Each box keeps its strongest few: going out, or coming in if it is one of those used outside.
// No box is left alone that had an arrow.
function strongest(arrows, end) {
  if (arrows.length <= MOST_INSIDE) return arrows;
  const ranked = arrows.toSorted((a, b) => b.count - a.count);
  const kept = [...Map.groupBy(ranked, (arrow) => arrow[end]).values()]
    .flatMap((own) => own.filter((arrow, rank) => arrow.forbidden || rank < STRONGEST));
  for (const arrow of ranked) {
    if (!isOutside(arrow[end]) && !kept.some(({ from, to }) => [from, to].includes(arrow.to))) kept.push(arrow);
  }
  return kept;
}

const shortPath = (path) => (path.length > 30 ? path.replace(/^.+(?=\/[^/]+\/[^/]+\/?$)/, "…") : path);

function boxLabel(place, outside) {
  const clip = (text) => (text.length > 30 ? `${text.slice(0, 12)}…${text.slice(-17)}` : text);
  const name = place === current && !place.file ? "(top level)" : outside && place.file ? place.id : place.name;
  const bare = place.file ? name.replace(/\(.+\)$/, "(…)") : shortPath(name);
  const lines = bare.length > 26 && place.file ? bare.split(/(?=\.[^.]*$)/) : [bare];
  if (outside && place.file && place.file !== fileOf(current)) lines.push(place.file.id.split("/").at(-1));
  if (place.violations.length) lines.push(counted(place.violations.length, "violation"));
  return lines.map(clip).join("\n");
}

function boxStyle(box) {
  const place = placeOf(box), outside = isOutside(box), isMarked = place.violations.length > 0;
  const background = FILLS[outside ? "outside" : place.file ? "symbol" : place.kind];
  const colours = { background, border: isMarked ? RED : outside ? GREY : "#6b7c93" };
  return {
    id: box, label: boxLabel(place, outside), borderWidth: isMarked || place === current ? 2.5 : 1,
    color: { ...colours, hover: colours, highlight: colours }, font: { color: isMarked ? RED : "#1d2733" },
  };
}

// The columns spread over the canvas. Every other one sits lower, so that arrows pass between the boxes.
function positioned(columns) {
  const { clientWidth, clientHeight } = byId("canvas");
  const styles = columns.map((column) => column.map(boxStyle));
  const widths = styles.map((column) => (
    16 + 8 * Math.max(...column.flatMap(({ label }) => label.split("\n").map((line) => line.length)))
  ));
  const filled = widths.reduce((sum, width) => sum + width, 0);
  const gap = Math.min(200, Math.max(50, (0.9 * clientWidth - filled) / (columns.length - 1 || 1)));
  const height = 0.85 * clientHeight * Math.max(1, (filled + gap * (columns.length - 1)) / clientWidth);
  let left = 0;
  return styles.flatMap((column, index) => {
    const step = Math.max(64, Math.min(130, height / column.length)), x = left + widths[index] / 2;
    left += widths[index] + gap;
    const drop = index % 2 && column.length > 1 ? step / 3 : 0;
    return column.map((style, row) => ({ ...style, x, y: (row - (column.length - 1) / 2) * step + drop }));
  });
}

const network = new vis.Network(byId("canvas"), {}, {
  physics: false,
  layout: { improvedLayout: false, randomSeed: 1 },
  interaction: { hover: true, selectConnectedEdges: false },
  nodes: { shape: "box", margin: 8, font: { size: 15, face: "system-ui, sans-serif" } },
  edges: { arrows: { to: { enabled: true, scaleFactor: 0.6 } }, arrowStrikethrough: false, chosen: false },
});
const drawn = { nodes: new vis.DataSet(), edges: new vis.DataSet() };
network.setData(drawn);
let current = root, arrowStyles = () => [];

function drawView(centre, { parts, within, inwards, outwards }) {
  const inner = bundle(within, "", "");
  const entering = bundle(foldNeighbours(centre, inwards, "from"), "in", "");
  const leaving = bundle(foldNeighbours(centre, outwards, "to"), "", "out");
  const everything = [...inner, ...entering, ...leaving], own = String(centre.index);
  const boxes = parts.map((part) => String(part.index));
  if (centre.file || everything.some((arrow) => arrow.from === own || arrow.to === own)) boxes.unshift(own);
  const inside = heaviest(boxes, everything, entering.length + leaving.length ? MOST_BETWEEN : MOST_INSIDE);
  const beside = (arrows, near, far) => {
    const touching = arrows.filter((arrow) => inside.includes(arrow[near]));
    return heaviest(touching.map((arrow) => arrow[far]), touching, MOST_BESIDE);
  };
  const users = beside(entering, "to", "from"), used = beside(leaving, "from", "to");
  const middle = columnsOf(inside, inner, users.length || used.length ? MOST_COLUMNS - 2 : MOST_COLUMNS);
  const columns = [users, ...middle, used].filter((column) => column.length);
  const shown = new Set(columns.flat());
  const isDrawn = (arrow) => shown.has(arrow.from) && shown.has(arrow.to);
  const arrows = everything.filter(isDrawn);
  const sides = [[inner, "from"], [entering, "from"], [leaving, "to"]];
  const strong = new Set(sides.flatMap(([side, end]) => strongest(side.filter(isDrawn), end)));
  const most = Math.max(1, ...arrows.map((arrow) => arrow.count));
  const columnOf = new Map(columns.flatMap((column, x) => column.map((box) => [box, x])));

  arrowStyles = (hovered) => arrows.map((arrow) => {
    const isLit = arrow.from === hovered || arrow.to === hovered;
    const colour = arrow.forbidden ? RED : !isLit ? GREY : arrow.from === hovered ? DARK : "#2e7d32";
    const isLevel = columnOf.get(arrow.from) === columnOf.get(arrow.to);
    return {
      id: arrow.id, from: arrow.from, to: arrow.to, dashes: !arrow.certain, color: { color: colour, inherit: false },
      hidden: hovered ? !isLit : !strong.has(arrow), width: 1 + 2 * Math.sqrt((arrow.count - 1) / most) + arrow.forbidden,
      smooth: isLevel ? { type: "curvedCW", roundness: 0.4 } : { type: "cubicBezier", forceDirection: "horizontal" },
    };
  });
  drawn.edges.clear();
  drawn.nodes.clear();
  drawn.nodes.add(positioned(columns));
  drawn.edges.add(arrowStyles());
  network.fit({ maxZoomLevel: 1.1 });

  byId("legend").textContent = [
    inside.length < boxes.length && `The ${inside.length} most connected of ${boxes.length} parts; the list has them all.`,
    "Click a box to open it. Arrows point at what is used; dashed is a guess, red breaks a rule.",
    users.length + used.length > 0 && "Grey boxes are outside: users on the left, used on the right.",
    strong.size < arrows.length && "Only the strongest arrows are drawn: point at a box for all of its own.",
  ].filter(Boolean).join(" ");
}

// The panel.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const link = (place, text) => element("a", { href: `#${place.index}`, title: where(place) }, text);
const where = (place) => (place.file ? `${place.file.id}:${place.line}` : place.id);

function row(place, text, note, isMarked = place.violations.length) {
  return element("li", { className: isMarked ? "violation" : "" }, link(place, text), " ", element("small", {}, note));
}

function section(id, heading, items, makeRow, first = FIRST_ROWS) {
  if (!items.length) return "";
  const list = element("ul", { id }), more = element("button", { onclick: () => extend(MORE_ROWS) }, "Show more");
  const extend = (count) => {
    list.append(...items.slice(list.children.length, list.children.length + count).map(makeRow));
    more.hidden = list.children.length === items.length;
  };
  extend(first);
  return element("section", {}, element("h2", {}, `${heading} (${items.length.toLocaleString("en")})`), list, more);
}

function neighbourRows(id, heading, uses, end) {
  const groups = [...Map.groupBy(uses.map((use) => use.edge), (edge) => (current.file ? edge[end] : fileOf(edge[end])))];
  const total = (group) => group.reduce((sum, edge) => sum + edge.count, 0);
  const ranked = groups.map(([place, group]) => ({ place, group, count: total(group) })).sort((a, b) => b.count - a.count);
  return section(id, heading, ranked, ({ place, group, count }) => {
    const kinds = [...new Set(group.map((edge) => edge.kind + (edge.certain ? "" : "?")))].join(", ");
    const at = `${shortPath(fileOf(place).id)}:${end === "from" ? group[0].line : place.line ?? 1}`;
    return row(place, place.file ? place.id : shortPath(place.id), current.file ? `${kinds} · ${at}` : counted(count, "use"), group.some((edge) => edge.forbidden));
  });
}

function describe(centre, { parts, inwards, outwards }) {
  const sizeOf = (place) => (place.size ? counted(place.size, "file") : place.file ? place.kind : "");
  const summary = centre === root
    ? `${counted(files.length, "file")}, ${counted(data.symbols.length, "symbol")}`
    : centre.file ? `${centre.kind} · ${where(centre)}` : sizeOf(centre);
  byId("panel").replaceChildren(
    element("h1", {}, centre.id || centre.name),
    element("small", {}, summary),
    section("violations", "Violations", centre.violations, ({ place, line, rule, message, because }) => (
      row(place, `${fileOf(place).id}:${line}`, `${rule}: ${message}${because && `, because ${because}`}`)
    ), 5),
    section("parts", centre === root ? "Modules" : "Contains", parts, (part) => row(part, part.name, sizeOf(part)),
      centre === root ? MORE_ROWS : FIRST_ROWS),
    neighbourRows("users", "Used by", inwards, "from"),
    neighbourRows("used", "Uses", outwards, "to"),
  );
  byId("panel").scrollTop = 0;
}

function show() {
  current = places[Number(location.hash.slice(1) || (data.centre ?? NaN))] ?? root;
  byId("search").value = "";
  byId("trail").replaceChildren(...lineage(current).map((place) => link(place, place.name)));
  const view = survey(current);
  drawView(current, view);
  describe(current, view);
}

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+|::/).filter(Boolean);
  if (!words.length) return show();
  const last = words.at(-1), hits = [];
  for (const place of places) {
    const own = place.id.toLowerCase(), whole = place.file ? `${place.file.id.toLowerCase()} ${own}` : own;
    if (!words.some((word) => own.includes(word)) || !words.every((word) => whole.includes(word))) continue;
    const name = place.name.toLowerCase().replace(/\(.*/, "");
    hits.push({ place, rank: (name === last || own === last ? 0 : name.startsWith(last) ? 2 : 4) + !place.isSource });
  }
  hits.sort((a, b) => a.rank - b.rank || a.place.id.length - b.place.id.length);
  const hitRow = ({ place }) => row(place, place.id, place.file ? `${place.kind} · ${where(place)}` : place.kind);
  byId("panel").replaceChildren(section("hits", "Matches", hits, hitRow, 40) || element("h2", {}, "No match"));
}

function hover(box) {
  byId("canvas").style.cursor = box ? "pointer" : "";
  byId("canvas").title = box ? [placeOf(box).file?.id, placeOf(box).id].filter(Boolean).join("::") : "";
  drawn.edges.update(arrowStyles(box));
}

network.on("click", ({ nodes: [box] }) => box && (location.hash = placeOf(box).index));
network.on("hoverNode", ({ node }) => hover(node));
network.on("blurNode", () => hover());
network.on("resize", () => network.fit({ maxZoomLevel: 1.1 }));
byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", ({ key }) => key === "Enter" && byId("hits")?.querySelector("a").click());
byId("everything").addEventListener("change", show);
// A link to the place already shown changes no address, but must still close the search.
byId("panel").addEventListener("click", ({ target }) => target.hash && target.hash === location.hash && show());
addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});
byId("everything").checked = data.centre !== null;
show();
