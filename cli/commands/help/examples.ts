/** The first steps, in order. */
export const START = [
  'foreman init "A shop"',
  'foreman add cart.total "Add up the cart" --accept "An empty cart costs 0"',
  "foreman next    # then build it",
  "foreman done",
];

const EXAMPLES = `
foreman next
foreman next cart.total --dry-run
foreman note "Rounding is done; discounts are not"
foreman check
foreman check --explain "That test was for a feature that is gone"
foreman done
foreman done cart.total -m "feat(cart): add up the cart"
foreman done --pr
foreman done --adhoc "fix: parse empty keys"
foreman check --adhoc --base main
foreman status
foreman status --quiet
foreman run --dry-run
foreman run --pr
foreman run --max-time 8h --parallel 2
foreman block -r "Needs a key for the payment service"
foreman fail -r "The library cannot stream; tried both of its parsers"
foreman release cart.total
foreman add cart.total "Add up the cart" --accept "An empty cart costs 0"
foreman add cart.tax "Add tax" --depends cart.total --run "npm run tax"
foreman edit cart.tax --accept "Books carry no tax" --priority 1
foreman deprecate cart.coupons -r "Dropped from the product"
foreman reopen cart.total -r "Wrong for refunds"
foreman list --status blocked
foreman list --module cart --json
foreman show cart.total
foreman log cart.total -n 5
foreman report
foreman report --markdown --base main
foreman context
foreman context --thread discord:123
foreman playbook next
foreman impact cart.total
foreman approve cart.total
foreman verify
foreman verify --base origin/main --junit report.xml
foreman guard --base origin/main
foreman doctor
foreman doctor --fix
foreman project new shop
foreman project list
foreman project archive shop
foreman stream new shop/launch --thread discord:123 --objective "Open in May"
foreman stream update shop/launch --did "Chose a host" --next "Buy a domain"
foreman stream list --all
foreman stream bind shop/launch --thread discord:456
foreman stream pause shop/launch -r "Waiting for the photos"
foreman stream resume shop/launch
foreman stream archive shop/launch
foreman stream registry
foreman team add scout --role "Finds the news" --schedule "0 8 * * *"
foreman team add scout --role executor
foreman team remove scout
foreman team list
foreman team tidy --dry-run
foreman team schedule
foreman remember --team "Give prices with tax"
foreman remember --search prices
foreman assign TASK-001 robot-builder
foreman assign TASK-001 --auto
foreman submit TASK-001 -n "The page is in output/" --as robot-builder
foreman init "A shop"
foreman init --layout team
foreman import prd.json
foreman import --github --label ready
foreman scan
foreman plan "A shop with a cart and a checkout"
foreman plan --from docs/spec.md
foreman analyze
foreman agents
foreman agents --drill
foreman agents --drill codex --cases 4
foreman config reviewers gemini,codex
foreman config timeouts.review --unset
foreman config --schema > ai/foreman.schema.json
foreman tdd strict
foreman install codex
foreman uninstall codex
foreman completion bash >> ~/.bashrc
foreman completion zsh >> ~/.zshrc    # below compinit
foreman completion fish > ~/.config/fish/completions/foreman.fish
`.split("\n");

/** The examples that start with a command, such as `foreman stream`. */
export function examplesOf(command: string): string[] {
  return EXAMPLES.filter((example) => `${example} `.startsWith(`${command} `));
}
