name: "Related posts"

on:
  push:
    branches: ["main"]
  schedule:
    - cron: "17 3 * * *" # picks up posts whose date has come
  workflow_dispatch:
    inputs:
      reembed:
        description: Embed every post again, and rank afresh
        type: boolean

permissions:
  contents: write
  pull-requests: write

# By event, so that a push never displaces a manual run that is waiting.
concurrency: ${{ github.workflow }}-${{ github.event_name }}

jobs:
  related:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/prelims-action@v1
        with:
          reembed: ${{ inputs.reembed }}
