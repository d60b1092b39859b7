"""The store in .git/ctx, and keeping it equal to the work tree."""
