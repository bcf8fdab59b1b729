# yaml-language-server: $schema=../schemas/workflow.json
description: A bug, from its cause to a failing test and a reviewed fix
isolate: true
artifacts: docs/team-up

stages:
  - id: cause
    title: Find the cause
    role: researcher
    instructions: |
      Find out why the bug happens. Write {{artifacts}}/research/{{slug}}.md: how to reproduce it, its cause, and where to mend it.
    acceptance: The cause is named by file and line, with the evidence.
    writes: "{{artifacts}}/research/{{slug}}.md"
    documents_only: true

  - id: test
    title: Reproduce it in a test
    role: engineer
    instructions: |
      Write a test that fails because of this bug, for each place that has its cause, and leave the product's code as it is.
      If a test already fails for it, add only what that one misses. Say in your report how they fail.
    default_gates: false

  - id: fix
    title: Mend it
    role: engineer
    instructions: Remove the cause with the smallest change, wherever it occurs. Your report goes to the user, so give the cause and the fix in five lines at most.
    acceptance: The new test passes without having been weakened, and the cause is gone, not only the symptom.
    gates: [checks, review:researcher]
    attempts: 3
