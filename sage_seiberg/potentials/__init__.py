"""Theories with a superpotential or symbolic ranks: their phases, their charges, and verdicts on pairs."""
