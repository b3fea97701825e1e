"""The five methods that the paper compares itself with. See docs/reference/paper-methods.md.

Each is a subclass of `Baseline` in `base.py`, and has its prompts in `prompts/`. Start at
`llm_as_planner.py`, which is the shortest. `prompt_text.py` writes the graph for their
prompts, and reads the plans in their replies.
"""
