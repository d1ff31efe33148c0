name: Pratique
description: Judge Kubernetes manifests against your policies and presets, and annotate the pull request.
branding:
  icon: anchor
  color: blue

inputs:
  paths:
    description: The files and folders of manifests, one on each line.
    default: .
  presets:
    description: Ready sets of policies, separated by commas. By default those of the settings file.
  policies:
    description: Files and folders of policies, separated by commas. By default those of the settings file.
  config:
    description: The settings file. By default pratique.yaml, if there is one.
  output:
    description: The format of the report.
    default: github

runs:
  using: composite
  steps:
    - name: Build Pratique
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm run setup
        node_modules/.bin/tsup --config tooling/bundle/tsup.config.js
    - name: Check
      shell: bash
      # Inputs arrive as variables, so that the shell never runs their text.
      env:
        PATHS: ${{ inputs.paths }}
        PRATIQUE_PRESET: ${{ inputs.presets || env.PRATIQUE_PRESET }}
        PRATIQUE_POLICIES: ${{ inputs.policies || env.PRATIQUE_POLICIES }}
        PRATIQUE_CONFIG: ${{ inputs.config || env.PRATIQUE_CONFIG }}
        PRATIQUE_OUTPUT: ${{ inputs.output }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PATHS"
        node "$GITHUB_ACTION_PATH/bundle/bin.js" check -- "${paths[@]}"
