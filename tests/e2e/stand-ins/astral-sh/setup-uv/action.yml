name: setup-uv
description: Use the uv that is on PATH.
runs:
  using: composite
  steps:
    - shell: bash
      run: uv --version
