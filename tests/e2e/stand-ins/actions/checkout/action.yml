name: checkout
description: Fetch the event's commit at depth 1.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        git init --quiet
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        git fetch --quiet --depth=1 origin "$GITHUB_REF"
        git checkout --quiet -B "$GITHUB_REF_NAME" FETCH_HEAD
