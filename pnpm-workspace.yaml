packages:
  - packages/*
  - apps/*
  - tooling

ignoredBuiltDependencies:
  - esbuild
