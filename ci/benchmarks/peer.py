"""A `Network` rebuilt in Nengo, with the same gains, biases, encoders and fitting points."""

from typing import Any

import nengo
import numpy as np

from stdrl_lib.spiking.nef import Ensemble
from stdrl_lib.spiking.network import Input, Network, Plastic
from stdrl_lib.spiking.plasticity import POSTER, Rule


def _ensemble(e: Ensemble) -> Any:
    return nengo.Ensemble(
        e.n,
        e.dims,
        radius=e.radius,
        gain=e.gain,
        bias=e.bias,
        encoders=e.encoders,
        eval_points=e.points / e.radius,
    )


def _plastic(p: Plastic, parts: dict[Any, Any]) -> Any:
    """PES on a full matrix is the rate rule. Nengo starts it from zero weights."""
    assert isinstance(p.rule, Rule) and p.rule.name == "rate" and p.rule.kappa is not None
    return nengo.Connection(
        parts[p.pre],
        parts[p.post],
        function=lambda x: np.zeros(p.post.dims),
        solver=nengo.solvers.LstsqL2(weights=True),
        synapse=p.tau,
        learning_rule_type=nengo.PES(p.rule.kappa * p.pre.n, pre_synapse=POSTER.tau_plus),
    )


def in_nengo(
    net: Network, inputs: dict[Input, np.ndarray], dt: float = 0.001
) -> tuple[Any, dict[Any, Any]]:
    """Nengo's built simulator, and its object for each part. Inputs have a row for each step."""
    errors = [p.error for p in net.plastic]
    with nengo.Network(seed=0) as model:
        parts: dict[Any, Any] = {e: _ensemble(e) for e in net.ensembles}
        parts |= {u: nengo.Node(nengo.processes.PresentInput(x, dt)) for u, x in inputs.items()}
        parts |= {p: _plastic(p, parts) for p in net.plastic}
        parts |= {p.error: parts[p].learning_rule for p in net.plastic}
        for c in net.connections:
            if c.post in net.probes:
                assert not isinstance(c.pre, Ensemble) or np.all(c.values == c.pre.points)
                parts[c.post] = nengo.Probe(parts[c.pre], synapse=c.tau or None)
                continue
            nengo.Connection(
                parts[c.pre],
                parts[c.post],
                function=c.values,
                eval_points=c.pre.points / c.pre.radius if isinstance(c.pre, Ensemble) else None,
                transform=-c.transform if c.post in errors else c.transform,  # output − target
                synapse=c.tau or None,
            )
        parts |= {(e, "spikes"): nengo.Probe(parts[e].neurons) for e in net.rasters}
    builder = nengo.builder.Model(dt, decoder_cache=nengo.cache.NoDecoderCache())
    return nengo.Simulator(model, dt, model=builder, progress_bar=False), parts
