"""Fitting models of choice to an animal's trials, and scoring them on trials that were held out."""

from stdrl_lib.experiments.fitting._call import Fits, fit_choices

__all__ = ["Fits", "fit_choices"]
