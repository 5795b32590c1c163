"""Results for elsewhere: HTML, Word, a workbook, JSON, CSV and a notebook's figures."""
