"""The chapter “Does the result survive the paper’s silences?”."""
