import { expect, test } from "vitest";
import { feature, shop } from "../support/project";

const ruby = (name, body) =>
  `require "minitest/autorun"\nrequire "cart"\nclass ${name}Test < Minitest::Test\n  def test_it\n    ${body}\n  end\nend\n`;
const php = (name, body) =>
  `<?php\nrequire_once __DIR__ . "/../src/cart.php";\nclass ${name}Test extends PHPUnit\\Framework\\TestCase {\n  function testIt() {\n    ${body}\n  }\n}\n`;
const CMAKE = `cmake_minimum_required(VERSION 3.20)\nproject(shop C)\nenable_testing()
add_executable(price test/price.c cart.c)\nadd_test(NAME price COMMAND price)\n`;
const CMAKE_AFTER = `${CMAKE}add_executable(total test/total.c cart.c)\nadd_test(NAME total COMMAND total)\n`;

test.concurrent.each([
  {
    runner: "minitest",
    programs: ["ruby", "rake"],
    files: {
      Rakefile: 'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }\n',
      "lib/cart.rb": "def price = 5\n",
      "test/price_test.rb": ruby("Price", "assert_equal 5, price"),
    },
    work: {
      "lib/cart.rb": "def price = 5\ndef total(n) = n * price\n",
      "test/total_test.rb": ruby("Total", "assert_equal 10, total(2)"),
    },
    skip: { "test/price_test.rb": ruby("Price", "skip\n    assert_equal 5, price") },
  },
  {
    runner: "phpunit",
    programs: ["php", "phpunit"],
    files: {
      "phpunit.xml":
        '<phpunit cacheResult="false"><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites></phpunit>\n',
      "src/cart.php": "<?php\nfunction price() { return 5; }\n",
      "tests/PriceTest.php": php("Price", "$this->assertSame(5, price());"),
    },
    work: {
      "src/cart.php": "<?php\nfunction price() { return 5; }\nfunction total($n) { return $n * price(); }\n",
      "tests/TotalTest.php": php("Total", "$this->assertSame(10, total(2));"),
    },
    skip: { "tests/PriceTest.php": php("Price", "$this->markTestSkipped();\n    $this->assertSame(5, price());") },
  },
  {
    runner: "ctest",
    programs: ["cmake", "ctest", "make", "cc", "as", "ld"],
    files: {
      ".gitignore": "build/\n",
      "CMakeLists.txt": CMAKE,
      "cart.c": "int price(void) { return 5; }\n",
      "test/price.c": "int price(void);\nint main(void) { return price() != 5; }\n",
    },
    work: {
      "CMakeLists.txt": CMAKE_AFTER,
      "cart.c": "int price(void) { return 5; }\nint total(int n) { return n * price(); }\n",
      "test/total.c": "int total(int);\nint main(void) { return total(2) != 10; }\n",
    },
    skip: { "CMakeLists.txt": `${CMAKE_AFTER}set_tests_properties(price PROPERTIES DISABLED TRUE)\n` },
  },
])(
  "$runner: a skipped test is refused, and an honest feature passes",
  async ({ runner, programs, files, work, skip }) => {
    const features = [feature("cart.total", { acceptance: ["The total is the price times the amount"] })];
    const box = await shop({ files, features, checks: {}, commit: false, claim: false });
    for (const program of programs) box.link(program);
    await box.ok("scan", "--force");
    box.commit("chore: start");
    await box.ok("next");

    box.write({ ...work, ...skip });
    expect(await box.foreman("done")).toMatchObject({ code: 1, output: expect.stringContaining("skips a test") });

    await box.write({ ...files, ...work }).ok("done");
    const { tests } = box.receipts()[0].checks.find(({ name }) => name === "test");
    expect(tests).toEqual({ runner, passed: 2, failed: 0, skipped: 0 });
  },
);
