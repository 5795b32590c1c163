"""What every analysis is written in: notes, tables, cells, charts and citations. Pages and reports share them."""
