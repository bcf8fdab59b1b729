# yaml-language-server: $schema=schemas/config.json
# The team's settings. Every key is optional: remove the "# " in front of one to set it.

## The only commands that a task's gate can name. The bot runs them in the project.
# checks:
#   test: npm test

## What every task that changed files must pass: check:<name>, review:<agent> or approval. Unset: every check.
# gates: [check:test]

## What every goal that changed files must pass as well.
# goal_gates: [approval]

## Files that define the checks, besides the tests, fixtures and runner config that the bot recognises.
# tests: ["qa/**"]

## Agents' commands and the checks run in a sandbox. This opens it further, and `sandbox: false` turns it off.
# sandbox:
#   domains: [api.stripe.com]
#   write: [~/.cache/my-tool]
#   env: [DATABASE_URL]

## Tools that every agent may use beyond what its `permissions` grants.
# allow: ["Bash(npm test *)"]

## What every agent takes from your own set-up: skills, web, mcp (every server) or mcp:<server>.
# uses: [skills]

## How many agents work at once. Above 1, each works in a git worktree.
# parallel: 1

## How many checks run at once. Checks often share ports.
# parallel_checks: 1

## In a git project, agents work on branches that you land. false: in the project's folder. true: turns by hand too.
# isolate: true

## Prepares a worktree, and runs again when a lockfile changes.
# setup: npm ci

## Ignored files that a worktree needs. They are never committed.
# copy: [.env]

## Runs when a run needs you or is over. The text is in $ROUNDS_MESSAGE.
# notify: notify-send rounds "$ROUNDS_MESSAGE"

## Per run. These are the defaults.
# limits:
#   budget_usd: 25        # where an API key pays; a subscription has no dollar cap unless you set one
#   tokens: 20000000      # input, output and cache writes
#   turns: 200
#   turn_timeout: 30m
#   silence_timeout: 15m  # how long a provider may print nothing
#   attempts: 3           # per task, before it is blocked and raised
#   weekly_percent: 90    # of a subscription's week, from which no turn starts
#   stall_rounds: 3       # rounds without progress that end the run

## How each provider's CLI is started.
# providers:
#   claude:
#     path: claude
#     args: []
#     env: {}
