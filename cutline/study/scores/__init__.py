"""The kinds of score: a column, a formula, a picked marker and a combination."""
