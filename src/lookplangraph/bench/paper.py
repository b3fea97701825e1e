"""The success rates that the paper reports on its own static tasks, with Llama 3.3."""

STATIC_SUITES = ("office", "behavior", "robothow")

STATIC = {
    planner: dict(zip(STATIC_SUITES, rates, strict=True))
    for planner, rates in {
        "llm-as-planner": (0.47, 0.39, 0.44),
        "llm+p": (0.07, 0.33, 0.30),
        "sayplan": (0.46, 0.36, 0.86),
        "sayplan-lite": (0.53, 0.61, 0.84),
        "react": (0.38, 0.47, 0.89),
        "lookplangraph": (0.62, 0.60, 0.87),
    }.items()
}
