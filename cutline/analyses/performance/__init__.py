"""How the rule does in the cases."""
