"""What we predict, and how we will test it. This was committed before any of it was run.

It is no blind guess. A pilot on the pendulum, with a period of 100 trials, had shown depression
ahead of a count where the goal moved, and behind it where the torque reversed or nothing changed.
We had run no other period, and on the maze only a constant rate with no change.
"""

from typing import NamedTuple

CHANGES = "goal", "actions"
PERIODS = 25, 50, 100, 200  # in trials; each task is also run with no change
TRIALS = 400  # the measure is the mean over all of them: of T_stand, or of the steps to the goal
MAZE_STEPS = 200  # the most in a trial
BUDGET = {"pendulum": 1500, "maze": 4000}  # runs for each search, the same for every learner
RUNS = {"pendulum": 96, "maze": 256}  # that are reported, for each learner
SEARCHES = 2  # of depression where the goal moves, to see how far its best μ is luck
SLOPE = 0.25  # the least that matters, of log 1/μ against the log of the period


class Prediction(NamedTuple):
    statement: str
    criterion: str


WHERE_OCCUPANCY_SHIFTS = Prediction(
    "Where the goal moves, depression beats a count.",
    "On both tasks and at every period, tuned depression's score over a tuned count's has its "
    "interval above 1.",
)
NOWHERE_ELSE = Prediction(
    "Where the actions swap or nothing changes, depression does not beat a count.",
    "On both tasks and at every period, that ratio has its interval below 1.05.",
)
FOLLOWS_THE_PERIOD = Prediction(
    "Where the goal moves, the best time of recovery, 1/μ, grows with the period.",
    "On both tasks, the slope of the searches' log 1/μ against the log of the period has its "
    "interval above 0. A time longer than any run counts as the longest run.",
)

# An amendment, made after the first searches on the pendulum. Over the usual ranges they missed
# so badly that a leaky count, which contains the count, fell a fifth behind it. So all four
# learners are searched there within these ranges, with the same budget.
NARROWED = {
    "alpha": (0.04, 2.0),
    "lam": (0.88, 0.99),
    "rho": (0.96, 0.9997),
    "mu": (0.0, 0.003),
    "n0": (20.0, 20_000.0),
    "power": (0.3, 4.0),
}

# Added after all of the above had been run, and committed before any learner was run on the pool.
# It gets the maze's steps, budget and runs, and the usual grid of 10 × 10 cells.
POOL_CASES = ("none", 100), ("goal", 100), ("goal", 200)
ON_A_NEW_TASK = Prediction(
    "On a new task, depression beats a count if the goal moves slowly, and not if it stays.",
    "In the pool, tuned depression's score over a tuned count's has its interval above 1 at "
    "periods of 100 and 200 trials, and below 1.05 with no change.",
)
