"""The two networks of the embedded vision, on ONNX Runtime and without PyTorch.

`detector.py` finds boxes, and `matcher.py` scores close-ups. Each network has two *towers*: one
transformer for pictures and one for captions. `weights.py` loads them, `towers.py` downloads one
alone, and `captions.py` stores what the text towers compute, so that they seldom run.
"""
