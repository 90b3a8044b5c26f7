"""The compiled loop behind `Simulator`, and the arrays that it runs on."""
