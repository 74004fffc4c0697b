name: download-artifact
description: Put each matching artifact in a folder of its own.
inputs:
  path: {description: A folder}
  pattern: {description: A glob of names}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}", PATTERN: "${{ inputs.pattern }}"}
      run: mkdir -p "$FOLDER" && cp -r "$STAND_IN_STORAGE"/$PATTERN "$FOLDER"
