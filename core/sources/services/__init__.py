"""Street imagery from the network. Nothing here runs unless the user names a service."""
