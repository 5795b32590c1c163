"""The `cutline` command. Each subcommand has a file of its own, and `options.py` has the flags that they share."""

from .command_group import commands, main

__all__ = ["commands", "main"]
