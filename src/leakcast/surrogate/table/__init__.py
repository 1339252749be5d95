"""Learners that see only a table's rows: our perceptron, and the buried-pipeline paper's three."""
