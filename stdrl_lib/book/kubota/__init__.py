"""The two chapters on Kubota’s figures."""
