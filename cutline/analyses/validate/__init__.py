"""Whether the rule holds in other patients, and how many of them it takes to tell."""
