"""Results for elsewhere: HTML, JSON, CSV and a notebook's figures."""
