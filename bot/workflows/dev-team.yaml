# yaml-language-server: $schema=../schemas/workflow.json
description: A larger feature, from a design that you approve to docs that novices have tried
isolate: true
parallel: 3
artifacts: docs/dev-team

stages:
  - id: design
    title: Design it
    role: architect
    instructions: |
      Write {{artifacts}}/{{slug}}.md: the approach, the exact interfaces, and the files for the implementer and for the tester.
      The user approves it, so give its main choices in your report.
    writes: "{{artifacts}}/{{slug}}.md"
    documents_only: true
    gates: [approval]

  - id: implement
    title: Write the code
    role: implementer
    instructions: Build the design. The tester is writing the tests meanwhile, so leave the tester's files alone.
    default_gates: false

  - id: test
    title: Write the tests
    role: tester
    after: [design]
    instructions: Write the tests for the design. The implementer is writing the code meanwhile, so they cannot pass yet.
    default_gates: false

  - id: integrate
    title: Bring the code and the tests together
    role: implementer
    after: [implement, test]
    instructions: Your folder has both the code and the tests. Run the checks, and mend whichever departs from the design. The review of the whole change follows.
    acceptance: The code and the tests together meet the design, and no test was weakened.
    gates: [checks, review:reviewer]
    # The first try and two fixes.
    attempts: 3
    escalate_to: architect

  - id: critique
    title: Judge it against the user's words
    role: critic
    instructions: Use what is in your folder as its user would, and decide whether it is what their goal asks for. Its docs come in the next stage.
    documents_only: true
    back_to: integrate

  - id: document
    title: Document it
    role: documenter
    instructions: Bring the users' documentation up to date with what was built. Novices will try it with nothing else to go on.
    documents_only: true
    gates: [checks]

  - id: set-trials
    title: Set the novices' tasks
    role: instructor
    instructions: |
      Set 3 to 6 tasks in your result's `trials`. For each, `files` lists the paths that its novice is given: the docs, and all that the program needs in order to run.
      That includes its source if it runs from there. The bot runs the check named `build`, if there is one, before it copies them.
    documents_only: true
    result_schema:
      type: object
      required: [trials]
      properties:
        trials:
          type: array
          minItems: 3
          maxItems: 6
          items:
            type: object
            required: [task, files]
            properties:
              task: { type: string, minLength: 1 }
              files:
                type: array
                minItems: 1
                items:
                  type: string
                  description: Name a doc, or a file or folder that the program runs from. Leave out the tests and the project's root.
                  not: { pattern: "^([.]/)*([.]|tests?|)(/|$)" }

  - id: trials
    title: "Try: {{item.task}}"
    role: novice
    for_each: set-trials.trials
    instructions: |
      {{item.task}}

      Report in your result whether you got there (`passed`), and where the docs or the program let you down (`findings`).
    inputs: ["{{item.files}}"]
    default_gates: false
    back_to: integrate

  - id: deliver
    title: Deliver the branch
    role: architect
    instructions: Change nothing. Tell the user in five lines at most what the branch holds, where it departs from the design, and what the novices found.
    documents_only: true
