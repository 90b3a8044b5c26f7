"""The settings of the spiking actor and critic, and the phases of its trial."""

from dataclasses import dataclass, replace

from stdrl_lib._support import checks
from stdrl_lib._support.exact.arithmetic import root
from stdrl_lib._support.parameters import Checked, choice, number
from stdrl_lib.spiking.basal_ganglia import THRESHOLDS
from stdrl_lib.spiking.network import AnyRule, checked_rule
from stdrl_lib.spiking.plasticity import PlasticityRule

PHASES = {"delay": 0.3, "go": 0.1, "approach": 0.1, "reward": 0.1, "return": 0.1}  # in seconds
DELAY, GO, APPROACH, REWARD, RETURN = range(5)
TRIAL = sum(PHASES.values())
CORTEX_HZ = 300  # the mean rate of an active assembly
NUCLEI = "cortex", *THRESHOLDS, "value", "error"
ASSEMBLY = 30  # neurons in a cortical assembly
NEAREST_SPIKE = PlasticityRule("nearest")


@dataclass(frozen=True)
class Rat(Checked):
    """A spiking rat's settings, for `run_bandit` and `record_bandit`.

    Args:
        kappa: The learning rate κ, in actor and critic alike, from 0 to 0.01.
        gamma: The discount for each phase of a trial, from 0 to 1.
        feedback: `"chosen"` teaches the arm that was taken, by the poster's TD error. `"both"` is
            Bekolay's later form, which gives the other arm the opposite reward, with no γ.
        gated: Whether gates route δ to the state just left. If not, all of them stay open.
        wiring: A seed for the neurons, from 0, so that one rat can do many sessions. By default
            each session has new neurons.
        noise: The s.d. of each arm's salience, drawn afresh at each approach, from 0 to 1.
        rho: Kubota's depression of `kappa`: the share that survives one trial of an assembly's
            spikes, from 0 to 1. At 1 there is none.
        mu: Its recovery in one trial, above 0 and up to 1.
        fatigue: The salience that an arm loses while its assembly keeps firing, from 0 to 1.
        decay: The time constant, in trials, with which each weight returns to where it started.
            This is our addition, and with it the critic's values start at 0.5. With None there is
            none, as in the poster: they start at 0.3, and the striatum falls silent over some
            hundreds of trials.
        readout: `"thalamus"` takes the arm whose thalamus fires more over the approach, and tosses
            a coin if neither fires. `"GPi"` takes the arm that the GPi inhibits less.
        lesion: A nucleus to silence, or several: cortex, D1, D2, STN, GPe, GPi, thalamus, or the
            critic's value or error cells.
        positive_gain: What δ is multiplied by when it is positive, as dopamine's bursts might be,
            from 0 to 10.
        negative_gain: The same when it is negative, as in dopamine's dips.
        rule (PlasticityRule | Triplet | str | function): The rule of actor and critic. A built-in
            one takes its κ, its depression and its decay from the rat, so leave those out of it.
            The default κ suits only the nearest-spike rule. A function of an `Activity` gives the
            whole change but for the decay. It runs on the `PlainSimulator`, at a second or two for
            each trial, and is never cached.
        knows_phase: Whether the cortex has one assembly for the junction and another for the end
            of the arm. The critic then holds one value for each arm, δ is R − V, and only a rule
            with `eligibility` can teach the actor. It needs `gated=False`.

    Example:
        >>> from stdrl_lib import Blocks, Rat, run_bandit
        >>> run_bandit(Rat(noise=0.3), Blocks(length=2), sessions=1).shape
        (8, 7)
    """

    kappa: float = number(4e-5, 0, 0.01, text="learning rate")
    gamma: float = number(0.9, 0, 1)
    feedback: str = choice("chosen", "both", text="which arms a reward teaches")
    gated: bool = choice(True, False)
    wiring: int | None = number(None, 0)
    noise: float = number(0.0, 0, 1, text="s.d. of each arm's salience")
    rho: float = number(1.0, 0, 1)
    mu: float = number(0.04, 0, 1, above=True)
    fatigue: float = number(0.0, 0, 1)
    decay: float | None = number(100.0, 0, above=True, text="of weights, in trials; 0 for none")
    readout: str = choice("thalamus", "GPi", text="the nucleus whose output chooses")
    lesion: str | tuple[str, ...] = ()
    positive_gain: float = number(1.0, 0, 10, text="factor on a positive delta")
    negative_gain: float = number(1.0, 0, 10, text="factor on a negative delta")
    rule: AnyRule = NEAREST_SPIKE
    knows_phase: bool = choice(False, True)

    def __post_init__(self) -> None:
        super().__post_init__()
        silenced = tuple(self.lesion) if checks.is_list(self.lesion) else (self.lesion,)
        for nucleus in silenced:
            checks.one_of("lesion", nucleus, NUCLEI)
        object.__setattr__(self, "lesion", silenced)
        object.__setattr__(self, "rule", checked_rule(self.rule))
        self._check_rule()
        if self.knows_phase and (self.gated or self.feedback != "chosen"):
            raise checks.InputError('knows_phase needs gated=False and feedback="chosen"')

    def _check_rule(self) -> None:
        """Refuse a value that would have no effect."""
        if isinstance(self.rule, PlasticityRule):
            usual = PlasticityRule(self.rule.name)
            for name in "kappa", "rho", "recovery", "decay":
                if getattr(self.rule, name) != getattr(usual, name):
                    own = "mu" if name == "recovery" else name
                    raise checks.InputError(f"rule must not set {name}: give {own} to the Rat")
        else:
            for name in "kappa", "rho", "mu":
                if getattr(self, name) != getattr(Rat, name):
                    raise checks.InputError(f"{name} has no effect on a rule of your own")

    @property
    def decay_seconds(self) -> float | None:
        return self.decay and self.decay * TRIAL

    @property
    def plasticity(self) -> AnyRule:
        """The one rule of actor and critic, with the rat's constants in spikes and seconds."""
        if not isinstance(self.rule, PlasticityRule):
            return self.rule
        return replace(
            self.rule,
            kappa=self.kappa,
            rho=float(root(self.rho, CORTEX_HZ * TRIAL)),
            recovery=TRIAL / self.mu,
            decay=self.decay_seconds,
        )
