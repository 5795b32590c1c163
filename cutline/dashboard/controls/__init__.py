"""The controls and the frame that several pages share."""
