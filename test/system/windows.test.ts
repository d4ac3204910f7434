// The rules for Windows, which run on any system. They show what foreman decides, and not what Windows then does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { failedTests } from "../../cli/gate/runners/failures";
import { fileWords } from "../../cli/gate/suites/file-words";
import { activation } from "../../cli/project/environment";
import { layerVenv } from "../../cli/project/environment/layer";
import { lineToAdd } from "../../cli/setup/path-line";
import { rename } from "../../cli/system/files";
import { RUN_LINE } from "../../cli/system/launch";
import { withoutFolder } from "../../cli/system/paths";
import {
  batchFileFor,
  beforeSystemFolders,
  gitToolsFolder,
  misreadByCmd,
  npmShimCommand,
  withoutDuplicateNames,
} from "../../cli/system/windows";
import { Sandbox } from "../support/sandbox";

test("cmd.exe gets only the commands that it reads as sh does", () => {
  const names = fileWords(["a b.js", "app/(shop)/[id].js", "é.js"], "win32");
  const same = ["npm test", "cd web && npx jest --ci", `jest ${names}`, 'node --test --test-name-pattern="a; b"'];
  expect(same.filter(misreadByCmd)).toEqual([]);
  expect(misreadByCmd("echo start; node --test missing.js")).toBe('its ";"');
  const different = [
    ...["echo a\nfalse", "a & b", "a | b", "a || b && c", "a > /dev/null", "(a)", "a # b", "a *.js", "a ~/b", "a ^b"],
    ...["echo 'a && b'", 'test -n "$A"', "a %B%", 'a "%B%"', "a `b`", 'a "b\\" c"', 'a "b', '"a" b', "a &&", "! a"],
    ...["CI=1 a", "./gradlew test", "rem && false", "REM.x && false", ": && false", "set -e && a", "time a"],
    `jest ${fileWords(["$id.js"], "win32")}`,
    `jest ${"a.js ".repeat(1700)}`,
  ];
  expect(different.filter((line) => !misreadByCmd(line))).toEqual([]);
});

test("Git's programs are found from git, and come after a venv's and before those of Windows", () => {
  expect(gitToolsFolder("C:/Program Files/Git/mingw64/libexec/git-core")).toBe("C:\\Program Files\\Git\\usr\\bin");
  expect(["", "/usr/lib/git-core"].map(gitToolsFolder)).toEqual([undefined, undefined]);
  expect(beforeSystemFolders("D:\\v;C:\\Windows2;c:\\WINDOWS\\system32;C:\\n;", "G")).toBe(
    "D:\\v;C:\\Windows2;G;c:\\WINDOWS\\system32;C:\\n",
  );
  expect(beforeSystemFolders("D:\\v", "G")).toBe("D:\\v;G");
  const env = withoutDuplicateNames({ Path: "old", Token: "a", PATH: "new", TOKEN: undefined });
  expect(Object.entries(env).flat()).toEqual(["PATH", "new", "TOKEN", undefined]);
});

test.skipIf(process.platform === "win32")(
  "the script for Git's sh keeps the exit code, and leaves nothing running",
  async () => {
    const exitOf = async (line) => {
      const env = { ...new Sandbox().env, FOREMAN_LINE: line };
      const shell = spawn("bash", ["--posix", "-c", RUN_LINE], { env, detached: true });
      // The pipe closes only when every process that holds it has ended.
      return (await once(shell, "close"))[0];
    };
    const lines = ["echo start; false", "set -e; test -z $FOREMAN_LINE", "(", "sleep 600 & sleep 0.1; exit 7"];
    expect(await Promise.all(lines.map(exitOf))).toEqual([1, 0, 2, 7]);
  },
);

