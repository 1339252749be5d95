"""Shapley values of any model, in its target's own unit."""
