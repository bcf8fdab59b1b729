# yaml-language-server: $schema=../schemas/workflow.json
description: A feature, from a reviewed spec and plan to test-first code and two rounds of QA
isolate: true
artifacts: docs/team-up

stages:
  - id: spec
    title: Write the spec
    role: planner
    instructions: |
      Write {{artifacts}}/specs/{{slug}}.md: what the user will see, as numbered requirements, and what is left out.
    acceptance: The spec covers the user's goal and nothing more, and each requirement can be tested.
    gates: [review:reviewer]
    attempts: 3

  - id: plan
    title: Write the plan
    role: planner
    instructions: |
      From {{artifacts}}/specs/{{slug}}.md, write {{artifacts}}/plans/{{slug}}.md: the files to change, the order, and the test for each requirement.
      Put in your result's `questions` whatever must be found out before the code is written. Usually nothing must, and the list is empty.
    acceptance: Every requirement of the spec has a step and a test, and the steps fit the code that is there.
    result_schema:
      type: object
      required: [questions]
      properties:
        questions: { type: array, maxItems: 5, items: { type: string } }
    gates: [review:reviewer]
    attempts: 3

  - id: research
    title: "Find out: {{item}}"
    role: researcher
    for_each: plan.questions
    instructions: |
      The plan, {{artifacts}}/plans/{{slug}}.md, needs an answer to this: {{item}}
      Write it, with the evidence, to {{artifacts}}/research/{{slug}}-{{n}}.md, and give it in short in your report.

  - id: tests
    title: Write the failing tests
    role: engineer
    instructions: |
      Write the tests for the goal, and no product code. Follow {{artifacts}}/plans/{{slug}}.md if it is there.
      Run them, and say in your report how each fails.
    acceptance: Each requirement has a test that fails only because the feature is missing.
    default_gates: false

  - id: implement
    title: Make the tests pass
    role: engineer
    instructions: |
      Write the code for the goal. Its spec is {{artifacts}}/specs/{{slug}}.md and its plan is {{artifacts}}/plans/{{slug}}.md, if they are there.
    acceptance: Every requirement is met, and the tests pass without having been weakened.
    gates: [checks, review:spec-qa, review:quality-qa]
    attempts: 3

  - id: clean-up
    title: Clean up
    role: engineer
    instructions: |
      Remove what this work left behind: debugging output, dead code, stray files and stale comments. Change no behaviour.
      If there is nothing, report that.
    gates: [checks]

  - id: status
    title: Write the status note
    role: planner
    instructions: |
      Write {{artifacts}}/status/{{slug}}.md: what was built, how it was verified, where it departs from the spec, and what is open.
      Your report goes to the user: say the same in five lines at most.
