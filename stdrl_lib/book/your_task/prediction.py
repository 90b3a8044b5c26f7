"""Where we expect depression to help. This was committed before the tuned comparisons were run.

Values start at 0. Where most steps are penalised, that is optimistic, and the agent explores by
learning that the state it is in is bad. Depression slows just that learning, so it should not
help there. Where few steps are penalised, it has nothing to spoil, and should help.

At one setting of ρ, μ and λ, we had already seen a gain on the pendulum and on CartPole, and a loss
on MountainCar and on CliffWalking. We had seen no comparison on Acrobot, Taxi or FrozenLake 8 × 8.
"""

UNSEEN = "Acrobot", "Taxi", "FrozenLake"


def should_help(penalised: float) -> bool:
    """Whether tuned depression will beat a tuned constant rate, with its interval above 0.

    `penalised` is the share of steps whose reward is negative, under random actions.
    """
    return penalised < 0.5
