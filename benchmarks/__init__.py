"""Speed benchmarks. Results are ratios between timings from the same run."""
