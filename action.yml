name: Related posts for Hugo
description: Give each post of a Hugo blog its related posts, in one pull request that keeps itself up to date.
branding:
  icon: link
  color: blue

# Defaults stay empty, so that they are written only in the code, and do not override prelims.toml.
inputs:
  # generated: inputs
  site:
    description: "The folder of the Hugo site. By default the top of the workspace."
  mode:
    description: "What to do with the lists. By default pull-request. One of pull-request, commit, write, check."
  token:
    description: "The token that pushes and opens the pull request. By default the workflow's."
    default: ${{ github.token }}
  base:
    description: "The branch to work on. By default the one checked out, or else the event's."
  reembed:
    description: "Embed every post again, and rank afresh. Give true or false."
  sign-commits:
    description: "Commit through GitHub's API, which signs, for a base that demands signatures. Give true or false."
  memory-budget:
    description: "Fail, after saving the work, if more GB than this were used. By default 7."
  shard:
    description: "I/N: only embed share I of N into the folder that pieces names."
  pieces:
    description: "A folder of vectors: a shard writes to it, and the last job reads it."
  config:
    description: "A file to read instead of prelims.toml: ours in TOML, or prelims-cli's in YAML."
  model:
    description: "A preset, a hub repository, a folder or provider:model. A new site gets bekko-a25m."
  revision:
    description: "The commit, tag or branch of a hub model."
  model-file:
    description: "The weights file within the model, such as onnx/model.onnx."
  pooling:
    description: "How token states become one vector. One of mean, cls, max, last, graph."
  prefix:
    description: "Text put before each post, for models that expect it."
  prompt-name:
    description: "One of a sentence-transformers model's own prompts."
  task:
    description: "The task adapter of a sentence-transformers model, or a hosted model's input type."
  max-chars:
    description: "How much of a post is embedded. A new site gets 8000."
  precision:
    description: "fast computes in int8 where a check allows. A new site gets exact. One of exact, fast."
  sections:
    description: "The sections that hold posts; / is the top-level pages, and * is all with those. By default mainSections, or all sections. One to a line."
  join:
    description: "Sections that share their posts, as post+blog, * or none. By default those in one written language. One to a line."
  top-k:
    description: "How many related posts a list holds at most. By default 3."
  ranking:
    description: "Compare posts by meaning and words, by meaning alone, or by words alone. One of hybrid, cosine, lexical. By default hybrid."
  min-score:
    description: "Leave out posts whose cosine is lower, in place of the usual floor. -1 fills every list."
  max-age-days:
    description: "Leave out posts that are more days old than this."
  only-older:
    description: "List only posts that are older than the post itself. Give true or false."
  exclude:
    description: "Globs of posts to keep out of every list. One to a line."
  exclude-tags:
    description: "Tags or categories whose posts stay out of every list. One to a line."
  no-list:
    description: "Globs of posts that get no list. One to a line."
  no-list-tags:
    description: "Tags or categories whose posts get no list. One to a line."
  ignore:
    description: "Globs of files that are not posts at all. One to a line."
  git-ignored:
    description: "Whether files that git ignores are posts. By default only in write mode, or if there are no others. One of include, skip."
  existing-lists:
    description: "For lists that are there before the first run: replace them, or keep their entries as pins. One of replace, keep."
  output:
    description: "Where lists go. By default front matter, or data on a site that takes its dates from git. One of front-matter, data."
  key:
    description: "The name of the front-matter key: one word that Hugo does not use itself. By default recommendations."
  # end

