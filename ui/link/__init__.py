"""The link to the core: its private environment, its processes, and the tasks that wait for them."""
