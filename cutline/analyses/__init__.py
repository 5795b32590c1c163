"""The analyses of a study. Each holds its numbers, its words and its figures, and `catalogue` lists their views.

A view's numbers are frozen types whose fields are the keys of the JSON. A field whose default is None is absent until
it is asked for.
"""
