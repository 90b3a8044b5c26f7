"""A network as the compiled loop sees it: flat arrays, and records that say what lies where."""

from typing import Any, NamedTuple

import numpy as np

from stdrl_lib._support.compiled import inlined
from stdrl_lib._support.exact.lanes import WIDTH, load, spread, store
from stdrl_lib.spiking.plasticity import Terms

f32: Any = np.float32
TINY = f32(1e-12)  # keeps decaying values out of the slow, denormal range


def _record(whole: str, real: str = "") -> np.dtype:
    fields = [(name, "i8") for name in whole.split()] + [(name, "f4") for name in real.split()]
    return np.dtype(fields, align=True)


ROW = _record("value start n at")  # joins one value to n neurons, by the n numbers at `at`
LINK = _record("source synapse", "weight")
SYNAPSE = _record("target", "decay level")
PLASTIC = _record(
    "pre n_pre post n_post own weights_at pre_at is_dense adapts inhibited",
    " ".join(Terms._fields) + " decay rho recovering fade relaxing eligible_decay",
)
PRE = _record("fired_at", "r1 r2 share share_lost factor d d_found")


class State(NamedTuple):
    """A network as the loop sees it. Arrays by neuron end in a stretch for each plastic matrix."""

    sources: np.ndarray  # the inputs, then the values decoded from the last step's spikes
    links: np.ndarray  # from sources to synapses
    synapses: np.ndarray
    sums: np.ndarray  # the probes, then whatever else synapses add up to
    encoding: np.ndarray  # rows from sums to currents
    decoding: np.ndarray  # rows from spikes to sources
    watched: np.ndarray  # rows from spikes to the raster
    table: np.ndarray  # the rows' encoders and decoders
    bias: np.ndarray
    current: np.ndarray  # in a plastic matrix's own stretch, this is κ α_j ⟨e_j, δ⟩
    voltage: np.ndarray
    asleep: np.ndarray  # the refractory time left
    spikes: np.ndarray
    noise: np.ndarray  # each neuron's amplitude; empty if there is none
    random: np.ndarray
    plastic: np.ndarray
    weights: np.ndarray
    pre: np.ndarray  # a record for each row of each plastic matrix
    synaptic: np.ndarray  # the current that a plastic matrix delivers
    o1: np.ndarray
    o2: np.ndarray
    gain: np.ndarray  # of the postsynaptic neurons, for shared inhibition
    pooling: np.ndarray  # the share of each one's drive that enters it
    adapted: np.ndarray  # what homeostasis has added to each bias
    rise: np.ndarray  # and adds at each step
    drop: np.ndarray  # and takes at each spike
    first_weights: np.ndarray  # empty unless some weights decay
    eligible: np.ndarray  # a trace for each weight; empty unless some rule has one
    tally: np.ndarray
    fired: np.ndarray  # room for a list of neurons


@inlined()
def add_scaled(
    to: np.ndarray, start: int, scale: float, source: np.ndarray, at: int, n: int
) -> None:
    """to[start : start + n] += scale * source[at : at + n]"""
    for j in range(0, n, WIDTH):
        store(to, start + j, load(to, start + j) + spread(scale) * load(source, at + j))
