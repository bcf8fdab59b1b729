import type { Command } from "commander";
import { doctor, type Finding } from "../../api/install/doctor.ts";
import { EXIT } from "../../core/protocol/failure.ts";
import { JSON_FLAG } from "../options.ts";
import { table } from "../show/table.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("check everything that a run needs, without a model request")
    .option(...JSON_FLAG)
    .action(async (flags: { json?: boolean }) => {
      const findings = await doctor();
      report(flags, { findings }, () => table(findings.flatMap(rowsOf)));
      if (findings.some(({ verdict }) => verdict === "fault")) process.exitCode = EXIT.error;
    });
}

const rowsOf = ({ verdict, subject, text }: Finding): string[][] =>
  text.split("\n").map((line, n) => (n === 0 ? [verdict, subject, line] : ["", "", line]));
