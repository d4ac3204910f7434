import { projectAt } from "../../cli/project/project";
import { Sandbox } from "../support/sandbox";

/** A repository that holds these files. */
export function projectWith(files) {
  const box = new Sandbox().write(files);
  box.git("init", "-q");
  return { box, project: projectAt(box.dir) };
}

export const scripts = (entries, rest = {}) => ({ "package.json": { scripts: entries, ...rest } });

export const NODE_TEST = 'require("node:test")("adds", () => {});\n';
export const UNITTEST = "import unittest\nclass Cart(unittest.TestCase):\n    def test_adds(self): pass\n";
export const PYTEST = "def test_adds():\n    assert 1 + 1 == 2\n";
