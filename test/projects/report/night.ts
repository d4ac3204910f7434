import { run, unattended } from "../../support/loop";
import { feature, nodeTest, SHOP } from "../../support/project";

const FEATURES = [
  ["cart.total", "Add up the cart"],
  ["stock.count", "Know what is in stock"],
  ["cart.discount", "Take a discount code", "cart.total"],
  ["cart.tax", "Add tax by country", "cart.total"],
  ["stock.reserve", "Hold stock for an order", "stock.count"],
  ["pay.card", "Pay by card", "cart.discount"],
  ["order.place", "Place an order", "pay.card", "stock.reserve"],
  ["order.invoice", "Send an invoice", "cart.tax", "order.place"],
];

function work(answer) {
  const test = nodeTest({ "@ID@ answers": "assert.equal(part(), true);" }, 'const part = require("../src/@ID@.js");');
  return { write: { "src/@ID@.js": `module.exports = () => ${answer};\n`, "test/@ID@.test.js": test } };
}

/** A shop after a real `foreman run` with scripted agents: most features pass, one fails and one is blocked. */
export async function afterANight() {
  const box = await unattended({
    name: "shop",
    files: SHOP,
    checks: { test: "node --test" },
    features: FEATURES.map(([id, description, ...dependsOn]) =>
      feature(id, { description, dependsOn, acceptance: [`A customer can: ${description.toLowerCase()}`] }),
    ),
    turns: {
      "*": [work(true)],
      "cart.discount": [work(false), work(true)],
      "cart.tax": [work(false), work(null)],
      "pay.card": [{ shell: "foreman block -r 'The payment provider needs an API key, and there is none.'" }],
    },
  });
  await run(box, "--attempts", "2");
  return box;
}
