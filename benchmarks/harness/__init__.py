"""What the speed benchmarks share: a workload, real servers, a client and the timing of steps."""
