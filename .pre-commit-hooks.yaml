- id: ctx-lint
  name: git ctx lint
  description: Checks the code against its @constraint blocks.
  entry: git-ctx lint --affected
  args: [--]  # a file's name may begin with a dash
  language: python
  types: [file]
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: ctx-index
  name: git ctx index
  description: Brings the index up to date. The hooks of `git ctx init` do this sooner, in the background.
  entry: git-ctx index
  language: python
  always_run: true
  pass_filenames: false
  stages: [post-commit, post-checkout, post-merge, post-rewrite]
  minimum_pre_commit_version: "3.2.0"
