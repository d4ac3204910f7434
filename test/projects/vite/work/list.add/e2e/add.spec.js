import path from "node:path";
import { expect, test } from "@playwright/test";

test("an added item is on the list", async ({ page }, { outputDir }) => {
  await page.goto("/");
  await expect(page.getByRole("status")).toHaveText("Nothing to buy");
  await page.getByLabel("Item").fill("Oat milk");
  await page.getByRole("button", { name: "Add" }).click();
  await expect(page.getByRole("listitem")).toHaveText(["Oat milk"]);
  await page.screenshot({ path: path.join(process.env.FOREMAN_EVIDENCE ?? outputDir, "added.png") });
});
