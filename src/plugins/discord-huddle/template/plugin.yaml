# yaml-language-server: $schema=../../bot/schemas/plugin.json
name: discord-huddle
description: Mirrors a Discord channel into a room, and posts round summaries and what needs you.

hooks:
  - on: [run-start, after-phase-5, timer, run-end]
    every: 30s
    timeout: 45s
    run: '"$ROUNDS_NODE" "$ROUNDS_PACKAGE/dist/discord-huddle.cjs" sync'

commands:
  sync:
    description: exchange messages with the channel now
    run: '"$ROUNDS_NODE" "$ROUNDS_PACKAGE/dist/discord-huddle.cjs" sync'
  note:
    description: ask for a meeting note now, however little was said
    run: '"$ROUNDS_NODE" "$ROUNDS_PACKAGE/dist/discord-huddle.cjs" note'
