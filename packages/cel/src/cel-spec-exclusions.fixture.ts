/** The cases of cel-spec that are not run: by their path, or by a text anywhere in the case. */
export const EXCLUSIONS = [
  {
    reason: "they need protocol buffer messages",
    path: /^(proto2|proto2_ext|proto3|enums|dynamic|wrappers)\//,
    text: /TestAllTypes|google\.protobuf\.\w+\s*\{|objectValue|"wrapper"|messageType/,
  },
  { reason: "neither Kubernetes nor Kyverno has the extension", path: /^block_ext\// },
  { reason: "Kubernetes has no backtick field names", path: /^fields\/quoted_map_fields\// },
  { reason: "Kubernetes has no containers", text: /"container":/ },
  { reason: "they declare functions of their own", text: /"function":/ },
  {
    reason: "they skip the type checker, which Kubernetes always runs",
    path: /\/(unbound_is_runtime_error|not_eq_list_length|\w+_mixed_types|mixed_type|short_circuit_type_\w+|receiver_function_names\/\w+)$/,
  },
  {
    reason: "the API server refuses a constant index of the wrong type at once",
    path: /\/map_bad_key_type_(or_true|and_false)$/,
  },
  {
    reason: "the API server allows a double or a repeated key in a map",
    path: /\/(map_key_float|map_value_repeat_key\w*)$/,
  },
  {
    reason: "to the API server a field of a scalar is absent, not an error",
    path: /\/(map_null_entry_no_such_key|map_present_key_invalid_field)$/,
  },
  { reason: "the API server gives -1 for a search that starts past the end", path: /\/(last)?indexof_out_of_range$/ },
  {
    reason: "Kubernetes has an earlier `format`, which writes floats, lists and maps otherwise",
    path: /^string_ext\/format\/(.*(scientific|infinity support|NaN support for decimal|support for (lists|maps))|list support|map support)/,
  },
];

export function exclusionOf({ path, original }) {
  return EXCLUSIONS.find((exclusion) => exclusion.path?.test(path) || exclusion.text?.test(JSON.stringify(original)));
}
