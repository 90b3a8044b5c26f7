"""The lab in which the saliences can be dragged."""

from stdrl_lib.spiking.basal_ganglia import circuit
from stdrl_lib.spiking.network import Network
from stdrl_lib.widgets.export import Export
from stdrl_lib.widgets.lab import Lab, bundle, slider

SALIENCES = 0.8, 0.4, 0.3
# With fewer in a channel, the thalamus magnifies their errors until it departs from the rate model.
NEURONS = 800


class SelectionLab(Lab):
    """The spiking basal ganglia with three actions, live.

    Example:
        >>> from stdrl_lib.widgets.selection import SelectionLab
        >>> lab = SelectionLab()
    """

    def __init__(self) -> None:
        net = Network(seed=0)
        tonic, cortex, nuclei, probes = circuit(net, len(SALIENCES), NEURONS)
        export = Export(net)
        number = export.number
        world = {
            "network": export.data,
            "held": [(number[tonic], [1])],
            "cortex": number[cortex],
            "nuclei": [
                {
                    "name": name,
                    "ensembles": [number[x] for x in nuclei[name]],
                    "probes": [number[x] for x in probes[name]],
                }
                for name in nuclei
            ],
        }
        controls = {
            f"salience_{i}": slider(f"salience {i + 1}", value, 0, 1, 0.05)
            for i, value in enumerate(SALIENCES)
        }
        super().__init__("selection", controls, worker=bundle("spiking_worker"), world=world)
