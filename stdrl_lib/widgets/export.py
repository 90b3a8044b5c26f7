"""A `Network` as plain data, for the simulator in `spikes.js`. So no circuit is written twice."""

from typing import Any

from stdrl_lib._support.checks import InputError
from stdrl_lib.spiking import lif
from stdrl_lib.spiking.network import Input, Network, Plastic
from stdrl_lib.spiking.plasticity import RELAX_EVERY, PlasticityRule, decay, terms
from stdrl_lib.spiking.running import DT
from stdrl_lib.widgets.lab import packed


def exported_rule(plastic: Plastic) -> dict[str, Any]:
    """The constants of a plastic matrix's rule."""
    rule = plastic.rule
    rise, drop = plastic.homeostasis(DT)
    if not isinstance(rule, PlasticityRule) or rule.eligibility or (plastic.pre_factor != 1).any():
        raise InputError("a lab can run only a built-in rule, with no eligibility or pre_factor")
    return terms(rule, DT)._asdict() | {
        "kappa": rule.kappa,
        "rho": rule.rho,
        "d_decay": decay(DT, rule.recovery),
        "inhibition": rule.inhibition,
        "relaxing": 1 - decay(RELAX_EVERY * DT, rule.decay) if rule.decay else 0,
        "rise": packed(rise),
        "drop": packed(drop),
    }


class Export:
    """A network's `data`, in which each part is known by its `number`."""

    def __init__(self, net: Network) -> None:
        if any(net.ensembles.values()):
            raise InputError("a lab cannot run neurons with noise")
        ports = [*net.probes, *net.injected.values(), *(p.error for p in net.plastic)]
        parts: list[Any] = [*net.ensembles, *net.inputs, *ports]  # the ensembles come first
        self.number = number = {part: i for i, part in enumerate(parts)}
        ensembles = [
            {
                "encoders": packed(cells.scaled_encoders),
                "gain": packed(cells.gain),
                "bias": packed(cells.bias),
                "voltage": packed(voltage),
                "gate": number.get(net.injected.get(cells)),
            }
            for cells, voltage in net._first_voltages().items()
        ]
        connections = [
            {
                "pre": number[c.pre],
                "post": number[c.post],
                "matrix": packed(c.matrix() if isinstance(c.pre, Input) else c.matrix() / DT),
                "kept": decay(DT, c.tau),
            }
            for c in net.connections
        ]
        plastic = [
            {
                "pre": number[p.pre],
                "post": number[p.post],
                "error": number[p.error],
                "weights": packed(p.weights),
                "feedback": packed(p.feedback),
                "kept": decay(DT, p.tau),
                "rule": exported_rule(p),
            }
            for p in net.plastic
        ]
        self.data = {
            "constants": {
                "dt": DT,
                "tauRc": lif.TAU_RC,
                "tauRef": lif.TAU_REF,
                "relaxEvery": RELAX_EVERY,
            },
            "dims": [part.dims for part in parts],
            "ensembles": ensembles,
            "connections": connections,
            "plastic": plastic,
        }
