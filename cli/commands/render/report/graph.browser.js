// Draws the dependency graph from the rows: all of it if it is small, or else the part near one feature.
// Nothing recurses, since a chain may be as long as the list.
const MAX_WHOLE = 40;
const [MAX_STEPS, MAX_IN_STEP] = [2, 8];
const BOX = { width: 168, height: 44, across: 208, down: 56, margin: 4, letters: 19 };

const [frame, caption] = ["graph", "graph-caption"].map((id) => document.getElementById(id));
const linked = frame ? readNodes() : [];
const isWhole = linked.length <= MAX_WHOLE;
if (frame) {
  for (const node of linked) node.row.addEventListener("toggle", () => offerGraph(node), { once: true });
  // The rows are in order of urgency, so a large graph opens on what matters most.
  draw(isWhole ? undefined : linked[0]);
}

function readNodes() {
  const rows = [...document.querySelectorAll(".feature")];
  const nodes = new Map(rows.map((row) => [row.id, { row, before: [], after: [] }]));
  for (const node of nodes.values()) {
    for (const place of node.row.dataset.depends.split(" ").filter(Boolean)) {
      const other = nodes.get(`f${place}`);
      node.before.push(other);
      other.after.push(node);
    }
  }
  return [...nodes.values()].filter(({ before, after }) => before.length + after.length > 0);
}

function offerGraph(node) {
  const link = Object.assign(document.createElement("a"), { href: "#dependencies", textContent: "Show in the graph" });
  link.addEventListener("click", () => draw(node));
  node.row.querySelector(".body").append(link);
}

function around(centre) {
  const near = new Set([centre]);
  for (const side of ["before", "after"]) {
    let ring = [centre];
    for (let step = 0; step < MAX_STEPS; step++) {
      ring = [...new Set(ring.flatMap((node) => node[side]))].filter((node) => !near.has(node)).slice(0, MAX_IN_STEP);
      for (const node of ring) near.add(node);
    }
  }
  return [...near];
}

/** Each node goes one column to the right of all that it depends on, and level with them where there is room. */
function layOut(nodes) {
  const spots = new Map();
  let left = nodes;
  for (let column = 0; left.length > 0; column++) {
    const free = left.filter((node) => !node.before.some((other) => left.includes(other)));
    const wanted = (node) => {
      const lines = node.before.flatMap((other) => spots.get(other)?.line ?? []);
      return lines.reduce((sum, line) => sum + line, 0) / (lines.length || 1);
    };
    // In a cycle every node waits for another, so the first one is taken.
    const placed = (free.length > 0 ? free : left.slice(0, 1)).map((node) => ({ node, preferred: wanted(node) }));
    let line = -1;
    for (const { node, preferred } of placed.sort((a, b) => a.preferred - b.preferred)) {
      line = Math.max(line + 1, Math.floor(preferred));
      spots.set(node, { line, x: BOX.margin + column * BOX.across, y: BOX.margin + line * BOX.down });
    }
    left = left.filter((node) => !spots.has(node));
  }
  return spots;
}

function draw(chosen) {
  const spots = layOut(isWhole ? linked : around(chosen));
  const edges = [...spots].flatMap(([node, to]) =>
    node.before.flatMap((other) =>
      spots.has(other) ? edge(spots.get(other), to, [node, other].includes(chosen)) : [],
    ),
  );
  const boxes = new Map([...spots.keys()].map((node) => [node, box(node, spots, node === chosen)]));
  const extent = (key) => Math.max(...[...spots.values()].map((spot) => spot[key])) + BOX.margin;
  const size = { width: extent("x") + BOX.width, height: extent("y") + BOX.down };
  const hadFocus = frame.contains(document.activeElement);
  frame.replaceChildren(svg("svg", size, ...edges, ...boxes.values()));
  if (chosen) frame.scrollLeft = spots.get(chosen).x - (frame.clientWidth - BOX.width) / 2;
  if (hadFocus) boxes.get(chosen).focus({ preventScroll: true });
  describe(chosen, spots.size);
}

function describe(chosen, shown) {
  const how = "What must pass first is on the left.";
  if (!chosen) return caption.replaceChildren(`${how} Choose a feature to trace its lines.`);
  const link = Object.assign(document.createElement("a"), { href: `#${chosen.row.id}`, className: "id" });
  link.textContent = textOf(chosen, ".id");
  const part = isWhole
    ? ""
    : ` These are the nearest ${shown} of ${linked.length.toLocaleString("en")}; choose one to move there.`;
  caption.replaceChildren(
    link,
    ` depends on ${chosen.before.length}, and is needed by ${chosen.after.length}. ${how}${part}`,
  );
}

function edge(from, to, isTraced) {
  const [x1, y1, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.y + BOX.height / 2];
  const bend = (BOX.across - BOX.width) / 2;
  // A line that skips a column runs between the rows, or it would seem to end at each box that it passes.
  const lane = to.y + (BOX.height + BOX.down) / 2 - (y1 < y2 ? BOX.down : 0);
  const curve = (x, a, b) => `C${x + bend} ${a} ${x + bend} ${b} ${x + 2 * bend} ${b}`;
  const route =
    to.x - from.x === BOX.across
      ? curve(x1, y1, y2)
      : `${curve(x1, y1, lane)}H${to.x - 2 * bend}${curve(to.x - 2 * bend, lane, y2)}`;
  return svg("path", { class: isTraced ? "edge traced" : "edge", d: `M${x1} ${y1}${route}m-5 -4l5 4l-5 4` });
}

function box(node, spots, isChosen) {
  const { x, y } = spots.get(node);
  const [id, state] = [textOf(node, ".id"), textOf(node, ".badge")];
  const letters = [...id];
  const unseen = [...node.before, ...node.after].filter((other) => !spots.has(other)).length;
  const group = svg(
    "g",
    {
      class: `node ${node.row.dataset.state}${isChosen ? " chosen" : ""}`,
      transform: `translate(${x} ${y})`,
      tabindex: 0,
      role: "button",
    },
    svg("title", {}, `${id}: ${textOf(node, ".about")} (${state})`),
    svg("rect", { width: BOX.width, height: BOX.height, rx: 7 }),
    svg(
      "text",
      { x: 10, y: 18, class: "id" },
      letters.length > BOX.letters ? `…${letters.slice(1 - BOX.letters).join("")}` : id,
    ),
    svg("text", { x: 10, y: 35, class: "state" }, state),
    svg("text", { x: BOX.width - 8, y: 35, class: "unseen" }, unseen > 0 ? `+${unseen}` : ""),
  );
  group.addEventListener("click", () => draw(node));
  group.addEventListener("keydown", ({ key }) => key === "Enter" && draw(node));
  return group;
}

function textOf({ row }, selector) {
  return row.querySelector(selector).textContent;
}

function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}
