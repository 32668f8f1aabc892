"""`python -m core`, from the plugin's folder, is the plugin's child process."""

from .serve import serve

if __name__ == "__main__":
    serve()
