"""The worlds that the agent can act in, behind one protocol."""
