"""The figures that the paper reports on its own tasks, which our tables show beside ours."""

STATIC_SUITES = ("office", "behavior", "robothow")
"""The three parts of GraSIF, whose maps are correct."""
DYNAMIC_SUITES = ("dynamic-home", "dynamic-behavior")
"""The suites in which a camera must repair a stale map."""
AUGMENTATION_SUITE = "augmentation"
"""The suite that scores single looks."""
ABLATION_SUITE = "office"
"""The suite on which the paper runs its ablations."""

# These two cautions go wherever one of the paper's figures is shown.
NOT_THEIR_TASKS = (
    "The paper's figures are of the authors' own tasks. Our suites are rebuilt, with others."
)
ROBOTHOW_DIFFERS = (
    "RobotHow is a different test here: ours are people's free descriptions, and the authors' are "
    "templates that name nodes by id."
)

STATIC = {
    "llm-as-planner": {"office": 0.47, "behavior": 0.39, "robothow": 0.44},
    "llm+p": {"office": 0.07, "behavior": 0.33, "robothow": 0.30},
    "sayplan": {"office": 0.46, "behavior": 0.36, "robothow": 0.86},
    "sayplan-lite": {"office": 0.53, "behavior": 0.61, "robothow": 0.84},
    "react": {"office": 0.38, "behavior": 0.47, "robothow": 0.89},
    "lookplangraph": {"office": 0.62, "behavior": 0.60, "robothow": 0.87},
}
"""Each method's success with Llama 3.3."""

DYNAMIC = {
    "llm-as-planner": {"dynamic-home": (0.16, 0.44), "dynamic-behavior": (0.16, 0.33)},
    "llm+p": {"dynamic-home": (0.00, 0.32), "dynamic-behavior": (0.21, 0.37)},
    "sayplan": {"dynamic-home": (0.21, 0.38), "dynamic-behavior": (0.10, 0.12)},
    "sayplan-lite": {"dynamic-home": (0.39, 0.48), "dynamic-behavior": (0.27, 0.40)},
    "react": {"dynamic-home": (0.30, 0.22), "dynamic-behavior": (0.33, 0.41)},
    "lookplangraph": {"dynamic-home": (0.60, 0.52), "dynamic-behavior": (0.35, 0.42)},
}
"""Each method's success with Llama 3.2 90B Vision, and with GPT-4o."""

AUGMENTATION = {
    "Llama 3.2 90B Vision, VirtualHome": (0.78, 0.73, 0.26),
    "Llama 3.2 90B Vision, OmniGibson": (0.67, 0.67, 0.33),
    "GPT-4o, VirtualHome": (0.87, 0.84, 0.44),
    "GPT-4o, OmniGibson": (0.85, 0.88, 0.59),
}
"""For each model and simulator: node F1, edge F1, and the share of images with everything right."""

ABLATED = {
    "lookplangraph": (0.62, 1989),
    "memory-json": (0.55, 2599),
    "full-graph": (0.65, 4044),
    "no-priors": (0.51, 1767),
    "no-correction": (0.24, 1682),
}
"""The success and the tokens per action of the whole method, and of each ablation."""
