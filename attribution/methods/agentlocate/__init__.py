"""AgentLocate (arXiv 2607.07989): a judge, three evaluators, their vote, and a tuned judge."""

from attribution.methods.agentlocate.method import AgentLocate

__all__ = ["AgentLocate"]
