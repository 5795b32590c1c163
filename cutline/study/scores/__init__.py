"""The kinds of score: a column, a picked marker, a formula and a combination. `definition.py` says what each gives."""
