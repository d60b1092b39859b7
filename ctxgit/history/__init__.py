"""What changed: in recent commits, and since the last one."""
