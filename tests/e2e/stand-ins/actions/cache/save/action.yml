name: cache/save
description: Save a folder under a key that is not taken.
inputs:
  path: {description: A folder}
  key: {description: The key}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", KEY: "${{ inputs.key }}"}
      run: test -e "$STAND_IN_STORAGE/$KEY" || tar -cf "$STAND_IN_STORAGE/$KEY" -C "$FOLDER" .
