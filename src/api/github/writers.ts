import { type GitHub, Refused } from "./client.ts";
import { type Comment, permissionSchema } from "./schemas.ts";

const REMEMBER_MS = 10 * 60_000;

/**
 * Starts the last line of everything that the team posts. It posts with the user's login, so only this tells them
 * apart.
 */
export const MARK = "<!-- rounds:";

/** Whether the team posted a comment. One that only quotes a team reply has the mark elsewhere, and does not count. */
export const isTeams = ({ body }: Comment): boolean => (body ?? "").split("\n").some((line) => line.startsWith(MARK));

/** Strips HTML comments, which could give agents instructions that no reader of the page has seen. */
export const visibleText = (text?: string | null): string =>
  (text ?? "")
    .replaceAll("\r\n", "\n")
    .replace(/(^```.*?^```|`[^`\n]+`)|<!--.*?(?:-->|(?!.))/gms, "$1")
    .replace(/[\u{e0000}-\u{e007f}]/gu, "")
    .trim();

/** Who may give the team work: the people with write access to the repository. */
export class Writers {
  private readonly known = new Map<string, { writes: boolean; at: number }>();

  constructor(
    private readonly github: GitHub,
    private readonly repo: string,
  ) {}

  /** The comments by people with write access, without the team's own replies. */
  async comments<T extends Comment>(all: T[]): Promise<T[]> {
    const kept: T[] = [];
    for (const comment of all)
      if (visibleText(comment.body) && !isTeams(comment) && (await this.wrote(comment))) kept.push(comment);
    return kept;
  }

  /** `author_association` is not enough: a member or collaborator may have only read access. */
  private async wrote({ user, author_association }: Comment): Promise<boolean> {
    if (!user) return false;
    const known = this.known.get(user.login);
    if (known && Date.now() - known.at < REMEMBER_MS) return known.writes;
    const path = `repos/${this.repo}/collaborators/${encodeURIComponent(user.login)}/permission`;
    const writes = await this.github.get(path, permissionSchema).then(
      ({ permission }) => ["admin", "maintain", "write"].includes(permission),
      (error) => {
        if (!(error instanceof Refused)) throw error;
        // GitHub reveals permissions only to callers who have write access themselves.
        return error.status === 403 && author_association === "OWNER";
      },
    );
    this.known.set(user.login, { writes, at: Date.now() });
    return writes;
  }
}
