"""The records that travel between packages. Their field names are those of store format 1.

They are in several modules so that a hook defines only those that it uses.
"""
