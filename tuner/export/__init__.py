"""The stand-alone script: the verifier as plain Python, and the engine definitions that it uses."""
