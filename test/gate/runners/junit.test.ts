import fs from "node:fs";
import { expect, test } from "vitest";
import { countJUnitReports } from "../../../cli/gate/runners/counts";
import { Sandbox } from "../../support/sandbox";
import { fixture } from "./fixture";

const REPORT = fixture("surefire-report");

test("adds up fresh reports in the usual places, and no others", () => {
  const since = Date.now() - 5000;
  const box = new Sandbox().write({
    "a/target/surefire-reports/TEST-Cart.xml": REPORT,
    "a/target/surefire-reports/junitreports/TEST-Cart.xml": REPORT,
    "b/build/test-results/test/TEST-Cart.xml": REPORT,
    "node_modules/a/junit.xml": REPORT,
    "reports/coverage.xml": "<coverage/>",
    "junit.xml": REPORT,
  });
  fs.utimesSync(box.path("junit.xml"), 1000, 1000);
  expect(countJUnitReports(box.dir, since)).toEqual({ runner: "junit", passed: 4, failed: 2, skipped: 2 });
  expect(countJUnitReports(box.dir, Date.now() + 5000)).toBeUndefined();
});

test("quoted markup and a second failure in one case are not counted", () => {
  const box = new Sandbox().write({
    "junit.xml": `<testsuites><testsuite><testcase><failure/><error/></testcase><!-- <testcase/> -->
      <testcase><system-out><![CDATA[<testcase><failure/>]]></system-out></testcase></testsuite></testsuites>`,
  });
  expect(countJUnitReports(box.dir, 0)).toMatchObject({ passed: 1, failed: 1, skipped: 0 });
});

test("reads what node's own reporter writes, nested suites and all", async () => {
  const box = new Sandbox().write({
    "a.test.js": `const { test, describe } = require("node:test");
      describe("cart", () => describe("sum", () => { test("a", () => {}); test.skip("b"); test("c", () => { throw 1; }); }));`,
  });
  const since = Date.now();
  await box.start("node", ["--test", "--test-reporter=junit", "--test-reporter-destination=junit.xml"]);
  expect(countJUnitReports(box.dir, since)).toMatchObject({ passed: 1, failed: 1, skipped: 1 });
});
