"""The research kit's commands, one in each module. Nothing that runs a robot imports them."""
