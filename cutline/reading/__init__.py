"""From a file to cases: `files` reads a table, `scores` and `outcomes` its cells, and `cases` accounts for rows."""
