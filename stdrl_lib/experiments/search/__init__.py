"""The search for a model's best setting, which `tune` and `compare` share.

A search knows no model. It is given a setting, the values that some of its parameters may take
(`ranges`), and an `objective` that plays a setting and scores it. It spends its runs in `rounds`,
by evolution if a parameter has a whole range, and on `grids` if all have lists. `search` puts
these together.
"""
