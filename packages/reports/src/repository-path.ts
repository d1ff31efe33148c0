import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/**
 * Gives a file's path as GitHub knows it: from the root of its repository, with slashes, wherever the command runs.
 * Outside any repository it is from the working folder, and a file that is not in there gets its absolute path.
 */
export function repositoryPaths(cwd = process.cwd()): (file: string) => string {
  const roots = new Map<string, string | undefined>();
  function rootOf(folder: string): string | undefined {
    if (!roots.has(folder)) {
      const parent = dirname(folder);
      roots.set(folder, existsSync(join(folder, ".git")) ? folder : parent === folder ? undefined : rootOf(parent));
    }
    return roots.get(folder);
  }
  return (file) => {
    const path = resolve(cwd, file);
    // The working folder's first, since a submodule has a root of its own. A checkout without git has only the variable.
    for (const root of [rootOf(cwd), rootOf(dirname(path)), process.env.GITHUB_WORKSPACE, cwd]) {
      const inside = root ? relative(root, path) : "..";
      if (inside.split(sep)[0] !== ".." && !isAbsolute(inside)) return inside.split(sep).join("/");
    }
    return path;
  };
}
