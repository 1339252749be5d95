"""The learner for leaks in uniform soil: a closed-form cloud that small networks correct."""
