name: upload-artifact
description: Keep a folder under a name.
inputs:
  path: {description: A folder}
  name: {description: The name}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", NAME: "${{ inputs.name }}"}
      run: cp -r "$FOLDER" "$STAND_IN_STORAGE/$NAME"
