import { rmSync } from "node:fs";
import { join } from "node:path";
import { fakeProgram } from "../../engine/work.ts";

const GPG = String.raw`cat >/dev/null
[ ! -e "$HOME/locked" ] || { echo "gpg: signing failed: No pinentry" >&2; exit 2; }
printf '\n[GNUPG:] SIG_CREATED \n' >&2
printf -- '-----BEGIN PGP SIGNATURE-----\nx\n-----END PGP SIGNATURE-----\n'`;

/** Makes the project's user one who signs commits, with a fake gpg. */
export async function signingKey(p) {
  fakeProgram(p, "gpg", GPG);
  await p.git("config", "commit.gpgSign", "yes");
  const start = await p.git("rev-parse", "HEAD");
  return {
    lock: () => p.write(join(p.home, "locked"), ""),
    unlock: () => rmSync(join(p.home, "locked")),
    /** For each commit since then, whether it is signed. */
    async signedIn(ref) {
      const commits = (await p.git("log", "--format=raw", `${start}..${ref}`)).split(/^(?=commit )/m);
      return commits.map((commit) => commit.includes("\ngpgsig "));
    },
  };
}
