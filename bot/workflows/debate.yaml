# yaml-language-server: $schema=../schemas/workflow.json
description: A decision, argued from several sides and put to a vote
isolate: false
artifacts: docs/debates

stages:
  - id: frame
    title: Frame the question
    role: moderator
    instructions: Change no file. In your result, give the `options` to choose from, each in a few words, and the `perspectives` to argue from. Three is usually enough.
    default_gates: false
    result_schema:
      type: object
      required: [options, perspectives]
      properties:
        options: { type: array, minItems: 2, maxItems: 5, uniqueItems: true, items: { type: string } }
        perspectives: { type: array, minItems: 2, maxItems: 5, uniqueItems: true, items: { type: string } }

  - id: positions
    title: "Position: {{item}}"
    role: debater
    for_each: frame.perspectives
    instructions: "Your perspective: {{item}}. Say which of the options you favour, why, and what would change your mind."

  - id: challenges
    title: "Challenge: {{item}}"
    role: debater
    for_each: frame.perspectives
    instructions: "Your perspective: {{item}}. Give the strongest objection to each of the other positions."

  - id: revisions
    title: "Revision: {{item}}"
    role: debater
    after: [positions, challenges]
    for_each: frame.perspectives
    instructions: "Your perspective: {{item}}. Answer the challenges to your position, concede what is right, and say where you stand now."

  - id: vote
    title: "Vote: {{item}}"
    role: debater
    for_each: frame.perspectives
    vote: frame.options
    instructions: "Your perspective: {{item}}. Weigh the revised positions, and give your `choice` and its `reason` in your result."

  - id: record
    title: Record the decision
    role: moderator
    after: [positions, challenges, revisions, vote]
    instructions: |
      Write {{artifacts}}/{{slug}}.md: the decision, the vote, the reasons, and each dissent. Keep the decision in the team's memory too, under decisions.
    documents_only: true
