"""The stroke engine's training, and the synthetic captions that it is trained and measured on."""
