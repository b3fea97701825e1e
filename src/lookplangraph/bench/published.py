"""What the paper reports on its own tasks. Its static figures are with Llama 3.3."""

NOT_THEIR_TASKS = (
    "The paper's figures are of the authors' own tasks. Our suites are rebuilt, with others."
)
ROBOTHOW_DIFFERS = (
    "RobotHow is a different test here: ours are people's free descriptions, and the authors' are "
    "templates that name nodes by id."
)
"""These go wherever one of the paper's figures is shown."""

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

DYNAMIC_SUITES = ("dynamic-home", "dynamic-behavior")

DYNAMIC = {
    planner: dict(zip(DYNAMIC_SUITES, rates, strict=True))
    for planner, rates in {
        "llm-as-planner": ((0.16, 0.44), (0.16, 0.33)),
        "llm+p": ((0.00, 0.32), (0.21, 0.37)),
        "sayplan": ((0.21, 0.38), (0.10, 0.12)),
        "sayplan-lite": ((0.39, 0.48), (0.27, 0.40)),
        "react": ((0.30, 0.22), (0.33, 0.41)),
        "lookplangraph": ((0.60, 0.52), (0.35, 0.42)),
    }.items()
}
"""Success with Llama 3.2 90B Vision, and with GPT-4o."""

AUGMENTATION_SUITE = "augmentation"

AUGMENTATION = {
    "Llama 3.2 90B Vision, VirtualHome": (0.78, 0.73, 0.26),
    "Llama 3.2 90B Vision, OmniGibson": (0.67, 0.67, 0.33),
    "GPT-4o, VirtualHome": (0.87, 0.84, 0.44),
    "GPT-4o, OmniGibson": (0.85, 0.88, 0.59),
}
"""Node F1, edge F1, and the share of images with everything right."""

ABLATION_SUITE = "office"

ABLATED = {
    "lookplangraph": (0.62, 1989),
    "memory-json": (0.55, 2599),
    "full-graph": (0.65, 4044),
    "no-priors": (0.51, 1767),
    "no-correction": (0.24, 1682),
}
"""Success, and tokens per action."""
