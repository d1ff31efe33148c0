- id: pratique-check
  name: pratique check
  description: Judge Kubernetes manifests against your policies and presets, as the cluster would.
  language: node
  entry: pratique check
  args: [.]
  # One manifest's verdict depends on the policies, the settings and the other manifests, so all are checked together.
  pass_filenames: false
  files: \.(ya?ml|json|[cm]?[jt]s)$
