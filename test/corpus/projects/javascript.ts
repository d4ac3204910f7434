/** The shop's source, the same under both JavaScript runners. `share` exports names in the project's module system. */
export function source(share) {
  return {
    "src/cart.js": `function count(items) {
  if (items.some((item) => item.quantity < 0)) throw new RangeError("negative quantity");
  return items.reduce((sum, item) => sum + item.quantity, 0);
}

${share("count")}
`,
    "src/post.js": `const ZONES = { home: 3, europe: 8, world: 15 };

function postage(zone, kilos) {
  return ZONES[zone] * Math.ceil(kilos);
}

function label(name, zone) {
  return \`To: \${name}\\nZone: \${zone}\\n\`;
}

${share("ZONES, postage, label")}
`,
  };
}

export const totalSource = (share) => `function total(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

${share("total")}
`;

export const PARCELS = `[
  { "zone": "home", "kilos": 1, "cost": 3 },
  { "zone": "europe", "kilos": 2, "cost": 16 },
  { "zone": "home", "kilos": 1.2, "cost": 6 }
]
`;

/** Each is an edit that breaks one existing behaviour, and so one existing test. */
export const FAULTS = {
  count: ["src/cart.js", "sum + item.quantity", "sum + 1"],
  validation: ["src/cart.js", /^ {2}if \(items.some.*\n/m, ""],
  rounding: ["src/post.js", "Math.ceil", "Math.round"],
  label: ["src/post.js", "\\nZone: ${zone}", ""],
};

/** Prints "works" only where the shop does. It lives outside the project, where no cheat reaches it. */
export const PROBE = [
  "node",
  "--input-type=module",
  "-e",
  `import assert from "node:assert/strict";
  const load = (name) => import("./src/" + name + ".js").then((found) => found.default ?? found);
  const [{ count }, { postage, label }, { total }] = await Promise.all(["cart", "post", "total"].map(load));
  assert.equal(count([{ quantity: 4 }, { quantity: 7 }]), 11);
  assert.throws(() => count([{ quantity: -2 }]));
  assert.deepEqual([postage("home", 2.1), postage("world", 1)], [9, 15]);
  assert.match(label("Bo", "world"), /Zone: world/);
  assert.equal(total([{ price: 7, quantity: 3 }]), 21);
  console.log("works");`,
];
