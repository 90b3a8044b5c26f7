"""Published figures on the poster’s rat, and on its first author’s models."""

# One recording by Kim et al. (2009), as transcribed in github.com/tbekolay/masters at 9d65f09.
KIM_LEFT = (0.4, 0.2, 0.2, 0.1, 0.1, 0.4, 0.9, 0.9, 1.0, 0.5, 0.1, 0.1, 0.2, 0.8, 0.8, 0.8)
KIM_SPIKES = (0.15, 0.04, 0.02, 0.56, 0.23)  # shares in delay, delay, approach, reward, delay
KIM_WINDOW = slice(2, 7)  # the 100 ms bins of our trial that line up with those, at the reward
KIM = {"better_arm": 0.644, "win_stay": 0.857, "lose_switch": 0.560}
# The runs stored there, and in github.com/tbekolay/bandit-task at 9f1a05d.
AUTHOR = {
    "Bekolay's thesis, 205 runs": {"better_arm": 0.738, "win_stay": 0.959, "lose_switch": 0.263},
    "His later model, 200 runs": {"better_arm": 0.826, "win_stay": 1.0, "lose_switch": 0.263},
}
