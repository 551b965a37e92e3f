"""Rebuild the weights of the policy judge. docs/policy-judge.md gives the steps."""
