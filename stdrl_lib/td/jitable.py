"""The equations that compiled code calls.

They are made known to Numba here, so that `equations.py` needs only NumPy and runs in a browser.
"""

from numba.extending import register_jitable

from stdrl_lib.td import equations

td_error = register_jitable(equations.td_error)
synapse_step = register_jitable(equations.synapse_step)
