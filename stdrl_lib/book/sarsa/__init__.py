"""The chapter “From returns to Sarsa(λ)”."""
