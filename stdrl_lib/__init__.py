"""Reinforcement learning with synaptic mechanisms.

`__init__.pyi` lists the names that are offered here. Each is imported on first use, which keeps
`stdrl --help` quick.
"""

import gymnasium
import lazy_loader

from stdrl_lib._support.version import VERSION

__version__ = VERSION
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

gymnasium.register("stdrl/Pendulum-v0", "stdrl_lib.td.pendulum:PendulumEnv")
