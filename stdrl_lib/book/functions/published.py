"""Results of the authors' own code, which the build cannot compute."""

# Saved in github.com/tbekolay/masters at 9d65f09: the first and the last relative error, and the
# seconds to learn.
AUTHOR = {
    "product": (1.66, 0.99, 37.5),
    "two products": (1.75, 1.00, 65),
    "three products": (1.59, 0.99, 65),
    "2-D convolution": (1.90, 0.98, 44),
    "3-D convolution": (1.85, 1.10, 90),
}

# github.com/ctn-waterloo/nengo_1.4 at b5eee7dc, compiled unchanged and run once, outside this
# project, on the network of the first author's `learn_network.py`. Each row is one run: the rule
# and its rate, the task, the RMSE with frozen weights before and after 100 s, that of least
# squares, and the share of output neurons that are silent.
THEIR_SIMULATOR = [
    ("STDP, 1e-5", "channel", 0.588, 0.083, 0.024, "48%"),
    ("STDP, 1e-5", "square", 0.448, 0.077, 0.025, "49%"),
    ("STDP, 1e-5", "product", 0.285, 0.219, 0.049, "48–53%"),
    ("STDP, 1e-5", "product", 0.385, 0.303, 0.069, "48–53%"),
    ("STDP, 1e-5", "product", 0.367, 0.268, 0.067, "48–53%"),
    ("STDP, 1e-6", "product", 0.285, 0.221, 0.049, "47%"),
    ("STDP, 1e-4", "product", 0.285, 0.228, 0.049, "71%"),
    ("STDP, 1e-5", "2-D convolution", 0.516, 0.520, 0.194, "47%"),
    ("STDP, 1e-6", "2-D convolution", 0.523, 0.446, 0.243, "42%"),
    ("rate, 1e-7", "product, 40 s", 0.285, 0.058, 0.049, "8%"),
    ("rate, 1e-7", "2-D convolution", 0.516, 0.147, 0.194, "1%"),
]