outputs:
  # generated: outputs
  posts:
    description: "The number of posts."
    value: ${{ steps.skip.outputs.posts || steps.run.outputs.posts || steps.embed.outputs.posts }}
  embedded:
    description: "How many of them this run embedded."
    value: ${{ steps.skip.outputs.embedded || steps.run.outputs.embedded || steps.embed.outputs.embedded }}
  changed:
    description: "How many lists differ from the base, or from the workspace in the modes write and check."
    value: ${{ steps.skip.outputs.changed || steps.run.outputs.changed || steps.embed.outputs.changed }}
  pull-request-number:
    description: "The number of the open pull request, if there is one."
    value: ${{ steps.skip.outputs.pull-request-number || steps.run.outputs.pull-request-number || steps.embed.outputs.pull-request-number }}
  pull-request-url:
    description: "Its address."
    value: ${{ steps.skip.outputs.pull-request-url || steps.run.outputs.pull-request-url || steps.embed.outputs.pull-request-url }}
  peak-memory-mb:
    description: "The most memory that the run or a child process held."
    value: ${{ steps.skip.outputs.peak-memory-mb || steps.run.outputs.peak-memory-mb || steps.embed.outputs.peak-memory-mb }}
  seconds:
    description: "How long the run took, with its set-up."
    value: ${{ steps.skip.outputs.seconds || steps.run.outputs.seconds || steps.embed.outputs.seconds }}
  # end

