"""Training: the objective, the schedule, the loop and validation."""
