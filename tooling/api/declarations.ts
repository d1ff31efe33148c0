import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";

interface EntryPoint {
  /** As a user imports it. */
  specifier: string;
  folder: string;
  types: string;
}

interface Manifest {
  name: string;
  private?: boolean;
  exports?: Record<string, string | { types: string }>;
}

function entryPoints(root: string): EntryPoint[] {
  const folders = ["packages", "apps"].flatMap((top) =>
    readdirSync(join(root, top)).map((name) => join(root, top, name)),
  );
  return folders.flatMap((folder) => {
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest;
    return Object.entries(manifest.private ? {} : (manifest.exports ?? {})).flatMap(([path, target]) =>
      typeof target === "string"
        ? []
        : { specifier: manifest.name + path.slice(1), folder, types: join(folder, target.types) },
    );
  });
}

function configOf({ specifier, folder, types }: EntryPoint, destination: string): ExtractorConfig {
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, "package.json"),
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: types,
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          compilerOptions: { target: "ES2023", module: "ESNext", moduleResolution: "Bundler", types: ["node"] },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: specifier.replace("@pratique/", "").replace("/", "-"),
        reportFolder: destination,
        reportTempFolder: destination,
        // A type that has no exported name can still break the code that uses it.
        includeForgottenExports: true,
      },
    },
  });
}

/** Writes a report of the built declarations of each entry point that is published. */
export function reportDeclarations(root: string, destination: string): void {
  const entries = entryPoints(root);
  const additionalEntryPoints = entries.map(({ types }) => types);
  let compilerState: CompilerState | undefined;
  for (const entry of entries) {
    const config = configOf(entry, destination);
    compilerState ??= CompilerState.create(config, { additionalEntryPoints });
    const { succeeded } = Extractor.invoke(config, {
      compilerState,
      localBuild: true,
      // It would announce each file that it makes.
      messageCallback: (message) => (message.handled = message.logLevel !== ExtractorLogLevel.Error),
    });
    if (!succeeded) throw new Error(`cannot report the declarations of ${entry.specifier}`);
  }
}
