import { endTree } from "./tree.ts";

for (const tree of process.argv.slice(2)) {
  const [mark = "", leader] = tree.split(":");
  void endTree({ mark, leader: leader ? Number(leader) : undefined });
}
