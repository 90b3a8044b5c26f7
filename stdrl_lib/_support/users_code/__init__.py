"""How we run code that a user hands in, such as a task or a learning rule.

Such code may read variables that change later, or keep state from one run to the next. So we copy
it as it is when it is handed in, and every run starts from that copy.
"""
