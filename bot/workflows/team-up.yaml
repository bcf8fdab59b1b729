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
    writes: "{{artifacts}}/specs/{{slug}}.md"
    documents_only: true
    gates: [review:reviewer]
    attempts: 3

  - id: plan
    title: Write the plan
    role: planner
    instructions: |
      From the spec, write {{artifacts}}/plans/{{slug}}.md: the steps in order, each with its files and its test.
      Put in your result's `questions` whatever must be found out before the code is written. Usually nothing must, and the list is empty.
    acceptance: Every requirement of the spec has a step and a test, and the steps fit the code that is there.
    writes: "{{artifacts}}/plans/{{slug}}.md"
    documents_only: true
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
      The plan needs an answer to this: {{item}}
      Write it, with the evidence, to {{artifacts}}/research/{{slug}}-{{n}}.md, and give it in short in your report.
    documents_only: true

  - id: revise
    title: Revise the plan
    role: planner
    only_if: plan.questions
    instructions: |
      Bring the plan in line with what the research found. Say in your report which steps changed, and give the findings that the engineer needs.
    acceptance: No step rests on an open question, or on an assumption that the research overturned.
    documents_only: true

  - id: tests
    title: Write the failing tests
    role: engineer
    instructions: |
      Write the tests for the spec's requirements, as the plan lays them out, and no product code.
      Run them, and say in your report how each fails.
    acceptance: Each requirement has a test that fails only because the feature is missing.
    default_gates: false

  - id: implement
    title: Make the tests pass
    role: engineer
    instructions: Write the code, step by step as the plan lays it out, and try it as its user would. The docs come in the next stage.
    acceptance: Every requirement is met, and the tests pass without having been weakened.
    gates: [checks]
    attempts: 3

  - id: clean-up
    title: Clean up and document
    role: engineer
    instructions: |
      Read the goal's whole change. Remove what it left behind: debugging output, dead code, stray files and stale comments. Bring the users' docs up to date.
      The reviews of the whole change follow this stage, and what they find anywhere in the code or the tests is yours to mend here.
    acceptance: The whole change meets the spec, is documented, and is fit to merge.
    gates: [checks, review:spec-qa, review:quality-qa]
    # The first try, a fix for each reviewer, and one to spare.
    attempts: 4

  - id: status
    title: Write the status note
    role: planner
    instructions: |
      Write {{artifacts}}/status/{{slug}}.md: what was built, how it was verified, where it departs from the spec, and what is open.
      Your report goes to the user: say the same in five lines at most.
    documents_only: true
