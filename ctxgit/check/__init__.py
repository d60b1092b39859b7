"""The lint and check commands: judging a commit, or the answer of a model, against the rules."""
