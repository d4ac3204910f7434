import { parse } from "jsonc-parser";
import { shellWord } from "../../system/text";
import type { Folder } from "./folder";
import { isOneShot } from "./one-shot";
import { CMAKE_TESTS, DOTNET_TESTS } from "./stacks";

/** A test suite that needs no more than a row to describe. `home` is the folder of its manifest. */
export interface Suite {
  language: string;
  framework: string;
  /** The name of the file that marks its folder. */
  manifest: RegExp;
  /** The files that it runs, from `home`. */
  tests: RegExp;
  /** What else must be true for it to run such a file. */
  when?(home: Folder, file: string, manifest: string): boolean;
  command(home: Folder, manifest: string): string;
  bootstrap?(home: Folder): string | undefined;
  /** Its runner, as a Makefile or a package script would name it. */
  tools: RegExp;
}

const bundled = (home: Folder, command: string): string => (home.has("Gemfile") ? `bundle exec ${command}` : command);
const RUBY = {
  language: "ruby",
  manifest: /^(Gemfile|Rakefile|\.rspec|.*\.gemspec)$/,
  tests: /^test\/(.*\/)?(test_(?!helper\.)[^/]*|[^/]*_test)\.rb$/,
  tools: /\b(rake|rails (t|test)|ruby .*test)\b/,
  bootstrap: (home: Folder) => (home.has("Gemfile") ? "bundle install" : undefined),
};
const PHP = {
  language: "php",
  manifest: /^phpunit(\.dist)?\.xml(\.dist)?$/,
  tests: /Test\.php$/,
  tools: /\b(phpunit|pest|paratest|artisan test|composer (run\S* )?test)\b/,
  bootstrap: (home: Folder) => (home.has("composer.json") ? "composer install" : undefined),
};
const DOTNET = {
  language: "dotnet",
  framework: "dotnet test",
  tests: /\.(cs|fs|vb)proj$/,
  command: dotnetTest,
  tools: /\bdotnet test\b/,
};
const DART = {
  language: "dart",
  manifest: /^pubspec\.yaml$/,
  tests: /^test\/.*_test\.dart$/,
  tools: /\b(dart|flutter) (run )?test\b/,
};

/** A test file belongs to the first row that runs it, so a framework comes before the runner that it wraps. */
export const SUITES: readonly Suite[] = [
  {
    ...RUBY,
    framework: "rspec",
    tests: /^spec\/.*_spec\.rb$/,
    when: (home, file, manifest) =>
      home.has(".rspec") || [manifest, "spec/spec_helper.rb", file].some((each) => /rspec/i.test(home.text(each))),
    command: (home) => bundled(home, "rspec"),
    tools: /\b(rspec|rake)\b/,
  },
  {
    ...RUBY,
    framework: "rails",
    when: (home) => home.has("config/application.rb"),
    command: (home) => bundled(home, "rails test"),
  },
  {
    ...RUBY,
    framework: "rake",
    tests: new RegExp(`${RUBY.tests.source}|^(test|spec)/.*_spec\\.rb$`),
    when: (home) => /TestTask\.(new|create)(?![( ]+:(?!test\b))|\btask[( ]+:?test\b/.test(home.config("Rakefile")),
    command: (home) => bundled(home, "rake test"),
  },
  {
    ...RUBY,
    framework: "minitest",
    command: (home) =>
      bundled(home, `ruby -Ilib -Itest -e 'Dir["./test/**/{test_*,*_test}.rb"].each { |file| require file }'`),
  },
  { ...PHP, framework: "laravel", when: (home) => home.has("artisan"), command: () => "php artisan test" },
  { ...PHP, framework: "pest", when: (home) => home.has("tests/Pest.php"), command: () => "vendor/bin/pest" },
  { ...PHP, framework: "phpunit", command: phpunit },
  {
    ...PHP,
    framework: "phpunit",
    manifest: /^composer\.json$/,
    tests: /^tests\/.*Test\.php$/,
    when: (home) => home.config("composer.json").includes('"phpunit/phpunit"'),
    command: () => "vendor/bin/phpunit tests",
  },
  {
    ...DOTNET,
    manifest: /\.slnx?$/,
    when: (home, file, manifest) => isTestProject(home, file) && home.text(manifest).includes(file.replace(/.*\//, "")),
  },
  { ...DOTNET, manifest: DOTNET.tests, when: (home, file, manifest) => file === manifest && isTestProject(home, file) },
  {
    language: "elixir",
    framework: "exunit",
    manifest: /^mix\.exs$/,
    tests: /^(apps\/[^/]+\/)?test\/.*_test\.exs$/,
    command: () => "mix test",
    bootstrap: () => "mix deps.get",
    tools: /\bmix (test|coveralls)\b/,
  },
  {
    ...DART,
    framework: "flutter test",
    when: (home) => /\bsdk: *["']?flutter\b/.test(home.config("pubspec.yaml")),
    command: () => "flutter test",
    bootstrap: () => "flutter pub get",
  },
  { ...DART, framework: "dart test", command: () => "dart test", bootstrap: () => "dart pub get" },
  {
    language: "swift",
    framework: "swift test",
    manifest: /^Package\.swift$/,
    tests: /^Tests\/.*\.swift$/,
    command: () => "swift test",
    tools: /\bswift test\b|\bxcodebuild\b/,
  },
  {
    language: "cmake",
    framework: "ctest",
    manifest: /^CMakeLists\.txt$/,
    tests: /(^|\/)CMakeLists\.txt$/,
    // Below the root, a file with no `project()` is only a part of another build.
    when: (home, file, manifest) =>
      CMAKE_TESTS.test(home.text(file)) && (home.name === "" || /^[ \t]*project\s*\(/im.test(home.text(manifest))),
    command: () => "cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure",
    // The `test` target of a build folder runs ctest.
    tools:
      /\bctest\b|(\bcmake\)? --build .*(--target|-t)|\b(make|ninja)\)? -C \S*build\S*|\bcd \S*build\S* &&.*\b(make|ninja)\)?) test(?![\w-])/i,
  },
  {
    language: "deno",
    framework: "deno test",
    manifest: /^deno\.jsonc?$/,
    tests: /((^|[/._])test|(^|\/)__tests__\/.*)\.[cm]?[jt]sx?$/,
    when: (home, file) => /\bDeno\.test\b|std\S*\/testing\/bdd/.test(home.text(file)),
    command(home, manifest) {
      const task = parse(home.text(manifest))?.tasks?.test;
      return task && isOneShot("test", String(task.command ?? task)) ? "deno task test" : "deno test -A";
    },
    tools: /\bdeno (task )?test\b/,
  },
];

function phpunit(home: Folder): string {
  if (home.has("bin/phpunit")) return "php bin/phpunit";
  return home.has("vendor/bin/phpunit") || /phpunit/.test(home.config("composer.json"))
    ? "vendor/bin/phpunit"
    : "phpunit";
}

/** Where global.json chooses Microsoft.Testing.Platform, `dotnet test` takes its file only after an option. */
function dotnetTest(home: Folder, manifest: string): string {
  const settings = home.upwards().find((folder) => folder.has("global.json"));
  const isPlatform = /^Microsoft\.Testing\.Platform$/i.test(parse(settings?.config("global.json") ?? "")?.test?.runner);
  const option = isPlatform ? (manifest.endsWith("proj") ? "--project " : "--solution ") : "";
  return `dotnet test ${option}${shellWord(manifest.replace(/^-/, "./-"))}`;
}

function isTestProject(home: Folder, file: string): boolean {
  return /(Tests?|Specs?)\.\w+$/.test(file) || DOTNET_TESTS.test(home.text(file));
}
