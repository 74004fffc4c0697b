- id: prelims-action
  name: Update related posts
  description: Bring the lists of related posts up to date. For a site in a subfolder, give the folder in `args`.
  entry: prelims-action run
  language: python
  language_version: python3.14
  pass_filenames: false
  always_run: true # a commit that only deletes a post changes lists too
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
