"""The pinned options, and the decision among them."""
