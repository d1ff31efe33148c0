export * from "@pratique/pepr";
