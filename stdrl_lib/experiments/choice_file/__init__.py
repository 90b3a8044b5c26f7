"""Reading a table of two-armed bandit trials, just as a laboratory saved it.

There are three steps. `_files` finds the table in a file, `_rows` decides which of its rows are
trials, and `_columns` works out what the text in each column means.
"""

from stdrl_lib.experiments.choice_file._call import read_choices

__all__ = ["read_choices"]
