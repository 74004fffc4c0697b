name: cache/restore
description: Restore the entry with this key, or the newest whose key starts with restore-keys.
inputs:
  path: {description: A folder}
  key: {description: The key}
  restore-keys: {description: One start of a key, default: ""}
outputs:
  cache-hit: {description: The key matched, value: "${{ steps.restore.outputs.hit }}"}
  cache-primary-key: {description: The key, value: "${{ steps.restore.outputs.key }}"}
  cache-matched-key: {description: The key found, value: "${{ steps.restore.outputs.matched }}"}
runs:
  using: composite
  steps:
    - id: restore
      shell: bash
      env: {FOLDER: "${{ inputs.path }}", KEY: "${{ inputs.key }}", START: "${{ inputs.restore-keys }}"}
      run: |
        cd "$STAND_IN_STORAGE"
        found=$(ls -t | grep -E "^($KEY\$|${START:-/})" | sed -n 1p || true)
        if [ -n "$found" ]; then mkdir -p "$FOLDER" && tar -xf "$found" -C "$FOLDER"; fi
        if [ "$found" = "$KEY" ]; then echo hit=true >> "$GITHUB_OUTPUT"; fi
        printf 'key=%s\nmatched=%s\n' "$KEY" "$found" >> "$GITHUB_OUTPUT"
