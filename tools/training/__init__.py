"""What the training of every engine shares: seeded lettering, SVMs, and the running of PyTorch."""
