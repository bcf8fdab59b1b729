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
    default_gates: false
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

      Only the folder {{artifacts}}/shard-{{item.id}} is kept. Put there your script, the findings.json that it writes, and a report.md with your method, findings and anomalies.
      Give the findings and anomalies in your result too.
    inputs: ["{{item.files}}"]
    outputs: ["{{artifacts}}/shard-{{item.id}}"]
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
        anomalies:
          type: array
          items:
            {
              type: string,
              description: "Duplicates, gaps or odd values: how many, an example, and how far they move the result.",
            }
        tool_gaps:
          type: array
          items: { type: string, description: "A tool that you lacked, and what it must take and give." }

  - id: report
    title: Write the report
    role: accountant
    instructions: |
      Add up the analysts' findings, and write {{artifacts}}/report.md. Its first line is the one most important number and what it means. Next, name any shard that failed, with its task's id, and what the number therefore leaves out.
      Go on with the breakdown, the anomalies and the definitions. Keep your own script in {{artifacts}} too.
      In your result, give that `number` and its `meaning`, and in your report's body the other figures and faults that the user must know.
      Put in `recurring_tool_gaps` each tool that two or more analysts lacked: those become tasks for the development lead.
    document: "{{artifacts}}/report.md"
    default_gates: false
    result_schema:
      type: object
      required: [number, meaning]
      properties:
        number: { type: [number, string] }
        meaning: { type: string, minLength: 1 }
        recurring_tool_gaps:
          type: array
          maxItems: 5
          items:
            type: object
            required: [tool, must, example]
            properties:
              tool: { type: string, minLength: 1, description: Its name in a few words. }
              must: { type: string, minLength: 1, description: What it must take and give. }
              example: { type: string, minLength: 1, description: "An input, and the output that shows that it works." }
    follow_up:
      each: recurring_tool_gaps
      title: "Tool gap: {{item.tool}}"
      instructions: "Several analysts lacked this tool. What it must do: {{item.must}}"
      acceptance: "{{item.example}}"
      role: lead