runs:
  using: composite
  steps:
    - name: Name the folders and caches
      id: names
      shell: bash
      env:
        JOB: ${{ inputs.site }} ${{ inputs.shard }}
        KIND: ${{ inputs.mode }} ${{ inputs.base }}
      run: |
        short() { git hash-object --stdin | cut -c 1-16; }
        started=${EPOCHREALTIME:-$(date +%s)}
        {
          echo "started=${started/,/.}"
          echo "home=$RUNNER_TEMP/prelims-action"
          echo "lock=$({ cat "$GITHUB_ACTION_PATH/requirements/action.txt"; echo "${ImageOS:-}"; } | short)"
          echo "job=$(echo "$JOB" | short)"
          echo "receipt=receipt-$(echo "$JOB $KIND" | short)"
        } >> "$GITHUB_OUTPUT"

    # A cache entry cannot be changed. So the receipt, the vectors and the model are restored by the start
    # of their key, and saved under a new one when what they hold has changed.
    - name: Restore the receipt of the last run
      id: receipt
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.receipt }}
        key: prelims-action-${{ steps.names.outputs.receipt }}
        restore-keys: prelims-action-${{ steps.names.outputs.receipt }}-

    - name: Skip the rest if nothing has changed
      id: skip
      shell: bash
      env:
        PRELIMS_INPUTS: ${{ toJSON(inputs) }}
        PRELIMS_STARTED: ${{ steps.names.outputs.started }}
        PRELIMS_RECEIPT: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.receipt }}/receipt
      run: |
        if [ -f "$PRELIMS_RECEIPT" ]; then
          "$(command -v python3 || command -v python)" -E -S "$GITHUB_ACTION_PATH/entrypoint.py" --skip-if-unchanged 2>/dev/null ||
            echo "Skipping needs Python 3.12 or later on the runner, so the job runs in full."
        fi

    - name: Get uv
      if: steps.skip.outputs.skipped != 'true'
      uses: astral-sh/setup-uv@68559e99cc807c1eb7e9238fd43a15bba460eec2 # v10.3.3
      with:
        version: 0.14.1
        working-directory: ${{ github.action_path }}
        enable-cache: false
        add-problem-matchers: false

    - name: Restore the packages
      id: packages
      if: steps.skip.outputs.skipped != 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/packages
        key: prelims-action-packages-${{ runner.os }}-${{ runner.arch }}-${{ steps.names.outputs.lock }}

    - name: Install the packages
      id: install
      if: steps.skip.outputs.skipped != 'true'
      shell: bash
      env:
        UV_CACHE_DIR: ${{ steps.names.outputs.home }}/packages
        VENV: ${{ steps.names.outputs.home }}/venv
      run: |
        uv venv --quiet --no-config --no-project --allow-existing --python 3.14 "$VENV"
        uv pip sync --quiet --no-config --python "$VENV" --require-hashes --only-binary :all: \
          "$GITHUB_ACTION_PATH/requirements/action.txt"
        echo "python=$(uv python find --no-config --no-project "$VENV")" >> "$GITHUB_OUTPUT"

    - name: Save the packages
      if: steps.skip.outputs.skipped != 'true' && steps.packages.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/packages
        key: ${{ steps.packages.outputs.cache-primary-key }}

    - name: Restore the vectors of earlier jobs
      id: vectors
      if: steps.skip.outputs.skipped != 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.job }}
        key: prelims-action-vectors-${{ steps.names.outputs.job }}
        restore-keys: prelims-action-vectors-${{ steps.names.outputs.job }}-

    # This stops at the first text that needs a model from the hub, and names that model.
    - name: Find related posts
      id: run
      if: steps.skip.outputs.skipped != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        PRELIMS_INPUTS: ${{ toJSON(inputs) }}
        PRELIMS_STARTED: ${{ steps.names.outputs.started }}
        PRELIMS_RECEIPT: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.receipt }}/receipt
        PRELIMS_NO_DOWNLOADS: "1"
        XDG_CACHE_HOME: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.job }}
      run: exec "$PYTHON" -E "$GITHUB_ACTION_PATH/entrypoint.py"

    - name: Restore the model
      id: model
      if: steps.run.outputs.needs-model
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/models/hub
        key: prelims-action-model-${{ steps.run.outputs.needs-model }}
        restore-keys: prelims-action-model-${{ steps.run.outputs.needs-model }}-

    - name: Find related posts, with the model
      id: embed
      if: steps.run.outputs.needs-model
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        PRELIMS_INPUTS: ${{ toJSON(inputs) }}
        PRELIMS_STARTED: ${{ steps.names.outputs.started }}
        PRELIMS_RECEIPT: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.receipt }}/receipt
        PRELIMS_MODELS: ${{ steps.names.outputs.home }}/models/hub
        HF_HOME: ${{ steps.names.outputs.home }}/models
        XDG_CACHE_HOME: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.job }}
      run: exec "$PYTHON" -E "$GITHUB_ACTION_PATH/entrypoint.py"

    - name: See what the caches hold
      id: held
      if: always() && steps.install.outputs.python
      shell: bash
      env:
        MODELS: ${{ steps.names.outputs.home }}/models/hub
        VECTORS: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.job }}
        RECEIPT: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.receipt }}
      run: |
        mkdir -p "$MODELS" "$VECTORS" "$RECEIPT"
        put() { if [ -n "$2" ]; then echo "$1=$(sort <<< "$2" | git hash-object --stdin)" >> "$GITHUB_OUTPUT"; fi; }
        put model "$(cd "$MODELS" && find . -path '*/snapshots/*' ! -type d)"
        put vectors "$(cd "$VECTORS" && find . -type f -exec cksum {} +)"
        put receipt "$(cd "$RECEIPT" && find . -type f -exec cat {} +)"

    - name: Save the vectors
      if: always() && steps.held.outputs.vectors && !endsWith(steps.vectors.outputs.cache-matched-key, steps.held.outputs.vectors)
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.job }}
        key: prelims-action-vectors-${{ steps.names.outputs.job }}-${{ steps.names.outputs.started }}-${{ steps.held.outputs.vectors }}

    - name: Save the model
      if: always() && steps.run.outputs.needs-model && steps.held.outputs.model && !endsWith(steps.model.outputs.cache-matched-key, steps.held.outputs.model)
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/models/hub
        key: prelims-action-model-${{ steps.run.outputs.needs-model }}-${{ steps.held.outputs.model }}

    - name: Save the receipt
      if: steps.held.outputs.receipt && !endsWith(steps.receipt.outputs.cache-matched-key, steps.held.outputs.receipt)
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.names.outputs.home }}/${{ steps.names.outputs.receipt }}
        key: prelims-action-${{ steps.names.outputs.receipt }}-${{ steps.names.outputs.started }}-${{ steps.held.outputs.receipt }}
