// A module hook. In the built packages, it has each `catch` and `messageOf` show what was thrown to `mistakes.ts`.
export async function load(url, context, nextLoad) {
  const loaded = await nextLoad(url, context);
  if (!/\/packages\/[\w-]+\/dist\//.test(url) || loaded.format !== "module") return loaded;
  const source = String(loaded.source)
    .replace(/\} catch \{$/gm, "} catch (unnamed) {")
    .replace(/(?:\} catch |^function messageOf)\((\w+)\) \{$/gm, "$& globalThis.onCaught?.($1);");
  return { ...loaded, source };
}
