# yaml-language-server: $schema=../../bot/schemas/discord-huddle.json

## The channel's id. With Discord's developer mode on: right-click the channel, Copy Channel ID.
# channel: "123456789012345678"

## The room that mirrors it. What agents say in this room goes to the channel.
# room: discord

## How many earlier messages the first sync brings. They wake nobody.
# history: 50

## The user ids of people who may wake an agent with @name and create a task with "task: title".
## Everyone else is only heard. Nobody can approve or answer from Discord.
# people: []

## What else is posted to the channel.
# summaries: true
# needs: true

## The agent who is asked for a meeting note once this many messages have come. Unset: no notes.
# note_agent: alice
# note_after: 20

## A larger attachment stays in Discord, and the message links to it.
# attachment_mb: 10
