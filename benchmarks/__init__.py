"""Timings, each as a ratio to a peer measured in the same run. `docs/benchmarks.md` has results."""