test("a program that npm installed is started without cmd.exe", () => {
  const script = (program, flags) =>
    `@ECHO off\r\n  SET "_prog=${program}"\r\nendLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" ${flags} "%dp0%\\node_modules\\a\\cli.js" %*\r\n`;
  const commandOf = (text) => npmShimCommand("C:\\npm\\a.cmd", text, "node.exe");
  const target = "C:\\npm\\node_modules\\a\\cli.js";
  expect(commandOf(script("node", ""))).toEqual(["node.exe", target]);
  expect(commandOf(script("node", "--no-warnings=DEP0040"))).toEqual(["node.exe", "--no-warnings=DEP0040", target]);
  expect(commandOf('CALL :find_dp0\r\n"%dp0%\\bin\\a.exe"   %*\r\n')).toEqual(["C:\\npm\\bin\\a.exe"]);
  expect([script("sh", ""), "@node a.js %*"].map(commandOf)).toEqual([undefined, undefined]);
});

test("`foreman` is offered in the words of each shell", () => {
  expect(batchFileFor(["C:\\a b\\node.exe", "C:\\5%\\f.cjs"])).toBe('@"C:\\a b\\node.exe" "C:\\5%%\\f.cjs" %*\r\n');
  expect(batchFileFor(["C:\\José\\node.exe"])).toMatch(/^@chcp 65001/);
  expect(lineToAdd("powershell", "f", "C:\\O'Neil\\bin")).toBe("$env:Path = 'C:\\O''Neil\\bin;' + $env:Path");
  expect(lineToAdd("powershell", "C:\\f.cjs")).toBe("function foreman { node 'C:\\f.cjs' @args }");
  expect(lineToAdd("git-bash", "f", "C:\\a b\\bin")).toBe(`export PATH='/c/a b/bin':"$PATH"`);
});

test("a failing test has the same name in any folder, and on any system", () => {
  const spellings = ["C:\\a (1)\\t\\x.js", "c:/a (1)/t/x.js", "C:\\\\a (1)\\\\t\\\\x.js", "file:///C:/a (1)/t/x.js"];
  expect(new Set(spellings.map((text) => withoutFolder(text, "C:\\a (1)")))).toEqual(new Set(["t/x.js"]));
  const report = (file) => `not ok 1 - adds\n  ---\n  location: '${file}:3:1'\n`;
  const name = failedTests(report("/a/t/x.js"), "/a");
  expect(name).toEqual([expect.stringContaining("t/x.js")]);
  for (const file of ["C:\\\\b\\\\t\\\\x.js", "t\\x.js"]) expect(failedTests(report(file), "C:\\b")).toEqual(name);
});

test("a rename waits for a file that is in use, only on Windows", () => {
  const busy = () => {
    throw Object.assign(new Error("busy"), { code: "EBUSY" });
  };
  const spy = vi.spyOn(fs, "renameSync").mockReturnValue();
  spy.mockImplementationOnce(busy).mockImplementationOnce(busy).mockImplementationOnce(busy);
  expect(() => rename("a", "b", "linux")).toThrow("busy");
  rename("a", "b", "win32");
  expect(spy).toHaveBeenCalledTimes(4);
  spy.mockRestore();
});

test("a venv with Scripts/ is activated, and its layer runs scripts with its own Python", () => {
  const box = new Sandbox();
  box.write({
    "v/pyvenv.cfg": "home = C:\\Python\n",
    "v/Scripts/python.exe": "MZ python",
    "v/Scripts/pytest.exe": "MZ PK __main__.py",
    "v/Scripts/ruff.exe": "MZ",
    "v/Lib/site-packages/app.pth": `${box.path("main")}\n`,
  });
  layerVenv(box.path("v"), box.path("layer"), (file) => file.replace(/main$/, "tree"));
  expect(activation(box.path("layer"), "rest").PATH).toBe(`${box.path("layer/Scripts")}${path.delimiter}rest`);
  expect(box.read("layer/Scripts/python.exe")).toBe("MZ python");
  expect(box.read("layer/Scripts/pytest")).toMatch(/layer.Scripts.python\.exe.* .*v.Scripts.pytest\.exe/);
  expect(box.read("layer/Scripts/ruff.cmd")).toContain(`@"${box.path("v/Scripts/ruff.exe")}" %*`);
  expect(box.read("layer/Lib/site-packages/app.pth")).toMatch(/tree\n$/);
});
