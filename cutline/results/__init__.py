"""A study's numbers, as frozen types. Pages, reports, text and JSON only present them.

The names of the fields are the keys of the JSON. One whose default is None is absent until it is asked for.
"""
