"""Diagnosis with no model: five built-in rules, and any that a team writes."""

from attribution.methods.rules.files import load_rules
from attribution.methods.rules.method import Rules
from attribution.methods.rules.rule import Rule

__all__ = ["Rule", "Rules", "load_rules"]
