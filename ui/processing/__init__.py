"""The Processing provider. Its algorithms are made from the core's commands."""
