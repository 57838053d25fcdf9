"""Timings of nmt, alone and beside other toolkits. Run each as `python -m benchmarks.<name>`."""
