"""The research kit's commands. Nothing that runs a robot imports them."""
