import fc from "fast-check";
import { expect, test } from "vitest";
import { isMaskOf, maskSecrets } from "../../cli/system/secrets";

const SEEDED = { seed: 1, numRuns: 300 };
const random = (length) => fc.stringMatching(new RegExp(`^[A-Za-z0-9]{${length - 2}}$`)).map((text) => `Q7${text}`);
const HEADER = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");

const ordinary = fc.oneof(
  fc.uuid(),
  fc.stringMatching(/^[0-9a-f]{40}$/),
  fc.constantFrom(
    ...["src/auth/token.ts:12:3", "task-management-dashboard", "sk-loader-component.js", "auth.reset-password"],
    ...["ssh://git@example.com/shop.git", "http://localhost:3000/@vite/client", "postgres://app:${PASS}@db", "密码"],
    ...["TOKEN=$CI_TOKEN", "max_tokens=4096", "PWD=/home/me", "CACHE_KEY=v2-linux", "login(password=password)"],
    ...["Unexpected token: identifier", "const token = sha256(user);", "Bearer tokens expire.", "# pass 12"],
    ...["postgres", "Test Author", "/run/agent.sock", "core.hooksPath", "token===other"],
  ),
);
const prose = fc.array(ordinary, { maxLength: 5 }).map((words) => words.join(" "));
const ENV = {
  POSTGRES_PASSWORD: "postgres",
  GIT_AUTHOR_NAME: "Test Author",
  SSH_AUTH_SOCK: "/run/agent.sock",
  GIT_CONFIG_KEY_0: "core.hooksPath",
};

test("ordinary text comes through unchanged", () => {
  fc.assert(
    fc.property(prose, (text) => maskSecrets(text, ENV) === text),
    SEEDED,
  );
});

test.each([
  ["ghp_@", 36],
  ["\u001b[31mnpm_@\u001b[0m", 36],
  ['"line\\nglpat-@"', 20],
  ["sk-ant-api03-@", 60],
  ["eyJhbGciOiJI.eyJzdWIiOiIx.@", 30],
  ["postgres://app:@%40x", 10],
  ["https://example.com/?a=1&access_token=@&b=2", 10],
  ["Authorization: Bearer @", 12],
  ["STRIPE_KEY=@", 8],
  ["--password='two @'", 8],
  ['{"apiKey": "@"}', 12],
  [`${HEADER}\n  # @\n  # abc=\n-----END RSA PRIVATE KEY-----`, 64],
  [`${HEADER}\\n@`, 64],
])("%j is masked, and the text around it is kept", (form, length) => {
  const property = fc.property(prose, random(length), prose, (before, secret, after) => {
    const text = `${before} ${form.replace("@", secret).replace("%40x", "@db")} . ${after}`;
    const masked = maskSecrets(text, ENV);
    expect(masked).not.toContain(secret);
    expect([masked.startsWith(before), masked.endsWith(after), isMaskOf(masked, text)]).toEqual([true, true, true]);
    expect(maskSecrets(masked, ENV)).toBe(masked);
  });
  fc.assert(property, { ...SEEDED, numRuns: 40 });
});

test.each([
  ["DB_PASSWORD=@", "k;9fLm2Qz8"],
  ["DB_PASSWORD=@ npm test", "Xy7&kq29Lm"],
  ["DB_PASSWORD=@", "ab(9,x&yz"],
  ["password: @", "Xy7&kq29Lm"],
  ['DB_PASSWORD: "@"', "84920175"],
  ["DB_PASSWORD: @", "84920175"],
  ['{"password": "@", "user": "ann"}', "correcthorsebattery"],
  ['PASSWORD="@"', "it's \\\"mine"],
  ["psql --password @ shop", "Hunter2abc9"],
  ["DB_PASSWORD=@&&npm test", "Xy7kq"],
  ["Password=@;User Id=ann", "Xy7kq"],
  ["?token=@&page=2", "Xy7kq"],
  ["(DB_PASSWORD=@), then", "Xy7kq"],
])("in %j, all of %j is masked and nothing else", (form, secret) => {
  expect(maskSecrets(form.replace("@", secret), {})).toBe(form.replace("@", "[hidden]"));
});

test.each([
  '{"password": "required"}',
  '{"password": "Must have 8 characters"}',
  'password: "current-password"',
  'Unexpected token: "punctuation-mark"',
  'STORAGE_KEY = "shopping-cart-items"',
  "The password: internationalization is next",
  "Add a --password option",
  "login(password=password,user)",
  "token=sha256(user1)",
  "API_KEY=read(\n  file1)",
])("%j is no secret", (text) => {
  expect(maskSecrets(text, {})).toBe(text);
});

test("a secret variable's value is masked, whatever it holds", () => {
  const property = fc.property(fc.string({ minLength: 6 }), (middle) => {
    const value = `Z${middle}9`;
    expect(maskSecrets(`got ${value}, twice`, { SHOP_SECRET: value })).toBe("got [hidden], twice");
  });
  fc.assert(property, SEEDED);
});

test("a mask stands only for the text in its place", () => {
  expect(["a 1 b 2 c", "a 1 x 2 c", "a 1 b 2 d"].map((text) => isMaskOf("a [hidden] b [hidden] c", text))).toEqual([
    true,
    false,
    false,
  ]);
});
