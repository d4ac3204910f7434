const assert = require("node:assert/strict");
const { test } = require("node:test");
const { total } = require("../src/total");

test("an empty cart costs nothing", () => {
  assert.equal(total([]), 0);
});

test("each unit is charged", () => {
  assert.equal(total([{ cents: 250, quantity: 3 }]), 750);
});
