/** The command to paste, for a folder that `tool` turns into manifests. */
export function renderAdvice(tool: string, folder: string): string {
  // Helm takes a bare name for a chart in a repository if it can, and both tools take a leading dash for an option.
  const path = /^[./]|^[a-z]:\\/i.test(folder) ? folder : `./${folder}`;
  const quoted = /^[\w./\\:@+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  return `to check what it renders, run: ${tool} ${quoted} | pratique check -`;
}
