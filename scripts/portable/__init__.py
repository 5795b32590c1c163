"""The portable Windows folder: its lock, its build, its launcher, and its check under Wine."""
