# yaml-language-server: $schema=../schemas/workflow.json
description: A question about a data set, answered by analysts who work on its shards side by side
isolate: false
parallel: 4
artifacts: data-team-output
fresh_artifacts: true
headline: "{{report.number}}: {{report.meaning}}"

stages:
  - id: shard
    title: Split the data into shards
    role: accountant
    instructions: |
      Find the data that the goal is about, and split it into as few shards as one analyst each can handle. If it is in files already, name those. Otherwise write the parts under {{artifacts}}/input/.
      In your result's `shards`, give each an `id`, its `files`, and a `brief` with what to compute and the definitions to use. An analyst sees nothing else.
    result_schema:
      type: object
      required: [shards]
      properties:
        shards:
          type: array
          minItems: 1
          items:
            type: object
            required: [id, files, brief]
            properties:
              id: { type: string, pattern: "^[a-z0-9][a-z0-9_-]*$" }
              files: { type: array, minItems: 1, items: { type: string } }
              brief: { type: string }

  - id: analyse
    title: Analyse shard {{item.id}}
    role: analyst
    for_each: shard.shards
    partial: true
    instructions: |
      {{item.brief}}

      Write your method and findings to {{artifacts}}/shard-{{item.id}}/report.md, and give the findings in your result too.
    inputs: ["{{item.files}}"]
    outputs: ["{{artifacts}}/shard-{{item.id}}/report.md"]
    default_gates: false
    result_schema:
      type: object
      required: [records, findings]
      properties:
        records: { type: integer, minimum: 0 }
        findings:
          type: array
          items:
            type: object
            required: [name, value]
            properties:
              name: { type: string }
              value: { type: [number, string] }
        tool_gaps: { type: array, items: { type: string } }

  - id: report
    title: Write the report
    role: accountant
    instructions: |
      Add up the analysts' findings, and write {{artifacts}}/report.md. Its first line is the one most important number and what it means. Next, name any shard that failed, with its task's id, and what the number therefore leaves out.
      In your result, give that `number` and its `meaning`. Put in `recurring_tool_gaps` each tool that two or more analysts lacked: those become tasks for the development lead.
    document: "{{artifacts}}/report.md"
    result_schema:
      type: object
      required: [number, meaning]
      properties:
        number: { type: [number, string] }
        meaning: { type: string, minLength: 1 }
        recurring_tool_gaps: { type: array, maxItems: 5, items: { type: string } }
    follow_up:
      each: recurring_tool_gaps
      title: "Tool gap: {{item}}"
      role: lead
